// Converts between a host's depths and the scene's. Either is an affine function of the other.
#include "include/common"
#include "post/host_placement"

// A copy of the host's depth buffer.
#if MERGES_SAMPLES || SAMPLES == 1
uniform sampler2D host_depths;
#else
uniform sampler2DMS host_depths;
#endif

flat in vec4 viewport; // the host's: x, y, width and height
flat in vec4 ramps; // x is the host's depth at the far plane, and x + y that at the near plane

// The draws blend this, so that they change no colour.
layout(location = 0) out vec4 pixel;

// The scene's depth of the host's surface. It is exactly 1 at the far plane.
float imported_depth(vec2 host_pixel) {
  float depth = texelFetch(host_depths, max(ivec2(host_pixel), 0), int(placement.w)).r;
  return clamp(1.0 - (depth - ramps.x) / ramps.y, 0.0, 1.0);
}

float exported_depth(float depth) {
  return ramps.x + (1.0 - depth) * ramps.y;
}
