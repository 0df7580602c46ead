// What scripts call a renderer: a GL context, with or without a window, and the LepidaRenderer in
// it. The renderer is used between `make_current` and `restore_context`, so displays and a host's
// own GL can share a thread. An embedded display uses the host's context, and restores its state.
#pragma once

#include "platform/context.h"
#include "platform/window.h"
#include "render/renderer.h"

enum {
  LEPIDA_DISPLAY_WIDTH,
  LEPIDA_DISPLAY_HEIGHT,
  LEPIDA_DISPLAY_SAMPLES,
  LEPIDA_DISPLAY_WINDOW,
  LEPIDA_DISPLAY_TITLE,
  LEPIDA_DISPLAY_WIREFRAME,
  LEPIDA_DISPLAY_LEVEL_COLORS,
  LEPIDA_DISPLAY_TRIANGLE_BUDGET,
  LEPIDA_DISPLAY_COMPUTE,
  LEPIDA_DISPLAY_TRANSPARENT,
  LEPIDA_DISPLAY_CONTEXT,
  LEPIDA_DISPLAY_DEVICE,
  LEPIDA_DISPLAY_ACCUMULATE,
  LEPIDA_DISPLAY_RASTERIZER,
  LEPIDA_DISPLAY_API,
  LEPIDA_DISPLAY_FLIP_Y,
  LEPIDA_DISPLAY_DEPTH_TEST,
  LEPIDA_DISPLAY_DEPTH_ORDER,
  LEPIDA_DISPLAY_CLIP_DEPTH,
  LEPIDA_DISPLAY_ENCODING,
  LEPIDA_DISPLAY_BACKGROUND,
};

// Among the choices of `encoding`, `depth_order` and `clip_depth`.
enum {
  LEPIDA_CONVENTION_AUTO,
  LEPIDA_CONVENTION_LINEAR = 2,
  LEPIDA_CONVENTION_REVERSED = 2,
  LEPIDA_CONVENTION_ZERO_TO_ONE = 2,
};

extern const LepidaSchema lepida_display_schema;

typedef struct LepidaDisplay {
  LepidaRecord record;
  LepidaWindow *window; // one of these three is used
  LepidaHostContext *host;
  LepidaOffscreen offscreen;
  LepidaSavedContext previous;
  LepidaGpuInfo gpu; // of the context
  LepidaRenderer *renderer;
  uint64_t applied_revision;       // of the options
  int subframe, subframes;         // of the next draw, if a film blurs motion; or else 0
  int window_width, window_height; // in pixels, as last seen or asked for
} LepidaDisplay;

typedef struct LepidaDeviceName {
  char text[256];
} LepidaDeviceName;

// Gets the name of a value of the `device` option. Past the last, it fails with
// LEPIDA_ERROR_NOT_FOUND.
bool lepida_device_name(int device, LepidaDeviceName *name, LepidaError *error);

// Creates the context and the renderer, once the record has its options.
bool lepida_display_open(LepidaDisplay *display, LepidaError *error);

// Also applies any edited options. After a failure, the context is already restored.
bool lepida_display_make_current(LepidaDisplay *display, LepidaError *error);
void lepida_display_restore_context(LepidaDisplay *display);

// Fails unless an embedded display's context is current.
bool lepida_display_check_host(const LepidaDisplay *display, LepidaError *error);
// Makes the options `width`, `height` and `samples` show the renderer's.
void lepida_display_store_format(LepidaDisplay *display, LepidaTargetFormat format);

static inline bool lepida_display_is_embedded(const LepidaDisplay *display) {
  return lepida_record_flag(&display->record, LEPIDA_DISPLAY_CONTEXT);
}

// Makes a camera from column-major matrices, under the display's options and its host's GL state.
// See `lepida_camera_from_matrices`.
bool lepida_display_camera(const LepidaDisplay *display, mat4s view, mat4s projection,
                           LepidaCameraState *camera, LepidaError *error);

// Makes the context current, draws, and restores it. See `lepida_renderer_draw`.
bool lepida_display_draw(LepidaDisplay *display, LepidaScene *scene,
                         const LepidaCameraState *camera, LepidaWorkers *workers,
                         LepidaError *error);

// Returns the window's events, and adopts its size. See `lepida_window_poll`.
const LepidaWindowEvent *lepida_display_poll(LepidaDisplay *display, double timeout, size_t *count);
