#include "render/raster/shading.h"

#include "render/plan/item_features.h"
#include "render/raster/shading/cutout.h"
#include "render/raster/shading/texels.h"

// Unless a mesh uses only a small part of its texture, a small particle shows no more than this.
enum { MAX_SHOWN_TEXELS = 256 };

// A texel of a flipbook's sheet must not span frames: see shaders/mesh/surface.glsl.
static void limit_levels_to_frames(LepidaRasterTexture *texture, LepidaSheet sheet) {
  const int width = texture->widths[0];
  const int height = texture->heights[0];
  int last = 0;
  while (LEPIDA_MIN(width / sheet.columns, height / sheet.rows) >> (last + 1) > 0) {
    last++;
  }
  last -= width % (sheet.columns << last) == 0 && height % (sheet.rows << last) == 0 ? 0 : 2;
  texture->level_count = LEPIDA_CLAMP(last + 1, 1, texture->level_count);
}

static bool find_texture(LepidaShading *shading, const LepidaFrame *frame,
                         const LepidaDrawItem *item, LepidaError *error) {
  const LepidaSheet sheet = lepida_item_sheet(item);
  LepidaTextureUse use = lepida_item_texture_use(frame, item);
  use.kind = item->splats_prefiltered ? LEPIDA_TEXTURE_PREFILTERED : LEPIDA_TEXTURE_COLOR;
  const int max_side = item->splats_prefiltered || item->lods->magnifies
                           ? LEPIDA_MAX_TEXTURE_SIDE
                           : 2 * MAX_SHOWN_TEXELS * LEPIDA_MAX(sheet.columns, sheet.rows) - 1;
  if (!lepida_cached_texels(frame->setup.cache, &item->renderable.maps, use, max_side,
                            &shading->texture, error)) {
    return false;
  }
  if (item->flipbook) {
    limit_levels_to_frames(&shading->texture, sheet);
  }
  return true;
}

static bool find_patch_maps(LepidaShading *shading, const LepidaFrame *frame,
                            const LepidaDrawItem *item, LepidaError *error) {
  LepidaTextureUse use = lepida_item_texture_use(frame, item);
  use.kind = LEPIDA_TEXTURE_PATCH;
  return lepida_cached_texels(frame->setup.cache, &item->renderable.maps, use,
                              LEPIDA_MAX_TEXTURE_SIDE, &shading->patch_maps, error);
}

bool lepida_shading_prepare(LepidaShading *shading, const LepidaFrame *frame,
                            const LepidaDrawItem *item, const LepidaPoseTables *tables,
                            LepidaError *error) {
  const LepidaFeatures features = lepida_item_features(frame, item);
  shading->features = features;
  shading->material = lepida_material_uniforms(&item->renderable, &frame->lighting);
  shading->simd = lepida_workers_simd(frame->setup.workers);
  shading->color = shading->material.color;
  shading->cutoff = features.CUTOUT ? shading->material.cutoff : 0;
  shading->adds_tint = features.ADD_TINT;
  shading->is_two_sided = features.TWO_SIDED;
  shading->has_back_texture = features.BACK_TEXTURE;
  shading->has_deformed_normals = features.DEFORMED_NORMALS;
  shading->needs_rest_positions = features.LIT_AT_REST && !features.UNLIT;
  shading->needs_tangents = features.NORMAL_MAP;
  shading->texture = shading->patch_maps = (LepidaRasterTexture){0};
  const bool has_patch_maps =
      features.NORMAL_MAP || features.SURFACE_MAP || (features.PBR && features.TEXTURED);
  bool ok = (!features.TEXTURED || find_texture(shading, frame, item, error)) &&
            (!has_patch_maps || find_patch_maps(shading, frame, item, error));
  for (int level = 0; ok && level < LEPIDA_MAX_LODS; level++) {
    ok = lepida_cutout_masks_update(shading, frame, item, level, &tables->levels[level], error);
  }
  return ok;
}

void lepida_shading_free(LepidaShading *shading) {
  for (int level = 0; level < LEPIDA_MAX_LODS; level++) {
    lepida_free(shading->cutouts[level].memory);
    lepida_free(shading->cutouts[level].moments);
  }
}

void lepida_shade_patches(const LepidaShading *shading, const LepidaFrame *frame,
                          const LepidaShadowDepths *shadows, const LepidaPatchBatch *patches,
                          LepidaPatchLight *light) {
  lepida_shading_kernels(shading->simd)->shade(shading, frame, shadows, patches, light);
}
