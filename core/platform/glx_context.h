// Releases and restores a host's GLX context. A thread cannot have both it and an EGL context.
#pragma once

#include "base/error.h"

// GLX's handles.
typedef struct LepidaGlxContext {
  void *display, *context;
  unsigned long draw_drawable, read_drawable;
} LepidaGlxContext;

// Releases the current GLX context, and fails if there is none. Loads libGLX on first use.
bool lepida_glx_release(LepidaGlxContext *released, LepidaError *error);

// Makes it current again. Does nothing with a zeroed one.
void lepida_glx_restore(const LepidaGlxContext *released);
