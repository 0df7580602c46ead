// Small particles are drawn into a buffer with a word for each sample, where an atomic minimum is
// the depth test. In the colour pass the word is 11 bits of depth above 21 of colour; in a shadow
// pass it is the depth as a float.

layout(std430, binding = 0) buffer Splats {
  uint splats[];
};

uniform ivec2 splat_size;

const uint NO_SPLAT = 0xffffffffu;
const float DEPTH_STEPS = 2046.0;

int splat_index(ivec2 pixel, int sample_number) {
  return (pixel.y * splat_size.x + pixel.x) * max(SAMPLES, 1) + sample_number;
}

// Depth is kept as the logarithm of distance, across just the distances that swarms lie at.
float splat_depth(float range) {
  return (log2(range) - frame.depths.z) * frame.depths.w * DEPTH_STEPS;
}

// At equal depths the lesser colour wins. Inverting it on every other pixel stops that from
// darkening a dense swarm.
int inversion(ivec2 pixel) {
  return ((pixel.x + pixel.y) & 1) * 127;
}

uint pack_splat(float depth, vec3 color, ivec2 pixel) {
  color = clamp(color, 0.0, 1.0);
  ivec3 bits = ivec3((bool(LINEAR_LIGHT) ? sqrt(color) : color) * 127.0 + 0.5) ^ inversion(pixel);
  return uint(int(clamp(depth, 0.0, DEPTH_STEPS)) << 21 | bits.r << 14 | bits.g << 7 | bits.b);
}

vec3 unpack_color(uint splat, ivec2 pixel) {
  vec3 color = vec3((ivec3(splat >> 14, splat >> 7, splat) & 127) ^ inversion(pixel)) / 127.0;
  return bool(LINEAR_LIGHT) ? color * color : color;
}

// As the depth buffer has it. It was rounded towards the eye, so what lies on a surface shows.
float unpack_depth(uint splat) {
  float range = exp2(float(int(splat >> 21)) / (frame.depths.w * DEPTH_STEPS) + frame.depths.z);
  float near = frame.depths.x;
  float far = frame.depths.y;
  return (range - near) / (far - near) * mix(far / range, 1.0, frame.backward.w);
}
