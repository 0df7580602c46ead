#include "render/resources/screen.h"

#include <stdio.h>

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
  if (!screen->triangle.vertex_array) {
    lepida_gpu_mesh_link(&screen->triangle, NULL, 0, 0);
  }
  *screen = (LepidaScreen){.features = features,
                           .triangle = screen->triangle,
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

LepidaGpuProgram lepida_screen_program(LepidaCache *cache, const LepidaScreenDraw *draw,
                                       LepidaFeatures features, LepidaError *error) {
  features.VARIANT = (uint16_t)draw->variant;
  const char *vertex_shader = draw->vertex_shader     ? draw->vertex_shader
                              : draw->region.map.name ? "post/region.vert"
                                                      : "post/fullscreen.vert";
  const LepidaShaders shaders = {{vertex_shader, [LEPIDA_GPU_FRAGMENT] = draw->shader}};
  const LepidaProgram *program =
      lepida_cached_program(cache, &shaders, &features, &(LepidaEffectStack){0}, error);
  return program ? program->gpu : 0;
}

void lepida_screen_record(LepidaScreen *screen, LepidaScreenDraw draw) {
  if (screen->has_failed) {
    return;
  }
  const LepidaGpuProgram program =
      lepida_screen_program(screen->cache, &draw, screen->features, screen->error);
  if (program && LEPIDA_RESERVE(screen->draws, screen->draw_count + 1, screen->error)) {
    screen->draws[screen->draw_count++] = (LepidaRecordedDraw){draw, program};
  } else {
    screen->has_failed = true;
  }
}

static void set_vector(LepidaGpuProgram program, const char *name, vec4s value) {
  char relayed[64];
  snprintf(relayed, sizeof relayed, "parameters.%s", name);
  lepida_gpu_set_floats(lepida_gpu_uniform_find(program, relayed), 4, 1, value.raw);
  lepida_gpu_set_floats(lepida_gpu_uniform_find(program, name), 4, 1, value.raw);
}

// The inputs take the texture units of effects, which each material binds again.
static void set_input(LepidaGpuProgram program, int index, LepidaScreenInput input) {
  lepida_gpu_texture_bind(input.texture, LEPIDA_UNIT_EFFECTS + index);
  lepida_gpu_set_int(lepida_gpu_uniform_find(program, input.name), LEPIDA_UNIT_EFFECTS + index);
}

static void bind(const LepidaScreenDraw *draw, LepidaGpuProgram program) {
  lepida_gpu_program_use(program);
  int inputs = 0;
  for (; inputs < LEPIDA_SCREEN_INPUTS && draw->inputs[inputs].name; inputs++) {
    set_input(program, inputs, draw->inputs[inputs]);
  }
  for (int i = 0; i < LEPIDA_SCREEN_UNIFORMS && draw->uniforms[i].name; i++) {
    set_vector(program, draw->uniforms[i].name, draw->uniforms[i].value);
  }
  const LepidaScreenRegion *region = &draw->region;
  if (region->map.name) {
    set_input(program, inputs, (LepidaScreenInput){"region_map", region->map.color});
    set_vector(program, "region", (vec4s){{region->least, region->limit, region->cell_size}});
    set_vector(program, "target_size", (vec4s){{draw->output.width, draw->output.height}});
  }
}

void lepida_screen_draw(const LepidaScreen *screen, const LepidaScreenDraw *draw,
                        LepidaGpuProgram program) {
  bind(draw, program);
  if (draw->clears) {
    lepida_gpu_clear(&draw->output, LEPIDA_GPU_COLOR, draw->clear_color);
  }
  lepida_gpu_set_state(draw->state);
  const LepidaGpuFramebuffer *map = &draw->region.map;
  const size_t vertices = map->name ? 6 * (size_t)(map->width * map->height) : 3;
  const uint32_t layers = draw->output.sample_layers > 0 ? draw->state.sample_mask : 0;
  for (int layer = 0; layer < lepida_gpu_layer_count(&draw->output); layer++) {
    if (layers == 0 || layers >> layer & 1) {
      const LepidaGpuFramebuffer output = lepida_gpu_layer(&draw->output, layer);
      lepida_gpu_framebuffer_bind(&output);
      lepida_gpu_draw(&screen->triangle, vertices, 1, false);
    }
  }
}

void lepida_screen_run(const LepidaScreen *screen, size_t first, size_t end) {
  for (size_t i = first; i < end; i++) {
    lepida_screen_draw(screen, &screen->draws[i].draw, screen->draws[i].program);
  }
}

void lepida_screen_free(const LepidaScreen *screen, bool delete_gpu_objects) {
  if (delete_gpu_objects) {
    lepida_gpu_mesh_delete(&screen->triangle);
  }
  for (size_t i = 0; delete_gpu_objects && i < screen->framebuffer_count; i++) {
    lepida_gpu_framebuffer_delete(&screen->framebuffers[i].gpu);
  }
  lepida_free(screen->framebuffers);
  lepida_free(screen->draws);
}
