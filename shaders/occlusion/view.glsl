// Positions in the camera's space, from the depth buffer. Occlusion is found at half resolution,
// for the first sample of the first pixel in each block of 2x2.
#include "include/common"

// x: a pixel's width, at a distance of 1 if in perspective. y: the distance. z: the strength.
// w: the step between values of the depth buffer.
uniform vec4 settings;

// The distance from the camera of a sample that shows nothing.
const float NO_SURFACE = 1e18;

float distance_of(float depth) {
  return depth < 1.0 ? view_depth(depth) : NO_SURFACE;
}

float pixel_width(float range) {
  return settings.x * (frame.is_orthographic > 0.0 ? 1.0 : range);
}

// The camera looks along +Z here.
vec3 position_at(vec2 texel, float range) {
  vec2 pixel = 2.0 * texel + 0.5 + frame.sample_offsets[0].xy;
  return vec3((pixel - vec2(frame.center_x, frame.center_y)) * pixel_width(range), range);
}

// Converts a distance to a measure that is linear across the image of a plane.
float flatten(float range) {
  return frame.is_orthographic > 0.0 ? range : 1.0 / range;
}

// A texel of occlusion holds the visibility, the flattened distance, and its slope per texel.
// Returns how well its plane predicts the surface at an offset, from 0 to 1.
float plane_weight(vec4 texel, vec2 offset, float flattened) {
  float tolerance = 2.0 * settings.x * (frame.is_orthographic > 0.0 ? 1.0 : flattened);
  float error = (texel.y + dot(texel.zw, offset) - flattened) / (2.0 * tolerance);
  float squared = min(error * error, 1e6);
  return 1.0 / (1.0 + squared * squared);
}
