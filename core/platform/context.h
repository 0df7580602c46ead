// How a system supplies GL contexts. Each system builds one of the folders beside this file that
// define these functions: egl, wgl, cgl or webgl.
#pragma once

#include "gpu/gpu.h"

enum { LEPIDA_MAX_DEVICES = 64 };

typedef void (*LepidaGlFunction)(void);

// Finds a function of the current context, whoever made that. If none is current, `glGetString` is
// either NULL or returns NULL.
LepidaGlFunction lepida_context_function(const char *name);

// The system's handles for whatever was current on a thread. Only the system reads them.
typedef struct LepidaSavedContext {
  void *display, *context;
  uintptr_t draw_surface, read_surface;
  unsigned api;
  bool is_glx;
} LepidaSavedContext;

// Saves the thread's current context, if it has one, and releases it.
bool lepida_context_save(LepidaSavedContext *saved, LepidaError *error);
// Makes it current again. Any context that was made current since must have been released.
void lepida_context_restore(const LepidaSavedContext *saved);

// The context of a headless renderer. `context` is NULL unless it is open.
typedef struct LepidaOffscreen {
  // Makes it current or, with false, releases it. No other context may be current.
  bool (*set_current)(const struct LepidaOffscreen *offscreen, bool is_current);
  void (*close)(const struct LepidaOffscreen *offscreen);
  void *display, *context;
  unsigned api;
} LepidaOffscreen;

// Creates the first of context_versions.h that the device has. No context may be current.
// - Devices that have such a context are numbered from 1: the GPUs, then the software drivers.
//   Device 0 is the system's default.
// - Returns the number of the last device that it tried. If that is less than `device`, there are
//   no more, and nothing is open.
// - If there are none at all, it returns 0 and fails, with LEPIDA_ERROR_NOT_FOUND.
int lepida_offscreen_open(int device, LepidaGpuApi api, LepidaOffscreen *offscreen,
                          LepidaError *error);
