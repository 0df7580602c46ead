#include "platform/offscreen.h"

#include "platform/context_versions.h"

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

// Gives 0 if the variable is unset or empty.
static bool read_device_variable(int *number, LepidaError *error) {
  const char *value = getenv("LEPIDA_DEVICE");
  if (!value || !*value) {
    *number = 0;
    return true;
  }
  char *end;
  const long parsed = strtol(value, &end, 10);
  *number = (int)parsed;
  return (!*end && parsed >= 1 && parsed <= LEPIDA_MAX_DEVICES) ||
         lepida_fail(error, "LEPIDA_DEVICE must be a number that `lepida info` lists, not '%s'",
                     value);
}

bool lepida_offscreen_open(int device, LepidaGpuApi api, EGLDisplay *display, EGLContext *context,
                           EGLenum *egl_api, LepidaError *error) {
  const bool reads_variable = device == 0;
  if (reads_variable && !read_device_variable(&device, error)) {
    return false;
  }
  const bool skips_gpus = device == 0 && is_software_forced();
  const EGLenum host_api = eglQueryAPI();
  const int working = open_device(device ? device : 1, skips_gpus, api, display, context);
  const unsigned cause = (unsigned)eglGetError();
  *egl_api = eglQueryAPI();
  eglBindAPI(host_api);
  if (working == 0) {
    static const char *const names[] = {"OpenGL 3.3 or OpenGL ES 3.0", "OpenGL 3.3",
                                        "OpenGL ES 3.0"};
    return lepida_fail_coded(error, LEPIDA_ERROR_NOT_FOUND,
                             "no %s offers %s through EGL (error 0x%x); on Debian, "
                             "libegl-mesa0 and libgl1-mesa-dri do",
                             skips_gpus ? "software driver" : "driver", names[api], cause);
  }
  return working >= device ||
         lepida_fail_coded(error, LEPIDA_ERROR_NOT_FOUND,
                           "%s is %d, but `lepida info` lists only %d",
                           reads_variable ? "LEPIDA_DEVICE" : "device", device, working);
}
