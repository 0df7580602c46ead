// Resolves the out-of-focus samples of a pixel: the opaque ones, or with VARIANT 1 the blended ones.
// The fields are the root of the coverage, the radius, the root of the share of the colour that is
// blurred, and whether the samples differ so much that the composite must read them again.
#include "post/dof_samples"

layout(location = 0) out vec4 pixel;

struct Sum {
  vec4 color;
  float share, coverage;
  vec2 radii;
};

void add(inout Sum sum, Fragment fragment, float share, vec2 radii) {
  sum.color += fragment.color * share;
  sum.share += share;
  sum.coverage += fragment.coverage * share;
  sum.radii += radii * share;
}

void main() {
  ivec2 at = ivec2(gl_FragCoord.xy);
  Sum near = Sum(vec4(0.0), 0.0, 0.0, vec2(0.0)), far = near;
  vec4 mean = vec4(0.0);
  float least = 1.0, most = -1.0; // shares, negative in front of the focus
  bool has_blended = false;
  for (int i = 0; i < SAMPLES; i++) {
    Fragment fragment = VARIANT == 1 ? blended_fragment(at, i) : opaque_fragment(at, i);
    float share = blurred_share(fragment.radius);
    float signed_share = fragment.radius < 0.0 ? -share : share;
    vec2 radii = weigh_radius(fragment.radius, fragment.color, fragment.coverage);
    add(near, fragment, max(-signed_share, 0.0) * fragment.visibility, radii);
    add(far, fragment, max(signed_share, 0.0) * fragment.visibility, radii);
    mean += fragment.color / float(SAMPLES);
    least = min(least, signed_share);
    most = max(most, signed_share);
    has_blended = has_blended || (BLENDED && texelFetch(blended_colors, at, i) != vec4(0.0));
  }
  bool is_mixed = VARIANT == 1 || most - least > 0.1 || has_blended;
  // A pixel has one radius. If it has samples on both sides of the focus, the others count as hidden.
  bool is_near = near.radii.x > 0.0 && (least < -0.5 || far.radii.x == 0.0);
  Sum sum = far;
  if (is_near) {
    sum = near;
  }
  vec4 color = is_mixed && sum.share > 0.0 ? sum.color / sum.share : mean;
  float radius = mean_radius(sum.radii) * (is_near ? -1.0 : 1.0);
  vec2 roots = sqrt(vec2(sum.coverage, sum.share) / float(SAMPLES));
  pixel = pack_texel(color, vec4(roots.x, encode_radius(radius), roots.y, is_mixed));
}
