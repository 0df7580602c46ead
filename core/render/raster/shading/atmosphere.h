// Mirrors shaders/include/atmosphere.glsl.
#pragma once

#include "render/raster/shading/environment.h"

LEPIDA_INLINE Color gradient_color(const Uniforms *u, Vectors direction) {
  const LepidaFrameUniforms *frame = u->frame;
  const bool is_linear = u->features->LINEAR_LIGHT;
  const Ints is_above = direction.y > 0;
  const Floats t = select_floats(is_above, 1 - square(square(1 - direction.y)),
                                 smoothstep(0, 0.6F, -direction.y));
  const Floats from_sun = 1 - dot_vectors(direction, broadcast_vector(frame->suns[0].to_light.raw));
  const Floats halo = exp2_floats(-12 * from_sun);
  Color color;
  FOR_CHANNELS(c) {
    const Floats horizon = floats_of(frame->sky_horizon.raw[c]);
    const Floats pole = select_floats(is_above, floats_of(frame->sky_zenith.raw[c]),
                                      floats_of(frame->sky_ground.raw[c]));
    const Floats blended =
        is_linear ? square(mix(sqrt_floats(horizon), sqrt_floats(pole), t)) : mix(horizon, pole, t);
    color.of[c] = blended + frame->sky_halo.raw[c] * halo;
  }
  return color;
}

LEPIDA_INLINE Color ambient_light(const Uniforms *u, Vectors normal) {
  const LepidaFrameUniforms *frame = u->frame;
  if (u->features->ENVIRONMENT) {
    return to_lighting_space(u, environment_irradiance(u, normal));
  }
  Color light = color_of(frame->ambient.raw);
  if (u->features->SKY) {
    FOR_CHANNELS(c) {
      const float above = 0.6F * frame->sky_zenith.raw[c] + 0.4F * frame->sky_horizon.raw[c];
      const float below = 0.8F * frame->sky_ground.raw[c] + 0.2F * frame->sky_horizon.raw[c];
      light.of[c] *= below + (above - below) * (0.5F + 0.5F * normal.y);
    }
  }
  return light;
}

LEPIDA_INLINE Color reflected_light(const Uniforms *u, Vectors direction, Floats roughness) {
  if (u->features->ENVIRONMENT) {
    return to_lighting_space(u, environment_radiance(u, direction, roughness));
  }
  Color light = ambient_light(u, direction);
  if (u->features->SKY) {
    const Color sharp = gradient_color(u, direction);
    FOR_CHANNELS(c) {
      light.of[c] =
          mix(u->frame->ambient.raw[c] * sharp.of[c], light.of[c], smoothstep(0, 0.8F, roughness));
    }
  }
  return light;
}

// Only for a sky that is an image.
LEPIDA_INLINE Color phong_sky_light(const Uniforms *u, Vectors direction, float exponent) {
  const Floats roughness = at_most(floats_of(sqrtf(0.91F / sqrtf(exponent + 1))), 1);
  Color light = environment_radiance(u, direction, roughness);
  FOR_CHANNELS(c) {
    light.of[c] *= 2 / (exponent + 1);
  }
  return to_lighting_space(u, light);
}

typedef struct Fog {
  Color color;
  Floats opacity;
} Fog;

LEPIDA_INLINE Fog fog_at(const Uniforms *u, Vectors position) {
  const LepidaFrameUniforms *frame = u->frame;
  const Vectors ray = subtract_vectors(position, broadcast_vector(frame->eye.raw));
  const Floats range = at_least(length(ray), 1e-20F);
  Fog fog = {color_of(frame->fog_color.raw),
             1 - exp2_floats(at_most(frame->fog_start - range, 0) * frame->fog_halvings_per_unit)};
  if (u->features->ADDITIVE) {
    fog.color = grey(0);
  } else if (frame->fog_uses_sky > 0) {
    const Vectors direction = scale_vectors(ray, 1 / range);
    fog.color = u->features->ENVIRONMENT ? to_lighting_space(u, environment_haze(u, direction))
                                         : gradient_color(u, direction);
  }
  return fog;
}
