#include "render/resources/texture_cache.h"

typedef struct CachedTexture {
  LepidaCacheEntry entry;
  LepidaGpuTexture texture;
} CachedTexture;

static void delete_gpu_objects(LepidaCacheEntry *entry) {
  lepida_gpu_texture_delete(((CachedTexture *)entry)->texture);
}

static LepidaGpuTexture new_texture(LepidaTextureUse use, const LepidaTextureLayer *layer) {
  static const LepidaGpuWrap wraps[] = {[LEPIDA_TEXTURE_WRAP_AUTO] = LEPIDA_GPU_REPEAT,
                                        [LEPIDA_TEXTURE_WRAP_REPEAT] = LEPIDA_GPU_REPEAT,
                                        [LEPIDA_TEXTURE_WRAP_CLAMP] = LEPIDA_GPU_CLAMP,
                                        [LEPIDA_TEXTURE_WRAP_MIRROR] = LEPIDA_GPU_MIRROR};
  const LepidaMipmaps *mipmaps = layer->mipmaps;
  const bool is_prefiltered = use.kind == LEPIDA_TEXTURE_PREFILTERED;
  const bool is_coarse = is_prefiltered || use.kind == LEPIDA_TEXTURE_PATCH;
  const bool is_srgb = use.kind == LEPIDA_TEXTURE_COLOR || use.kind == LEPIDA_TEXTURE_EMISSIVE;
  return lepida_gpu_texture_new((LepidaGpuTextureDesc){
      mipmaps->levels[0]->width, mipmaps->levels[0]->height, mipmaps->count,
      layer->is_in_array ? layer->count : 0,
      .format = use.decodes_srgb && is_srgb ? LEPIDA_GPU_SRGB8_ALPHA8 : LEPIDA_GPU_RGBA8,
      .filter = is_coarse || use.sampler.is_nearest ? LEPIDA_GPU_NEAREST : LEPIDA_GPU_TRILINEAR,
      .wrap = {wraps[use.sampler.wrap[0]], wraps[use.sampler.wrap[1]]},
      .lod_bias = is_prefiltered ? -LEPIDA_PREFILTER_OCTAVES : 0});
}

typedef struct Upload {
  LepidaTextureUse use;
  LepidaGpuTexture texture;
} Upload;

static bool write_layer(void *context, const LepidaTextureLayer *layer, LepidaError *error) {
  (void)error;
  Upload *upload = context;
  if (layer->index == 0) {
    upload->texture = new_texture(upload->use, layer);
  }
  for (int level = 0; level < layer->level_count; level++) {
    const LepidaTexture *mip = layer->mipmaps->levels[level];
    lepida_gpu_texture_write(upload->texture, level, layer->index, mip->width, mip->height,
                             mip->pixels);
  }
  if (layer->index + 1 == layer->count) {
    lepida_gpu_texture_limit_levels(upload->texture, layer->level_count);
  }
  return true;
}

bool lepida_cached_texture(LepidaCache *cache, const LepidaMaterialMaps *maps, LepidaTextureUse use,
                           LepidaGpuTexture *texture, LepidaError *error) {
  CachedTexture cached = {lepida_texture_layers_describe("texture", maps, use)};
  cached.entry.delete_gpu_objects = delete_gpu_objects;
  const CachedTexture *found = lepida_cache_find(cache, &cached.entry);
  if (found) {
    *texture = found->texture;
    return true;
  }
  Upload upload = {use};
  if (!lepida_texture_layers_build(maps, use, write_layer, &upload, error)) {
    lepida_gpu_texture_delete(upload.texture);
    return false;
  }
  *texture = cached.texture = upload.texture;
  return lepida_cache_add(cache, &cached.entry, sizeof cached, error) != NULL;
}
