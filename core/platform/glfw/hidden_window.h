// A headless context for a system that has GL only in windows: that of a window that is not shown.
#pragma once

#include "platform/context.h"

// As `lepida_offscreen_open`. The window system picks the GPU, so there is one device.
int lepida_hidden_window_open(int device, LepidaGpuApi api, LepidaOffscreen *offscreen,
                              LepidaError *error);
