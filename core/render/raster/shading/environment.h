// Mirrors shaders/include/environment.glsl.
#pragma once

#include "render/raster/quads.h"
#include "render/raster/shading/common.h"

LEPIDA_INLINE bool is_panorama(const Uniforms *u) {
  return u->features->ENVIRONMENT == LEPIDA_ENVIRONMENT_PANORAMA;
}

LEPIDA_INLINE Vectors to_sky(const LepidaFrameUniforms *frame, Vectors v) {
  const vec4s turn = frame->sky_turn;
  return (Vectors){turn.x * v.x - turn.y * v.z, v.y, turn.y * v.x + turn.x * v.z};
}

LEPIDA_INLINE Floats sky_level(const Uniforms *u, Floats roughness) {
  const Floats level = 2.1533828F * log2_floats(1 + 4 * roughness) - (is_panorama(u) ? 0.F : 2.F);
  return clamp_floats(level, 0, (float)(u->sky_map->level_count - 1));
}

// Adds a bilinear sample of a level of the sky's map, times a weight, to each lane's sum. The
// coordinates are from 0 to 1.
LEPIDA_INLINE void add_sky_sample(const LepidaSkyLight *sky, Floats across, Floats down, Ints level,
                                  Floats weight, Quad sums[LEPIDA_LANES]) {
  const Floats shrink = (Floats)((127 - level) << 23);
  const Floats width = (float)sky->levels[0].width * shrink;
  const Floats last_row = (float)sky->levels[0].height * shrink - 1;
  const Floats x = (across + 1) * width - 0.5F;
  const Floats y = min_floats(at_least(down * (last_row + 1) - 0.5F, 0), last_row);
  const Ints column = to_ints(x);
  const Floats row = to_floats(to_ints(y));
  const Floats right_share = x - to_floats(column);
  const Floats lower_weight = (y - row) * weight;
  const Floats upper_weight = weight - lower_weight;
  const Ints left = column & (to_ints(width) - 1);
  const Ints right = (column + 1) & (to_ints(width) - 1);
  const Ints upper = to_ints(row * width);
  const Ints lower = to_ints(min_floats(row + 1, last_row) * width);
  for (int i = 0; i < LEPIDA_LANES; i++) {
    const vec4s *texels = sky->levels[level[i]].texels;
    const Quad first = load_quad(&texels[upper[i] + left[i]]) * upper_weight[i] +
                       load_quad(&texels[lower[i] + left[i]]) * lower_weight[i];
    const Quad second = load_quad(&texels[upper[i] + right[i]]) * upper_weight[i] +
                        load_quad(&texels[lower[i] + right[i]]) * lower_weight[i];
    sums[i] += first + (second - first) * right_share[i];
  }
}

static Color sky_map_at(const Uniforms *u, Vectors direction, Floats roughness) {
  const Vectors v = to_sky(u->frame, direction);
  const Floats across = clamp_floats(0.5F + 0.5F * atan_half_turns(v.x, -v.z), 0, 1);
  const Floats down = atan_half_turns(sqrt_floats(square(v.x) + square(v.z)), v.y);
  const Floats level = sky_level(u, roughness);
  const Ints finer = to_ints(level);
  const Floats blend = level - to_floats(finer);
  Quad sums[LEPIDA_LANES] = {0};
  add_sky_sample(u->sky_map, across, down, finer, 1 - blend, sums);
  if (lane_bits(blend > 0)) {
    add_sky_sample(u->sky_map, across, down, finer - (blend > 0), blend, sums);
  }
  const Addresses from = addresses_of(sums, sizeof *sums, lane_indices());
  const Quads light = gather_quads(&from, 0);
  const vec3s factor = u->frame->sky_scale;
  return (Color){{factor.r * light.x, factor.g * light.y, factor.b * light.z}};
}

static Color environment_irradiance(const Uniforms *u, Vectors normal) {
  const LepidaFrameUniforms *frame = u->frame;
  const Vectors n = to_sky(frame, normal);
  const Floats harmonics[] = {
      n.x, n.y, n.z, n.x * n.y, n.y * n.z, n.z * n.x, 3 * n.y * n.y - 1, n.x * n.x - n.z * n.z};
  Color sum = color_of(frame->sky_irradiance[0].raw);
#pragma GCC unroll 8
  for (int i = 0; i < 8; i++) {
    FOR_CHANNELS(c) {
      sum.of[c] += frame->sky_irradiance[1 + i].raw[c] * harmonics[i];
    }
  }
  for (int i = 0; is_panorama(u) && i < LEPIDA_SKY_LOBES; i++) {
    const Floats facing =
        at_least(dot_vectors(n, broadcast_vector(frame->sky_lobe_directions[i].raw)), 0);
    FOR_CHANNELS(c) {
      sum.of[c] += frame->sky_lobe_colors[i].raw[c] * facing;
    }
  }
  const Floats sun = is_panorama(u)
                         ? at_least(dot_vectors(normal, broadcast_vector(frame->sky_to_sun.raw)), 0)
                         : floats_of(0);
  FOR_CHANNELS(c) {
    sum.of[c] = at_least(sum.of[c], 0) + frame->sky_sun_color.raw[c] * sun;
  }
  return sum;
}

static Color environment_radiance(const Uniforms *u, Vectors direction, Floats roughness) {
  const LepidaFrameUniforms *frame = u->frame;
  Color light = sky_map_at(u, direction, roughness);
  if (is_panorama(u)) {
    const float tangent = frame->sky_sun_tangent;
    const Floats width = at_most(square(square(roughness)) + 0.25F * tangent * tangent, 1);
    const Vectors chord = subtract_vectors(direction, broadcast_vector(frame->sky_to_sun.raw));
    const Floats half_sine_squared = at_most(0.25F * dot_vectors(chord, chord), 0.5F);
    const Floats spread = mix_to_one(width, half_sine_squared);
    const Floats lobe = width / square(spread) * (1 - 2 * half_sine_squared);
    const Floats sun = lobe * (0.25F + 0.75F * pow_floats(width, 0.83F));
    FOR_CHANNELS(c) {
      light.of[c] += frame->sky_sun_color.raw[c] * sun;
    }
  }
  return light;
}

LEPIDA_INLINE Color with_daylight_ground(const Uniforms *u, Color sky, Floats height) {
  const Floats t = smoothstep(0, 0.6F, -height);
  FOR_CHANNELS(c) {
    const Floats ground = floats_of(sqrtf(u->frame->sky_ground.raw[c]));
    sky.of[c] = square(mix(sqrt_floats(sky.of[c]), ground, t));
  }
  return sky;
}

LEPIDA_INLINE Color environment_haze(const Uniforms *u, Vectors direction) {
  if (is_panorama(u)) {
    return sky_map_at(u, direction, floats_of(0.41F));
  }
  const Vectors above = {direction.x, at_least(direction.y, 0), direction.z};
  return with_daylight_ground(u, sky_map_at(u, above, floats_of(0)), direction.y);
}

static Color encode_light(Color light) {
  FOR_CHANNELS(c) {
    light.of[c] = linear_to_srgb(light.of[c]);
  }
  return light;
}

LEPIDA_INLINE Color to_lighting_space(const Uniforms *u, Color light) {
  return u->features->LINEAR_LIGHT ? light : encode_light(light);
}
