#include "gpu/gl.h"
#include "os/thread.h"

// EGL's function pointers serve every context, even GLX's. Glad loads only the functions that the
// current context has, so it is called again until it has seen a 4.1 context.
bool lepida_gpu_load(void (*(*get_proc_address)(const char *name))(void)) {
  lepida_mutex_lock(lepida_setup_mutex());
  const bool ok = GLAD_GL_VERSION_4_1 || gladLoadGL(get_proc_address);
  lepida_mutex_unlock(lepida_setup_mutex());
  return ok && glGetString(GL_VERSION);
}

LepidaGpuInfo lepida_gpu_info(void) {
  const char *name = (const char *)glGetString(GL_RENDERER);
  const int color_samples = lepida_gl_integer(GL_MAX_COLOR_TEXTURE_SAMPLES);
  const int depth_samples = lepida_gl_integer(GL_MAX_DEPTH_TEXTURE_SAMPLES);
  GLint64 storage_bytes = 0;
  if (lepida_gl_version() >= 43 && glDispatchCompute && glMemoryBarrier && glClearBufferSubData) {
    glGetInteger64v(GL_MAX_SHADER_STORAGE_BLOCK_SIZE, &storage_bytes);
  }
  return (LepidaGpuInfo){
      .name = name,
      .version = (const char *)glGetString(GL_VERSION),
      .is_llvmpipe = strstr(name, "llvmpipe") != NULL,
      .is_software = strstr(name, "llvmpipe") || strstr(name, "softpipe") ||
                     strstr(name, "SwiftShader") || strstr(name, "Software"),
      .max_samples = LEPIDA_MIN(color_samples, depth_samples),
      .max_buffer_texels = (size_t)lepida_gl_integer(GL_MAX_TEXTURE_BUFFER_SIZE),
      .max_storage_bytes = (size_t)LEPIDA_MIN(storage_bytes, INT32_MAX),
  };
}

bool lepida_gpu_check(LepidaError *error) {
  const GLenum code = glGetError();
  if (code == GL_OUT_OF_MEMORY) {
    return lepida_fail_coded(error, LEPIDA_ERROR_OUT_OF_MEMORY, "the GL driver is out of memory");
  }
  return code == GL_NO_ERROR || lepida_fail(error, "the GL driver reports error 0x%x", code);
}

void lepida_gpu_flush(void) {
  glFlush();
}

void lepida_gpu_finish(void) {
  glFinish();
}

static GLuint query_name(LepidaGpuQuery *query) {
  if (!*query) {
    glGenQueries(1, query);
  }
  return *query;
}

void lepida_gpu_query_begin(LepidaGpuQuery *query) {
  glBeginQuery(GL_PRIMITIVES_GENERATED, query_name(query));
}

void lepida_gpu_query_end(void) {
  glEndQuery(GL_PRIMITIVES_GENERATED);
}

void lepida_gpu_query_time(LepidaGpuQuery *query) {
  glQueryCounter(query_name(query), GL_TIMESTAMP);
}

int64_t lepida_gpu_query_result(LepidaGpuQuery query) {
  GLint64 result = 0;
  if (query) {
    glGetQueryObjecti64v(query, GL_QUERY_RESULT, &result);
  }
  return result;
}

bool lepida_gpu_query_is_ready(LepidaGpuQuery query) {
  GLint is_ready;
  glGetQueryObjectiv(query, GL_QUERY_RESULT_AVAILABLE, &is_ready);
  return is_ready;
}

void lepida_gpu_query_delete(LepidaGpuQuery query) {
  glDeleteQueries(1, &query);
}

int64_t lepida_gpu_time(void) {
  GLint64 time;
  glGetInteger64v(GL_TIMESTAMP, &time);
  return time;
}
