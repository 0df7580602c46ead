// Builds the mipmaps of a material's maps and uploads them. A choice becomes an array texture.
#pragma once

#include "assets/image/mipmaps.h"
#include "assets/image/sampler.h"
#include "gpu/gpu.h"
#include "render/cache.h"

// Which of the maps a GPU texture is made from. All but the first two are always array textures.
typedef enum LepidaTextureKind {
  LEPIDA_TEXTURE_COLOR,       // each layer is followed by that of the back, if there is one
  LEPIDA_TEXTURE_PREFILTERED, // the same; see `lepida_mipmaps_prefilter`
  LEPIDA_TEXTURE_EMISSIVE,
  LEPIDA_TEXTURE_NORMAL,  // see data_maps.h
  LEPIDA_TEXTURE_SURFACE, // see data_maps.h
  LEPIDA_TEXTURE_PATCH,   // each layer of the colours has one of each kind in patch_maps.h
} LepidaTextureKind;

typedef struct LepidaTextureUse {
  LepidaTextureKind kind;
  LepidaAlphaMode alpha;
  LepidaSampler sampler; // "auto" repeats
  bool decodes_srgb;
} LepidaTextureUse;

// Each different use gets its own copy, but similar cutoffs share one. At least one of the kind's
// maps must be there, and its choices must have the same length.
bool lepida_cached_texture(LepidaCache *cache, const LepidaMaterialMaps *maps, LepidaTextureUse use,
                           LepidaGpuTexture *texture, LepidaError *error);
