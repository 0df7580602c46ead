#include "render/resources/screen.h"

typedef struct LepidaRecordedDraw {
  LepidaScreenDraw draw;
  LepidaGpuProgram program;
} LepidaRecordedDraw;

typedef struct LepidaScratchFramebuffer {
  LepidaGpuFramebuffer gpu;
  LepidaGpuFormat format;
} LepidaScratchFramebuffer;

void lepida_screen_begin(LepidaScreen *screen, LepidaCache *cache, LepidaFeatures features,
                         LepidaError *error) {
  *screen = (LepidaScreen){.features = features,
                           .cache = cache,
                           .error = error,
                           .draws = screen->draws,
                           .framebuffers = screen->framebuffers,
                           .framebuffer_count = screen->framebuffer_count};
}

// A steady scene asks for the same framebuffers in the same order, so it creates none.
LepidaGpuFramebuffer lepida_screen_framebuffer(LepidaScreen *screen, int width, int height,
                                               LepidaGpuFormat format) {
  const size_t index = screen->framebuffers_in_use++;
  if (screen->has_failed || !LEPIDA_RESERVE(screen->framebuffers, index + 1, screen->error)) {
    screen->has_failed = true;
    return (LepidaGpuFramebuffer){.width = width, .height = height};
  }
  if (index == screen->framebuffer_count) {
    screen->framebuffers[screen->framebuffer_count++] = (LepidaScratchFramebuffer){0};
  }
  LepidaScratchFramebuffer *scratch = &screen->framebuffers[index];
  if (scratch->gpu.width != width || scratch->gpu.height != height || scratch->format != format) {
    lepida_gpu_framebuffer_delete(&scratch->gpu);
    scratch->format = format;
    screen->has_failed = !lepida_gpu_framebuffer_init(
        &scratch->gpu, (LepidaGpuFramebufferDesc){width, height, 1, format}, screen->error);
  }
  return scratch->gpu;
}

void lepida_screen_record(LepidaScreen *screen, LepidaScreenDraw draw) {
  if (screen->has_failed) {
    return;
  }
  LepidaFeatures features = screen->features;
  features.VARIANT = (uint16_t)draw.variant;
  const LepidaShaders shaders = {{"post/fullscreen.vert", [LEPIDA_GPU_FRAGMENT] = draw.shader}};
  const LepidaProgram *program = lepida_cached_program(screen->cache, &shaders, &features,
                                                       &(LepidaEffectStack){0}, screen->error);
  if (program && LEPIDA_RESERVE(screen->draws, screen->draw_count + 1, screen->error)) {
    screen->draws[screen->draw_count++] = (LepidaRecordedDraw){draw, program->gpu};
  } else {
    screen->has_failed = true;
  }
}

// The inputs take the texture units of effects, which each material binds again.
static void bind(const LepidaScreenDraw *draw, LepidaGpuProgram program) {
  lepida_gpu_program_use(program);
  for (int i = 0; i < LEPIDA_SCREEN_INPUTS && draw->inputs[i].name; i++) {
    lepida_gpu_texture_bind(draw->inputs[i].texture, LEPIDA_UNIT_EFFECTS + i);
    lepida_gpu_set_int(lepida_gpu_uniform_find(program, draw->inputs[i].name),
                       LEPIDA_UNIT_EFFECTS + i);
  }
  for (int i = 0; i < LEPIDA_SCREEN_UNIFORMS && draw->uniforms[i].name; i++) {
    lepida_gpu_set_floats(lepida_gpu_uniform_find(program, draw->uniforms[i].name), 4, 1,
                          draw->uniforms[i].value.raw);
  }
  lepida_gpu_framebuffer_bind(&draw->output);
  lepida_gpu_set_state(draw->state);
}

void lepida_screen_run(const LepidaScreen *screen, size_t first, size_t end,
                       const LepidaGpuMesh *triangle) {
  for (size_t i = first; i < end; i++) {
    bind(&screen->draws[i].draw, screen->draws[i].program);
    lepida_gpu_draw(triangle, 3, 1, false);
  }
}

void lepida_screen_free(const LepidaScreen *screen, bool delete_gpu_objects) {
  for (size_t i = 0; delete_gpu_objects && i < screen->framebuffer_count; i++) {
    lepida_gpu_framebuffer_delete(&screen->framebuffers[i].gpu);
  }
  lepida_free(screen->framebuffers);
  lepida_free(screen->draws);
}
