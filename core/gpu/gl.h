// OpenGL itself, for the files of this folder only.
#pragma once

#include "base/kernel_math.h"
#include "gpu/gpu.h"

#include <glad/gl.h>

// What `lepida_gpu_info` returns.
extern _Thread_local LepidaGpuInfo lepida_gl;

// The width of the texture that stands in for a buffer texture. OpenGL ES 3.0 guarantees it.
enum { LEPIDA_GL_TEXEL_ROW = 2048 };

// Asks the current context, which is slow.
bool lepida_gl_has_extension(const char *name);

// Makes the next `lepida_gpu_check` ask even WebGL.
void lepida_gl_note_allocation(void);

// Adds to `lepida_gpu_uploaded_bytes`.
void lepida_gl_count_upload(size_t size);

static inline GLint lepida_gl_integer(GLenum name) {
  GLint value = 0;
  glGetIntegerv(name, &value);
  return value;
}

// Returns the current context's version, such as 43.
static inline int lepida_gl_version(void) {
  return lepida_gl.version_number;
}

static inline void lepida_gl_enable(GLenum capability, bool enabled) {
  (enabled ? glEnable : glDisable)(capability);
}

// Affects only viewport or draw buffer 0, where a host can have others that differ.
static inline void lepida_gl_enable_first(GLenum capability, bool enabled) {
  if (capability == GL_BLEND ? !lepida_gl.is_es : lepida_gl.has_indexed_state) {
    (enabled ? glEnablei : glDisablei)(capability, 0);
  } else {
    lepida_gl_enable(capability, enabled);
  }
}
