// Draws scenes. A frame is planned (plan/), uploaded (resources/) and then drawn (passes/).
// Every function needs the renderer's GL context to be current, unless it says otherwise.
#pragma once

#include "assets/image/texture.h"
#include "gpu/host_context.h"
#include "render/capture.h"
#include "render/stats.h"

typedef struct LepidaRenderer LepidaRenderer;

LepidaRenderer *lepida_renderer_new(LepidaTargetFormat format, LepidaError *error);
// Takes NULL too. It needs no context unless it is to delete its GPU objects.
void lepida_renderer_free(LepidaRenderer *renderer, bool delete_gpu_objects);

bool lepida_renderer_resize(LepidaRenderer *renderer, LepidaTargetFormat format,
                            LepidaError *error);
// The samples are those that the driver gave. It needs no context.
LepidaTargetFormat lepida_renderer_format(const LepidaRenderer *renderer);

// Draws a synced scene.
// - `camera` is NULL for the scene's own.
// - `host` is NULL, or a framebuffer that is to get the image and decide its size.
bool lepida_renderer_draw(LepidaRenderer *renderer, LepidaRenderOptions options,
                          const LepidaScene *scene, const LepidaCameraState *camera,
                          const LepidaHostFramebuffer *host, LepidaWorkers *workers,
                          LepidaError *error);

// Both wait for the driver.
void lepida_renderer_finish(const LepidaRenderer *renderer);
LepidaTexture *lepida_renderer_read(const LepidaRenderer *renderer, LepidaError *error);

// Returns those of the last frame. Without `waits`, it is the last that the GPU has finished.
LepidaStats lepida_renderer_stats(const LepidaRenderer *renderer, bool waits);

// An image that is drawn over a window, and is not part of the rendered frame.
typedef struct LepidaOverlay {
  const LepidaTexture *texture; // its alpha is ignored
  int x, y;                     // from the window's top left corner to its own, in pixels
  int scale;
} LepidaOverlay;

// Copies the image, and then the overlays, to the window's framebuffer, which has this size.
void lepida_renderer_present(const LepidaRenderer *renderer, int width, int height,
                             const LepidaOverlay *overlays, size_t count);

bool lepida_renderer_capture(LepidaRenderer *renderer, const LepidaScene *scene,
                             const LepidaCapture *capture, LepidaWorkers *workers,
                             LepidaError *error);

// If a renderable's effects declare no reach, grows its estimated bounds to hold what they draw.
bool lepida_renderer_measure(LepidaRenderer *renderer, const LepidaScene *scene,
                             LepidaRenderable *renderable, LepidaWorkers *workers,
                             LepidaError *error);

// For picking: see scene/query/deformer.h.
bool lepida_renderer_measure_mesh(LepidaRenderer *renderer, LepidaDeformedMesh *mesh,
                                  LepidaWorkers *workers, LepidaError *error);
bool lepida_renderer_deform(LepidaRenderer *renderer, const LepidaDeformedMesh *mesh, size_t row,
                            LepidaDeformedVertex *vertices, LepidaWorkers *workers,
                            LepidaError *error);
