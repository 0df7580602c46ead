// Ambient occlusion is found after the opaque surfaces are lit, so each sample keeps the share of
// its red, green and blue that is ambient light. The three shares are packed into one integer.
#include "include/common"

// The levels of a share in the 14 bits of a sample, and in the 11 bits of a splat.
const int SAMPLE_SHARE_LEVELS = 25, SPLAT_SHARE_LEVELS = 12;

// `rounding` is from 0 to 1.
int pack_share(vec3 share, int levels, float rounding) {
  vec3 limited = min(limit_light(vec4(share, 0.0)).rgb, 1.0);
  ivec3 steps = min(ivec3(limited * float(levels - 1) + rounding), levels - 1);
  return steps.r + levels * (steps.g + levels * steps.b);
}

vec3 unpack_share(int bits, int levels) {
  // Not every driver is quick to divide integers.
  vec3 digits = floor((float(bits) + 0.5) / vec3(1, levels, levels * levels));
  return (digits - float(levels) * vec3(digits.yz, 0.0)) / float(levels - 1);
}

vec3 share_of(vec3 part, vec3 whole) {
  return part / max(whole, 1e-20);
}

// An opaque sample's alpha would be 1. The shares choose one of the 16,384 half floats from 1 up,
// and are dithered.
float share_to_alpha(vec3 share, vec2 pixel) {
  float rounding = 0.02 + 0.96 * fract(dot(pixel, vec2(0.7548777, 0.5698403)));
  int bits = pack_share(share, SAMPLE_SHARE_LEVELS, rounding);
  return intBitsToFloat(floatBitsToInt(1.0) + (bits << 13));
}

// Removes the occluded ambient light from a sample, and restores its alpha.
vec4 occlude_sample(vec4 color, float visibility) {
  int bits = (floatBitsToInt(max(color.a, 1.0)) - floatBitsToInt(1.0)) >> 13;
  vec3 share = unpack_share(bits, SAMPLE_SHARE_LEVELS);
  return vec4(color.rgb * max(1.0 - share * (1.0 - visibility), 0.0), min(color.a, 1.0));
}
