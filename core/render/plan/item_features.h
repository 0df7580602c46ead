// How a draw item is shaded and textured, for the GPU's programs and for the native rasteriser.
#pragma once

#include "render/plan/frame.h"
#include "render/plan/texture_layers.h"
#include "render/shading/shader_source.h"

// The features that decide where the surface is and where it has holes. Shadows need no others.
LepidaFeatures lepida_item_shape_features(const LepidaFrame *frame, const LepidaDrawItem *item);
// The features with which the camera draws an item.
LepidaFeatures lepida_item_features(const LepidaFrame *frame, const LepidaDrawItem *item);
// Sets those that depend on the vertex colours of `mesh`: the renderable's own, or its card.
void lepida_features_set_colors(const LepidaRenderable *renderable, const LepidaMesh *mesh,
                                LepidaFeatures *features);

// How the item reads its material's maps.
LepidaTextureUse lepida_item_texture_use(const LepidaFrame *frame, const LepidaDrawItem *item);

static inline bool lepida_maps_have_factors(const LepidaMaterialMaps *maps) {
  return maps->of[LEPIDA_MAP_OCCLUSION] || maps->of[LEPIDA_MAP_METALLIC_ROUGHNESS] ||
         maps->of[LEPIDA_MAP_IRIDESCENCE];
}

static inline bool lepida_maps_have_colors(const LepidaMaterialMaps *maps) {
  return maps->of[LEPIDA_MAP_COLOR] || maps->of[LEPIDA_MAP_BACK];
}
