// Reads the samples of a frame, each with its circle of confusion.
#include "post/composite"
#include "post/dof_texel"

uniform SCREEN_SAMPLER opaque_depths, blended_distances;
uniform vec4 lens; // the radius is x - y / distance

// The opaque surface of a sample, or all that is blended over it.
struct Fragment {
  vec4 color; // linear, with premultiplied alpha
  float coverage, radius;
  float visibility; // through what is blended over it
};

float radius_at(float inverse_distance) {
  return clamp(lens.x - lens.y * inverse_distance, -MAX_RADIUS, MAX_RADIUS);
}

// The background is infinitely far away.
float opaque_radius(ivec2 at, int i) {
  float depth = texelFetch(opaque_depths, at, i).r;
  return radius_at(depth < 1.0 ? mix(1.0 / frame.near, 1.0 / frame.far, depth) : 0.0);
}

Fragment opaque_fragment(ivec2 at, int i) {
  vec4 color = opaque_sample(at, i);
  float radius = opaque_radius(at, i);
  float hidden = BLENDED ? clamp(texelFetch(blended_colors, at, i).a, 0.0, 1.0) : 0.0;
  // A host's own surface has depth but no colour here, so it cannot be spread over what it hides.
  radius = color.a > 0.0 ? radius : max(radius, 0.0);
  return Fragment(to_linear_light(vec4(color.rgb, 1.0) * color.a), 1.0, radius, 1.0 - hidden);
}

// A blended surface that has written its depth has no entry in `blended_distances`.
Fragment blended_fragment(ivec2 at, int i) {
  vec4 color = to_linear_light(limit_light(texelFetch(blended_colors, at, i)));
  vec2 sums = limit_light(texelFetch(blended_distances, at, i)).xy;
  float radius = sums.y > 0.0 ? radius_at(sums.x / sums.y) : opaque_radius(at, i);
  return Fragment(color, min(color.a, 1.0), radius, 1.0);
}

// Half resolution alone blurs as much as a radius of 2 pixels. A smaller circle gets the same
// variance from a mix of that and the sharp image. Returns the fraction that is not sharp.
float blurred_share(float radius) {
  float share = (radius * radius - 0.35) / 3.65;
  return share < 0.01 ? 0.0 : min(share, 1.0);
}
