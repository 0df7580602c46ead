// The texels that the depth of field passes exchange. Each is a colour and four numbers from 0 to
// 1, which take the low 12 bits of its 32-bit floats, so that one fetch gets everything.
#include "include/common"

const float FIELD_STEPS = 4095.0;
const float MAX_RADIUS = 512.0; // in pixels
const float MAX_KERNEL = 16.0;  // the radius of a disc in a layer's texels

struct Texel {
  vec4 color, fields;
};

// The colour is kept away from 0, as a GPU may flush denormal floats.
vec4 pack_texel(vec4 color, vec4 fields) {
  ivec4 high = (floatBitsToInt(clamp(color, 1e-20, MAX_LIGHT)) + 2048) & ~4095;
  return intBitsToFloat(high | ivec4(clamp(fields, 0.0, 1.0) * FIELD_STEPS + 0.5));
}

Texel fetch_texel(sampler2D image, ivec2 at) {
  ivec4 bits = floatBitsToInt(texelFetch(image, at, 0));
  return Texel(intBitsToFloat(bits & ~4095), vec4(bits & 4095) * (1.0 / FIELD_STEPS));
}

// A radius is that of the circle of confusion, in pixels. It is negative in front of the focus.
float encode_radius(float radius) {
  return (2048.0 + sign(radius) * 2047.0 * sqrt(abs(radius) / MAX_RADIUS)) * (1.0 / FIELD_STEPS);
}

float decode_radius(float field) {
  float root = (field * FIELD_STEPS - 2048.0) * (1.0 / 2047.0);
  return root * abs(root) * MAX_RADIUS;
}

// An offset is from a texel's centre, in texels.
float encode_offset(vec2 offset) {
  vec2 steps = floor(clamp(offset, -0.5, 0.5) * 62.0 + 31.5);
  return (64.0 * steps.y + steps.x) * (1.0 / FIELD_STEPS);
}

vec2 decode_offset(float field) {
  int steps = int(field * FIELD_STEPS + 0.5);
  return vec2(steps & 63, steps >> 6) * (1.0 / 62.0) - 0.5;
}

// A disc has an edge one texel wide. This is the sum of its weights.
#define DISC_AREA(radius) (3.14159265 * ((radius) * (radius) + 1.0 / 12.0))
