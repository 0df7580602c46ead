// Contexts on Linux. Lepida's own are EGL's if they can be, and a host's is EGL's or GLX's.
#include "platform/context.h"

#include "platform/egl/glx_context.h"
#include "platform/glfw/window_system.h"

#include <EGL/egl.h>

// Headless renderers use EGL too. Under PRIME offload, some drivers have windows only in GLX.
const LepidaWindowSystem lepida_window_system = {.prefers_egl = true};

// These pointers serve GLX's contexts too.
LepidaGlFunction lepida_context_function(const char *name) {
  return eglGetProcAddress(name);
}

// EGL and GLX cannot both have a current context, and GLX ends the process if it is asked to.
bool lepida_context_save(LepidaSavedContext *saved, LepidaError *error) {
  *saved = (LepidaSavedContext){eglGetCurrentDisplay(), eglGetCurrentContext(),
                                (uintptr_t)eglGetCurrentSurface(EGL_DRAW),
                                (uintptr_t)eglGetCurrentSurface(EGL_READ), eglQueryAPI()};
  if (saved->context) {
    eglMakeCurrent(saved->display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    return true;
  }
  return !lepida_gpu_load(eglGetProcAddress) || lepida_glx_release(saved, error) ||
         lepida_fail_prefixed(error, "cannot release the host's GL context: ");
}

void lepida_context_restore(const LepidaSavedContext *saved) {
  eglBindAPI(saved->api);
  if (saved->is_glx) {
    lepida_glx_restore(saved);
  } else if (saved->context) {
    // NOLINTBEGIN(performance-no-int-to-ptr): GLX's drawables are integers
    eglMakeCurrent(saved->display, (EGLSurface)saved->draw_surface, (EGLSurface)saved->read_surface,
                   saved->context);
    // NOLINTEND(performance-no-int-to-ptr)
  }
}
