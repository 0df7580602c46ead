// The window is the runtime's canvas. The page handles its events, and the browser shows what has
// been drawn in it once JavaScript returns.
#include "platform/window.h"

#include "platform/webgl/webgl.h"

struct LepidaWindow {
  char unused;
};

LepidaWindow *lepida_window_open(int width, int height, const char *title, LepidaGpuApi api,
                                 LepidaError *error) {
  (void)title;
  static LepidaWindow canvas;
  const bool ok = lepida_webgl_check_own(api, error) &&
                  (lepida_webgl_resize_canvas(width, height) ||
                   lepida_fail(error, "cannot open a window: the page has given Lepida no canvas"));
  return ok ? &canvas : NULL;
}

void lepida_window_close(LepidaWindow *window) {
  (void)window;
}

bool lepida_window_make_current(LepidaWindow *window) {
  return lepida_webgl_select(window ? LEPIDA_WEB_OWN_CONTEXT : LEPIDA_WEB_NO_CONTEXT) || !window;
}

void lepida_window_size(const LepidaWindow *window, int *width, int *height) {
  (void)window;
  int size[2];
  lepida_webgl_canvas_size(size);
  *width = size[0];
  *height = size[1];
}

void lepida_window_resize(LepidaWindow *window, int width, int height) {
  (void)window;
  lepida_webgl_resize_canvas(width, height);
}

void lepida_window_set_title(LepidaWindow *window, const char *title) {
  (void)window, (void)title;
}

const LepidaWindowEvent *lepida_window_poll(LepidaWindow *window, double timeout, size_t *count) {
  (void)window, (void)timeout;
  *count = 0;
  return NULL;
}

void lepida_window_swap(LepidaWindow *window) {
  (void)window;
}
