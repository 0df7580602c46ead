// Mirrors shaders/include/material.glsl. A patch is never part of a butterfly's body.
#pragma once

#include "render/raster/shading/common.h"

typedef struct Texel {
  Floats x, y, z, w;
} Texel;

typedef struct Material {
  Color base, far_base;
  Floats occlusion, roughness, metallic, iridescence, metal_area, far_metallic;
} Material;

// A lit surface is its base colour times `diffuse`, plus `specular`.
typedef struct Light {
  Color diffuse, specular;
} Light;

LEPIDA_INLINE bool has_two_layers(const LepidaFeatures *features) {
  return features->PBR && features->TRANSLUCENT && features->BACK_TEXTURE;
}

LEPIDA_INLINE Floats of_side(Ints is_back, float front, float back) {
  return select_floats(is_back, floats_of(back), floats_of(front));
}

// The colours are left unset.
LEPIDA_INLINE void material_of(const Uniforms *u, Texel texel, Floats metal_area, Ints is_back,
                               Material *material) {
  const LepidaMaterialFactors *front = &u->material->factors[0];
  const LepidaMaterialFactors *back = &u->material->factors[1];
  const Ints flips = u->features->TWO_SIDED ? is_back : ints_of(0);
  const Floats metallic = of_side(flips, front->metallic, back->metallic);
  material->occlusion =
      1 + (texel.x - 1) * of_side(flips, front->occlusion_strength, back->occlusion_strength);
  material->roughness = of_side(flips, front->roughness, back->roughness) * texel.y;
  material->metallic = metallic * texel.z;
  material->metal_area = metallic * metal_area;
  material->far_metallic = of_side(flips, back->metallic, front->metallic) * texel.z;
  material->iridescence = of_side(flips, front->iridescence, back->iridescence) * texel.w;
}

LEPIDA_INLINE Floats widen_roughness(Floats roughness, Floats variance) {
  return sqrt_floats(sqrt_floats(clamp_floats(square(square(roughness)) + variance, 0, 1)));
}

LEPIDA_INLINE Vectors mapped_normal(const Uniforms *u, Vectors normal, Vectors along_u,
                                    Vectors along_v, Texel texel) {
  const Vectors bitangent = normalize_or_zero(cross_vectors(normal, along_u));
  const Vectors tangent = cross_vectors(bitangent, normal);
  const Floats slope_x = (2 * texel.x - 1) * u->material->normal_scale;
  const Floats slope_y =
      negate_if(dot_vectors(bitangent, along_v) < 0, (2 * texel.y - 1) * u->material->normal_scale);
  return normalize_or_zero(
      add_vectors(add_vectors(scale_vectors(tangent, slope_x), scale_vectors(bitangent, slope_y)),
                  scale_vectors(normal, at_least(2 * texel.z - 1, 0.01F))));
}
