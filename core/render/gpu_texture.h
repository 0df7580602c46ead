// A texture's mipmaps on the GPU.
#pragma once

#include "assets/texture.h"
#include "render/cache.h"

#include <glad/gl.h>

typedef struct LepidaTextureUse {
  float cutoff; // 0 unless it is a cutout
  bool decodes; // from sRGB to linear light
  bool repeats;
  bool is_prefiltered; // see `lepida_mipmaps_prefilter`
} LepidaTextureUse;

// Returns 0 on failure. Each different use is a copy of its own, but near cutoffs share one.
GLuint lepida_gpu_texture(LepidaCache *cache, const LepidaTexture *texture, LepidaTextureUse use,
                          LepidaError *error);
