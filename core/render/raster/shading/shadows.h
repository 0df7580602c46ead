// Mirrors shaders/include/shadows.glsl.
#pragma once

#include "render/raster/shading/soft_shadows.h"

LEPIDA_INLINE Vec3 shadow_coordinate(const ShadowUniforms *shadow, Vec3 position, Vec3 normal) {
  const Vec3 to_light = vec3_of(shadow->to_light.raw);
  const Floats facing = dot(normal, to_light);
  const Floats slant = sqrt_floats(at_least(1 - square(facing), 0));
  const Vec3 offset = add(scale(normal, negate_if(facing < 0, 2 * slant)), to_light);
  const Vec3 biased = add(position, scale(offset, floats_of(shadow->texel_size)));
  return add(to_map(shadow, biased), vec3_of(shadow->world_to_map.col[3].raw));
}

LEPIDA_INLINE Floats cascade_fade(float far, Floats depth) {
  return clamp_floats(5 / far * depth - 4, 0, 1);
}

LEPIDA_INLINE Visibility map_visibility(const Uniforms *u, int i, Vec3 position, Vec3 normal,
                                        Floats layer_distance) {
  const ShadowUniforms *shadow = &u->frame->shadows[i];
  const Vec3 coordinate = shadow_coordinate(shadow, position, normal);
  const Floats layer_depth = -to_map(shadow, vec3_of(shadow->to_light.raw)).z * layer_distance;
  const Tap tap =
      tap_at(&u->shadow_maps[i], coordinate.x * u->shadow_size, coordinate.y * u->shadow_size);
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

LEPIDA_INLINE void sunlight_at(const Uniforms *u, Vec3 position, Vec3 normal, Floats size,
                               Sunlight *light) {
  const LepidaFrameUniforms *frame = u->frame;
#pragma GCC unroll 4
  for (int i = 0; i < LEPIDA_MAX_SUNS; i++) {
    light->direct[i] = floats_of(1);
    light->layered[i] = floats_of(0);
  }
  for (int i = 0; i < u->features->SHADOW_MAPS; i++) {
    const ShadowUniforms *shadow = &frame->shadows[i];
    Floats weight = floats_of(1);
    if (u->features->CASCADES) {
      const Floats depth =
          dot(subtract(vec3_of(frame->eye.raw), position), vec3_of(frame->backward.raw));
      weight = at_least(cascade_fade(shadow->near, depth) - cascade_fade(shadow->far, depth), 0);
    }
    if (lane_bits(weight > 0)) {
      const Visibility lit =
          map_visibility(u, i, position, normal, u->material->mesh_radius * size);
      const int sun = (int)shadow->sun;
      light->direct[sun] -= or_zero(weight > 0, weight * (1 - lit.direct));
      light->layered[sun] += or_zero(weight > 0, weight * (lit.without_layers - lit.direct));
    }
  }
}
