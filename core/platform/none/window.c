// For a build that has no windows. None can be opened, so only the first function is ever called.
#include "platform/window.h"

LepidaWindow *lepida_window_open(int width, int height, const char *title, LepidaGpuApi api,
                                 LepidaError *error) {
  (void)width, (void)height, (void)title, (void)api;
  lepida_error_set(error, "cannot open a window: this build of Lepida has none");
  return NULL;
}

void lepida_window_close(LepidaWindow *window) {
  (void)window;
}

bool lepida_window_make_current(LepidaWindow *window) {
  return !window;
}

void lepida_window_size(const LepidaWindow *window, int *width, int *height) {
  (void)window;
  *width = *height = 0;
}

void lepida_window_resize(LepidaWindow *window, int width, int height) {
  (void)window, (void)width, (void)height;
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
