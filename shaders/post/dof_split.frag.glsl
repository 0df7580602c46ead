// Resolves a pixel to one surface with one circle of confusion: the nearest opaque surface or, with
// VARIANT 1, all that is blended over it. The fields are:
// - the root of the coverage that is blurred;
// - the radius;
// - the root of the factor that gives the colour that is blurred;
// - the factor that gives the colour that is sharp.
#include "post/composite"
#include "post/dof_texel"

// Samples whose radii differ by less than this, in pixels, count as one surface.
const float SAME_SURFACE = 4.0;

uniform SCREEN_SAMPLER opaque_depths, blended_distances;
flat in vec4 lens; // the radius is x - y / distance; zw are 1 / near and 1 / far

layout(location = 0) out vec4 pixel;

// The background is infinitely far away.
float inverse_distance(ivec2 at, int i) {
  float depth = fetch_sample(opaque_depths, at, i).r;
  return depth < 1.0 ? mix(lens.z, lens.w, depth) : 0.0;
}

// Half resolution alone blurs as much as a radius of 2 pixels. A smaller circle gets about the same
// variance from a mix of that and the sharp image.
vec4 pack_surface(vec4 color, float weight, float opacity, float radius) {
  radius = clamp(radius, -MAX_RADIUS, MAX_RADIUS);
  float share = (radius * radius - 0.35) * (1.0 / 3.65);
  float blurred = share < 0.01 ? 0.0 : weight * min(share, 1.0);
  return pack_texel(to_linear_light(color), vec4(sqrt(blurred * opacity), encode_radius(radius),
                                                 sqrt(blurred), weight - blurred));
}

// Samples that are far behind the nearest are left out, and the blurred background takes their
// place. So an edge stays anti-aliased, and holds no trace of the sharp background.
vec4 opaque_surface(ivec2 at) {
  float radii[SAMPLES], nearest = MAX_RADIUS, hidden = 0.0;
  for (int i = 0; i < SAMPLES; i++) {
    radii[i] = min(lens.x - lens.y * inverse_distance(at, i), MAX_RADIUS);
    nearest = min(nearest, radii[i]);
  }
  float farthest = nearest > 2.0 ? MAX_RADIUS : nearest + max(SAME_SURFACE, -0.5 * nearest);
  vec4 sum = vec4(0.0);
  float count = 0.0;
  for (int i = 0; i < SAMPLES; i++) {
    vec4 color = opaque_sample(at, i);
    float weight = step(radii[i], farthest);
    sum += vec4(color.rgb, 1.0) * (color.a * weight);
    count += weight;
    hidden += BLENDED ? clamp(fetch_sample(blended_colors, at, i).a, 0.0, 1.0) : 0.0;
  }
  // A host's own surface has depth but no colour here, so it cannot be spread over what it hides.
  float share = count / float(SAMPLES) * (1.0 - hidden / float(SAMPLES));
  return pack_surface(sum * (1.0 / count), share, 1.0, sum.a > 0.0 ? nearest : max(nearest, 0.0));
}

// A blended surface that has written its depth has no entry in `blended_distances`.
vec4 blended_surface(ivec2 at) {
  vec4 color = vec4(0.0);
  vec3 sums = vec3(0.0); // behind the focus, in front of it, and their weight
  for (int i = 0; i < SAMPLES; i++) {
    color += limit_light(fetch_sample(blended_colors, at, i)) / float(SAMPLES);
    sums += limit_light(fetch_sample(blended_distances, at, i)).xyz;
  }
  // Light on both sides of the focus must not average to being sharp.
  float radius = sums.z > 0.0 ? lens.y * (sums.x + sums.y) / sums.z * (sums.x < sums.y ? -1.0 : 1.0)
                              : lens.x - lens.y * inverse_distance(at, 0);
  return pack_surface(color, 1.0, min(color.a, 1.0), radius);
}

void main() {
  ivec2 at = ivec2(gl_FragCoord.xy);
  pixel = VARIANT == 1 ? blended_surface(at) : opaque_surface(at);
}
