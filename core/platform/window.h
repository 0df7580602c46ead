// A window. Its events are queued, so that no script ever runs inside a GLFW callback.
#pragma once

#include "gpu/gpu.h"

typedef struct LepidaWindow LepidaWindow;

typedef enum LepidaEventKind {
  LEPIDA_EVENT_CLOSE,
  LEPIDA_EVENT_LEAVE, // the pointer has left the window
  LEPIDA_EVENT_KEY,
  LEPIDA_EVENT_BUTTON,
  LEPIDA_EVENT_MOVE,
  LEPIDA_EVENT_WHEEL,
} LepidaEventKind;

typedef struct LepidaWindowEvent {
  LepidaEventKind kind;
  char name[16];  // of the key or button
  bool down;      // true for a press or a repeat
  bool is_repeat; // the key is auto-repeating
  double x, y;    // the pointer, in pixels from the top left; or the wheel's scroll offset
} LepidaWindowEvent;

// Loads GLFW on first use. The size is in screen units, which may be several pixels each.
// Without a title, the window is hidden.
// No GL context may be current, here or in `lepida_window_make_current`.
LepidaWindow *lepida_window_open(int width, int height, const char *title, LepidaGpuApi api,
                                 LepidaError *error);
void lepida_window_close(LepidaWindow *window);

// Makes the window's context current. NULL releases the current context.
bool lepida_window_make_current(LepidaWindow *window);

// Gets the framebuffer's size in pixels, which is 0 while the window is minimised.
void lepida_window_size(const LepidaWindow *window, int *width, int *height);
// Takes a size in pixels.
void lepida_window_resize(LepidaWindow *window, int width, int height);
void lepida_window_set_title(LepidaWindow *window, const char *title);

// Returns the events since the last call, which are valid until the next.
// If there are none, it waits up to `timeout` seconds for one.
const LepidaWindowEvent *lepida_window_poll(LepidaWindow *window, double timeout, size_t *count);

// The window's context must be current.
void lepida_window_swap(LepidaWindow *window);
