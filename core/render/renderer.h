// Draws scenes: cull, pick detail, shadow passes, colour pass.
// Every function but `free` needs the renderer's own GL context to be current.
#pragma once

#include "assets/texture.h"
#include "nodes/camera.h"
#include "render/options.h"
#include "render/stats.h"
#include "scene/scene.h"

typedef struct LepidaRenderer LepidaRenderer;

typedef struct LepidaPictureSize {
  int width, height, samples;
} LepidaPictureSize;

typedef struct LepidaDriver {
  const char *name, *version;
} LepidaDriver;

LepidaRenderer *lepida_renderer_new(LepidaPictureSize size, LepidaError *error);

// Leaves the GL objects to go with their context.
void lepida_renderer_free(LepidaRenderer *renderer);

bool lepida_renderer_resize(LepidaRenderer *renderer, LepidaPictureSize size, LepidaError *error);

// The samples are those that the driver gave.
LepidaPictureSize lepida_renderer_size(const LepidaRenderer *renderer);

// They hold for the draws that follow.
void lepida_renderer_configure(LepidaRenderer *renderer, LepidaRenderOptions options);

// The scene must be settled. `camera` may be NULL, for the scene's own view.
bool lepida_renderer_draw(LepidaRenderer *renderer, const LepidaScene *scene,
                          const LepidaRecord *camera, LepidaWorkers *workers, LepidaError *error);

// All three wait for the driver.
void lepida_renderer_finish(void);
LepidaTexture *lepida_renderer_read(const LepidaRenderer *renderer, LepidaError *error);
LepidaStats lepida_renderer_stats(const LepidaRenderer *renderer);

// Copies the picture to the window's framebuffer, which has this size.
void lepida_renderer_present(const LepidaRenderer *renderer, int width, int height);

// Runs a member's mesh, as given, through the vertex stage, and writes a world position and then
// a normal for each vertex. For a swarm, `row` picks the particle.
bool lepida_renderer_capture(LepidaRenderer *renderer, const LepidaScene *scene,
                             const LepidaMember *member, size_t row, LepidaWorkers *workers,
                             vec3s (*vertices)[2], LepidaError *error);

LepidaDriver lepida_renderer_driver(void);
