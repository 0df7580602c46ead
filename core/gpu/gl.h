// OpenGL itself, for the files of this folder only.
#pragma once

#include "base/kernel_math.h"
#include "gpu/gpu.h"

#include <glad/gl.h>

// Adds to `lepida_gpu_uploaded_bytes`.
void lepida_gl_count_upload(size_t size);

static inline GLint lepida_gl_integer(GLenum name) {
  GLint value = 0;
  glGetIntegerv(name, &value);
  return value;
}

// Returns the current context's version, such as 43.
static inline int lepida_gl_version(void) {
  return 10 * lepida_gl_integer(GL_MAJOR_VERSION) + lepida_gl_integer(GL_MINOR_VERSION);
}

static inline void lepida_gl_enable(GLenum capability, bool enabled) {
  (enabled ? glEnable : glDisable)(capability);
}

// Affects only viewport or draw buffer 0, so that a host's others need not be saved.
static inline void lepida_gl_enable_first(GLenum capability, bool enabled) {
  (enabled ? glEnablei : glDisablei)(capability, 0);
}
