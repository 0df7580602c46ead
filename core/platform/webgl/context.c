#include "platform/context.h"

#include "base/memory.h"
#include "platform/webgl/webgl.h"

#include <string.h>

// Emscripten's.
LepidaGlFunction emscripten_webgl1_get_proc_address(const char *name);
LepidaGlFunction emscripten_webgl2_get_proc_address(const char *name);

static const struct {
  const char *name;
  LepidaGlFunction function;
} OWN_FUNCTIONS[] = {
    {"glGetString", (LepidaGlFunction)lepida_webgl_string},
    {"glGetStringi", (LepidaGlFunction)lepida_webgl_extension},
    {"glGetIntegerv", (LepidaGlFunction)lepida_webgl_get_integers},
    {"glGetIntegeri_v", (LepidaGlFunction)lepida_webgl_get_indexed},
    {"glGetBufferSubData", (LepidaGlFunction)lepida_webgl_read_buffer},
    {"glClipControlEXT", (LepidaGlFunction)lepida_webgl_clip_control},
    {LEPIDA_GPU_LOSSES_FUNCTION, (LepidaGlFunction)lepida_webgl_losses},
};

__attribute__((constructor)) static void select_host(void) {
  lepida_webgl_select(LEPIDA_WEB_HOST_CONTEXT);
}

LepidaGlFunction lepida_context_function(const char *name) {
  for (size_t i = 0; i < LEPIDA_COUNT(OWN_FUNCTIONS); i++) {
    if (strcmp(name, OWN_FUNCTIONS[i].name) == 0) {
      return OWN_FUNCTIONS[i].function;
    }
  }
  const LepidaGlFunction function = emscripten_webgl1_get_proc_address(name);
  return function ? function : emscripten_webgl2_get_proc_address(name);
}

bool lepida_context_save(LepidaSavedContext *saved, LepidaError *error) {
  (void)error;
  *saved = (LepidaSavedContext){.api = lepida_webgl_selected()};
  lepida_webgl_select(LEPIDA_WEB_NO_CONTEXT);
  return true;
}

void lepida_context_restore(const LepidaSavedContext *saved) {
  lepida_webgl_select((LepidaWebContext)saved->api);
}

bool lepida_webgl_check_own(LepidaGpuApi api, LepidaError *error) {
  if (api == LEPIDA_GPU_API_GL) {
    return lepida_fail(error, "a browser has only WebGL 2, which is api = \"gles\"");
  }
  if (!lepida_webgl_select(LEPIDA_WEB_OWN_CONTEXT)) {
    return lepida_fail_coded(error, LEPIDA_ERROR_NOT_FOUND,
                             "this browser or its graphics driver has no WebGL 2");
  }
  const bool is_lost = lepida_webgl_losses() < 0;
  lepida_webgl_select(LEPIDA_WEB_NO_CONTEXT);
  return !is_lost || lepida_fail(error, LEPIDA_GPU_LOST_MESSAGE);
}

static bool set_current(const LepidaOffscreen *offscreen, bool is_current) {
  (void)offscreen;
  return lepida_webgl_select(is_current ? LEPIDA_WEB_OWN_CONTEXT : LEPIDA_WEB_NO_CONTEXT) ||
         !is_current;
}

static void keep_open(const LepidaOffscreen *offscreen) {
  (void)offscreen;
}

int lepida_offscreen_open(int device, LepidaGpuApi api, LepidaOffscreen *offscreen,
                          LepidaError *error) {
  if (!lepida_webgl_check_own(api, error)) {
    return 0;
  }
  if (device <= 1) {
    *offscreen = (LepidaOffscreen){set_current, keep_open, .context = offscreen};
  }
  return 1;
}
