#include "gpu/gl.h"

#include <stdlib.h>

// Direct3D's standard patterns, which most drivers use for multisampling.
static const vec2s SAMPLE_PATTERNS[][LEPIDA_GPU_MAX_SAMPLE_LAYERS] = {
    [2] = {{{0.25F, 0.25F}}, {{-0.25F, -0.25F}}},
    [4] = {{{-0.125F, -0.375F}}, {{0.375F, -0.125F}}, {{-0.375F, 0.125F}}, {{0.125F, 0.375F}}},
};

static LepidaGpuTexture new_attachment(LepidaGpuFramebufferDesc desc, int layers,
                                       LepidaGpuFormat format) {
  const LepidaGpuTextureDesc texture = {
      desc.width, desc.height, 1, layers, layers ? 1 : desc.samples, format};
  return format ? lepida_gpu_texture_new(texture) : (LepidaGpuTexture){0};
}

static void attach(GLenum attachment, LepidaGpuTexture texture, int layer) {
  if (texture.target == GL_TEXTURE_2D_ARRAY) {
    glFramebufferTextureLayer(GL_FRAMEBUFFER, attachment, texture.name, 0, layer);
  } else if (texture.name) {
    glFramebufferTexture2D(GL_FRAMEBUFFER, attachment, texture.target, texture.name, 0);
  }
}

// Returns whether the layer can be drawn into.
static bool init_layer(LepidaGpuFramebuffer *framebuffer, LepidaGpuFramebufferDesc desc,
                       int layer) {
  glGenFramebuffers(1, &framebuffer->layer_names[layer]);
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer->layer_names[layer]);
  attach(GL_COLOR_ATTACHMENT0, framebuffer->color, layer);
  attach(GL_DEPTH_ATTACHMENT, desc.depth ? framebuffer->depth : desc.shared_depth,
         desc.shared_layer + layer);
  // Some drivers count a framebuffer as incomplete if it draws to or reads a missing attachment.
  const GLenum color = desc.color ? GL_COLOR_ATTACHMENT0 : GL_NONE;
  glDrawBuffers(1, &color);
  glReadBuffer(color);
  return glGetError() == GL_NO_ERROR &&
         glCheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE;
}

bool lepida_gpu_framebuffer_init(LepidaGpuFramebuffer *framebuffer, LepidaGpuFramebufferDesc desc,
                                 LepidaError *error) {
  const bool is_layered = desc.samples > 1 && !lepida_gl.has_multisample_textures;
  const int layers = !is_layered ? 0 : desc.samples == 2 ? 2 : LEPIDA_GPU_MAX_SAMPLE_LAYERS;
  *framebuffer = (LepidaGpuFramebuffer){.width = desc.width,
                                        .height = desc.height,
                                        .color = new_attachment(desc, layers, desc.color),
                                        .depth = new_attachment(desc, layers, desc.depth),
                                        .sample_layers = layers};
  bool ok = true;
  for (int layer = 0; ok && layer < lepida_gpu_layer_count(framebuffer); layer++) {
    ok = init_layer(framebuffer, desc, layer);
  }
  if (ok) {
    framebuffer->name = framebuffer->layer_names[0];
    lepida_gpu_clear(framebuffer, LEPIDA_GPU_COLOR, glms_vec4_zero());
    return true;
  }
  lepida_gpu_framebuffer_delete(framebuffer);
  *framebuffer = (LepidaGpuFramebuffer){0};
  return lepida_fail(error, "the GL driver has no room for a framebuffer of %dx%d with %d samples",
                     desc.width, desc.height, desc.samples);
}

void lepida_gpu_framebuffer_delete(const LepidaGpuFramebuffer *framebuffer) {
  glDeleteFramebuffers(lepida_gpu_layer_count(framebuffer), framebuffer->layer_names);
  lepida_gpu_texture_delete(framebuffer->color);
  lepida_gpu_texture_delete(framebuffer->depth);
}

LepidaGpuFramebuffer lepida_gpu_layer(const LepidaGpuFramebuffer *framebuffer, int layer) {
  const unsigned name = layer > 0 ? framebuffer->layer_names[layer] : framebuffer->name;
  return (LepidaGpuFramebuffer){name,
                                framebuffer->x,
                                framebuffer->y,
                                framebuffer->width,
                                framebuffer->height,
                                framebuffer->is_scissored};
}

void lepida_gpu_framebuffer_bind(const LepidaGpuFramebuffer *framebuffer) {
  glBindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer->name);
  const int height = abs(framebuffer->height);
  if (lepida_gl.has_indexed_state) {
    glViewportIndexedf(0, framebuffer->x, framebuffer->y, framebuffer->width, height);
  } else {
    glViewport(framebuffer->x, framebuffer->y, framebuffer->width, height);
  }
  lepida_gl_enable_first(GL_SCISSOR_TEST, framebuffer->is_scissored);
}

int lepida_gpu_sample_offsets(const LepidaGpuFramebuffer *framebuffer, vec2s *offsets) {
  lepida_gpu_framebuffer_bind(framebuffer);
  const int layers = framebuffer->sample_layers;
  memcpy(offsets, SAMPLE_PATTERNS[layers], (size_t)layers * sizeof *offsets);
  const int count = lepida_gl_integer(GL_SAMPLES);
  for (int i = 0; i < count; i++) {
    glGetMultisamplefv(GL_SAMPLE_POSITION, (GLuint)i, offsets[i].raw);
    offsets[i] = glms_vec2_subs(offsets[i], 0.5F);
  }
  return count > 0 ? count : lepida_gpu_layer_count(framebuffer);
}

static GLbitfield bits_of(int parts) {
  return (parts & LEPIDA_GPU_COLOR ? GL_COLOR_BUFFER_BIT : 0) |
         (parts & LEPIDA_GPU_DEPTH ? GL_DEPTH_BUFFER_BIT : 0);
}

static void bind_layer(const LepidaGpuFramebuffer *framebuffer, int layer) {
  const LepidaGpuFramebuffer output = lepida_gpu_layer(framebuffer, layer);
  lepida_gpu_framebuffer_bind(&output);
}

// The state of the last draw, such as its depth mask, would affect a clear or a blit.
void lepida_gpu_clear(const LepidaGpuFramebuffer *framebuffer, int parts, vec4s color) {
  lepida_gpu_set_state((LepidaGpuState){0});
  glClearColor(color.x, color.y, color.z, color.w);
  for (int layer = lepida_gpu_layer_count(framebuffer); layer-- > 0;) {
    bind_layer(framebuffer, layer);
    glClear(bits_of(parts));
  }
}

void lepida_gpu_blit(const LepidaGpuFramebuffer *from, const LepidaGpuFramebuffer *to, int parts) {
  lepida_gpu_set_state((LepidaGpuState){0});
  for (int layer = lepida_gpu_layer_count(to); layer-- > 0;) {
    bind_layer(to, layer);
    glBindFramebuffer(GL_READ_FRAMEBUFFER,
                      lepida_gpu_layer(from, layer < from->sample_layers ? layer : 0).name);
    glBlitFramebuffer(from->x, from->y, from->x + from->width, from->y + from->height, to->x, to->y,
                      to->x + to->width, to->y + to->height, bits_of(parts), GL_NEAREST);
  }
}

void lepida_gpu_read(const LepidaGpuFramebuffer *framebuffer, uint8_t *pixels) {
  glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer->name);
  glReadPixels(0, 0, framebuffer->width, framebuffer->height, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
}

void lepida_gpu_read_pixels(const LepidaGpuFramebuffer *framebuffer, LepidaGpuPixels pixels) {
  const bool is_color = pixels.format == LEPIDA_GPU_RGBA8;
  const GLenum depth_type = pixels.format == LEPIDA_GPU_DEPTH32 ? GL_UNSIGNED_INT : GL_FLOAT;
  glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer->name);
  glPixelStorei(GL_PACK_ROW_LENGTH, pixels.stride);
  glReadPixels(pixels.x, pixels.y, pixels.width, pixels.height,
               is_color ? GL_RGBA : GL_DEPTH_COMPONENT, is_color ? GL_UNSIGNED_BYTE : depth_type,
               pixels.first);
  glPixelStorei(GL_PACK_ROW_LENGTH, 0);
}
