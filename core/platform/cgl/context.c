// Contexts on macOS, through CGL, which also lies under every NSOpenGLContext.
#include "os/library.h"
#include "platform/glfw/hidden_window.h"
#include "platform/glfw/window_system.h"

#include <dlfcn.h>
#include <pthread.h>

#define FRAMEWORK "/System/Library/Frameworks/OpenGL.framework/OpenGL"

// As <OpenGL/OpenGL.h> declares them. Apple has deprecated that header. Errors are not 0.
void *CGLGetCurrentContext(void);
int CGLSetCurrentContext(void *context);

#define CGL_FUNCTIONS(X) X(CGLGetCurrentContext) X(CGLSetCurrentContext)
LEPIDA_DEFINE_LIBRARY(CGL_FUNCTIONS);

static bool is_main_thread(void) {
  return pthread_main_np() != 0;
}

const LepidaWindowSystem lepida_window_system = {.is_forward_compatible = true,
                                                 .is_main_thread = is_main_thread};

// GL's functions crash here if no context is current.
LepidaGlFunction lepida_context_function(const char *name) {
  LepidaError ignored;
  if (!lepida_library_load(FRAMEWORK, lib_symbols, &ignored) || !lib.CGLGetCurrentContext()) {
    return NULL;
  }
  // A lookup in the whole process could find another GL, such as that of XQuartz or ANGLE.
  void *framework = dlopen(FRAMEWORK, RTLD_LAZY | RTLD_LOCAL);
  return framework ? (LepidaGlFunction)dlsym(framework, name) : NULL;
}

bool lepida_context_save(LepidaSavedContext *saved, LepidaError *error) {
  if (!lepida_library_load(FRAMEWORK, lib_symbols, error)) {
    return false;
  }
  *saved = (LepidaSavedContext){.context = lib.CGLGetCurrentContext()};
  return !saved->context || lib.CGLSetCurrentContext(NULL) == 0 ||
         lepida_fail(error, "cannot release the host's GL context: CGL refuses");
}

void lepida_context_restore(const LepidaSavedContext *saved) {
  if (saved->context) {
    lib.CGLSetCurrentContext(saved->context);
  }
}

int lepida_offscreen_open(int device, LepidaGpuApi api, LepidaOffscreen *offscreen,
                          LepidaError *error) {
  return lepida_hidden_window_open(device, api, offscreen, error);
}
