#include "platform/egl/glx_context.h"

#include "os/library.h"

// As the GLX 1.4 specification declares them, so that building needs no X11 headers.
void *glXGetCurrentContext(void);
void *glXGetCurrentDisplay(void);
unsigned long glXGetCurrentDrawable(void);
unsigned long glXGetCurrentReadDrawable(void);
int glXMakeContextCurrent(void *display, unsigned long draw, unsigned long read, void *context);

// clang-format off
#define GLX_FUNCTIONS(X)                                                                           \
  X(glXGetCurrentContext) X(glXGetCurrentDisplay) X(glXGetCurrentDrawable)                         \
  X(glXGetCurrentReadDrawable) X(glXMakeContextCurrent)
// clang-format on
LEPIDA_DEFINE_LIBRARY(GLX_FUNCTIONS);

bool lepida_glx_release(LepidaSavedContext *released, LepidaError *error) {
  // The Linux OpenGL ABI fixes this name.
  if (!lepida_library_load("libGLX.so.0", lib_symbols, error)) {
    return false;
  }
  const LepidaSavedContext current = {lib.glXGetCurrentDisplay(),
                                      lib.glXGetCurrentContext(),
                                      lib.glXGetCurrentDrawable(),
                                      lib.glXGetCurrentReadDrawable(),
                                      released->api,
                                      .is_glx = true};
  if (!current.context) {
    return lepida_fail(error, "it is neither EGL's nor GLX's");
  }
  if (!lib.glXMakeContextCurrent(current.display, 0, 0, NULL)) {
    return lepida_fail(error, "GLX refuses");
  }
  *released = current;
  return true;
}

void lepida_glx_restore(const LepidaSavedContext *released) {
  lib.glXMakeContextCurrent(released->display, released->draw_surface, released->read_surface,
                            released->context);
}
