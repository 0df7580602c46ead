// Percentage-closer soft shadows (PCSS): Fernando, "Percentage-Closer Soft Shadows", 2005. The
// blocker search reads a pyramid of least depths, as in Guennebaud, Barthe and Paulin, "Real-time
// Soft Shadow Mapping by Backprojection", 2006, so it misses no thin caster.
#include "include/shadow_filter"
#include "include/shadow_pyramid"

// A disc of this radius, in texels, blurs as much as `pcf` does.
const float PCF_RADIUS = 1.4;

// A point in a shadow map. A radius is counted in the shorter side of the map's texels.
struct MapPoint {
  int map;
  vec2 texel;
  // Each depth has the slope of the tangent plane, per texel, in xy.
  vec3 depth;    // which is above 1 behind the last caster
  vec3 levelled; // as the pyramid measures it
  vec2 aspect;   // texels per unit of radius
  float spread;  // the radius of the penumbra per unit of depth between caster and receiver
  float max_radius;
  float curvature; // the depth by which a surface may rise above its plane, per unit of radius
};

MapPoint make_receiver(int map, vec3 coordinate, vec3 normal, float tangent) {
  vec2 size = vec2(textureSize(shadow_maps, 0).xy), ground = ground_slope(map);
  vec3 scale = map_scale(map);
  vec2 texels = scale.xy * size;
  float density = max(texels.x, texels.y), spread = tangent * density / scale.z;
  vec3 depth = vec3(plane_slope(map, normal, 0.01) / size, coordinate.z);
  float max_radius = min(frame.shadows[map].max_penumbra * density, coordinate.z * spread);
  return MapPoint(map, coordinate.xy * size, depth,
                  depth - vec3(ground / size, dot(ground, coordinate.xy)), texels / density, spread,
                  max_radius, 0.3 * scale.z / density);
}

// Returns the depth above which something at an offset, in texels, is not the receiver itself.
float surface_depth(MapPoint receiver, vec3 depth, vec2 offset, float radius) {
  return depth.z + min(dot(depth.xy, offset), 0.0) - radius * receiver.curvature;
}

// Returns the radius of the penumbra of the highest caster in the pyramid's cell round a texel, and
// 1 in y if that cannot be the receiver itself.
vec2 penumbra_in_cell(MapPoint receiver, vec2 texel, int cells, float size, float radius) {
  vec2 cell = floor(texel / size);
  float least = pyramid_depth(receiver.map, cells, ivec2(cell));
  vec2 to_corner = sign(receiver.levelled.xy) * (1.5 * size - PYRAMID_CELL);
  vec2 highest = (cell + 0.5) * size - to_corner - receiver.texel;
  return vec2(min((receiver.levelled.z - least) * receiver.spread, receiver.max_radius),
              least < surface_depth(receiver, receiver.levelled, highest, radius));
}

// The taps lie on Vogel's spiral, which each pixel turns by its own angle. For small particles it
// turns slowly across the map, or they would flicker.
const mat2 GOLDEN_TURN = mat2(-0.7373688, 0.6754903, -0.6754903, -0.7373688);

// Returns the first tap's direction, and an offset from 0 to 1 along the spiral.
vec3 spiral_start(vec2 texel) {
#if FRAGMENT_STAGE
  // Jimenez's interleaved gradient noise, and Roberts's R2 sequence.
  float ramp = fract(dot(gl_FragCoord.xy, vec2(0.06711056, 0.00583715)));
  float angle = 6.2831853 * fract(52.982919 * ramp);
  return vec3(cos(angle), sin(angle), fract(dot(gl_FragCoord.xy, vec2(0.7548777, 0.5698403))));
#else
  float angle = dot(texel, vec2(0.03, 0.05));
  return vec3(cos(angle), sin(angle), 0.5);
#endif
}

// The radii of the penumbras that may reach a receiver, or 0.
struct Penumbras {
  float closest; // of the caster that is closest to the receiver in the map
  float widest;
  float hidden; // the widest that the receiver's own slope may have hidden
};

// Searches ever larger cells. Each pixel shifts them by `jitter`, so that their edges do not show.
Penumbras search_pyramid(MapPoint receiver, vec2 jitter) {
  Penumbras found = Penumbras(0.0, 0.0, 0.0);
  float size = PYRAMID_CELL, searched = 0.0;
  int cells = textureSize(shadow_pyramid, 0).x / 2;
  for (; cells > 0 && searched < receiver.max_radius; cells /= 2) {
    float border = size - PYRAMID_CELL;
    vec2 texel = receiver.texel + 0.4 * border * jitter;
    vec2 penumbra = penumbra_in_cell(receiver, texel, cells, size, size);
    float radius = penumbra.x > searched ? penumbra.x : 0.0;
    found.closest = found.closest > 0.0 ? found.closest : radius * penumbra.y;
    found.widest = max(found.widest, radius * penumbra.y);
    found.hidden = max(found.hidden, radius);
    searched = 0.8 * border;
    size *= 2.0;
  }
  return found;
}

// A large cell gives only its highest caster. This returns the mean radius of the penumbras within
// `radius` that are wider than `least`, or else `fallback`.
float mean_penumbra(MapPoint receiver, float radius, float least, float fallback, vec3 start) {
  const int TAPS = 8;
  int cells = textureSize(shadow_pyramid, 0).x / 2;
  vec2 sum = 0.01 * vec2(fallback, 1.0), direction = start.xy;
  for (int i = 0; i < TAPS; i++) {
    float reach = radius * sqrt((float(i) + start.z) / float(TAPS));
    vec2 texel = receiver.texel + direction * reach * receiver.aspect;
    vec2 penumbra = penumbra_in_cell(receiver, texel, cells, PYRAMID_CELL, reach);
    sum += penumbra.x > least ? vec2(penumbra.x, 1.0) * penumbra.y : vec2(0.0);
    direction = GOLDEN_TURN * direction;
  }
  return sum.x / sum.y;
}

// Returns the fraction of a disc round the receiver that is lit. If `least` is above 0, only the
// casters count whose penumbras are wider than that, and about wide enough to reach the receiver.
float filter_disc(MapPoint receiver, float radius, float least, float taps, vec3 start) {
  vec2 texel_to_uv = 1.0 / vec2(textureSize(shadow_maps, 0).xy), direction = start.xy;
  float depth_per_radius = 1.0 / max(receiver.spread, 1e-9), lit = 0.0;
  // A steep receiver's plane must not pass above the caster.
  float highest = receiver.depth.z - 0.8 * radius * depth_per_radius;
  for (float i = 0.0; i < taps; i++) {
    float reach = radius * sqrt((i + start.z) / taps);
    vec2 offset = direction * reach * receiver.aspect;
    float depth = max(surface_depth(receiver, receiver.depth, offset, reach), highest);
    float ignored = least > 0.0 ? max(least, 0.7 * reach) * depth_per_radius : 0.0;
    depth = clamp(min(depth, receiver.depth.z - ignored), 0.0, 1.0);
    lit += tap(receiver.map, (receiver.texel + offset) * texel_to_uv, depth);
    direction = GOLDEN_TURN * direction;
  }
  return lit / taps;
}

float tap_count(float radius, bool use_pcf) {
  return use_pcf ? clamp(ceil(2.0 * radius), 8.0, 48.0) : clamp(ceil(radius), 4.0, 12.0);
}

// Returns the fraction of a sun's disc that is visible. `tangent` is that of its angular radius.
// Casters that are much higher than the closest one have a filter of their own, so that a sharp
// shadow can lie in a soft one.
float soft_shadow(int map, vec3 coordinate, vec3 normal, float tangent, bool use_pcf) {
  MapPoint receiver = make_receiver(map, coordinate, normal, tangent);
  vec3 start = spiral_start(receiver.texel);
  Penumbras found = search_pyramid(receiver, start.xy * sqrt(start.z));
  float radius = found.closest, searched = radius > 0.0 ? radius : found.hidden;
  if (use_pcf && searched > 2.0 * PYRAMID_CELL) {
    radius = mean_penumbra(receiver, searched, 0.5 * radius, radius, start);
  }
  float lit;
  if (radius > PCF_RADIUS) {
    lit = filter_disc(receiver, radius, 0.0, tap_count(radius, use_pcf), start);
  } else {
    lit = hard_shadow(map, coordinate, use_pcf);
  }
  float least = 2.0 * max(radius, PCF_RADIUS);
  if (lit > 0.0 && found.widest > least) {
    lit *= filter_disc(receiver, found.widest, least, tap_count(found.widest, use_pcf), start);
  }
  return lit;
}
