// Contexts on Windows, through WGL.
#include "platform/glfw/hidden_window.h"
#include "platform/glfw/window_system.h"

#include <windows.h>

const LepidaWindowSystem lepida_window_system = {
    .driver_advice = "the graphics driver lacks OpenGL 3.3. Windows' own has only 1.1: install the "
                     "driver from NVIDIA, AMD or Intel. Without a GPU, put Mesa's opengl32.dll "
                     "beside the program"};

// The driver has the functions after OpenGL 1.1, and opengl32.dll the others. For those, some
// drivers return a small number or -1 in place of NULL.
LepidaGlFunction lepida_context_function(const char *name) {
  if (!wglGetCurrentContext()) {
    return NULL;
  }
  const PROC function = wglGetProcAddress(name);
  const intptr_t address = (intptr_t)function;
  return address >= -1 && address <= 3
             ? (LepidaGlFunction)GetProcAddress(GetModuleHandleW(L"opengl32.dll"), name)
             : (LepidaGlFunction)function;
}

bool lepida_context_save(LepidaSavedContext *saved, LepidaError *error) {
  *saved = (LepidaSavedContext){.display = wglGetCurrentDC(), .context = wglGetCurrentContext()};
  return !saved->context || wglMakeCurrent(NULL, NULL) ||
         lepida_fail(error, "cannot release the host's GL context: WGL refuses");
}

void lepida_context_restore(const LepidaSavedContext *saved) {
  if (saved->context) {
    wglMakeCurrent(saved->display, saved->context);
  }
}

int lepida_offscreen_open(int device, LepidaGpuApi api, LepidaOffscreen *offscreen,
                          LepidaError *error) {
  return lepida_hidden_window_open(device, api, offscreen, error);
}
