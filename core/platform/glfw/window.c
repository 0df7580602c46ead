#include "platform/window.h"

#include "base/memory.h"
#include "os/library.h"
#include "os/thread.h"
#include "platform/context_versions.h"
#include "platform/glfw/window_system.h"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>
#include <math.h>
#include <stdio.h>

// clang-format off
#define GLFW_FUNCTIONS(X)                                                                          \
  X(glfwCreateWindow) X(glfwDefaultWindowHints) X(glfwDestroyWindow) X(glfwGetCursorPos)           \
  X(glfwGetError) X(glfwGetFramebufferSize) X(glfwGetKeyName) X(glfwGetWindowSize)                 \
  X(glfwGetWindowUserPointer) X(glfwInit) X(glfwMakeContextCurrent) X(glfwPollEvents)              \
  X(glfwSetCursorEnterCallback) X(glfwSetCursorPosCallback) X(glfwSetKeyCallback)                  \
  X(glfwSetMouseButtonCallback) X(glfwSetScrollCallback) X(glfwSetWindowCloseCallback)             \
  X(glfwSetWindowSize) X(glfwSetWindowTitle) X(glfwSetWindowUserPointer) X(glfwSwapBuffers)        \
  X(glfwSwapInterval) X(glfwWaitEventsTimeout) X(glfwWindowHint) X(glfwGetCurrentContext)                  \
  X(glfwInitHint)
// clang-format on
LEPIDA_DEFINE_LIBRARY(GLFW_FUNCTIONS);

enum { MAX_EVENTS = 256 };

struct LepidaWindow {
  GLFWwindow *handle;
  double x, y; // the pointer's position at the event being handled
  // GLFW polls for all windows at once, so one queue fills while the other is being read.
  LepidaWindowEvent queues[2][MAX_EVENTS];
  int back;     // the queue that is being filled
  size_t count; // of its events
};

// Consecutive moves are merged. In a full queue, the new event replaces the last.
static void enqueue(GLFWwindow *handle, LepidaWindowEvent event) {
  LepidaWindow *window = lib.glfwGetWindowUserPointer(handle);
  LepidaWindowEvent *queue = window->queues[window->back];
  const bool merges = event.kind == LEPIDA_EVENT_MOVE && window->count > 0 &&
                      queue[window->count - 1].kind == LEPIDA_EVENT_MOVE;
  window->count -= merges || window->count == MAX_EVENTS;
  queue[window->count++] = event;
}

// GLFW measures windows and the pointer in screen units, which are larger than pixels on a high-DPI
// display.
static double pixels_per_unit(GLFWwindow *handle) {
  int units;
  int pixels;
  lib.glfwGetWindowSize(handle, &units, NULL);
  lib.glfwGetFramebufferSize(handle, &pixels, NULL);
  return units > 0 && pixels > 0 ? (double)pixels / units : 1;
}

static LepidaWindowEvent pointer_event(GLFWwindow *handle, LepidaEventKind kind, double x,
                                       double y) {
  const double density = pixels_per_unit(handle);
  return (LepidaWindowEvent){.kind = kind, .x = x * density, .y = y * density};
}

// The keys that GLFW has no name for, apart from the function keys.
static const char *const KEY_NAMES[GLFW_KEY_LAST + 1] = {
    [GLFW_KEY_SPACE] = "space",
    [GLFW_KEY_ESCAPE] = "escape",
    [GLFW_KEY_ENTER] = "enter",
    [GLFW_KEY_TAB] = "tab",
    [GLFW_KEY_BACKSPACE] = "backspace",
    [GLFW_KEY_DELETE] = "delete",
    [GLFW_KEY_LEFT] = "left",
    [GLFW_KEY_RIGHT] = "right",
    [GLFW_KEY_UP] = "up",
    [GLFW_KEY_DOWN] = "down",
    [GLFW_KEY_HOME] = "home",
    [GLFW_KEY_END] = "end",
    [GLFW_KEY_PAGE_UP] = "page_up",
    [GLFW_KEY_PAGE_DOWN] = "page_down",
    [GLFW_KEY_LEFT_SHIFT] = "shift",
    [GLFW_KEY_RIGHT_SHIFT] = "shift",
    [GLFW_KEY_LEFT_CONTROL] = "ctrl",
    [GLFW_KEY_RIGHT_CONTROL] = "ctrl",
    [GLFW_KEY_LEFT_ALT] = "alt",
    [GLFW_KEY_RIGHT_ALT] = "alt",
};

static void on_key(GLFWwindow *handle, int key, int scancode, int action, int modifiers) {
  (void)modifiers;
  LepidaWindowEvent event = {
      .kind = LEPIDA_EVENT_KEY, .down = action != GLFW_RELEASE, .is_repeat = action == GLFW_REPEAT};
  const char *name =
      key >= 0 && KEY_NAMES[key] ? KEY_NAMES[key] : lib.glfwGetKeyName(key, scancode);
  if (name) {
    snprintf(event.name, sizeof event.name, "%s", name);
  } else if (key >= GLFW_KEY_F1 && key <= GLFW_KEY_F25) {
    snprintf(event.name, sizeof event.name, "f%d", key - GLFW_KEY_F1 + 1);
  } else {
    return;
  }
  enqueue(handle, event);
}

static void on_button(GLFWwindow *handle, int button, int action, int modifiers) {
  (void)modifiers;
  if (button <= GLFW_MOUSE_BUTTON_MIDDLE) {
    const LepidaWindow *window = lib.glfwGetWindowUserPointer(handle);
    LepidaWindowEvent event = pointer_event(handle, LEPIDA_EVENT_BUTTON, window->x, window->y);
    event.down = action == GLFW_PRESS;
    snprintf(event.name, sizeof event.name, "%s",
             (const char *[]){"left", "right", "middle"}[button]);
    enqueue(handle, event);
  }
}

static void on_move(GLFWwindow *handle, double x, double y) {
  LepidaWindow *window = lib.glfwGetWindowUserPointer(handle);
  window->x = x;
  window->y = y;
  enqueue(handle, pointer_event(handle, LEPIDA_EVENT_MOVE, x, y));
}

static void on_enter(GLFWwindow *handle, int entered) {
  if (!entered) {
    enqueue(handle, (LepidaWindowEvent){.kind = LEPIDA_EVENT_LEAVE});
  }
}

static void on_wheel(GLFWwindow *handle, double x, double y) {
  enqueue(handle, (LepidaWindowEvent){.kind = LEPIDA_EVENT_WHEEL, .x = x, .y = y});
}

static void on_close(GLFWwindow *handle) {
  enqueue(handle, (LepidaWindowEvent){.kind = LEPIDA_EVENT_CLOSE});
}

static void hint_context(LepidaContextVersion version, bool uses_egl) {
  const bool is_es = version.api == LEPIDA_GPU_API_ES;
  lib.glfwWindowHint(GLFW_CONTEXT_CREATION_API,
                     uses_egl ? GLFW_EGL_CONTEXT_API : GLFW_NATIVE_CONTEXT_API);
  lib.glfwWindowHint(GLFW_CLIENT_API, is_es ? GLFW_OPENGL_ES_API : GLFW_OPENGL_API);
  lib.glfwWindowHint(GLFW_OPENGL_PROFILE,
                     is_es ? GLFW_OPENGL_ANY_PROFILE : GLFW_OPENGL_CORE_PROFILE);
  lib.glfwWindowHint(GLFW_OPENGL_FORWARD_COMPAT,
                     !is_es && lepida_window_system.is_forward_compatible);
  lib.glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, version.major);
  lib.glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, version.minor);
}

// GLFW is never terminated, because the host may be using it too.
static GLFWwindow *create_window(int width, int height, const char *title, LepidaGpuApi api) {
  // In a macOS bundle, GLFW would change the working folder.
  lib.glfwInitHint(GLFW_COCOA_CHDIR_RESOURCES, GLFW_FALSE);
  if (!lib.glfwInit()) {
    return NULL;
  }
  lib.glfwDefaultWindowHints();
  lib.glfwWindowHint(GLFW_VISIBLE, title != NULL);
  // The window only shows a copy of an offscreen framebuffer.
  lib.glfwWindowHint(GLFW_ALPHA_BITS, 0);
  lib.glfwWindowHint(GLFW_DEPTH_BITS, 0);
  lib.glfwWindowHint(GLFW_STENCIL_BITS, 0);
  GLFWwindow *handle = NULL;
  for (int i = 0; !handle && i < 2 * LEPIDA_CONTEXT_VERSION_COUNT; i++) {
    const LepidaContextVersion version = LEPIDA_CONTEXT_VERSIONS[i / 2];
    const bool uses_egl = i % 2 == 0;
    if (lepida_context_version_suits(version, api) &&
        (!uses_egl || lepida_window_system.prefers_egl)) {
      hint_context(version, uses_egl);
      handle = lib.glfwCreateWindow(width, height, title ? title : "Lepida", NULL, NULL);
    }
  }
  lib.glfwDefaultWindowHints(); // or a host's next window would be hidden
  return handle;
}

LepidaWindow *lepida_window_open(int width, int height, const char *title, LepidaGpuApi api,
                                 LepidaError *error) {
  if (lepida_window_system.is_main_thread && !lepida_window_system.is_main_thread()) {
    lepida_error_set(error, "cannot open a window: on this system, only the main thread can");
    return NULL;
  }
  if (!lepida_library_load(LEPIDA_GLFW_FILE, lib_symbols, error)) {
    lepida_error_prefix(error, "cannot open a window: ");
    return NULL;
  }
  LepidaWindow *window = lepida_allocate(1, sizeof *window, error);
  if (!window) {
    return NULL;
  }
  // GLFW's hints and its list of windows are global, and headless renderers may be on any thread.
  lepida_mutex_lock(lepida_setup_mutex());
  window->handle = create_window(width, height, title, api);
  lepida_mutex_unlock(lepida_setup_mutex());
  if (!window->handle) {
    const char *cause = NULL;
    const int code = lib.glfwGetError(&cause);
    if (lepida_window_system.driver_advice && api != LEPIDA_GPU_API_ES &&
        (code == GLFW_API_UNAVAILABLE || code == GLFW_VERSION_UNAVAILABLE)) {
      cause = lepida_window_system.driver_advice;
    }
    lepida_error_set(error, "cannot open a window: %s", cause ? cause : "unknown GLFW error");
    lepida_free(window);
    return NULL;
  }
  lib.glfwSetWindowUserPointer(window->handle, window);
  lib.glfwGetCursorPos(window->handle, &window->x, &window->y);
  lib.glfwSetKeyCallback(window->handle, on_key);
  lib.glfwSetMouseButtonCallback(window->handle, on_button);
  lib.glfwSetCursorPosCallback(window->handle, on_move);
  lib.glfwSetCursorEnterCallback(window->handle, on_enter);
  lib.glfwSetScrollCallback(window->handle, on_wheel);
  lib.glfwSetWindowCloseCallback(window->handle, on_close);
  return window;
}

void lepida_window_close(LepidaWindow *window) {
  lepida_mutex_lock(lepida_setup_mutex());
  lib.glfwDestroyWindow(window->handle);
  lepida_mutex_unlock(lepida_setup_mutex());
  lepida_free(window);
}

bool lepida_window_make_current(LepidaWindow *window) {
  GLFWwindow *handle = window ? window->handle : NULL;
  lib.glfwMakeContextCurrent(handle);
  return lib.glfwGetCurrentContext() == handle;
}

void lepida_window_size(const LepidaWindow *window, int *width, int *height) {
  lib.glfwGetFramebufferSize(window->handle, width, height);
}

void lepida_window_resize(LepidaWindow *window, int width, int height) {
  const double density = pixels_per_unit(window->handle);
  lib.glfwSetWindowSize(window->handle, (int)fmax(1, round(width / density)),
                        (int)fmax(1, round(height / density)));
}

void lepida_window_set_title(LepidaWindow *window, const char *title) {
  lib.glfwSetWindowTitle(window->handle, title);
}

const LepidaWindowEvent *lepida_window_poll(LepidaWindow *window, double timeout, size_t *count) {
  if (timeout > 0 && window->count == 0) {
    lib.glfwWaitEventsTimeout(timeout);
  } else {
    lib.glfwPollEvents();
  }
  const LepidaWindowEvent *events = window->queues[window->back];
  *count = window->count;
  window->back = !window->back;
  window->count = 0;
  return events;
}

void lepida_window_swap(LepidaWindow *window) {
  lib.glfwSwapInterval(1);
  lib.glfwSwapBuffers(window->handle);
}
