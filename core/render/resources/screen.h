// Records full-screen draws, with the programs and framebuffers that they need, before any pass
// runs. After a failure the calls do nothing, so an effect need not check each of them.
#pragma once

#include "render/resources/program_cache.h"

enum { LEPIDA_SCREEN_INPUTS = 8, LEPIDA_SCREEN_UNIFORMS = 6 };

typedef struct LepidaScreenInput {
  const char *name;
  LepidaGpuTexture texture;
} LepidaScreenInput;

// Part of an output: the square cells whose value in a map is at least `least`, and below `limit`.
typedef struct LepidaScreenRegion {
  LepidaGpuFramebuffer map; // zeroed for the whole output
  float least, limit;
  float cell_size; // in the output's pixels
} LepidaScreenRegion;

// Runs a fragment shader over every pixel of `output`. Names are those in the GLSL, and must be
// literals. A name that the program does not use is ignored.
typedef struct LepidaScreenDraw {
  const char *shader; // such as "post/bloom_up.frag"
  LepidaGpuFramebuffer output;
  LepidaScreenInput inputs[LEPIDA_SCREEN_INPUTS];
  struct {
    const char *name; // of a vec4: a uniform, or one of those in post/parameters
    vec4s value;
  } uniforms[LEPIDA_SCREEN_UNIFORMS];
  LepidaGpuState state; // its sample mask also picks among the output's sample layers
  int variant;          // the macro VARIANT in the GLSL
  LepidaScreenRegion region;
  bool clears; // the output to `clear_color` first
  vec4s clear_color;
  const char *vertex_shader; // of one triangle, in place of "post/fullscreen.vert"
} LepidaScreenDraw;

// Starts zeroed.
typedef struct LepidaScreen {
  // What one effect leaves for the next.
  LepidaFeatures features; // for the programs of the draws that follow
  LepidaGpuTexture light;  // RGBA16F or RGBA32F with one sample: linear, with premultiplied alpha
  LepidaGpuTexture bloom;
  LepidaGpuTexture shadow_pyramid, ambient_visibility;

  LepidaGpuMesh triangle; // has no attributes
  LepidaCache *cache;
  LepidaError *error;
  bool has_failed;
  struct LepidaRecordedDraw *draws;
  size_t draw_count;
  struct LepidaScratchFramebuffer *framebuffers;
  size_t framebuffer_count, framebuffers_in_use;
} LepidaScreen;

// Forgets the last frame's draws. A later failure sets `has_failed` and `error`.
void lepida_screen_begin(LepidaScreen *screen, LepidaCache *cache, LepidaFeatures features,
                         LepidaError *error);

// Returns a framebuffer with one sample and no depth, which is the caller's for this frame. Its
// contents are undefined. Its texture is filtered bilinearly, and clamped at the edges.
LepidaGpuFramebuffer lepida_screen_framebuffer(LepidaScreen *screen, int width, int height,
                                               LepidaGpuFormat format);

// A format for light that can be filtered. A CPU reads whole floats faster than half floats.
static inline LepidaGpuFormat lepida_screen_light_format(bool is_software) {
  return is_software && lepida_gpu_info().filters_floats ? LEPIDA_GPU_RGBA32F : LEPIDA_GPU_RGBA16F;
}

void lepida_screen_record(LepidaScreen *screen, LepidaScreenDraw draw);

// Runs the recorded draws from `first` up to `end`.
void lepida_screen_run(const LepidaScreen *screen, size_t first, size_t end);

// For a draw whose output or inputs are known only while the passes run: the first finds its
// program beforehand, or returns 0, and the second draws with that.
LepidaGpuProgram lepida_screen_program(LepidaCache *cache, const LepidaScreenDraw *draw,
                                       LepidaFeatures features, LepidaError *error);
void lepida_screen_draw(const LepidaScreen *screen, const LepidaScreenDraw *draw,
                        LepidaGpuProgram program);

void lepida_screen_free(const LepidaScreen *screen, bool delete_gpu_objects);
