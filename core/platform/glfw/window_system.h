// What GLFW must be told on each system. The folder that implements platform/context.h defines it.
#pragma once

#include <stdbool.h>

typedef struct LepidaWindowSystem {
  bool prefers_egl;             // to the system's native interface
  bool is_forward_compatible;   // it has core contexts only without deprecated features
  bool (*is_main_thread)(void); // NULL if any thread may open a window
  const char *driver_advice;    // for a driver that is too old; if NULL, GLFW's message is given
} LepidaWindowSystem;

extern const LepidaWindowSystem lepida_window_system;
