// Builds the mipmaps of a material's maps, for the GPU's textures and the native rasteriser's.
#pragma once

#include "assets/image/mipmaps.h"
#include "assets/image/sampler.h"
#include "render/cache.h"

// Which of the maps a texture is made from. All but the first two are always array textures.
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

// Describes a cache entry of a `kind` that is made from the layers. Similar cutoffs share one.
LepidaCacheEntry lepida_texture_layers_describe(const char *kind, const LepidaMaterialMaps *maps,
                                                LepidaTextureUse use);

typedef struct LepidaTextureLayer {
  int index, count;
  bool is_in_array;
  // The bottom row is first. A cutout drops its smallest levels, so this is the number that every
  // layer so far has.
  int level_count;
  const LepidaMipmaps *mipmaps;
} LepidaTextureLayer;

typedef bool LepidaLayerWriter(void *context, const LepidaTextureLayer *layer, LepidaError *error);

// Builds the layers, which all have one size, and passes each to `write` in order. At least one of
// the kind's maps must be there, and its choices must have the same length.
bool lepida_texture_layers_build(const LepidaMaterialMaps *maps, LepidaTextureUse use,
                                 LepidaLayerWriter *write, void *context, LepidaError *error);
