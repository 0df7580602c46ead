// The shadow pyramid holds the least depths of ever larger cells of the shadow maps. A level of n
// cells a side is in columns n to 2n - 1, and each map has the next n rows.
//
// A cell of the finest level covers its own PYRAMID_CELL texels a side. A larger one also covers a
// border that is PYRAMID_CELL texels narrower than itself, so one fetch searches all round a point.
//
// Depths are measured from a horizontal plane. Under a low sun, the far side of a cell of ground
// would otherwise hide the casters in that cell.
// Mirrored in C by core/render/raster/shading/shadow_pyramid.c.
#include "include/common"

uniform sampler2D shadow_pyramid;

const float PYRAMID_CELL = float(LEPIDA_SHADOW_PYRAMID_CELL);
const float NO_CASTER = 1e9;

float pyramid_depth(int map, int cells, ivec2 cell) {
  return texelFetch(shadow_pyramid, clamp(cell, 0, cells - 1) + ivec2(cells, map * cells), 0).r;
}

// Returns how far each of a map's coordinates goes in a unit of length.
vec3 map_scale(int map) {
  mat3 rows = transpose(mat3(frame_lights.shadows[map].world_to_map));
  return vec3(length(rows[0]), length(rows[1]), length(rows[2]));
}

// Returns how a plane's depth changes with a map's UV. The slope of a plane that faces the sun by
// less than the cosine `grazing` falls back to zero.
vec2 plane_slope(int map, vec3 normal, float grazing) {
  vec3 scale = map_scale(map);
  vec3 facing = mat3(frame_lights.shadows[map].world_to_map) * normal / scale;
  return -facing.xy * facing.z / max(facing.z * facing.z, grazing * grazing) * scale.z / scale.xy;
}

vec2 ground_slope(int map) {
  return plane_slope(map, vec3(0.0, 1.0, 0.0), 0.08);
}
