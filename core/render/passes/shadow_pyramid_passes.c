// The passes that reduce the shadow maps to the pyramid of shaders/include/shadow_pyramid.glsl.
#include "render/passes/pass.h"
#include "render/plan/shadow_fit.h"

enum { REDUCE_MAPS, REDUCE_LEVEL, COPY_LEVEL }; // the shader's variants

static bool has_soft_shadows(const LepidaPassContext *context) {
  return lepida_shadow_softness(&context->frame->lighting) != LEPIDA_SHADOWS_HARD;
}

// Records the level of `cells` cells a side.
static void record_level(LepidaScreen *screen, int variant, LepidaGpuTexture input,
                         LepidaGpuFramebuffer output, int cells, int maps) {
  output.x = output.width = cells;
  output.height = cells * maps;
  const char *name = variant == REDUCE_MAPS ? "map_depths" : "shadow_pyramid";
  lepida_screen_record(screen, (LepidaScreenDraw){"shadow/pyramid.frag", output,
                                                  .inputs = {{name, input}}, .variant = variant});
}

static void record_pyramid(const LepidaPassContext *context, LepidaScreen *screen) {
  const int maps = context->frame->lighting.shadow_count;
  int cells = 2;
  while (cells * LEPIDA_SHADOW_PYRAMID_CELL < context->frame->lighting.max_shadow_size) {
    cells *= 2;
  }
  const LepidaGpuFramebuffer pyramid =
      lepida_screen_framebuffer(screen, 2 * cells, cells * maps, LEPIDA_GPU_R32F);
  // A shader may not draw into the texture that it reads.
  const LepidaGpuFramebuffer scratch =
      lepida_screen_framebuffer(screen, cells, cells / 2 * maps, LEPIDA_GPU_R32F);
  record_level(screen, REDUCE_MAPS, context->resources->target.shadow_texture, pyramid, cells,
               maps);
  while ((cells /= 2) > 0) {
    record_level(screen, REDUCE_LEVEL, pyramid.color, scratch, cells, maps);
    record_level(screen, COPY_LEVEL, scratch.color, pyramid, cells, maps);
  }
  screen->shadow_pyramid = pyramid.color;
}

static void expose_depths(LepidaPassContext *context) {
  lepida_gpu_texture_compare(context->resources->target.shadow_texture, false);
}

const LepidaPass lepida_shadow_pyramid_pass = {has_soft_shadows, expose_depths, .is_shadow = true,
                                               .record = record_pyramid};

static void bind_for_lighting(LepidaPassContext *context) {
  lepida_gpu_texture_compare(context->resources->target.shadow_texture, true);
  lepida_gpu_texture_bind(context->resources->screen.shadow_pyramid, LEPIDA_UNIT_SHADOW_DEPTHS);
  if (context->frame->setup.is_llvmpipe) {
    lepida_gpu_finish(); // as after the shadow pass
  }
}

const LepidaPass lepida_shadow_pyramid_end_pass = {has_soft_shadows, bind_for_lighting,
                                                   .is_shadow = true};
