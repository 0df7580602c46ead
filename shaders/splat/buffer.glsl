// The splat buffer, in which an atomic minimum is the depth test. For the camera, a sample has
// several words, as GL has no 64-bit atomics. Each is the same 21 bits of depth above its own 11
// bits of colour, so the nearest splat wins all of them.
#include "include/common"

layout(std430, binding = 0) buffer Splats {
  uint splats[];
};

const uint NO_SPLAT = 0xffffffffu;
const int WORDS = OCCLUSION ? 4 : HDR ? 3 : 2; // the fourth is the share of ambient light
// In an HDR frame, 11 bits hold the octaves from MIN_LIGHT to MAX_LIGHT.
const float MIN_LIGHT = 1.0 / 256.0, STEPS_PER_OCTAVE = 89.0;

int splat_index(ivec2 pixel, int width, int sample_index) {
  return (pixel.y * width + pixel.x) * max(SAMPLES, 1) + sample_index;
}

// `depth` is 1 / distance, or the distance for an orthographic camera, so it is linear on screen.
// What is stored is how many floats lie between it and the nearest depth that a splat can have.
int pack_depth(float depth) {
  int steps = floatBitsToInt(max(depth, 1e-30)) - floatBitsToInt(frame.splat_nearest);
  steps = frame.is_orthographic > 0.0 ? steps : -steps;
  return clamp(steps >> int(frame.splat_depth_shift), 0, (1 << LEPIDA_SPLAT_DEPTH_BITS) - 2);
}

// Returns window-space depth.
float unpack_depth(uint word) {
  int steps = int(word >> 11) << int(frame.splat_depth_shift);
  if (frame.is_orthographic > 0.0) {
    float range = intBitsToFloat(floatBitsToInt(frame.splat_nearest) + steps);
    return (range - frame.near) / (frame.far - frame.near);
  }
  float inverse_range = intBitsToFloat(floatBitsToInt(frame.splat_nearest) - steps);
  return (1.0 - frame.near * inverse_range) / (1.0 - frame.near / frame.far);
}

// Two words hold 7 bits a channel. The first has the high bits of all three, so if two splats have
// the same depth, the result is close to one of their colours. The third word, in an HDR frame,
// is the logarithm of a factor for all channels.
ivec3 pack_color(vec3 color) {
  color = clamp(color, 0.0, MAX_LIGHT);
  float factor = HDR ? max(max3(color), MIN_LIGHT) : 1.0;
  color /= factor;
  ivec3 bits = ivec3((LINEAR_LIGHT ? sqrt(color) : color) * 127.0 + 0.5);
  ivec3 high = bits >> ivec3(3, 3, 4) << ivec3(7, 3, 0);
  ivec3 low = (bits & ivec3(7, 7, 15)) << ivec3(7, 4, 0);
  return ivec3(high.r | high.g | high.b, low.r | low.g | low.b,
               log2(factor / MIN_LIGHT) * STEPS_PER_OCTAVE + 0.5);
}

vec3 unpack_color(ivec3 words) {
  ivec3 high = (words.xxx >> ivec3(7, 3, 0) & ivec3(15, 15, 7)) << ivec3(3, 3, 4);
  vec3 color = vec3(high | (words.yyy >> ivec3(7, 4, 0) & ivec3(7, 7, 15))) / 127.0;
  float factor = HDR ? MIN_LIGHT * exp2(float(words.z & 2047) / STEPS_PER_OCTAVE) : 1.0;
  return factor * (LINEAR_LIGHT ? color * color : color);
}
