#include "render/resources/texture_cache.h"

#include "assets/image/patch_maps.h"
#include "base/kernel_math.h"

enum { CUTOFF_STEPS = 16 };

typedef struct CachedTexture {
  LepidaCacheEntry entry;
  LepidaGpuTexture texture;
} CachedTexture;

static void delete_gpu_objects(LepidaCacheEntry *entry) {
  lepida_gpu_texture_delete(((CachedTexture *)entry)->texture);
}

// The maps that each kind is made from, as bits.
enum { SIDES = 1 << LEPIDA_MAP_COLOR | 1 << LEPIDA_MAP_BACK };
enum {
  FACTORS =
      1 << LEPIDA_MAP_OCCLUSION | 1 << LEPIDA_MAP_METALLIC_ROUGHNESS | 1 << LEPIDA_MAP_IRIDESCENCE
};
static const int SOURCES[] = {
    [LEPIDA_TEXTURE_COLOR] = SIDES,
    [LEPIDA_TEXTURE_PREFILTERED] = SIDES,
    [LEPIDA_TEXTURE_EMISSIVE] = 1 << LEPIDA_MAP_EMISSIVE,
    [LEPIDA_TEXTURE_NORMAL] = 1 << LEPIDA_MAP_NORMAL,
    [LEPIDA_TEXTURE_SURFACE] = FACTORS,
    [LEPIDA_TEXTURE_PATCH] = SIDES | FACTORS | 1 << LEPIDA_MAP_NORMAL,
};

enum { MAX_LAYERS_PER_ITEM = 2 * LEPIDA_PATCH_KINDS };

typedef struct Upload {
  LepidaMaterialMaps maps; // only those of the kind
  LepidaTextureUse use;
  LepidaMapSize size; // of the largest image
  int items;          // in each choice
  int layers_per_item;
  bool is_array;
} Upload;

static const LepidaTexture *image_of(const Upload *upload, LepidaMap map, int item) {
  const LepidaValue value = lepida_value_of(upload->maps.of[map]);
  return lepida_value_asset(&value, lepida_value_asset_count(&value) > 1 ? (size_t)item : 0);
}

static void measure(Upload *upload) {
  const LepidaTextureKind kind = upload->use.kind;
  const bool has_back = upload->maps.of[LEPIDA_MAP_BACK] != NULL;
  upload->layers_per_item =
      (1 + has_back) * (kind == LEPIDA_TEXTURE_PATCH ? LEPIDA_PATCH_KINDS : 1);
  upload->is_array = has_back || SOURCES[kind] != SIDES;
  upload->size.is_nearest = upload->use.sampler.is_nearest;
  for (int map = 0; map < LEPIDA_MAP_COUNT; map++) {
    const LepidaValue value = lepida_value_of(upload->maps.of[map]);
    const int count = (int)lepida_value_asset_count(&value);
    upload->is_array |= lepida_value_as_random(&value) != NULL;
    upload->items = LEPIDA_MAX(upload->items, count);
    for (int item = 0; item < count; item++) {
      const LepidaTexture *image = image_of(upload, map, item);
      upload->size.width = LEPIDA_MAX(upload->size.width, image->width);
      upload->size.height = LEPIDA_MAX(upload->size.height, image->height);
    }
  }
}

static LepidaGpuTexture new_texture(const Upload *upload, const LepidaMipmaps *mipmaps) {
  static const LepidaGpuWrap wraps[] = {[LEPIDA_TEXTURE_WRAP_AUTO] = LEPIDA_GPU_REPEAT,
                                        [LEPIDA_TEXTURE_WRAP_REPEAT] = LEPIDA_GPU_REPEAT,
                                        [LEPIDA_TEXTURE_WRAP_CLAMP] = LEPIDA_GPU_CLAMP,
                                        [LEPIDA_TEXTURE_WRAP_MIRROR] = LEPIDA_GPU_MIRROR};
  const LepidaTextureUse use = upload->use;
  const bool is_prefiltered = use.kind == LEPIDA_TEXTURE_PREFILTERED;
  const bool is_coarse = is_prefiltered || use.kind == LEPIDA_TEXTURE_PATCH;
  return lepida_gpu_texture_new((LepidaGpuTextureDesc){
      mipmaps->levels[0]->width, mipmaps->levels[0]->height, mipmaps->count,
      upload->is_array ? upload->items * upload->layers_per_item : 0,
      .format = use.decodes_srgb && !is_coarse ? LEPIDA_GPU_SRGB8_ALPHA8 : LEPIDA_GPU_RGBA8,
      .filter = is_coarse || use.sampler.is_nearest ? LEPIDA_GPU_NEAREST : LEPIDA_GPU_TRILINEAR,
      .wrap = {wraps[use.sampler.wrap[0]], wraps[use.sampler.wrap[1]]},
      .lod_bias = is_prefiltered ? -LEPIDA_PREFILTER_OCTAVES : 0});
}

// Returns a new reference to the image at the given size, with each texel copied, not interpolated.
static const LepidaTexture *enlarge_nearest(const LepidaTexture *image, int width, int height,
                                            LepidaError *error) {
  if (image->width == width && image->height == height) {
    return lepida_retain(image);
  }
  LepidaTexture *large = lepida_texture_new(width, height, error);
  for (int y = 0; large && y < height; y++) {
    for (int x = 0; x < width; x++) {
      memcpy(&large->pixels[lepida_texture_offset(large, x, y)],
             lepida_texture_texel(image, x * image->width / width, y * image->height / height), 4);
    }
  }
  return large;
}

static LepidaTexture *new_white(LepidaMapSize size, LepidaError *error) {
  LepidaTexture *white = lepida_texture_new(size.width, size.height, error);
  if (white) {
    memset(white->pixels, 255, lepida_texture_size(white));
  }
  return white;
}

// Every layer is enlarged to the size of the largest. A missing image is white.
static bool build_side(const Upload *upload, const LepidaTexture *image, LepidaMipmaps *mipmaps,
                       LepidaError *error) {
  const LepidaMapSize size = upload->size;
  image = !image            ? new_white(size, error)
          : size.is_nearest ? enlarge_nearest(image, size.width, size.height, error)
                            : lepida_retain(image);
  const bool ok =
      image && lepida_mipmaps_build(image, upload->use.alpha, mipmaps, error) &&
      lepida_mipmaps_enlarge(mipmaps, size.width, size.height, upload->use.alpha, error);
  lepida_release(image);
  return ok;
}

// Gives the back the front's alpha, so that both sides and the shadow have the same outline.
static bool match_outline(const LepidaTexture *front, LepidaAlphaMode mode, LepidaMipmaps *back,
                          LepidaError *error) {
  LepidaTexture *image = lepida_retain(back->levels[0]);
  bool ok = true;
  bool differs = false;
  for (size_t i = 3; i < lepida_texture_size(front); i += 4) {
    differs |= image->pixels[i] != front->pixels[i];
    image->pixels[i] = front->pixels[i];
  }
  if (differs) {
    lepida_mipmaps_free(back);
    ok = lepida_mipmaps_build(image, mode, back, error);
  }
  lepida_release(image);
  return ok;
}

static bool build_colors(const Upload *upload, int item, LepidaMipmaps *sides, LepidaError *error) {
  const LepidaTextureUse use = upload->use;
  const LepidaTexture *back = image_of(upload, LEPIDA_MAP_BACK, item);
  bool ok = build_side(upload, image_of(upload, LEPIDA_MAP_COLOR, item), &sides[0], error) &&
            (!back || (build_side(upload, back, &sides[1], error) &&
                       match_outline(sides[0].levels[0], use.alpha, &sides[1], error)));
  for (int side = 0; use.kind == LEPIDA_TEXTURE_PREFILTERED && side < upload->layers_per_item;
       side++) {
    ok = ok && lepida_mipmaps_prefilter(&sides[side], use.decodes_srgb, error);
  }
  return ok;
}

static bool build_patches(const Upload *upload, LepidaSurfaceMaps maps, const LepidaTexture *back,
                          LepidaMipmaps *layers, LepidaError *error) {
  const LepidaTextureUse use = upload->use;
  const LepidaTexture *outline = use.alpha.cutoff > 0 ? maps.color : NULL;
  const bool ok = lepida_patch_mipmaps(&maps, outline, use.decodes_srgb, layers, error);
  maps.color = back;
  return ok && (!back || lepida_patch_mipmaps(&maps, outline, use.decodes_srgb,
                                              layers + LEPIDA_PATCH_KINDS, error));
}

// Builds the layers for one item of the choices.
static bool build_layers(const Upload *upload, int item, LepidaMipmaps *layers,
                         LepidaError *error) {
  const LepidaSurfaceMaps maps = {
      image_of(upload, LEPIDA_MAP_COLOR, item),
      image_of(upload, LEPIDA_MAP_NORMAL, item),
      image_of(upload, LEPIDA_MAP_OCCLUSION, item),
      image_of(upload, LEPIDA_MAP_METALLIC_ROUGHNESS, item),
      image_of(upload, LEPIDA_MAP_IRIDESCENCE, item),
  };
  switch (upload->use.kind) {
  case LEPIDA_TEXTURE_EMISSIVE:
    return build_side(upload, image_of(upload, LEPIDA_MAP_EMISSIVE, item), layers, error);
  case LEPIDA_TEXTURE_NORMAL:
    return lepida_normal_mipmaps(maps.normal, upload->size, layers, error);
  case LEPIDA_TEXTURE_SURFACE:
    return lepida_surface_mipmaps(&maps, upload->size, layers, error);
  case LEPIDA_TEXTURE_PATCH:
    return build_patches(upload, maps, image_of(upload, LEPIDA_MAP_BACK, item), layers, error);
  default:
    return build_colors(upload, item, layers, error);
  }
}

// A cutout drops its smallest mip levels, so only those that every layer has are used.
static bool write_layers(const Upload *upload, LepidaGpuTexture *texture, LepidaError *error) {
  int levels = LEPIDA_MAX_MIPMAPS;
  bool ok = true;
  for (int item = 0; ok && item < upload->items; item++) {
    LepidaMipmaps layers[MAX_LAYERS_PER_ITEM] = {0};
    ok = build_layers(upload, item, layers, error);
    if (ok && item == 0) {
      *texture = new_texture(upload, layers);
    }
    for (int i = 0; i < upload->layers_per_item; i++) {
      levels = LEPIDA_MIN(levels, layers[i].count);
      for (int level = 0; ok && level < levels; level++) {
        LepidaTexture *mip = layers[i].levels[level];
        lepida_texture_flip(mip);
        lepida_gpu_texture_write(*texture, level, item * upload->layers_per_item + i, mip->width,
                                 mip->height, mip->pixels);
      }
      lepida_mipmaps_free(&layers[i]);
    }
  }
  if (ok) {
    lepida_gpu_texture_limit_levels(*texture, levels);
  }
  return ok;
}

// Drops what the kind ignores, and rounds the cutoff, so that more uses share a texture.
static LepidaTextureUse simplify(LepidaTextureUse use) {
  const bool has_alpha = SOURCES[use.kind] & SIDES;
  const float cutoff = has_alpha ? use.alpha.cutoff : 0;
  const int step = cutoff > 0 ? LEPIDA_MAX((int)lrintf(cutoff * CUTOFF_STEPS), 1) : 0;
  use.alpha = (LepidaAlphaMode){(float)step / CUTOFF_STEPS, has_alpha && use.alpha.blends};
  use.decodes_srgb &= has_alpha || use.kind == LEPIDA_TEXTURE_EMISSIVE;
  return use;
}

bool lepida_cached_texture(LepidaCache *cache, const LepidaMaterialMaps *maps, LepidaTextureUse use,
                           LepidaGpuTexture *texture, LepidaError *error) {
  use = simplify(use);
  Upload upload = {.use = use};
  int present = 0;
  for (int map = 0; map < LEPIDA_MAP_COUNT; map++) {
    upload.maps.of[map] = SOURCES[use.kind] >> map & 1 ? maps->of[map] : NULL;
    present |= (upload.maps.of[map] != NULL) << map;
  }
  const int variant[] = {(int)use.kind,
                         present,
                         (int)(use.alpha.cutoff * CUTOFF_STEPS),
                         use.alpha.blends,
                         use.decodes_srgb,
                         use.sampler.wrap[0],
                         use.sampler.wrap[1],
                         use.sampler.is_nearest};
  CachedTexture cached = {lepida_cache_describe("texture", variant, sizeof variant)};
  for (int map = 0; map < LEPIDA_MAP_COUNT; map++) {
    if (upload.maps.of[map]) {
      lepida_cache_add_source(&cached.entry, upload.maps.of[map]);
    }
  }
  cached.entry.delete_gpu_objects = delete_gpu_objects;
  const CachedTexture *found = lepida_cache_find(cache, &cached.entry);
  if (found) {
    *texture = found->texture;
    return true;
  }
  measure(&upload);
  if (!write_layers(&upload, &cached.texture, error)) {
    lepida_gpu_texture_delete(cached.texture);
    return false;
  }
  *texture = cached.texture;
  return lepida_cache_add(cache, &cached.entry, sizeof cached, error) != NULL;
}
