#include "gpu/gl.h"

#include <stdlib.h>

static LepidaGpuTexture new_attachment(LepidaGpuFramebufferDesc desc, LepidaGpuFormat format) {
  const LepidaGpuTextureDesc texture = {desc.width, desc.height, 1, .samples = desc.samples,
                                        .format = format};
  return format ? lepida_gpu_texture_new(texture) : (LepidaGpuTexture){0};
}

bool lepida_gpu_framebuffer_init(LepidaGpuFramebuffer *framebuffer, LepidaGpuFramebufferDesc desc,
                                 LepidaError *error) {
  *framebuffer = (LepidaGpuFramebuffer){.width = desc.width,
                                        .height = desc.height,
                                        .color = new_attachment(desc, desc.color),
                                        .depth = new_attachment(desc, desc.depth)};
  glGenFramebuffers(1, &framebuffer->name);
  lepida_gpu_framebuffer_bind(framebuffer);
  glFramebufferTexture(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, framebuffer->color.name, 0);
  const LepidaGpuTexture depth = desc.depth ? framebuffer->depth : desc.shared_depth;
  if (depth.target == GL_TEXTURE_2D_ARRAY) {
    glFramebufferTextureLayer(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, depth.name, 0,
                              desc.shared_layer);
  } else {
    glFramebufferTexture(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, depth.name, 0);
  }
  // Some drivers count a framebuffer as incomplete if it draws to or reads a missing attachment.
  glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer->name);
  glDrawBuffer(desc.color ? GL_COLOR_ATTACHMENT0 : GL_NONE);
  glReadBuffer(desc.color ? GL_COLOR_ATTACHMENT0 : GL_NONE);
  if (glGetError() == GL_NO_ERROR &&
      glCheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE) {
    lepida_gpu_clear(LEPIDA_GPU_COLOR, glms_vec4_zero());
    return true;
  }
  lepida_gpu_framebuffer_delete(framebuffer);
  *framebuffer = (LepidaGpuFramebuffer){0};
  return lepida_fail(error, "the GL driver has no room for a framebuffer of %dx%d with %d samples",
                     desc.width, desc.height, desc.samples);
}

void lepida_gpu_framebuffer_delete(const LepidaGpuFramebuffer *framebuffer) {
  glDeleteFramebuffers(1, &framebuffer->name);
  lepida_gpu_texture_delete(framebuffer->color);
  lepida_gpu_texture_delete(framebuffer->depth);
}

void lepida_gpu_framebuffer_bind(const LepidaGpuFramebuffer *framebuffer) {
  glBindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer->name);
  glViewportIndexedf(0, framebuffer->x, framebuffer->y, framebuffer->width,
                     abs(framebuffer->height));
  lepida_gl_enable_first(GL_SCISSOR_TEST, framebuffer->is_scissored);
}

int lepida_gpu_sample_offsets(vec2s *offsets) {
  const int count = lepida_gl_integer(GL_SAMPLES);
  for (int i = 0; i < count; i++) {
    glGetMultisamplefv(GL_SAMPLE_POSITION, (GLuint)i, offsets[i].raw);
    offsets[i] = glms_vec2_subs(offsets[i], 0.5F);
  }
  return LEPIDA_MAX(count, 1);
}

static GLbitfield bits_of(int parts) {
  return (parts & LEPIDA_GPU_COLOR ? GL_COLOR_BUFFER_BIT : 0) |
         (parts & LEPIDA_GPU_DEPTH ? GL_DEPTH_BUFFER_BIT : 0);
}

// The state of the last draw, such as its depth mask, would affect a clear or a blit.
void lepida_gpu_clear(int parts, vec4s color) {
  lepida_gpu_set_state((LepidaGpuState){0});
  glClearColor(color.x, color.y, color.z, color.w);
  glClear(bits_of(parts));
}

void lepida_gpu_blit(const LepidaGpuFramebuffer *from, const LepidaGpuFramebuffer *to, int parts) {
  lepida_gpu_set_state((LepidaGpuState){0});
  lepida_gpu_framebuffer_bind(to);
  glBindFramebuffer(GL_READ_FRAMEBUFFER, from->name);
  glBlitFramebuffer(from->x, from->y, from->x + from->width, from->y + from->height, to->x, to->y,
                    to->x + to->width, to->y + to->height, bits_of(parts), GL_NEAREST);
}

void lepida_gpu_read(const LepidaGpuFramebuffer *framebuffer, uint8_t *pixels) {
  glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer->name);
  glReadPixels(0, 0, framebuffer->width, framebuffer->height, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
}

void lepida_gpu_read_depths(const LepidaGpuFramebuffer *framebuffer, LepidaGpuPixels depths) {
  glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer->name);
  glPixelStorei(GL_PACK_ROW_LENGTH, depths.stride);
  glReadPixels(depths.x, depths.y, depths.width, depths.height,
               depths.format == LEPIDA_GPU_R32F ? GL_RED : GL_DEPTH_COMPONENT,
               depths.format == LEPIDA_GPU_DEPTH32 ? GL_UNSIGNED_INT : GL_FLOAT, depths.first);
  glPixelStorei(GL_PACK_ROW_LENGTH, 0);
}
