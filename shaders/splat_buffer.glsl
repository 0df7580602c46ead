// Small particles are drawn into a buffer with a word for each sample, where an atomic minimum is
// the depth test. In the colour pass the word is 14 bits of depth above 18 of colour; in a shadow
// pass it is the depth as a float.

layout(std430, binding = 0) buffer Splats {
  uint splats[];
};

uniform ivec2 splat_size;

const uint NO_SPLAT = 0xffffffffu;
const float DEPTH_STEPS = 16382.0;

int splat_index(ivec2 pixel, int sample_number) {
  return (pixel.y * splat_size.x + pixel.x) * max(SAMPLES, 1) + sample_number;
}

// Depth is kept as the logarithm of distance, across just the distances that swarms lie at.
float splat_depth(float range) {
  return (log2(range) - frame.depths.z) * frame.depths.w * DEPTH_STEPS;
}

// Dithering keeps the mean of many pixels true, though each has only six bits a channel.
uint pack_splat(float depth, vec3 color, vec2 pixel) {
  color = clamp(color, 0.0, 1.0);
  float dither = fract(dot(pixel, vec2(0.7548777, 0.5698403)));
  ivec3 bits = ivec3((bool(LINEAR_LIGHT) ? sqrt(color) : color) * 63.0 + 0.999 * dither);
  return uint(int(clamp(depth, 0.0, DEPTH_STEPS)) << 18 | bits.r << 12 | bits.g << 6 | bits.b);
}

vec3 unpack_color(uint splat) {
  vec3 color = vec3(ivec3(splat >> 12, splat >> 6, splat) & 63) / 63.0;
  return bool(LINEAR_LIGHT) ? color * color : color;
}

// As the depth buffer has it.
float unpack_depth(uint splat) {
  float range = exp2(float(int(splat >> 18)) / (frame.depths.w * DEPTH_STEPS) + frame.depths.z);
  float near = frame.depths.x;
  float far = frame.depths.y;
  return (range - near) / (far - near) * mix(far / range, 1.0, frame.backward.w);
}
