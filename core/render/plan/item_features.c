#include "render/plan/item_features.h"

#include "particles/appearance/flipbook.h"
#include "render/plan/shadow_fit.h"

// The features that lighting and fragment hooks read.
static void add_surface_features(const LepidaRenderable *renderable, LepidaFeatures *features) {
  const LepidaRecord *material = renderable->material;
  features->PBR = lepida_record_integer(material, LEPIDA_MATERIAL_SHADING) == LEPIDA_SHADING_PBR;
  features->NORMAL_MAP = renderable->maps.of[LEPIDA_MAP_NORMAL] != NULL;
  features->SURFACE_MAP = lepida_maps_have_factors(&renderable->maps);
  features->EMISSIVE_TEXTURE = renderable->maps.of[LEPIDA_MAP_EMISSIVE] != NULL;
  features->EMISSIVE =
      features->EMISSIVE_TEXTURE || lepida_record_has(material, LEPIDA_MATERIAL_EMISSIVE);
}

void lepida_features_set_colors(const LepidaRenderable *renderable, const LepidaMesh *mesh,
                                LepidaFeatures *features) {
  features->VERTEX_COLORS = mesh->has_colors;
  features->VARYING_COLORS =
      mesh->has_colors || lepida_stack_may_deform(&renderable->stack, "color");
}

LepidaFeatures lepida_item_shape_features(const LepidaFrame *frame, const LepidaDrawItem *item) {
  const LepidaRenderable *renderable = &item->renderable;
  const LepidaRecord *material = renderable->material;
  const bool deforms =
      !renderable->is_trail && lepida_stack_has_hook(&renderable->stack, LEPIDA_HOOK_VERTEX);
  const bool at_rest =
      lepida_record_integer(material, LEPIDA_MATERIAL_NORMALS) == LEPIDA_NORMALS_REST;
  const bool has_back = renderable->maps.of[LEPIDA_MAP_BACK] != NULL;
  LepidaFeatures features = {
      .LINEAR_LIGHT = frame->lighting.is_linear,
      .PREFILTERED = item->splats_prefiltered,
      .CURVED = deforms && item->lods->is_curved,
      .BUTTERFLY = renderable->mesh->card != NULL,
      .EXTRA_TEXEL = item->has_extra_texel,
      .SCALED = item->is_scaled,
      .FLIPBOOK = item->flipbook != NULL,
      .CROSSFADE = item->flipbook && lepida_record_flag(item->flipbook, LEPIDA_FLIPBOOK_CROSSFADE),
      .INSTANCE_TEXELS = item->instance_texels,
      .TRAIL_POINTS = item->trail_points,
      .TEXTURED = lepida_maps_have_colors(&renderable->maps),
      .TEXTURE_ARRAY = item->has_texture_array || has_back,
      .BACK_TEXTURE = has_back,
      .ADD_TINT = lepida_record_integer(material, LEPIDA_MATERIAL_TINT) == LEPIDA_TINT_ADD,
      .CUTOUT = lepida_record_has(material, LEPIDA_MATERIAL_CUTOFF),
      .TWO_SIDED = true,
      .FLIP_BACKS =
          !renderable->is_trail && lepida_record_flag(material, LEPIDA_MATERIAL_TWO_SIDED) &&
          lepida_record_integer(material, LEPIDA_MATERIAL_BACK_NORMAL) == LEPIDA_BACK_NORMAL_FLIP,
      .FRAGMENT_HOOKS = lepida_stack_has_hook(&renderable->stack, LEPIDA_HOOK_FRAGMENT),
      .DEFORMED_NORMALS = deforms && !at_rest,
      .LIT_AT_REST = deforms && at_rest,
  };
  lepida_features_set_colors(renderable, renderable->mesh, &features);
  if (features.FRAGMENT_HOOKS) {
    add_surface_features(renderable, &features);
  }
  return features;
}

LepidaFeatures lepida_item_features(const LepidaFrame *frame, const LepidaDrawItem *item) {
  const LepidaRecord *material = item->renderable.material;
  const LepidaLighting *lighting = &frame->lighting;
  const int shading = lepida_record_integer(material, LEPIDA_MATERIAL_SHADING);
  LepidaFeatures features = lepida_item_shape_features(frame, item);
  if (frame->setup.options.wireframe) {
    features.TEXTURED = features.CUTOUT = false; // they would hide edges
  }
  features.HDR = lepida_frame_is_hdr(frame);
  features.OCCLUSION = lepida_frame_has_occlusion(frame);
  features.SAMPLES = frame->setup.samples;
  features.LOD_COLORS = frame->setup.options.lod_colors;
  features.FOG = lighting->has_fog;
  features.ENVIRONMENT = lighting->environment.kind;
  features.TWO_SIDED = lepida_record_flag(material, LEPIDA_MATERIAL_TWO_SIDED);
  features.BLENDED = item->blend != LEPIDA_BLEND_NONE;
  features.ADDITIVE = item->blend == LEPIDA_BLEND_ADDITIVE;
  features.SOFT_EDGE = item->has_soft_edge;
  add_surface_features(&item->renderable, &features);
  features.IRIDESCENT = lepida_material_is_iridescent(material);
  features.UNLIT = shading == LEPIDA_SHADING_UNLIT;
  features.PHONG = shading == LEPIDA_SHADING_PHONG;
  features.OWN_AMBIENT =
      features.PHONG && lepida_record_has(material, LEPIDA_MATERIAL_AMBIENT_COLOR);
  if (!features.UNLIT) {
    const bool receives = lepida_record_flag(item->renderable.node, LEPIDA_OBJECT_RECEIVE_SHADOWS);
    features.TRANSLUCENT = !lepida_record_is_initial(material, LEPIDA_MATERIAL_TRANSLUCENCY);
    features.SKY = lighting->has_sky;
    features.SUNS = lighting->sun_count;
    features.POINT_LIGHTS = lighting->point_light_count;
    features.SHADOW_MAPS = receives ? lighting->shadow_count : 0;
    features.SOFT_SHADOWS = receives ? lepida_shadow_softness(lighting) : LEPIDA_SHADOWS_HARD;
    features.CASCADES = lighting->has_cascades;
  }
  return features;
}

LepidaTextureUse lepida_item_texture_use(const LepidaFrame *frame, const LepidaDrawItem *item) {
  const LepidaRenderable *renderable = &item->renderable;
  const LepidaValue *cutoff = &renderable->material->values[LEPIDA_MATERIAL_CUTOFF];
  return (LepidaTextureUse){
      .alpha = {cutoff->resource ? 0.5F : (float)cutoff->components[0],
                lepida_material_blend(renderable->material) != LEPIDA_BLEND_NONE},
      .decodes_srgb = frame->lighting.is_linear,
      .sampler = lepida_material_sampler(renderable->material,
                                         lepida_mesh_has_tiled_uvs(renderable->mesh)),
  };
}
