// Where a host's framebuffer has the scene's image.
#define MERGES_SAMPLES ((VARIANT & 8) != 0) // a draw writes all samples of the host's pixel
const bool NEEDS_LINEAR = (VARIANT & 16) != 0; // the host takes only linear values

// xy are 1 along an axis that is flipped. z is the scene's sample, and w the host's.
flat in vec4 placement;

// Takes a pixel of the host's viewport, which has this size, to the image's pixel, or back.
vec2 flip_pixel(vec2 pixel, vec2 size) {
  return mix(pixel, size - 1.0 - pixel, placement.xy);
}
