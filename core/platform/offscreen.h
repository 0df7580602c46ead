// An OpenGL context that needs no display.
#pragma once

#include "base/error.h"

#include <EGL/egl.h>

// Makes a 4.3 core context, or else a 4.1: on a GPU if there is one, and otherwise in software.
bool lepida_offscreen_open(EGLDisplay *display, EGLContext *context, LepidaError *error);
