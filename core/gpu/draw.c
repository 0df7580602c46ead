#include "gpu/gl.h"

void lepida_gpu_set_state(LepidaGpuState state) {
  lepida_gl_enable(GL_DEPTH_TEST, state.depth != LEPIDA_GPU_DEPTH_OFF);
  glDepthMask(state.depth != LEPIDA_GPU_DEPTH_READ);
  glDepthFunc(state.depth == LEPIDA_GPU_DEPTH_READ            ? GL_LEQUAL
              : state.depth == LEPIDA_GPU_DEPTH_WRITE_GREATER ? GL_GREATER
                                                              : GL_LESS);
  lepida_gl_enable_first(GL_BLEND, state.blends || state.adds);
  const GLenum kept = state.adds ? GL_ONE : GL_ONE_MINUS_SRC_ALPHA;
  if (lepida_gl.has_indexed_state) {
    glBlendFunci(0, GL_ONE, kept);
  } else {
    glBlendFunc(GL_ONE, kept);
  }
  lepida_gl_enable(GL_CULL_FACE, state.culls_back);
  glFrontFace(state.front_is_clockwise ? GL_CW : GL_CCW);
  glDisable(GL_DITHER);
  if (!lepida_gl.is_es) {
    lepida_gl_enable(GL_DEPTH_CLAMP, state.clamps_depth);
    glPolygonMode(GL_FRONT_AND_BACK, state.wireframe ? GL_LINE : GL_FILL);
    lepida_gl_enable(GL_FRAMEBUFFER_SRGB, state.encodes_srgb);
  }
  if (lepida_gl.has_multisample_textures) {
    lepida_gl_enable(GL_SAMPLE_MASK, state.sample_mask);
    glSampleMaski(0, state.sample_mask);
  }
}

void lepida_gpu_draw(const LepidaGpuMesh *mesh, size_t count, size_t instances, bool as_patches) {
  const GLenum mode = as_patches ? GL_PATCHES : mesh->has_lines ? GL_LINES : GL_TRIANGLES;
  glBindVertexArray(mesh->vertex_array);
  if (mesh->indices.name) {
    // A copy of a mesh may have other indices.
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, mesh->indices.name);
    glDrawElementsInstanced(mode, (GLsizei)count, GL_UNSIGNED_INT, NULL, (GLsizei)instances);
  } else {
    glDrawArraysInstanced(mode, 0, (GLsizei)count, (GLsizei)instances);
  }
}

// WebGL 2 has glGetBufferSubData and no mapping, and OpenGL ES 3.0 the reverse. A mapping that
// fails leaves an error for `lepida_gpu_check`.
static void read_captured(void *outputs, size_t size) {
  const GLenum target = GL_TRANSFORM_FEEDBACK_BUFFER;
  if (!lepida_gl.is_es || lepida_gl.is_webgl) {
    glGetBufferSubData(target, 0, (GLsizeiptr)size, outputs);
    return;
  }
  const void *mapped = size ? glMapBufferRange(target, 0, (GLsizeiptr)size, GL_MAP_READ_BIT) : NULL;
  if (mapped) {
    memcpy(outputs, mapped, size);
    glUnmapBuffer(target);
  }
}

void lepida_gpu_capture(const LepidaGpuMesh *mesh, size_t vertex_count, size_t instances,
                        void *outputs, size_t size) {
  GLuint buffer;
  glGenBuffers(1, &buffer);
  glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, buffer);
  glBufferData(GL_TRANSFORM_FEEDBACK_BUFFER, (GLsizeiptr)size, NULL, GL_STREAM_READ);
  lepida_gl_note_allocation();
  glBindVertexArray(mesh->vertex_array);
  glEnable(GL_RASTERIZER_DISCARD);
  glBeginTransformFeedback(GL_POINTS);
  glDrawArraysInstanced(GL_POINTS, 0, (GLsizei)vertex_count, (GLsizei)instances);
  glEndTransformFeedback();
  glDisable(GL_RASTERIZER_DISCARD);
  read_captured(outputs, size);
  glDeleteBuffers(1, &buffer);
}

void lepida_gpu_dispatch(size_t groups) {
  glDispatchCompute((GLuint)groups, 1, 1);
}

void lepida_gpu_storage_barrier(void) {
  glMemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT | GL_PIXEL_BUFFER_BARRIER_BIT |
                  GL_BUFFER_UPDATE_BARRIER_BIT);
}
