// Takes the light within a range of radii, on one side of the focus, to a lower resolution.
// The colour is premultiplied by the coverage. The fields are the root of the coverage, the radius,
// the offset of the light's centroid, and the root of the coverage of what is behind the range.
// With VARIANT 1 the source is the output of dof_split, and otherwise that of this shader.
#include "post/dof_texel"

uniform sampler2D source, blended_source;
uniform vec4 range; // the least and greatest radius, the side (near is -1), and the overlap
uniform vec4 scale; // x is the source's texels to one of the output

layout(location = 0) out vec4 pixel;

struct Sum {
  vec4 color;
  vec2 radii;
  vec3 moments; // of the light, which give its centroid
  float coverage, larger;
};

// The fraction that is beyond a limit. Ranges overlap, so that no seam shows between them.
float beyond(float radius, float limit) {
  return clamp((radius / limit - 1.0) / (2.0 * range.w) + 0.5, 0.0, 1.0);
}

void add(inout Sum sum, Texel texel, vec2 position) {
  float radius = decode_radius(texel.fields.y) * range.z;
  float larger = beyond(radius, range.y);
  float share = beyond(radius, range.x) - larger;
  float coverage = texel.fields.x * texel.fields.x;
  vec4 color = texel.color * share * (VARIANT == 1 ? texel.fields.z * texel.fields.z : 1.0);
  position += VARIANT == 1 ? vec2(0.0) : decode_offset(texel.fields.z);
  sum.color += color;
  sum.radii += weigh_radius(radius, color, coverage * share);
  sum.moments += vec3(position, 1.0) * (max3(color.rgb) + 0.05 * coverage * share);
  sum.coverage += coverage * share;
  sum.larger += coverage * larger;
}

void main() {
  int factor = int(scale.x);
  ivec2 first = ivec2(gl_FragCoord.xy) * factor, last = textureSize(source, 0) - 1;
  Sum sum = Sum(vec4(0.0), vec2(0.0), vec3(0.0), 0.0, 0.0);
  for (int y = 0; y < factor; y++) {
    for (int x = 0; x < factor; x++) {
      ivec2 at = min(first + ivec2(x, y), last);
      add(sum, fetch_texel(source, at), vec2(x, y) + 0.5);
      if (BLENDED && VARIANT == 1) {
        add(sum, fetch_texel(blended_source, at), vec2(x, y) + 0.5);
      }
    }
  }
  float area = scale.x * scale.x;
  float behind = range.z > 0.0 ? sum.larger : max(area - sum.coverage - sum.larger, 0.0);
  vec2 offset = sum.moments.xy / max(sum.moments.z, 1e-30) / scale.x - 0.5;
  pixel = pack_texel(sum.color / area,
                     vec4(sqrt(sum.coverage / area), encode_radius(mean_radius(sum.radii) * range.z),
                          encode_offset(offset), sqrt(behind / area)));
}
