// A headless OpenGL context, through EGL.
#pragma once

#include "gpu/gpu.h"

#include <EGL/egl.h>

enum { LEPIDA_MAX_DEVICES = 64 };

// Creates the first of context_versions.h that the device has, and gives what to bind for it.
// - Devices that have such a context are numbered from 1: the GPUs, then the software drivers.
// - Device 0 is the one that LEPIDA_DEVICE gives. Without that it is the first, or the first
//   software driver if LIBGL_ALWAYS_SOFTWARE is true.
// - A device that does not exist fails with LEPIDA_ERROR_NOT_FOUND.
bool lepida_offscreen_open(int device, LepidaGpuApi api, EGLDisplay *display, EGLContext *context,
                           EGLenum *egl_api, LepidaError *error);
