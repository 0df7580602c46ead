// A headless context, through EGL.
#include "platform/context_versions.h"
#include "platform/glfw/hidden_window.h"

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <ctype.h>
#include <stdlib.h>

static EGLContext create_context(EGLDisplay display, LepidaContextVersion version) {
  const bool is_es = version.api == LEPIDA_GPU_API_ES;
  const EGLint surface[] = {EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE,
                            is_es ? EGL_OPENGL_ES3_BIT : EGL_OPENGL_BIT, EGL_NONE};
  // ES has no profiles, so its list ends early.
  const EGLint attributes[] = {EGL_CONTEXT_MAJOR_VERSION,
                               version.major,
                               EGL_CONTEXT_MINOR_VERSION,
                               version.minor,
                               is_es ? EGL_NONE : EGL_CONTEXT_OPENGL_PROFILE_MASK,
                               EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
                               EGL_NONE};
  EGLConfig config;
  EGLint count = 0;
  const bool has_config = eglBindAPI(is_es ? EGL_OPENGL_ES_API : EGL_OPENGL_API) &&
                          eglChooseConfig(display, surface, &config, 1, &count) && count > 0;
  return has_config ? eglCreateContext(display, config, EGL_NO_CONTEXT, attributes)
                    : EGL_NO_CONTEXT;
}

// An EGL display is never terminated, because the host may be using it too.
static bool try_display(EGLenum platform, void *native, LepidaGpuApi api, EGLDisplay *display,
                        EGLContext *context) {
  *display = eglGetPlatformDisplay(platform, native, NULL);
  if (*display == EGL_NO_DISPLAY || !eglInitialize(*display, NULL, NULL)) {
    return false;
  }
  *context = EGL_NO_CONTEXT;
  for (int i = 0; i < LEPIDA_CONTEXT_VERSION_COUNT && *context == EGL_NO_CONTEXT; i++) {
    if (lepida_context_version_suits(LEPIDA_CONTEXT_VERSIONS[i], api)) {
      *context = create_context(*display, LEPIDA_CONTEXT_VERSIONS[i]);
    }
  }
  return *context != EGL_NO_CONTEXT;
}

// Gets the GPUs, or the software drivers.
static int query_devices(bool is_software, EGLDeviceEXT devices[LEPIDA_MAX_DEVICES]) {
  const PFNEGLQUERYDEVICESEXTPROC list_devices =
      (PFNEGLQUERYDEVICESEXTPROC)eglGetProcAddress("eglQueryDevicesEXT");
  const PFNEGLQUERYDEVICESTRINGEXTPROC describe_device =
      (PFNEGLQUERYDEVICESTRINGEXTPROC)eglGetProcAddress("eglQueryDeviceStringEXT");
  EGLint total = 0;
  if (!list_devices || !describe_device || !list_devices(LEPIDA_MAX_DEVICES, devices, &total)) {
    return 0;
  }
  int count = 0;
  for (EGLint i = 0; i < total; i++) {
    const char *extensions = describe_device(devices[i], EGL_EXTENSIONS);
    if (extensions && (strstr(extensions, "EGL_MESA_device_software") != NULL) == is_software) {
      devices[count++] = devices[i];
    }
  }
  return count;
}

// Opens the device with this number, counting from 1 those that work. Returns that number or, if
// there are too few, how many there are.
static int open_device(int number, bool skips_gpus, LepidaGpuApi api, EGLDisplay *display,
                       EGLContext *context) {
  EGLDeviceEXT devices[2 * LEPIDA_MAX_DEVICES];
  const int gpus = query_devices(false, devices);
  // Without a GPU the driver's own choice is software, and a host that uses it shares the display.
  const int count = gpus > 0 ? gpus + query_devices(true, &devices[gpus]) : 0;
  int working = 0;
  for (int i = skips_gpus ? gpus : 0; i < count; i++) {
    if (try_display(EGL_PLATFORM_DEVICE_EXT, devices[i], api, display, context)) {
      if (++working == number) {
        return number;
      }
      eglDestroyContext(*display, *context);
    }
  }
  // Last comes the driver's own choice, unless that could be a GPU that is not wanted.
  if (working == 0 && !(skips_gpus && gpus > 0) &&
      try_display(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, api, display, context)) {
    if (++working == number) {
      return number;
    }
    eglDestroyContext(*display, *context);
  }
  *context = EGL_NO_CONTEXT;
  return working;
}

// Mesa takes 1, y, yes, t and true, in either case.
static bool is_software_forced(void) {
  const char *value = getenv("LIBGL_ALWAYS_SOFTWARE");
  return value && *value && strchr("1yt", tolower((unsigned char)*value));
}

static bool set_current(const LepidaOffscreen *offscreen, bool is_current) {
  return eglBindAPI(offscreen->api) &&
         eglMakeCurrent(offscreen->display, EGL_NO_SURFACE, EGL_NO_SURFACE,
                        is_current ? offscreen->context : EGL_NO_CONTEXT);
}

static void destroy(const LepidaOffscreen *offscreen) {
  eglDestroyContext(offscreen->display, offscreen->context);
}

// The default is the first device, or the first software driver if LIBGL_ALWAYS_SOFTWARE is true.
int lepida_offscreen_open(int device, LepidaGpuApi api, LepidaOffscreen *offscreen,
                          LepidaError *error) {
  const bool skips_gpus = device == 0 && is_software_forced();
  *offscreen = (LepidaOffscreen){set_current, destroy};
  const int working =
      open_device(device ? device : 1, skips_gpus, api, &offscreen->display, &offscreen->context);
  const unsigned cause = (unsigned)eglGetError();
  offscreen->api = eglQueryAPI();
  if (working > 0) {
    return working;
  }
  // A driver may have GLX alone. A window could be on a GPU that is not wanted.
  if (!skips_gpus && lepida_hidden_window_open(device, api, offscreen, error)) {
    return 1;
  }
  static const char *const names[] = {"OpenGL 3.3 or OpenGL ES 3.0", "OpenGL 3.3", "OpenGL ES 3.0"};
  return lepida_fail_coded(error, LEPIDA_ERROR_NOT_FOUND,
                           "no %s offers %s through EGL (error 0x%x); on Debian, "
                           "libegl-mesa0 and libgl1-mesa-dri do",
                           skips_gpus ? "software driver" : "driver", names[api], cause);
}
