// The native rasteriser's copies of a material's textures.
#pragma once

#include "render/plan/texture_layers.h"
#include "render/raster/shading.h"

// Finds or builds a texture of the kind COLOR, PREFILTERED or PATCH. It lacks the mip levels that
// have a side longer than `max_side`.
bool lepida_cached_texels(LepidaCache *cache, const LepidaMaterialMaps *maps, LepidaTextureUse use,
                          int max_side, LepidaRasterTexture *texture, LepidaError *error);
