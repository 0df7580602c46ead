// Turns light into what is displayed: bloom, exposure, grading and tone mapping. Colours here are
// linear, with premultiplied alpha.
//
// A pixel that is partly covered by something bright would be saturated by it, and its edge would
// be jagged. So the parts of a pixel are tone mapped before they are averaged.
#include "post/composite"
#include "post/grading"
#include "post/tone_mapping"

const bool HAS_VIGNETTE = (VARIANT & 1) != 0;
const bool IS_ANTIALIASED = (VARIANT & 2) != 0; // by samples or sub-frames
const bool IS_OPAQUE = (VARIANT & 4) != 0;

uniform sampler2D light, bloom;
flat in vec4 viewport; // x, y, width and height
flat in vec4 gain;     // of each channel; w is the fraction that blooms
flat in vec4 scale;    // xy takes a pixel to its place in `bloom`

// What is the same for every part of a pixel.
struct Pixel {
  ivec2 texel;
  vec3 gain, glow;
};

Pixel pixel_at(vec2 position) {
  Pixel p = Pixel(ivec2(position), gain.rgb, vec3(0.0));
  p.gain *= HAS_VIGNETTE ? vignette(position + 0.5 - viewport.zw / 2.0, viewport.zw) : 1.0;
  if (BLOOM) { // what it spreads is taken from the image, so that no light is gained
    vec2 uv = (position + 0.5) * scale.xy;
    vec4 spread = gain.w * textureLod(bloom, uv, 0.0);
    p.glow = p.gain * spread.rgb;
    p.gain *= max(1.0 - spread.a, 0.0);
  }
  return p;
}

// Leaves alpha as it is, so that a glow is additive.
vec4 finish(Pixel p, vec4 color) {
  vec3 direct = POST ? color.rgb * p.gain : color.rgb;
  color.rgb = direct + p.glow;
  // An orange glow on dark blue adds up to white, and a toe that took that out would leave a dark
  // ring. So only the white of each counts.
  float white_share = BLOOM ? (min3(direct) + min3(p.glow)) / max(min3(color.rgb), 1e-9) : 1.0;
  float alpha = IS_OPAQUE ? 1.0 : visible_alpha(color);
  vec3 straight = color.rgb * (1.0 / alpha);
  straight = GRADED ? grade(straight) : straight;
  straight = FLOAT_OUTPUT ? straight : tone_map(straight, white_share);
  return vec4(min(straight * alpha, MAX_LIGHT), min(color.a, 1.0));
}

vec4 finish_sample(Pixel p, int i) {
  return finish(p, to_linear_light(composite_sample(p.texel, i, 0.0)));
}

vec4 light_at(ivec2 texel) {
  return texelFetch(light, clamp(texel, ivec2(0), ivec2(viewport.zw) - 1), 0);
}

// For an image that has lost its samples to motion blur or depth of field. A pixel between a dim
// neighbour and a bright one is split into a dim part and a bright part, which have the same mean
// as it. Where the curve is straight, that changes nothing.
vec4 finish_filtered(Pixel p) {
  vec4 color = light_at(p.texel);
  if (FLOAT_OUTPUT || !IS_ANTIALIASED) {
    return finish(p, color);
  }
  vec4 left = light_at(p.texel - ivec2(1, 0)), right = light_at(p.texel + ivec2(1, 0));
  vec4 below = light_at(p.texel - ivec2(0, 1)), above = light_at(p.texel + ivec2(0, 1));
  bool is_across = max3(abs(right.rgb - left.rgb)) > max3(abs(above.rgb - below.rgb));
  vec4 first = is_across ? left : below, second = is_across ? right : above;
  vec4 dim = min(color, max3(first.rgb) < max3(second.rgb) ? first : second);
  vec4 brightest = vec4(vec3(max3(max(max(first, second), color).rgb)), 1.0);
  vec4 fractions = (color - dim) / max(brightest - dim, 1e-9);
  float coverage = clamp(max(max3(fractions.rgb), fractions.a), 1e-6, 1.0);
  return mix(finish(p, dim), finish(p, dim + (color - dim) * (1.0 / coverage)), coverage);
}

// Less than half of an 8-bit level, so that black, white and full alpha are unchanged. It is
// Jimenez's interleaved gradient noise.
float dither(Pixel p) {
  float noise = fract(52.9829189 * fract(dot(vec2(p.texel), vec2(0.06711056, 0.00583715))));
  return HDR && !FLOAT_OUTPUT ? (noise - 0.5) * (0.94 / 255.0) * grading.w : 0.0;
}
