// Loads GL's functions, and finds out what a context can do.
#include "gpu/gl.h"
#include "os/thread.h"

#include <stdlib.h>

// A thread has one current context.
_Thread_local LepidaGpuInfo lepida_gl;

static int (*count_losses)(void);

// The text is "MAJOR.MINOR ...", and on ES that comes after a name.
static int parse_version(const char *text) {
  char *end;
  const long major = strtol(text + strcspn(text, "0123456789"), &end, 10);
  return (int)(10 * major + (*end == '.' ? strtol(end + 1, NULL, 10) : 0));
}

// EGL's function pointers serve every context, even GLX's. Glad loads only the functions that the
// current context has, so it is called again for a context of another API or a later version.
static void load_functions(GLADloadfunc get_proc_address, const LepidaGpuInfo *info) {
  static int loaded_versions[2];
  lepida_mutex_lock(lepida_setup_mutex());
  if (info->version_number > loaded_versions[info->is_es] &&
      (info->is_es ? gladLoadGLES2 : gladLoadGL)(get_proc_address)) {
    loaded_versions[info->is_es] = info->version_number;
  }
  if (info->is_webgl) {
    glGetBufferSubData = (PFNGLGETBUFFERSUBDATAPROC)get_proc_address("glGetBufferSubData");
    count_losses = (int (*)(void))get_proc_address(LEPIDA_GPU_LOSSES_FUNCTION);
  }
  lepida_mutex_unlock(lepida_setup_mutex());
}

bool lepida_gl_has_extension(const char *name) {
  for (GLint i = lepida_gl_integer(GL_NUM_EXTENSIONS); i-- > 0;) {
    if (strcmp((const char *)glGetStringi(GL_EXTENSIONS, (GLuint)i), name) == 0) {
      return true;
    }
  }
  return false;
}

static void describe_es(LepidaGpuInfo *info) {
  info->has_float_targets = lepida_gl_has_extension("GL_EXT_color_buffer_float");
  info->blends_floats = lepida_gl_has_extension("GL_EXT_float_blend");
  info->max_buffer_texels = LEPIDA_GL_TEXEL_ROW * (size_t)lepida_gl_integer(GL_MAX_TEXTURE_SIZE);
}

static void describe_desktop(LepidaGpuInfo *info) {
  info->has_queries = info->has_buffer_textures = info->has_border_colors = true;
  info->has_depth_clamp = info->has_polygon_mode = info->has_fixed_depth32 = true;
  info->reads_depths = info->has_float_targets = info->blends_floats = info->filters_floats = true;
  info->has_tessellation = info->has_indexed_state = info->version_number >= 41;
  info->converts_numbers = info->version_number >= 41;
  info->has_multisample_textures =
      info->version_number >= 41 || lepida_gl_has_extension("GL_ARB_sample_shading");
  if (info->has_multisample_textures) {
    const int color_samples = lepida_gl_integer(GL_MAX_COLOR_TEXTURE_SAMPLES);
    const int depth_samples = lepida_gl_integer(GL_MAX_DEPTH_TEXTURE_SAMPLES);
    info->max_samples = LEPIDA_MIN(color_samples, depth_samples);
  }
  info->max_buffer_texels = (size_t)lepida_gl_integer(GL_MAX_TEXTURE_BUFFER_SIZE);
  if (info->version_number >= 43 && glDispatchCompute && glMemoryBarrier && glClearBufferSubData) {
    GLint64 bytes = 0;
    glGetInteger64v(GL_MAX_SHADER_STORAGE_BLOCK_SIZE, &bytes);
    info->max_storage_bytes = (size_t)LEPIDA_MIN(bytes, INT32_MAX);
  }
}

static bool is_supported(const LepidaGpuInfo *info) {
  return info->version_number >= (info->is_es ? 30 : 33);
}

bool lepida_gpu_load(void (*(*get_proc_address)(const char *name))(void)) {
  const PFNGLGETSTRINGPROC get_string = (PFNGLGETSTRINGPROC)get_proc_address("glGetString");
  const char *version = get_string ? (const char *)get_string(GL_VERSION) : NULL;
  if (!version) {
    return false;
  }
  const char *name = (const char *)get_string(GL_RENDERER);
  LepidaGpuInfo info = {
      .name = name,
      .version = version,
      .is_es = strstr(version, "OpenGL ES") == version,
      .is_webgl = strstr(version, "(WebGL ") != NULL,
      .version_number = parse_version(version),
      .is_llvmpipe = strstr(name, "llvmpipe") != NULL,
      .is_software = strstr(name, "llvmpipe") || strstr(name, "softpipe") ||
                     strstr(name, "SwiftShader") || strstr(name, "Software") ||
                     strstr(name, "Basic Render Driver"),
      .max_samples = LEPIDA_GPU_MAX_SAMPLE_LAYERS,
  };
  if (is_supported(&info)) {
    load_functions(get_proc_address, &info);
    info.losses = info.is_webgl ? count_losses() : 0;
    (info.is_es ? describe_es : describe_desktop)(&info);
    const int outputs = lepida_gl_integer(GL_MAX_VERTEX_OUTPUT_COMPONENTS);
    const int inputs = lepida_gl_integer(GL_MAX_FRAGMENT_INPUT_COMPONENTS);
    info.max_varyings = LEPIDA_MIN(outputs, inputs) / 4;
  }
  lepida_gpu_select(info);
  return true;
}

LepidaGpuInfo lepida_gpu_info(void) {
  return lepida_gl;
}

void lepida_gpu_select(LepidaGpuInfo info) {
  lepida_gl = info;
}

LepidaGpuStatus lepida_gpu_status(void) {
  const int losses = lepida_gl.is_webgl ? count_losses() : 0;
  return losses < 0                   ? LEPIDA_GPU_LOST
         : losses == lepida_gl.losses ? LEPIDA_GPU_INTACT
                                      : LEPIDA_GPU_RESTORED;
}

bool lepida_gpu_check_version(LepidaError *error) {
  return is_supported(&lepida_gl) ||
         lepida_fail(error, "the GL context is %s, and OpenGL 3.3 or OpenGL ES 3.0 is needed",
                     lepida_gl.version);
}
