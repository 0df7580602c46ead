// Spreads each texel of a layer over its disc, and combines that with the layers of larger radii.
// Every texel in reach is read, so there is no noise. A layer's opacity is its share of what is not
// in front of it, which assumes that what is hidden is like what is visible around it.
//
// VARIANT 0 is behind the focus, where the result is a colour, or has a negative alpha if nothing is
// in reach. VARIANT 1 is in front, where the result is to be blended over the image.
#include "post/dof_layer"

uniform sampler2D tiles, previous;

layout(location = 0) out vec4 pixel;

struct Sum {
  vec4 color;
  float coverage, weight, radius;
  vec4 behind; // within each of `kernels`
};

// A disc has an edge one texel wide. This is the sum of its weights.
#define AREA(radius) (3.14159265 * ((radius) * (radius) + 1.0 / 12.0))

void add(inout Sum sum, Texel texel, vec2 offset) {
  float radius = kernel_radius(texel);
  // A small disc has too few texels to keep its sum when it is off centre.
  vec2 to_light = offset + decode_offset(texel.fields.z) * clamp(radius - 1.5, 0.0, 1.0);
  float from_center = length(offset), least = from_center < 1.5 ? 1e-3 : 0.0;
  float weight = clamp(radius + 0.5 - length(to_light), least, 1.0) / AREA(radius);
  weight = radius > 0.0 ? weight : 0.0;
  sum.color += texel.color * weight;
  sum.coverage += texel.fields.x * texel.fields.x * weight;
  sum.weight += weight;
  sum.radius += radius * weight;
  sum.behind += texel.fields.w * texel.fields.w * clamp(kernels + 0.5 - from_center, least, 1.0);
}

Sum gather(ivec2 at) {
  Sum sum = Sum(vec4(0.0), 0.0, 0.0, 0.0, vec4(0.0));
  float reach = texelFetch(tiles, at / TILE, 0).r;
  ivec2 low = -at, high = textureSize(layer, 0) - 1 - at;
  if (reach > 0.0) {
    for (int y = max(-int(reach), low.y); y <= min(int(reach), high.y); y++) {
      int half_width = int(sqrt(max(reach * reach - float(y * y), 0.0)));
      for (int x = max(-half_width, low.x); x <= min(half_width, high.x); x++) {
        add(sum, fetch_texel(layer, at + ivec2(x, y)), vec2(x, y));
      }
    }
  }
  return sum;
}

// The coverage of what is behind the layer, within a disc of the layer's mean radius.
float coverage_behind(Sum sum) {
  float radius = sum.radius / max(sum.weight, 1e-30);
  vec3 past = clamp((radius - kernels.xyz) / (kernels.yzw - kernels.xyz), 0.0, 1.0);
  float behind = dot(sum.behind / AREA(kernels), vec4(1.0, past) - vec4(past, 0.0));
  // Additive light has no coverage to be divided by.
  return max(behind, 0.02 * sum.weight - sum.coverage) + 1e-9;
}

// Bilinear filtering of the texels that have a colour.
vec4 farther_color(vec2 position) {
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
  return total > 0.0 ? sum / total : vec4(0.0, 0.0, 0.0, -1.0);
}

// The first layer has no previous one, and its `scale.y` is 0.
void main() {
  Sum sum = gather(ivec2(gl_FragCoord.xy));
  float behind = coverage_behind(sum);
  vec2 position = gl_FragCoord.xy * scale.y;
  if (VARIANT == 1) {
    vec4 nearer = textureLod(previous, position / vec2(textureSize(previous, 0)), 0.0);
    nearer = scale.y > 0.0 ? nearer : vec4(0.0);
    pixel = nearer + sum.color / (sum.coverage + behind) * max(1.0 - nearer.a, 0.0);
  } else {
    vec4 farther = farther_color(position);
    behind = scale.y > 0.0 && farther.a >= 0.0 ? behind : 0.0;
    float total = sum.coverage + behind;
    pixel = total > 0.0 ? (sum.color + farther * behind) / total : vec4(0.0, 0.0, 0.0, -1.0);
  }
  pixel = min(pixel, MAX_LIGHT);
}
