#include "gpu/gl_state.h"

// GL checks `layout` and `type` against the format even when it is given no pixels.
static const struct {
  GLint format;
  GLenum layout, type;
} FORMATS[] = {
    [LEPIDA_GPU_RGBA8] = {GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE},
    [LEPIDA_GPU_SRGB8_ALPHA8] = {GL_SRGB8_ALPHA8, GL_RGBA, GL_UNSIGNED_BYTE},
    [LEPIDA_GPU_RGBA16F] = {GL_RGBA16F, GL_RGBA, GL_FLOAT},
    [LEPIDA_GPU_RGBA32F] = {GL_RGBA32F, GL_RGBA, GL_FLOAT},
    [LEPIDA_GPU_R32F] = {GL_R32F, GL_RED, GL_FLOAT},
    [LEPIDA_GPU_DEPTH16] = {GL_DEPTH_COMPONENT16, GL_DEPTH_COMPONENT, GL_UNSIGNED_SHORT},
    [LEPIDA_GPU_DEPTH24] = {GL_DEPTH_COMPONENT24, GL_DEPTH_COMPONENT, GL_UNSIGNED_INT},
    [LEPIDA_GPU_DEPTH32] = {GL_DEPTH_COMPONENT32, GL_DEPTH_COMPONENT, GL_UNSIGNED_INT},
    [LEPIDA_GPU_DEPTH32F] = {GL_DEPTH_COMPONENT32F, GL_DEPTH_COMPONENT, GL_FLOAT},
    [LEPIDA_GPU_DEPTH24_STENCIL8] = {GL_DEPTH24_STENCIL8, GL_DEPTH_STENCIL, GL_UNSIGNED_INT_24_8},
    [LEPIDA_GPU_DEPTH32F_STENCIL8] = {GL_DEPTH32F_STENCIL8, GL_DEPTH_STENCIL,
                                      GL_FLOAT_32_UNSIGNED_INT_24_8_REV},
};

static const GLint MIN_FILTERS[] = {[LEPIDA_GPU_TRILINEAR] = GL_LINEAR_MIPMAP_LINEAR,
                                    [LEPIDA_GPU_NEAREST] = GL_NEAREST_MIPMAP_NEAREST,
                                    [LEPIDA_GPU_COMPARE] = GL_LINEAR};

static const GLint WRAPS[] = {[LEPIDA_GPU_CLAMP] = GL_CLAMP_TO_EDGE,
                              [LEPIDA_GPU_REPEAT] = GL_REPEAT,
                              [LEPIDA_GPU_MIRROR] = GL_MIRRORED_REPEAT};

// OpenGL ES reads nothing, even by texelFetch, from a texture whose filter does not suit its
// format.
static LepidaGpuFilter usable_filter(LepidaGpuTextureDesc desc) {
  const bool is_float32 = desc.format == LEPIDA_GPU_RGBA32F || desc.format == LEPIDA_GPU_R32F;
  const bool is_depth = desc.format >= LEPIDA_GPU_DEPTH16;
  const bool can_filter =
      is_depth ? desc.filter == LEPIDA_GPU_COMPARE : !is_float32 || lepida_gl.filters_floats;
  return can_filter ? desc.filter : LEPIDA_GPU_NEAREST;
}

static void set_filter(GLenum target, LepidaGpuFilter filter) {
  glTexParameteri(target, GL_TEXTURE_COMPARE_MODE,
                  filter == LEPIDA_GPU_COMPARE ? GL_COMPARE_REF_TO_TEXTURE : GL_NONE);
  glTexParameteri(target, GL_TEXTURE_MIN_FILTER, MIN_FILTERS[filter]);
  glTexParameteri(target, GL_TEXTURE_MAG_FILTER,
                  filter == LEPIDA_GPU_NEAREST ? GL_NEAREST : GL_LINEAR);
}

static void set_sampling(GLenum target, LepidaGpuTextureDesc desc) {
  GLint wrap[] = {WRAPS[desc.wrap[0]], WRAPS[desc.wrap[1]]};
  if (desc.filter == LEPIDA_GPU_COMPARE && lepida_gl.has_border_colors) {
    wrap[0] = wrap[1] = GL_CLAMP_TO_BORDER;
    glTexParameterfv(target, GL_TEXTURE_BORDER_COLOR, glms_vec4_one().raw);
  }
  glTexParameteri(target, GL_TEXTURE_WRAP_S, wrap[0]);
  glTexParameteri(target, GL_TEXTURE_WRAP_T, wrap[1]);
  glTexParameteri(target, GL_TEXTURE_MAX_LEVEL, desc.levels - 1);
  if (desc.lod_bias != 0) {
    glTexParameterf(target, GL_TEXTURE_LOD_BIAS, desc.lod_bias);
  }
  set_filter(target, usable_filter(desc));
}

LepidaGpuTexture lepida_gpu_texture_new(LepidaGpuTextureDesc desc) {
  const GLenum target = desc.samples > 1 ? GL_TEXTURE_2D_MULTISAMPLE
                        : desc.layers    ? GL_TEXTURE_2D_ARRAY
                                         : GL_TEXTURE_2D;
  // For a host that has such a buffer, OES_depth_texture takes the size from the type.
  const bool is_unsized = desc.format == LEPIDA_GPU_DEPTH32 && lepida_gl.is_es;
  const GLint format = is_unsized ? GL_DEPTH_COMPONENT : FORMATS[desc.format].format;
  const GLenum layout = FORMATS[desc.format].layout;
  const GLenum type = FORMATS[desc.format].type;
  LepidaGpuTexture texture = {.target = target};
  glGenTextures(1, &texture.name);
  lepida_gl_note_allocation();
  lepida_gpu_texture_bind(texture, LEPIDA_GPU_EDITING_UNIT);
  if (desc.samples > 1) {
    glTexImage2DMultisample(target, desc.samples, format, desc.width, desc.height, GL_TRUE);
    return texture;
  }
  for (int level = 0; level < desc.levels; level++) {
    const int width = LEPIDA_MAX(desc.width >> level, 1);
    const int height = LEPIDA_MAX(desc.height >> level, 1);
    if (desc.layers) {
      glTexImage3D(target, level, format, width, height, desc.layers, 0, layout, type, NULL);
    } else {
      glTexImage2D(target, level, format, width, height, 0, layout, type, NULL);
    }
  }
  set_sampling(target, desc);
  return texture;
}

void lepida_gpu_texture_delete(LepidaGpuTexture texture) {
  glDeleteTextures(1, &texture.name);
}

void lepida_gpu_texture_bind(LepidaGpuTexture texture, int unit) {
  if (texture.name) {
    lepida_gl_state_use_unit(unit);
    glActiveTexture(GL_TEXTURE0 + (GLenum)unit);
    glBindTexture(texture.target, texture.name);
  }
}

void lepida_gpu_texture_write(LepidaGpuTexture texture, int level, int layer, int width, int height,
                              const uint8_t *pixels) {
  lepida_gl_count_upload(4 * (size_t)width * (size_t)height);
  lepida_gpu_texture_bind(texture, LEPIDA_GPU_EDITING_UNIT);
  if (texture.target == GL_TEXTURE_2D) {
    glTexSubImage2D(texture.target, level, 0, 0, width, height, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
  } else {
    glTexSubImage3D(texture.target, level, 0, 0, layer, width, height, 1, GL_RGBA, GL_UNSIGNED_BYTE,
                    pixels);
  }
}

void lepida_gpu_texture_write_floats(LepidaGpuTexture texture, int level, int y, int width,
                                     int rows, const vec4s *pixels) {
  lepida_gl_count_upload(sizeof *pixels * (size_t)width * (size_t)rows);
  lepida_gpu_texture_bind(texture, LEPIDA_GPU_EDITING_UNIT);
  glTexSubImage2D(texture.target, level, 0, y, width, rows, GL_RGBA, GL_FLOAT, pixels);
}

void lepida_gpu_texture_upload(LepidaGpuTexture texture, int layer, LepidaGpuPixels pixels) {
  const GLenum layout = FORMATS[pixels.format].layout;
  const GLenum type =
      pixels.format == LEPIDA_GPU_RGBA16F ? GL_HALF_FLOAT : FORMATS[pixels.format].type;
  lepida_gpu_texture_bind(texture, LEPIDA_GPU_EDITING_UNIT);
  const size_t pixel_size = pixels.format == LEPIDA_GPU_RGBA32F   ? 16
                            : pixels.format == LEPIDA_GPU_RGBA16F ? 8
                                                                  : 4;
  lepida_gl_count_upload(pixel_size * (size_t)pixels.width * (size_t)pixels.height);
  glPixelStorei(GL_UNPACK_ROW_LENGTH, pixels.stride);
  if (texture.target == GL_TEXTURE_2D) {
    glTexSubImage2D(texture.target, 0, pixels.x, pixels.y, pixels.width, pixels.height, layout,
                    type, pixels.first);
  } else {
    glTexSubImage3D(texture.target, 0, pixels.x, pixels.y, layer, pixels.width, pixels.height, 1,
                    layout, type, pixels.first);
  }
  glPixelStorei(GL_UNPACK_ROW_LENGTH, 0);
}

void lepida_gpu_texture_limit_levels(LepidaGpuTexture texture, int levels) {
  lepida_gpu_texture_bind(texture, LEPIDA_GPU_EDITING_UNIT);
  glTexParameteri(texture.target, GL_TEXTURE_MAX_LEVEL, levels - 1);
}

void lepida_gpu_texture_compare(LepidaGpuTexture texture, bool compares) {
  lepida_gpu_texture_bind(texture, LEPIDA_GPU_EDITING_UNIT);
  set_filter(texture.target, compares ? LEPIDA_GPU_COMPARE : LEPIDA_GPU_NEAREST);
}

void lepida_gpu_texture_copy(LepidaGpuTexture texture, int layer, int size,
                             const LepidaGpuBuffer *depths) {
  lepida_gpu_texture_bind(texture, LEPIDA_GPU_EDITING_UNIT);
  glBindBuffer(GL_PIXEL_UNPACK_BUFFER, depths->name);
  glTexSubImage3D(texture.target, 0, 0, 0, layer, size, size, 1, GL_DEPTH_COMPONENT, GL_FLOAT,
                  NULL);
  glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
}
