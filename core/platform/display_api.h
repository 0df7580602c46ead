// The functions that a binding calls on a display, besides those in display.h. Each makes its
// context current and then restores the previous one. Scenes must be synced.
#pragma once

#include "platform/display.h"

// The limits of a poll's timeout in seconds, and of a pixel coordinate.
extern const LepidaProperty lepida_timeout_property, lepida_pixel_property;

// Fails if the display has no window, which polling and presenting need.
bool lepida_display_check_window(const LepidaDisplay *display, LepidaError *error);

// Both wait for the GPU.
bool lepida_display_finish(LepidaDisplay *display, LepidaError *error);
LepidaTexture *lepida_display_read(LepidaDisplay *display, LepidaError *error);

// The schema has one option, which is `waits`.
extern const LepidaSchema lepida_stats_schema;
bool lepida_display_stats(LepidaDisplay *display, bool waits, LepidaStats *stats,
                          LepidaError *error);

bool lepida_display_driver(LepidaDisplay *display, LepidaGpuInfo *driver, LepidaError *error);

// Converts a record of the schema. The overlay borrows the record's texture.
extern const LepidaSchema lepida_overlay_schema;
bool lepida_overlay_from_options(const LepidaRecord *options, LepidaOverlay *overlay,
                                 LepidaError *error);

// Shows the last frame in the window, with the overlays on top.
bool lepida_display_present(LepidaDisplay *display, const LepidaOverlay *overlays, size_t count,
                            LepidaError *error);

// Gets the ray through a pixel. `camera` may be NULL, for the scene's own view.
bool lepida_display_ray(LepidaDisplay *display, LepidaScene *scene, const LepidaCameraState *camera,
                        double x, double y, LepidaWorkers *workers, LepidaRay *ray,
                        LepidaError *error);

// Sets up the capture of an object's deformed vertices or, given an `id`, of one particle's.
// The caller then points `capture->vertices` at enough memory, and calls `lepida_display_capture`.
bool lepida_capture_prepare(LepidaCapture *capture, LepidaRenderable *renderable,
                            const LepidaScene *scene, const LepidaRecord *node, const uint64_t *id,
                            LepidaWorkers *workers, LepidaError *error);
bool lepida_display_capture(LepidaDisplay *display, const LepidaScene *scene,
                            const LepidaCapture *capture, LepidaWorkers *workers,
                            LepidaError *error);
