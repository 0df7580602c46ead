#include "render/plan/texture_layers.h"

#include "assets/image/patch_maps.h"
#include "base/kernel_math.h"

enum { CUTOFF_STEPS = 16 };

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

typedef struct Build {
  LepidaMaterialMaps maps; // only those of the kind
  LepidaTextureUse use;
  LepidaMapSize size; // of the largest image
  int items;          // in each choice
  int layers_per_item;
  bool is_array;
} Build;

static const LepidaTexture *image_of(const Build *build, LepidaMap map, int item) {
  const LepidaValue value = lepida_value_of(build->maps.of[map]);
  return lepida_value_asset(&value, lepida_value_asset_count(&value) > 1 ? (size_t)item : 0);
}

static void measure(Build *build) {
  const LepidaTextureKind kind = build->use.kind;
  const bool has_back = build->maps.of[LEPIDA_MAP_BACK] != NULL;
  build->layers_per_item = (1 + has_back) * (kind == LEPIDA_TEXTURE_PATCH ? LEPIDA_PATCH_KINDS : 1);
  build->is_array = has_back || SOURCES[kind] != SIDES;
  build->size.is_nearest = build->use.sampler.is_nearest;
  for (int map = 0; map < LEPIDA_MAP_COUNT; map++) {
    const LepidaValue value = lepida_value_of(build->maps.of[map]);
    const int count = (int)lepida_value_asset_count(&value);
    build->is_array |= lepida_value_as_random(&value) != NULL;
    build->items = LEPIDA_MAX(build->items, count);
    for (int item = 0; item < count; item++) {
      const LepidaTexture *image = image_of(build, map, item);
      build->size.width = LEPIDA_MAX(build->size.width, image->width);
      build->size.height = LEPIDA_MAX(build->size.height, image->height);
    }
  }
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
static bool build_side(const Build *build, const LepidaTexture *image, LepidaMipmaps *mipmaps,
                       LepidaError *error) {
  const LepidaMapSize size = build->size;
  image = !image            ? new_white(size, error)
          : size.is_nearest ? enlarge_nearest(image, size.width, size.height, error)
                            : lepida_retain(image);
  const bool ok = image && lepida_mipmaps_build(image, build->use.alpha, mipmaps, error) &&
                  lepida_mipmaps_enlarge(mipmaps, size.width, size.height, build->use.alpha, error);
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

static bool build_colors(const Build *build, int item, LepidaMipmaps *sides, LepidaError *error) {
  const LepidaTextureUse use = build->use;
  const LepidaTexture *back = image_of(build, LEPIDA_MAP_BACK, item);
  bool ok = build_side(build, image_of(build, LEPIDA_MAP_COLOR, item), &sides[0], error) &&
            (!back || (build_side(build, back, &sides[1], error) &&
                       match_outline(sides[0].levels[0], use.alpha, &sides[1], error)));
  for (int side = 0; use.kind == LEPIDA_TEXTURE_PREFILTERED && side < build->layers_per_item;
       side++) {
    ok = ok && lepida_mipmaps_prefilter(&sides[side], use.decodes_srgb, error);
  }
  return ok;
}

static bool build_patches(const Build *build, LepidaSurfaceMaps maps, const LepidaTexture *back,
                          LepidaMipmaps *layers, LepidaError *error) {
  const LepidaTextureUse use = build->use;
  const LepidaTexture *outline = use.alpha.cutoff > 0 ? maps.color : NULL;
  const bool ok = lepida_patch_mipmaps(&maps, outline, use.decodes_srgb, layers, error);
  maps.color = back;
  return ok && (!back || lepida_patch_mipmaps(&maps, outline, use.decodes_srgb,
                                              layers + LEPIDA_PATCH_KINDS, error));
}

// Builds the layers for one item of the choices.
static bool build_layers(const Build *build, int item, LepidaMipmaps *layers, LepidaError *error) {
  const LepidaSurfaceMaps maps = {
      image_of(build, LEPIDA_MAP_COLOR, item),
      image_of(build, LEPIDA_MAP_NORMAL, item),
      image_of(build, LEPIDA_MAP_OCCLUSION, item),
      image_of(build, LEPIDA_MAP_METALLIC_ROUGHNESS, item),
      image_of(build, LEPIDA_MAP_IRIDESCENCE, item),
  };
  switch (build->use.kind) {
  case LEPIDA_TEXTURE_EMISSIVE:
    return build_side(build, image_of(build, LEPIDA_MAP_EMISSIVE, item), layers, error);
  case LEPIDA_TEXTURE_NORMAL:
    return lepida_normal_mipmaps(maps.normal, build->size, layers, error);
  case LEPIDA_TEXTURE_SURFACE:
    return lepida_surface_mipmaps(&maps, build->size, layers, error);
  case LEPIDA_TEXTURE_PATCH:
    return build_patches(build, maps, image_of(build, LEPIDA_MAP_BACK, item), layers, error);
  default:
    return build_colors(build, item, layers, error);
  }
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

static LepidaMaterialMaps maps_of_kind(const LepidaMaterialMaps *maps, LepidaTextureKind kind) {
  LepidaMaterialMaps used;
  for (int map = 0; map < LEPIDA_MAP_COUNT; map++) {
    used.of[map] = SOURCES[kind] >> map & 1 ? maps->of[map] : NULL;
  }
  return used;
}

LepidaCacheEntry lepida_texture_layers_describe(const char *kind, const LepidaMaterialMaps *maps,
                                                LepidaTextureUse use) {
  use = simplify(use);
  const LepidaMaterialMaps used = maps_of_kind(maps, use.kind);
  int present = 0;
  for (int map = 0; map < LEPIDA_MAP_COUNT; map++) {
    present |= (used.of[map] != NULL) << map;
  }
  const int variant[] = {(int)use.kind,
                         present,
                         (int)(use.alpha.cutoff * CUTOFF_STEPS),
                         use.alpha.blends,
                         use.decodes_srgb,
                         use.sampler.wrap[0],
                         use.sampler.wrap[1],
                         use.sampler.is_nearest};
  LepidaCacheEntry entry = lepida_cache_describe(kind, variant, sizeof variant);
  for (int map = 0; map < LEPIDA_MAP_COUNT; map++) {
    if (used.of[map]) {
      lepida_cache_add_source(&entry, used.of[map]);
    }
  }
  return entry;
}

bool lepida_texture_layers_build(const LepidaMaterialMaps *maps, LepidaTextureUse use,
                                 LepidaLayerWriter *write, void *context, LepidaError *error) {
  Build build = {maps_of_kind(maps, use.kind), simplify(use)};
  measure(&build);
  LepidaTextureLayer layer = {.count = build.items * build.layers_per_item,
                              .is_in_array = build.is_array,
                              .level_count = LEPIDA_MAX_MIPMAPS};
  bool ok = true;
  for (int item = 0; ok && item < build.items; item++) {
    LepidaMipmaps layers[MAX_LAYERS_PER_ITEM] = {0};
    ok = build_layers(&build, item, layers, error);
    for (int i = 0; i < build.layers_per_item; i++, layer.index++) {
      layer.level_count = LEPIDA_MIN(layer.level_count, layers[i].count);
      layer.mipmaps = &layers[i];
      for (int level = 0; ok && level < layer.level_count; level++) {
        lepida_texture_flip(layers[i].levels[level]);
      }
      ok = ok && write(context, &layer, error);
      lepida_mipmaps_free(&layers[i]);
    }
  }
  return ok;
}
