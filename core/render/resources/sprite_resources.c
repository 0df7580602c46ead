#include "render/resources/sprite_resources.h"

static bool reserve(LepidaGpuFramebuffer *framebuffer, const LepidaFrameSetup *setup,
                    LepidaGpuFormat format, LepidaError *error) {
  if (framebuffer->width == setup->width && framebuffer->height == setup->height) {
    return true;
  }
  lepida_gpu_framebuffer_delete(framebuffer);
  return lepida_gpu_framebuffer_init(
      framebuffer, (LepidaGpuFramebufferDesc){setup->width, setup->height, 1, format}, error);
}

static bool find_program(const LepidaFrameSetup *setup, const char *fragment,
                         LepidaGpuProgram *found, LepidaError *error) {
  const LepidaShaders shaders = {{"post/fullscreen.vert", [LEPIDA_GPU_FRAGMENT] = fragment}};
  const LepidaFeatures features = {.SAMPLES = setup->samples};
  const LepidaProgram *program =
      lepida_cached_program(setup->cache, &shaders, &features, &(LepidaEffectStack){0}, error);
  *found = program ? program->gpu : 0;
  return program != NULL;
}

bool lepida_sprite_resources_prepare(LepidaSpriteResources *sprites, const LepidaFrame *frame,
                                     const LepidaPoseTables *tables, LepidaError *error) {
  const LepidaFrameSetup *setup = &frame->setup;
  if (frame->sprites.layer_count == 0) {
    return true;
  }
  return lepida_sprites_prepare(&sprites->cpu, frame, tables, error) &&
         reserve(&sprites->colors, setup, LEPIDA_GPU_RGBA32F, error) &&
         find_program(setup, "post/sprite_merge.frag", &sprites->merge, error) &&
         (setup->samples == 1 ||
          (reserve(&sprites->depths, setup, LEPIDA_GPU_RGBA8, error) &&
           find_program(setup, "post/sprite_depths.frag", &sprites->copy_depths, error)));
}

void lepida_sprite_resources_free(LepidaSpriteResources *sprites, bool delete_gpu_objects) {
  if (delete_gpu_objects) {
    lepida_gpu_framebuffer_delete(&sprites->colors);
    lepida_gpu_framebuffer_delete(&sprites->depths);
  }
  lepida_sprites_free(&sprites->cpu);
}
