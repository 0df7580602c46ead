// Spreads each texel of a layer over its disc, and combines that with the layers of larger radii.
// Every texel in reach is read, so there is no noise. A layer's opacity is its share of what is not
// in front of it, which assumes that what is hidden is like what is visible around it.
//
// VARIANT 0 is behind the focus, where the result is a colour, or has a negative alpha if nothing
// is in reach. VARIANT 1 is in front, where the result is to be blended over the image.
#include "post/dof_layer"

uniform sampler2D tiles, previous;
flat in vec4 scale; // x is the previous layer's texels to one of this

layout(location = 0) out vec4 pixel;

struct Sum {
  vec4 color, color_by_depth;
  vec4 coverage; // times depth to the powers 0 to 3
  float weight, radius;
  vec4 behind; // within each of `kernels`
};

int squared_length(ivec2 v) {
  return v.x * v.x + v.y * v.y;
}

// Adds the texel at an offset, and returns its coverage of what is behind the layer.
float add(inout Sum sum, ivec2 at, ivec2 offset, ivec2 last, float least_weight) {
  ivec2 inside = clamp(at + offset, ivec2(0), last);
  Texel texel = fetch_texel(layer, inside);
  bool is_inside = inside == at + offset;
  float radius = texel.fields.y * MAX_KERNEL;
  float to_light = length(vec2(offset) + decode_offset(texel.fields.z));
  float weight = clamp(radius + 0.5 - to_light, least_weight, 1.0);
  weight = is_inside && radius > 0.0 ? weight : 0.0;
  float depth = VARIANT == 1 ? kernels.y - radius : radius - kernels.y;
  float coverage = texel.fields.x * texel.fields.x * weight;
  sum.color += texel.color * weight;
  sum.color_by_depth += texel.color * (weight * depth);
  sum.coverage += coverage * vec4(1.0, depth, depth * depth, depth * depth * depth);
  sum.weight += weight;
  sum.radius += radius * weight;
  return is_inside ? texel.fields.w * texel.fields.w : 0.0;
}

// It takes four texels together, a quarter turn apart, so it walks a quarter of the disc.
Sum gather(ivec2 at) {
  const float LEAST_WEIGHT = 1e-3; // of the next texels: see reach_of
  Sum sum = Sum(vec4(0.0), vec4(0.0), vec4(0.0), 0.0, 0.0, vec4(0.0));
  ivec2 last = textureSize(layer, 0) - 1;
  sum.behind = vec4(add(sum, at, ivec2(0), last, LEAST_WEIGHT));
  float reach = texelFetch(tiles, at / TILE, 0).r;
  int limit = int(reach * reach); // of an offset's squared length
  ivec2 offset = ivec2(1, 0);
  do {
    float from_center = length(vec2(offset)), least_weight = from_center < 1.5 ? LEAST_WEIGHT : 0.0;
    ivec2 turned = ivec2(-offset.y, offset.x);
    float behind = add(sum, at, offset, last, least_weight) +
                   add(sum, at, -offset, last, least_weight) +
                   add(sum, at, turned, last, least_weight) +
                   add(sum, at, -turned, last, least_weight);
    sum.behind += behind * clamp(kernels + 0.5 - from_center, least_weight, 1.0);
    offset.x++;
    offset = squared_length(offset) > limit ? ivec2(1, offset.y + 1) : offset;
  } while (squared_length(offset) <= limit);
  float per_area = 1.0 / DISC_AREA(kernels.x);
  sum.color *= per_area;
  sum.color_by_depth *= per_area;
  sum.coverage *= per_area;
  return sum;
}

// Where the discs cover more than the whole texel, the nearer ones hide the farther. The moments of
// their depths give the two surfaces that fit them best, as the nodes of a Gaussian quadrature, and
// the excess is taken from the farther one.
void occlude(inout Sum sum) {
  const float UNEVENNESS = 0.015; // of the coverage of one surface
  vec3 moments = sum.coverage.yzw / max(sum.coverage.x, 1e-9);
  float mean = moments.x, variance = max(moments.y - mean * mean, 0.0) + 1e-3;
  float skew = (moments.z - mean * (3.0 * moments.y - 2.0 * mean * mean)) / variance;
  float gap = sqrt(skew * skew + 4.0 * variance);
  float nearer = mean + 0.5 * (skew - gap);
  float farther_coverage = sum.coverage.x * (mean - nearer) / gap;
  float excess = clamp(sum.coverage.x - 1.0 - UNEVENNESS, 0.0, max(farther_coverage, 0.0));
  vec4 farther_color = (sum.color_by_depth - nearer * sum.color) * (1.0 / gap);
  sum.color = max(sum.color - farther_color * (excess / max(farther_coverage, 1e-9)), 0.0);
  sum.coverage.x -= excess;
}

// The coverage of what is behind the layer, within a disc of the layer's mean radius.
float coverage_behind(Sum sum) {
  float radius = sum.radius / max(sum.weight, 1e-30);
  vec3 past = clamp((radius - kernels.xyz) / (kernels.yzw - kernels.xyz), 0.0, 1.0);
  float behind = dot(sum.behind / DISC_AREA(kernels), vec4(1.0, past) - vec4(past, 0.0));
  // Additive light has no coverage to be divided by.
  return max(behind, 0.02 * sum.weight / DISC_AREA(radius) - sum.coverage.x) + 1e-9;
}

// Bilinear filtering of the texels that have a colour.
vec4 previous_color(vec2 position) {
  ivec2 first = ivec2(floor(position - 0.5)), last = textureSize(previous, 0) - 1;
  vec2 fraction = position - 0.5 - vec2(first);
  vec4 sum = vec4(0.0);
  float total = 0.0;
  for (int i = 0; i < 4; i++) {
    ivec2 corner = ivec2(i & 1, i >> 1);
    vec4 color = texelFetch(previous, clamp(first + corner, ivec2(0), last), 0);
    vec2 weights = mix(1.0 - fraction, fraction, vec2(corner));
    float weight = color.a < 0.0 ? 0.0 : weights.x * weights.y;
    sum += color * weight;
    total += weight;
  }
  return total > 0.0 ? sum * (1.0 / total) : vec4(0.0, 0.0, 0.0, -1.0);
}

// The first layer has no previous one, and its `scale.x` is 0.
void main() {
  Sum sum = gather(ivec2(gl_FragCoord.xy));
  occlude(sum);
  float behind = coverage_behind(sum);
  vec2 position = gl_FragCoord.xy * scale.x;
  if (VARIANT == 1) {
    vec4 nearer = textureLod(previous, position / vec2(textureSize(previous, 0)), 0.0);
    nearer = scale.x > 0.0 ? nearer : vec4(0.0);
    pixel = nearer + sum.color / (sum.coverage.x + behind) * max(1.0 - nearer.a, 0.0);
  } else {
    vec4 farther = previous_color(position);
    behind = scale.x > 0.0 && farther.a >= 0.0 ? behind : 0.0;
    float total = sum.coverage.x + behind;
    pixel = total > 0.0 ? (sum.color + farther * behind) / total : vec4(0.0, 0.0, 0.0, -1.0);
  }
  pixel = min(pixel, MAX_LIGHT);
}
