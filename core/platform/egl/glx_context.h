// Releases and restores a host's GLX context. A thread cannot have both it and an EGL context.
#pragma once

#include "platform/context.h"

// Releases the current GLX context, and fails if there is none. Loads libGLX on first use.
bool lepida_glx_release(LepidaSavedContext *released, LepidaError *error);
void lepida_glx_restore(const LepidaSavedContext *released);
