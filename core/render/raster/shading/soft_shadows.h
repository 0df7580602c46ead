// Mirrors shaders/include/soft_shadows.glsl, as it is without `use_pcf`. A loop runs until all its
// lanes have finished, and changes nothing in those that have.
#pragma once

#include "render/raster/shading/shadow_filter.h"
#include "render/raster/shading/shadow_pyramid.h"

static const float PCF_RADIUS = 1.4F, PYRAMID_CELL = LEPIDA_SHADOW_PYRAMID_CELL;

typedef struct MapPoint {
  const LepidaShadowDepths *map;
  Floats x, y; // in texels
  Vectors depth, levelled;
  vec2s aspect;
  float spread, curvature;
  Floats max_radius;
} MapPoint;

// Applies a map's matrix to a direction.
LEPIDA_INLINE Vectors to_map(const ShadowUniforms *shadow, Vectors v) {
  const vec4s *columns = shadow->world_to_map.col;
  return add_vectors(add_vectors(scale_vectors(broadcast_vector(columns[0].raw), v.x),
                                 scale_vectors(broadcast_vector(columns[1].raw), v.y)),
                     scale_vectors(broadcast_vector(columns[2].raw), v.z));
}

LEPIDA_INLINE MapPoint make_receiver(const Uniforms *u, int map, Vectors coordinate,
                                     Vectors normal) {
  const ShadowUniforms *shadow = &u->frame->shadows[map];
  const LepidaShadowPyramid *pyramid = &u->shadow_maps[map].pyramid;
  const vec3s scales = pyramid->map_scale;
  const vec2s ground = pyramid->ground_slope;
  const vec2s texels = {{scales.x * u->shadow_size, scales.y * u->shadow_size}};
  const float density = LEPIDA_MAX(texels.x, texels.y);
  const float spread = LEPIDA_MAX(shadow->to_light.w, 1e-6F) * density / scales.z;
  // `plane_slope` in the GLSL.
  const Vectors mapped = to_map(shadow, normal);
  const Floats tilt = -mapped.z / at_least(square(mapped.z * (1 / scales.z)), 1e-4F);
  const Vectors depth = {mapped.x * tilt * (1 / (scales.x * texels.x)),
                         mapped.y * tilt * (1 / (scales.y * texels.y)), coordinate.z};
  const Floats x = coordinate.x * u->shadow_size;
  const Floats y = coordinate.y * u->shadow_size;
  return (MapPoint){
      .map = &u->shadow_maps[map],
      .x = x,
      .y = y,
      .depth = depth,
      .levelled = {depth.x - ground.x, depth.y - ground.y, depth.z - (ground.x * x + ground.y * y)},
      .aspect = {{texels.x / density, texels.y / density}},
      .spread = spread,
      .curvature = 0.3F * scales.z / density,
      .max_radius = at_least(at_most(depth.z * spread, shadow->max_penumbra * density), PCF_RADIUS),
  };
}

LEPIDA_INLINE Floats surface_depth(const MapPoint *receiver, Vectors depth, Floats x, Floats y,
                                   Floats radius) {
  return depth.z + at_most(depth.x * x + depth.y * y, 0) - radius * receiver->curvature;
}

// A direction in the map.
typedef struct Heading {
  Floats x, y;
} Heading;

LEPIDA_INLINE Heading golden_turn(Heading v) {
  return (Heading){-0.7373688F * v.x - 0.6754903F * v.y, 0.6754903F * v.x - 0.7373688F * v.y};
}

// The offset along the spiral is always a half.
LEPIDA_INLINE Heading spiral_start(const MapPoint *receiver) {
  const Floats turns = (0.03F * receiver->x + 0.05F * receiver->y) * (float)(1 / LEPIDA_TAU);
  return (Heading){cos_turns(turns), cos_turns(turns - 0.25F)};
}

LEPIDA_INLINE Ints cell_index(Floats column, Floats row, int cells) {
  return to_ints(clamp_floats(row, 0, (float)(cells - 1))) * cells +
         to_ints(clamp_floats(column, 0, (float)(cells - 1)));
}

// Only the finest level is too large for a core's own cache. The point is in texels.
LEPIDA_INLINE void prefetch_cell(const LepidaShadowPyramid *pyramid, Floats x, Floats y) {
  const float *least = &pyramid->levels[lepida_pyramid_level(pyramid->cells)];
  const Ints indices = cell_index(x * (1 / PYRAMID_CELL), y * (1 / PYRAMID_CELL), pyramid->cells);
#pragma GCC unroll 8
  for (int i = 0; i < LEPIDA_LANES; i++) {
    __builtin_prefetch(&least[(uint32_t)indices[i]]);
  }
}

// Returns the radius of the penumbra, and gets whether its caster cannot be the receiver itself.
LEPIDA_INLINE Floats penumbra_in_cell(const MapPoint *receiver, Floats x, Floats y, int cells,
                                      float size, Ints *is_other) {
  const Floats column = floor_floats(x * (1 / size));
  const Floats row = floor_floats(y * (1 / size));
  const Floats least = gather_floats(&receiver->map->pyramid.levels[lepida_pyramid_level(cells)],
                                     cell_index(column, row, cells));
  const Vectors levelled = receiver->levelled;
  const Floats to_corner = floats_of(1.5F * size - PYRAMID_CELL);
  const Floats highest_x = (column + 0.5F) * size - negate_if(levelled.x < 0, to_corner);
  const Floats highest_y = (row + 0.5F) * size - negate_if(levelled.y < 0, to_corner);
  *is_other = least < surface_depth(receiver, levelled, highest_x - receiver->x,
                                    highest_y - receiver->y, floats_of(size));
  return min_floats((levelled.z - least) * receiver->spread, receiver->max_radius);
}

typedef struct Penumbras {
  Floats closest, widest;
} Penumbras;

LEPIDA_INLINE Penumbras search_pyramid(const MapPoint *receiver, Heading start) {
  Penumbras found = {0};
  float size = PYRAMID_CELL;
  float searched = 0;
  for (int cells = receiver->map->pyramid.cells;
       cells > 0 && lane_bits(searched < receiver->max_radius); cells /= 2) {
    const float border = size - PYRAMID_CELL;
    const float jitter = 0.4F * 0.70710678F * border;
    Ints is_other;
    const Floats penumbra =
        penumbra_in_cell(receiver, receiver->x + jitter * start.x, receiver->y + jitter * start.y,
                         cells, size, &is_other);
    const Floats radius = or_zero((penumbra > searched) & is_other, penumbra);
    found.closest = select_floats(found.closest > 0, found.closest, radius);
    found.widest = max_floats(found.widest, radius);
    searched = 0.8F * border;
    size *= 2;
  }
  return found;
}

// Lanes without taps get 0. The radius of the others is above PCF_RADIUS.
static Floats filter_disc(const MapPoint *receiver, Floats radius, Floats least, Floats taps,
                          Heading direction) {
  const Floats per_tap = 1 / at_least(taps, 1);
  const Floats growth = square(radius) * per_tap;
  const float depth_per_radius = 1 / receiver->spread;
  const Floats highest = receiver->depth.z - 0.8F * radius * depth_per_radius;
  Floats lit = {0};
  for (int done = 0; lane_bits((float)done < taps); done++) {
    const Ints is_active = (float)done < taps;
    const Floats reach = or_zero(is_active, sqrt_floats(((float)done + 0.5F) * growth));
    const Floats x = direction.x * reach * receiver->aspect.x;
    const Floats y = direction.y * reach * receiver->aspect.y;
    const Floats depth = max_floats(surface_depth(receiver, receiver->depth, x, y, reach), highest);
    const Floats ignored = or_zero(least > 0, max_floats(least, 0.7F * reach) * depth_per_radius);
    const Floats limit = at_least(min_floats(depth, receiver->depth.z - ignored), 0);
    const Tap tap = tap_at(receiver->map, receiver->x + x, receiver->y + y);
    lit += or_zero(is_active, hard_shadow(&tap, limit));
    direction = golden_turn(direction);
  }
  return lit * per_tap;
}

LEPIDA_INLINE Floats tap_count(Floats radius) {
  return -floor_floats(-clamp_floats(0.75F * radius, 3, 12));
}

// `tap` is the one at the point itself, which is all of a sharp edge's filter.
static Visibility soft_shadow(const Uniforms *u, int map, Vectors coordinate, Vectors normal,
                              Floats layer_depth, const Tap *tap) {
  const MapPoint receiver = make_receiver(u, map, coordinate, normal);
  const Heading start = spiral_start(&receiver);
  const Penumbras found = search_pyramid(&receiver, start);
  const Floats radius = found.closest;
  const Ints is_soft = radius > PCF_RADIUS;
  Floats direct = hard_shadow(tap, at_least(coordinate.z, 0));
  if (lane_bits(is_soft)) {
    const Floats taps = or_zero(is_soft, tap_count(radius));
    direct =
        select_floats(is_soft, filter_disc(&receiver, radius, floats_of(0), taps, start), direct);
  }
  Visibility lit = {direct, direct};
  const Floats layer_radius = layer_depth * receiver.spread;
  if (is_layered(u->features)) {
    const Floats sharp = hard_shadow(tap, coordinate.z - layer_depth);
    const Floats soft = 1 - smoothstep(0.8F, 1.2F, radius / at_least(layer_radius, 1e-9F));
    lit.without_layers = mix_to_one(direct, select_floats(is_soft, soft, sharp));
  }
  const Floats least = 2 * at_least(radius, PCF_RADIUS);
  const Ints has_higher = (lit.without_layers > 0) & (found.widest > least);
  if (lane_bits(has_higher)) {
    const Floats taps = or_zero(has_higher, tap_count(0.5F * found.widest));
    const Floats higher = select_floats(
        has_higher, filter_disc(&receiver, found.widest, least, taps, start), floats_of(1));
    lit.direct *= higher;
    lit.without_layers *= select_floats(found.widest < layer_radius, floats_of(1), higher);
  }
  return lit;
}
