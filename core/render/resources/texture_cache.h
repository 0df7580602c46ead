// Uploads the mipmaps of a material's maps. A choice becomes an array texture.
#pragma once

#include "gpu/gpu.h"
#include "render/plan/texture_layers.h"

// Each different use gets its own copy, but similar cutoffs share one. At least one of the kind's
// maps must be there, and its choices must have the same length.
bool lepida_cached_texture(LepidaCache *cache, const LepidaMaterialMaps *maps, LepidaTextureUse use,
                           LepidaGpuTexture *texture, LepidaError *error);
