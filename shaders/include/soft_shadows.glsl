// Percentage-closer soft shadows (PCSS): Fernando, "Percentage-Closer Soft Shadows", 2005. The
// blocker search reads a pyramid of least depths, as in Guennebaud, Barthe and Paulin, "Real-time
// Soft Shadow Mapping by Backprojection", 2006, so it misses no thin caster.
//
// llvmpipe runs both sides of an `if`, and a loop's body once more if its test comes first. The
// loops therefore test last, and one loop serves for sharp and for soft edges.
// Mirrored in C by core/render/raster/shading/soft_shadows.h.
#include "include/shadow_filter"
#include "include/shadow_pyramid"

// A disc of this radius, in texels, blurs as much as `pcf` does.
const float PCF_RADIUS = 1.4;

// Under a narrow sun, the highest caster in a cell is about as far away as the others in it.
const bool WIDE_SUN = SOFT_SHADOWS > 1;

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
  float density = max(texels.x, texels.y), spread = max(tangent, 1e-6) * density / scale.z;
  vec3 depth = vec3(plane_slope(map, normal, 0.01) / size, coordinate.z);
  float max_radius =
      max(min(frame.shadows[map].max_penumbra * density, coordinate.z * spread), PCF_RADIUS);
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
  bool is_close; // something within a few texels may be above the receiver
};

// Searches ever larger cells. Each pixel shifts them by `jitter`, so that their edges do not show.
Penumbras search_pyramid(MapPoint receiver, vec2 jitter) {
  Penumbras found = Penumbras(0.0, 0.0, 0.0, false);
  float size = PYRAMID_CELL, searched = 0.0;
  int cells = textureSize(shadow_pyramid, 0).x / 2;
  do {
    float border = size - PYRAMID_CELL;
    vec2 texel = receiver.texel + 0.4 * border * jitter;
    vec2 penumbra = penumbra_in_cell(receiver, texel, cells, size, size);
    float radius = penumbra.x > searched ? penumbra.x : 0.0;
    found.closest = found.closest > 0.0 ? found.closest : radius * penumbra.y;
    found.widest = max(found.widest, radius * penumbra.y);
    found.hidden = max(found.hidden, radius);
    found.is_close = found.is_close || (searched == 0.0 && penumbra.x > 0.0);
    searched = 0.8 * border;
    size *= 2.0;
    cells /= 2;
  } while (cells > 0 && searched < receiver.max_radius);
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
// The taps of the smallest disc form a fixed square, so a sharp edge has no noise.
float filter_disc(MapPoint receiver, float radius, float least, float taps, vec3 start) {
  bool is_sharp = radius <= PCF_RADIUS;
  mat2 turn = is_sharp ? mat2(0.0, 1.0, -1.0, 0.0) : GOLDEN_TURN;
  vec2 direction = is_sharp ? vec2(sqrt(0.5)) : start.xy;
  float square = is_sharp ? min(taps - 1.0, 1.0) : radius * radius * start.z / taps;
  float growth = is_sharp ? 0.0 : radius * radius / taps;
  vec2 texel_to_uv = 1.0 / vec2(textureSize(shadow_maps, 0).xy);
  float depth_per_radius = 1.0 / receiver.spread, lit = 0.0, done = 0.0;
  // A steep receiver's plane must not pass above the caster.
  float highest = receiver.depth.z - 0.8 * max(radius, PCF_RADIUS) * depth_per_radius;
  do {
    float reach = sqrt(square + done * growth);
    vec2 offset = direction * reach * (is_sharp ? vec2(1.0) : receiver.aspect);
    float depth = max(surface_depth(receiver, receiver.depth, offset, reach), highest);
    float ignored = least > 0.0 ? max(least, 0.7 * reach) * depth_per_radius : 0.0;
    depth = clamp(min(depth, receiver.depth.z - ignored), 0.0, 1.0);
    lit += tap(receiver.map, (receiver.texel + offset) * texel_to_uv, depth);
    direction = turn * direction;
  } while (++done < taps);
  return lit / taps;
}

float tap_count(float radius, bool use_pcf) {
  return use_pcf ? clamp(ceil(1.5 * radius), 6.0, 48.0) : clamp(ceil(0.75 * radius), 3.0, 12.0);
}

// Returns the fraction of a sun's disc that is visible, and in y, the fraction that would be
// without the casters within `layer_depth`. `tangent` is that of the sun's angular radius. Casters
// far above the closest one have their own filter, so a sharp shadow can lie in a soft one.
vec2 soft_shadow(int map, vec3 coordinate, vec3 normal, float tangent, float layer_depth,
                 bool use_pcf) {
  MapPoint receiver = make_receiver(map, coordinate, normal, tangent);
  vec3 start = spiral_start(receiver.texel);
  Penumbras found = search_pyramid(receiver, start.xy * sqrt(start.z));
  float radius = found.closest, searched = radius > 0.0 ? radius : found.hidden;
  if (WIDE_SUN && use_pcf && searched > 2.0 * PYRAMID_CELL) {
    radius = mean_penumbra(receiver, searched, 0.5 * radius, radius, start);
  }
  float sharp_taps = use_pcf && found.is_close ? 4.0 : 1.0;
  float taps = radius > PCF_RADIUS ? tap_count(radius, use_pcf) : sharp_taps;
  vec2 lit = vec2(filter_disc(receiver, radius, 0.0, taps, start));
  if (LAYERED) {
    float sharp = hard_shadow(map, coordinate - vec3(0.0, 0.0, layer_depth), false);
    float soft = 1.0 - smoothstep(0.8, 1.2, radius / max(layer_depth * receiver.spread, 1e-9));
    lit.y = mix(lit.x, 1.0, radius > PCF_RADIUS ? soft : sharp);
  }
  float least = 2.0 * max(radius, PCF_RADIUS);
  if (lit.y > 0.0 && found.widest > least) {
    taps = tap_count(0.5 * found.widest, use_pcf);
    float higher = filter_disc(receiver, found.widest, least, taps, start);
    lit *= vec2(higher, found.widest < layer_depth * receiver.spread ? 1.0 : higher);
  }
  return lit;
}
