// Mirrors shaders/include/common.glsl.
#pragma once

#include "render/raster/shading.h"
#include "render/raster/shading/glsl.h"

// What the GLSL has as constants, uniforms and samplers.
typedef struct Uniforms {
  const LepidaFeatures *features;
  const LepidaFrameUniforms *frame;
  const LepidaMaterialUniforms *material;
  const LepidaRasterTexture *patch_maps;
  const LepidaSkyLight *sky_map;
  const LepidaShadowDepths *shadow_maps;
  float shadow_size; // of the largest map, in which all their coordinates are measured
  bool use_pcf;
} Uniforms;

enum { BATCH_VECTORS = LEPIDA_PATCH_BATCH / LEPIDA_LANES };

LEPIDA_INLINE Vectors load_vectors(const float values[3][LEPIDA_PATCH_BATCH], size_t first) {
  return (Vectors){load_floats(&values[0][first]), load_floats(&values[1][first]),
                   load_floats(&values[2][first])};
}

LEPIDA_INLINE Floats linear_to_srgb(Floats light) {
  const Floats curved = 1.055F * pow_floats(light, 1 / 2.4F) - 0.055F;
  return select_floats(light <= 0.0031308F, light * 12.92F, curved);
}

// Not a unit vector.
LEPIDA_INLINE Vectors towards_eye(const LepidaFrameUniforms *frame, Vectors position) {
  return frame->is_orthographic > 0 ? broadcast_vector(frame->backward.raw)
                                    : subtract_vectors(broadcast_vector(frame->eye.raw), position);
}
