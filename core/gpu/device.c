#include "gpu/gl.h"

static _Thread_local bool has_allocated;

void lepida_gl_note_allocation(void) {
  has_allocated = true;
}

bool lepida_gpu_check(LepidaError *error) {
  const GLenum code = has_allocated || !lepida_gl.is_webgl ? glGetError() : GL_NO_ERROR;
  has_allocated = false;
  if (lepida_gpu_status() == LEPIDA_GPU_LOST) {
    return lepida_fail(error, LEPIDA_GPU_LOST_MESSAGE);
  }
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
  if (lepida_gl.has_queries) {
    glBeginQuery(GL_PRIMITIVES_GENERATED, query_name(query));
  }
}

void lepida_gpu_query_end(void) {
  if (lepida_gl.has_queries) {
    glEndQuery(GL_PRIMITIVES_GENERATED);
  }
}

void lepida_gpu_query_time(LepidaGpuQuery *query) {
  if (lepida_gl.has_queries) {
    glQueryCounter(query_name(query), GL_TIMESTAMP);
  }
}

int64_t lepida_gpu_query_result(LepidaGpuQuery query) {
  GLint64 result = 0;
  if (query) {
    glGetQueryObjecti64v(query, GL_QUERY_RESULT, &result);
  }
  return result;
}

bool lepida_gpu_query_is_ready(LepidaGpuQuery query) {
  GLuint is_ready = GL_TRUE;
  if (query) {
    glGetQueryObjectuiv(query, GL_QUERY_RESULT_AVAILABLE, &is_ready);
  }
  return is_ready;
}

void lepida_gpu_query_delete(LepidaGpuQuery query) {
  glDeleteQueries(1, &query);
}

int64_t lepida_gpu_time(void) {
  GLint64 time = 0;
  if (lepida_gl.has_queries) {
    glGetInteger64v(GL_TIMESTAMP, &time);
  }
  return time;
}
