#include "gpu/gl.h"

static const struct {
  GLenum target, usage;
} KINDS[] = {
    [LEPIDA_GPU_VERTICES] = {GL_ARRAY_BUFFER, GL_STATIC_DRAW},
    [LEPIDA_GPU_INDICES] = {GL_ELEMENT_ARRAY_BUFFER, GL_STATIC_DRAW},
    [LEPIDA_GPU_UNIFORMS] = {GL_UNIFORM_BUFFER, GL_STREAM_DRAW},
    [LEPIDA_GPU_TEXELS] = {GL_TEXTURE_BUFFER, GL_STREAM_DRAW},
    [LEPIDA_GPU_STORAGE] = {GL_SHADER_STORAGE_BUFFER, GL_DYNAMIC_COPY},
};

// A thread has one current context, and draws one frame at a time.
static _Thread_local uint64_t uploaded_bytes;

void lepida_gl_count_upload(size_t size) {
  uploaded_bytes += size;
}

uint64_t lepida_gpu_uploaded_bytes(void) {
  return uploaded_bytes;
}

// Without buffer textures, texels are the rows of a 2D texture.
static bool is_in_rows(LepidaGpuBufferKind kind) {
  return kind == LEPIDA_GPU_TEXELS && !lepida_gl.has_buffer_textures;
}

static LepidaGpuTexture rows_of(const LepidaGpuBuffer *buffer) {
  return (LepidaGpuTexture){buffer->texture, GL_TEXTURE_2D};
}

static void bind_rows(LepidaGpuBuffer *buffer, size_t size) {
  const size_t row_size = LEPIDA_GL_TEXEL_ROW * sizeof(vec4s);
  if (size > buffer->capacity) {
    const size_t rows = (size + row_size - 1) / row_size;
    const LepidaGpuTextureDesc desc = {LEPIDA_GL_TEXEL_ROW, (int)rows, 1,
                                       .format = LEPIDA_GPU_RGBA32F, .filter = LEPIDA_GPU_NEAREST};
    lepida_gpu_buffer_delete(buffer);
    *buffer =
        (LepidaGpuBuffer){0, lepida_gpu_texture_new(desc).name, LEPIDA_GPU_TEXELS, rows * row_size};
  }
  lepida_gpu_texture_bind(rows_of(buffer), 0);
}

static void write_rows(const LepidaGpuBuffer *buffer, const vec4s *texels, size_t count) {
  const size_t rows = count / LEPIDA_GL_TEXEL_ROW;
  const size_t rest = count % LEPIDA_GL_TEXEL_ROW;
  if (rows > 0) {
    lepida_gpu_texture_write_floats(rows_of(buffer), 0, 0, LEPIDA_GL_TEXEL_ROW, (int)rows, texels);
  }
  if (rest > 0) {
    lepida_gpu_texture_write_floats(rows_of(buffer), 0, (int)rows, (int)rest, 1,
                                    &texels[count - rest]);
  }
}

void lepida_gpu_buffer_bind(LepidaGpuBuffer *buffer, LepidaGpuBufferKind kind, size_t size) {
  if (is_in_rows(kind)) {
    bind_rows(buffer, size);
    return;
  }
  const GLenum target = KINDS[kind].target;
  if (!buffer->name) {
    buffer->kind = kind;
    glGenBuffers(1, &buffer->name);
    glGenTextures(kind == LEPIDA_GPU_TEXELS, &buffer->texture);
  }
  glBindBuffer(target, buffer->name);
  if (size > buffer->capacity) {
    glBufferData(target, (GLsizeiptr)size, NULL, KINDS[kind].usage);
    buffer->capacity = size;
    lepida_gl_note_allocation();
  }
  if (kind == LEPIDA_GPU_TEXELS) {
    lepida_gpu_texture_bind((LepidaGpuTexture){buffer->texture, target}, 0);
    glTexBuffer(target, GL_RGBA32F, buffer->name);
  } else if (kind == LEPIDA_GPU_UNIFORMS || kind == LEPIDA_GPU_STORAGE) {
    glBindBufferRange(target, 0, buffer->name, 0, (GLsizeiptr)size);
  }
}

void lepida_gpu_buffer_delete(const LepidaGpuBuffer *buffer) {
  glDeleteTextures(1, &buffer->texture);
  glDeleteBuffers(1, &buffer->name);
}

// Replacing or invalidating a whole buffer orphans it: the driver gives it new storage, and need
// not wait for the draws that still read the old.
void lepida_gpu_buffer_write(const LepidaGpuBuffer *buffer, const void *bytes, size_t size) {
  if (is_in_rows(buffer->kind)) {
    write_rows(buffer, bytes, size / sizeof(vec4s));
    return;
  }
  if (size == buffer->capacity) {
    glBufferData(KINDS[buffer->kind].target, (GLsizeiptr)size, bytes, KINDS[buffer->kind].usage);
  } else {
    glBufferSubData(KINDS[buffer->kind].target, 0, (GLsizeiptr)size, bytes);
  }
  lepida_gl_count_upload(size);
}

void lepida_gpu_buffer_fill(const LepidaGpuBuffer *buffer, uint32_t word, size_t size) {
  glClearBufferSubData(KINDS[buffer->kind].target, GL_R32UI, 0, (GLsizeiptr)size, GL_RED_INTEGER,
                       GL_UNSIGNED_INT, &word);
}

void *lepida_gpu_buffer_map(LepidaGpuBuffer *buffer, size_t size) {
  void *bytes = glMapBufferRange(KINDS[buffer->kind].target, 0, (GLsizeiptr)size,
                                 GL_MAP_WRITE_BIT | GL_MAP_INVALIDATE_BUFFER_BIT);
  buffer->capacity = bytes ? buffer->capacity : 0;
  lepida_gl_count_upload(size);
  return bytes;
}

void lepida_gpu_buffer_unmap(const LepidaGpuBuffer *buffer) {
  glUnmapBuffer(KINDS[buffer->kind].target);
}

void lepida_gpu_mesh_link(LepidaGpuMesh *mesh, const LepidaGpuAttribute *attributes, size_t count,
                          size_t stride) {
  glGenVertexArrays(1, &mesh->vertex_array);
  glBindVertexArray(mesh->vertex_array);
  glBindBuffer(GL_ARRAY_BUFFER, mesh->vertices.name);
  for (GLuint i = 0; i < count; i++) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): GL takes offsets as pointers
    const void *offset = (const void *)attributes[i].offset;
    glEnableVertexAttribArray(i);
    if (attributes[i].is_integer) {
      glVertexAttribIPointer(i, attributes[i].components, GL_INT, (GLsizei)stride, offset);
    } else {
      glVertexAttribPointer(i, attributes[i].components, GL_FLOAT, false, (GLsizei)stride, offset);
    }
  }
}

// The binding of indices is part of a vertex array, and WebGL allows them no other target.
void lepida_gpu_mesh_write_indices(LepidaGpuMesh *mesh, const uint32_t *indices, size_t count) {
  glBindVertexArray(mesh->vertex_array);
  lepida_gpu_buffer_bind(&mesh->indices, LEPIDA_GPU_INDICES, count * sizeof *indices);
  lepida_gpu_buffer_write(&mesh->indices, indices, count * sizeof *indices);
}

void lepida_gpu_mesh_delete(const LepidaGpuMesh *mesh) {
  glDeleteVertexArrays(1, &mesh->vertex_array);
  lepida_gpu_buffer_delete(&mesh->vertices);
  lepida_gpu_buffer_delete(&mesh->indices);
}
