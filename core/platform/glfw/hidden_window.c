#include "platform/glfw/hidden_window.h"

#include "platform/window.h"

static bool set_current(const LepidaOffscreen *offscreen, bool is_current) {
  return lepida_window_make_current(is_current ? offscreen->context : NULL);
}

static void close_window(const LepidaOffscreen *offscreen) {
  lepida_window_close(offscreen->context);
}

int lepida_hidden_window_open(int device, LepidaGpuApi api, LepidaOffscreen *offscreen,
                              LepidaError *error) {
  // A renderer draws into framebuffers of its own, so the window's size does not matter.
  LepidaWindow *window = lepida_window_open(1, 1, NULL, api, error);
  if (!window) {
    if (error->code != LEPIDA_ERROR_OUT_OF_MEMORY) {
      error->code = LEPIDA_ERROR_NOT_FOUND;
    }
    lepida_error_prefix(error, "a headless renderer needs a hidden window: ");
    return 0;
  }
  lepida_window_make_current(NULL);
  if (device > 1) {
    lepida_window_close(window);
  } else {
    *offscreen = (LepidaOffscreen){set_current, close_window, .context = window};
  }
  return 1;
}
