#include "render/gpu_texture.h"

#include "assets/mipmaps.h"
#include "base/kernel_math.h"

enum { CUTOFF_STEPS = 16 };

typedef struct GpuTexture {
  LepidaCached cached;
  GLuint name;
} GpuTexture;

static void delete_gl_objects(LepidaCached *entry) {
  glDeleteTextures(1, &((GpuTexture *)entry)->name);
}

static GLuint upload(LepidaMipmaps *mipmaps, LepidaTextureUse use) {
  GLuint name;
  glGenTextures(1, &name);
  glBindTexture(GL_TEXTURE_2D, name);
  for (int i = 0; i < mipmaps->count; i++) {
    LepidaTexture *image = mipmaps->levels[i];
    lepida_texture_flip(image);
    glTexImage2D(GL_TEXTURE_2D, i, use.decodes && !use.is_prefiltered ? GL_SRGB8_ALPHA8 : GL_RGBA8,
                 image->width, image->height, 0, GL_RGBA, GL_UNSIGNED_BYTE, image->pixels);
  }
  const GLint wrap = use.repeats ? GL_REPEAT : GL_CLAMP_TO_EDGE;
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, mipmaps->count - 1);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
  if (use.is_prefiltered) {
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST_MIPMAP_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    glTexParameterf(GL_TEXTURE_2D, GL_TEXTURE_LOD_BIAS, -LEPIDA_PREFILTER_OCTAVES);
  }
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, wrap);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, wrap);
  return name;
}

GLuint lepida_gpu_texture(LepidaCache *cache, const LepidaTexture *texture, LepidaTextureUse use,
                          LepidaError *error) {
  const int step = use.cutoff > 0 ? LEPIDA_MAX((int)lrintf(use.cutoff * CUTOFF_STEPS), 1) : 0;
  const int variant[] = {step, use.decodes, use.repeats, use.is_prefiltered};
  LepidaCached description = lepida_cached_describe("texture", variant, sizeof variant);
  lepida_cached_add_source(&description, texture);
  description.delete_gl_objects = delete_gl_objects;
  GpuTexture *entry = lepida_cache_find(cache, &description);
  if (!entry) {
    LepidaMipmaps mipmaps;
    if (lepida_mipmaps_build(texture, (float)step / CUTOFF_STEPS, &mipmaps, error) &&
        (!use.is_prefiltered || lepida_mipmaps_prefilter(&mipmaps, use.decodes, error)) &&
        (entry = lepida_cache_add(cache, &description, sizeof *entry, error))) {
      entry->name = upload(&mipmaps, use);
    }
    lepida_mipmaps_free(&mipmaps);
  }
  return entry ? entry->name : 0;
}
