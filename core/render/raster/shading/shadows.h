// Mirrors shaders/include/shadows.glsl.
#pragma once

#include "render/raster/shading/soft_shadows.h"

LEPIDA_INLINE Vectors shadow_coordinate(const ShadowUniforms *shadow, Vectors position,
                                        Vectors normal) {
  const Vectors to_light = broadcast_vector(shadow->to_light.raw);
  const Floats facing = dot_vectors(normal, to_light);
  const Floats slant = sqrt_floats(at_least(1 - square(facing), 0));
  const Vectors offset =
      add_vectors(scale_vectors(normal, negate_if(facing < 0, 2 * slant)), to_light);
  const Vectors biased =
      add_vectors(position, scale_vectors(offset, floats_of(shadow->texel_size)));
  return add_vectors(to_map(shadow, biased), broadcast_vector(shadow->world_to_map.col[3].raw));
}

LEPIDA_INLINE Floats cascade_fade(float far, Floats depth) {
  return clamp_floats(5 / far * depth - 4, 0, 1);
}

LEPIDA_INLINE Visibility map_visibility(const Uniforms *u, int i, Vectors coordinate,
                                        Vectors normal, Floats layer_distance) {
  const ShadowUniforms *shadow = &u->frame->shadows[i];
  const Floats layer_depth =
      -to_map(shadow, broadcast_vector(shadow->to_light.raw)).z * layer_distance;
  const Floats x = coordinate.x * u->shadow_size;
  const Floats y = coordinate.y * u->shadow_size;
  if (u->use_pcf) {
    const Floats lit = pcf(&u->shadow_maps[i], x, y, coordinate.z);
    return (Visibility){lit, lit};
  }
  const Tap tap = tap_at(&u->shadow_maps[i], x, y);
  if (u->features->SOFT_SHADOWS) {
    const Tap copy = tap; // so that only this branch needs it in memory
    return soft_shadow(u, i, coordinate, normal, layer_depth, &copy);
  }
  const Floats lit = hard_shadow(&tap, coordinate.z);
  return (Visibility){lit, is_layered(u->features)
                               ? mix_to_one(lit, hard_shadow(&tap, coordinate.z - layer_depth))
                               : lit};
}

typedef struct Sunlight {
  Floats direct[LEPIDA_MAX_SUNS], layered[LEPIDA_MAX_SUNS];
} Sunlight;

LEPIDA_INLINE Floats cascade_weight(const Uniforms *u, const ShadowUniforms *shadow,
                                    Vectors position) {
  if (!u->features->CASCADES) {
    return floats_of(1);
  }
  const Floats depth = dot_vectors(subtract_vectors(broadcast_vector(u->frame->eye.raw), position),
                                   broadcast_vector(u->frame->backward.raw));
  return at_least(cascade_fade(shadow->near, depth) - cascade_fade(shadow->far, depth), 0);
}

LEPIDA_INLINE void prefetch_map(const Uniforms *u, int i, Vectors coordinate) {
  const Floats x = coordinate.x * u->shadow_size;
  const Floats y = coordinate.y * u->shadow_size;
  if (u->use_pcf) {
    prefetch_pcf(&u->shadow_maps[i], x, y);
    return;
  }
  prefetch_tap(&u->shadow_maps[i], x, y);
  if (u->features->SOFT_SHADOWS) {
    prefetch_cell(&u->shadow_maps[i].pyramid, x, y);
  }
}

// The body of the loop in `sunlight_at`, for a whole batch. Neighbours on screen are far apart in
// the map, so all their texels are requested before any is read. The bias is to the side that faces
// the sun, so it does not matter which way a normal points.
static void add_shadow_map(const Uniforms *u, int i, const LepidaPatchBatch *batch,
                           Sunlight sunlight[BATCH_VECTORS]) {
  const ShadowUniforms *shadow = &u->frame->shadows[i];
  const size_t count = (batch->count + LEPIDA_LANES - 1) / LEPIDA_LANES;
  Floats weights[BATCH_VECTORS];
  Vectors coordinates[BATCH_VECTORS];
  for (size_t v = 0; v < count; v++) {
    const Vectors position = load_vectors(batch->position, v * LEPIDA_LANES);
    weights[v] = cascade_weight(u, shadow, position);
    coordinates[v] =
        shadow_coordinate(shadow, position, load_vectors(batch->normal, v * LEPIDA_LANES));
    if (lane_bits(weights[v] > 0)) {
      prefetch_map(u, i, coordinates[v]);
    }
  }
  const int sun = (int)shadow->sun;
  for (size_t v = 0; v < count; v++) {
    const Ints is_served = weights[v] > 0;
    if (lane_bits(is_served)) {
      const Visibility lit =
          map_visibility(u, i, coordinates[v], load_vectors(batch->normal, v * LEPIDA_LANES),
                         u->material->mesh_radius * load_floats(&batch->size[v * LEPIDA_LANES]));
      sunlight[v].direct[sun] -= or_zero(is_served, weights[v] * (1 - lit.direct));
      sunlight[v].layered[sun] +=
          or_zero(is_served, weights[v] * (lit.without_layers - lit.direct));
    }
  }
}

// Gives each vector of a batch its sunlight.
static void sunlight_at(const Uniforms *u, const LepidaPatchBatch *batch,
                        Sunlight sunlight[BATCH_VECTORS]) {
  for (int sun = 0; sun < u->features->SUNS; sun++) {
    for (int v = 0; v < BATCH_VECTORS; v++) {
      sunlight[v].direct[sun] = floats_of(1);
      sunlight[v].layered[sun] = floats_of(0);
    }
  }
  for (int i = 0; i < u->features->SHADOW_MAPS; i++) {
    add_shadow_map(u, i, batch, sunlight);
  }
}
