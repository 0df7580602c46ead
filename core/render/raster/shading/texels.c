#include "render/raster/shading/texels.h"

// In the finest level of all layers together. The first keeps indices within 32 bits. The second
// drops the prefiltered levels that only the largest particles read, once there are many layers.
static const int64_t MAX_TEXELS = 1 << 28, MAX_PREFILTERED_TEXELS = 1 << 23;

typedef struct CachedTexels {
  LepidaCacheEntry entry;
  LepidaRasterTexture texture;
} CachedTexels;

typedef struct Copy {
  CachedTexels cached;
  LepidaTextureUse use;
  int max_side, first_level;
  uint8_t encoded[256]; // for each value of red, green or blue
} Copy;

static bool is_too_large(const Copy *copy, const LepidaTexture *mip, int layers) {
  const bool is_prefiltered = copy->use.kind == LEPIDA_TEXTURE_PREFILTERED;
  return LEPIDA_MAX(mip->width, mip->height) > copy->max_side ||
         (int64_t)mip->width * mip->height * layers >
             (is_prefiltered ? MAX_PREFILTERED_TEXELS : MAX_TEXELS);
}

static bool lay_out(Copy *copy, const LepidaTextureLayer *layer, LepidaError *error) {
  LepidaRasterTexture *texture = &copy->cached.texture;
  LepidaTexture *const *levels = layer->mipmaps->levels;
  while (copy->first_level + 1 < layer->level_count &&
         is_too_large(copy, levels[copy->first_level], layer->count)) {
    copy->first_level++;
  }
  for (int level = 0; copy->first_level + level < layer->level_count; level++) {
    texture->offsets[level] = texture->layer_stride;
    texture->widths[level] = levels[copy->first_level + level]->width;
    texture->heights[level] = levels[copy->first_level + level]->height;
    texture->layer_stride += texture->widths[level] * texture->heights[level];
  }
  texture->level_bias =
      copy->use.kind == LEPIDA_TEXTURE_PREFILTERED ? -LEPIDA_PREFILTER_OCTAVES : 0;
  for (int axis = 0; axis < 2; axis++) {
    const LepidaTextureWrap wrap = copy->use.sampler.wrap[axis];
    texture->repeats[axis] = wrap == LEPIDA_TEXTURE_WRAP_REPEAT || wrap == LEPIDA_TEXTURE_WRAP_AUTO;
    texture->mirrors[axis] = wrap == LEPIDA_TEXTURE_WRAP_MIRROR;
  }
  texture->texels = copy->cached.entry.memory = lepida_allocate(
      (size_t)layer->count * (size_t)texture->layer_stride, sizeof *texture->texels, error);
  return texture->texels != NULL;
}

static bool copy_layer(void *context, const LepidaTextureLayer *layer, LepidaError *error) {
  Copy *copy = context;
  LepidaRasterTexture *texture = &copy->cached.texture;
  if (layer->index == 0 && !lay_out(copy, layer, error)) {
    return false;
  }
  texture->level_count = LEPIDA_MAX(layer->level_count - copy->first_level, 1);
  uint32_t *texel = copy->cached.entry.memory;
  texel += (size_t)layer->index * (size_t)texture->layer_stride;
  for (int level = copy->first_level; level < layer->level_count; level++) {
    const LepidaTexture *mip = layer->mipmaps->levels[level];
    for (const uint8_t *at = mip->pixels; at < mip->pixels + lepida_texture_size(mip); at += 4) {
      *texel++ = (uint32_t)copy->encoded[at[0]] | (uint32_t)copy->encoded[at[1]] << 8 |
                 (uint32_t)copy->encoded[at[2]] << 16 | (uint32_t)at[3] << 24;
    }
  }
  return true;
}

bool lepida_cached_texels(LepidaCache *cache, const LepidaMaterialMaps *maps, LepidaTextureUse use,
                          int max_side, LepidaRasterTexture *texture, LepidaError *error) {
  Copy copy = {{lepida_texture_layers_describe("texels", maps, use)}, use, max_side};
  copy.cached.entry.key = lepida_key(copy.cached.entry.key, (uint64_t)max_side);
  const CachedTexels *found = lepida_cache_find(cache, &copy.cached.entry);
  if (!found) {
    // The other kinds already hold square roots.
    const bool converts = use.kind == LEPIDA_TEXTURE_COLOR && use.decodes_srgb;
    for (int i = 0; i < 256; i++) {
      copy.encoded[i] =
          (uint8_t)(converts ? lrintf(255 * sqrtf(lepida_srgb_decode((float)i / 255))) : i);
    }
    if (!lepida_texture_layers_build(maps, use, copy_layer, &copy, error)) {
      lepida_free(copy.cached.entry.memory);
      return false;
    }
    found = lepida_cache_add(cache, &copy.cached.entry, sizeof copy.cached, error);
  }
  if (found) {
    *texture = found->texture;
  }
  return found != NULL;
}
