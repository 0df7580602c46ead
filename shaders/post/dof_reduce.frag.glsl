// Takes the light within a range of radii, on one side of the focus, to a lower resolution. The
// colour is premultiplied by the coverage. The fields are the root of the coverage, the radius, and
// the offset of the light's centroid. The last is the least radius of any pixel, in the range or
// not.
//
// A layer is an output that is ready for dof_gather. Its radius is that of its disc, in texels, and
// its colour and coverage are divided by that disc's area relative to the smallest. Its last field
// is the root of the coverage of what is behind the range.
#include "post/dof_texel"

const int FACTOR = VARIANT & 7;               // the source's texels to one of the output
const bool FROM_PIXELS = (VARIANT & 8) != 0;  // the source is dof_split's output, not this shader's
const bool MAKES_LAYER = (VARIANT & 16) != 0;

uniform sampler2D source, blended_source;
flat in vec4 ramps;   // x * radius + y rises from 0 to 1 at the least radius; zw at the greatest
flat in vec4 kernels; // x and w are the radii of the layer's smallest and largest discs
flat in vec4 scale;   // x: texels to a pixel; y: the side, -1 for near; z: the blur of resampling

layout(location = 0) out vec4 pixel;

struct Sum {
  vec4 color;
  vec2 nearness;
  vec3 moments; // of the light, which give its centroid
  float coverage, larger;
  float least_radius; // encoded
};

// A texel has one radius. Bright light keeps its own, and so does the nearer of two surfaces, whose
// edge would otherwise get a halo. This function is its own inverse.
float nearness_of(float radius) {
  return scale.y > 0.0 ? 1.0 / max(radius, 1e-6) : radius;
}

void add(inout Sum sum, Texel texel, vec2 position) {
  float radius = decode_radius(texel.fields.y) * scale.y;
  vec2 beyond = clamp(ramps.xz * radius + ramps.yw, 0.0, 1.0);
  float share = beyond.x - beyond.y;
  float coverage = texel.fields.x * texel.fields.x;
  vec4 color = texel.color * (FROM_PIXELS ? share * texel.fields.z * texel.fields.z : share);
  float light = max(max3(color.rgb) - 1e-9, 0.0) + 0.1 * coverage * share;
  float nearness = nearness_of(max(radius, 1.0));
  position += FROM_PIXELS ? vec2(0.0) : decode_offset(texel.fields.z) / float(FACTOR);
  sum.color += color;
  sum.nearness += vec2(nearness, 1.0) * (light * nearness * nearness);
  sum.moments += vec3(position, 1.0) * light;
  sum.coverage += coverage * share;
  sum.larger += coverage * beyond.y;
  sum.least_radius = min(sum.least_radius, FROM_PIXELS ? texel.fields.y : texel.fields.w);
}

vec4 layer_texel(vec4 color, float coverage, float radius, vec2 offset, float larger) {
  float texels = radius * scale.x;
  float kernel = clamp(sqrt(max(texels * texels - scale.z, 0.0)), kernels.x, kernels.w);
  float weight = DISC_AREA(kernels.x) / DISC_AREA(kernel);
  float behind = scale.y > 0.0 ? larger : max(1.0 - coverage - larger, 0.0);
  // A small disc has too few texels to keep its sum when it is off centre.
  offset *= clamp(kernel - 1.5, 0.0, 1.0);
  vec4 fields = vec4(sqrt(coverage * weight), radius > 0.0 ? kernel / MAX_KERNEL : 0.0,
                     encode_offset(offset), sqrt(behind));
  return pack_texel(color * weight, fields);
}

void main() {
  ivec2 first = ivec2(gl_FragCoord.xy) * FACTOR, last = textureSize(source, 0) - 1;
  Sum sum = Sum(vec4(0.0), vec2(0.0), vec3(0.0), 0.0, 0.0, 1.0);
  float left_out = 0.0; // by dof_split, as being far behind the rest of their pixels
  for (int y = 0; y < FACTOR; y++) {
    for (int x = 0; x < FACTOR; x++) {
      ivec2 at = min(first + ivec2(x, y), last);
      vec2 position = (vec2(x, y) + 0.5) / float(FACTOR) - 0.5;
      Texel texel = fetch_texel(source, at);
      add(sum, texel, position);
      bool is_foreground = texel.fields.y < encode_radius(-2.0); // anything may be behind that
      float rest = 1.0 - texel.fields.x * texel.fields.x - texel.fields.w;
      if (BLENDED && FROM_PIXELS) {
        texel = fetch_texel(blended_source, at);
        add(sum, texel, position);
        rest -= texel.fields.x * texel.fields.x + min(texel.color.a, 1.0) * texel.fields.w;
      }
      left_out += is_foreground ? 0.0 : rest;
    }
  }
  const bool MAY_LEAVE_OUT = FROM_PIXELS && (SAMPLES > 1 || BLENDED);
  sum.larger += MAY_LEAVE_OUT && scale.y > 0.0 && left_out > 0.01 ? left_out : 0.0;
  const float AREA = float(FACTOR * FACTOR);
  float radius = sum.nearness.y > 0.0 ? nearness_of(sum.nearness.x / sum.nearness.y) : 0.0;
  vec2 offset = sum.moments.xy / max(sum.moments.z, 1e-30);
  if (MAKES_LAYER) {
    pixel = layer_texel(sum.color / AREA, sum.coverage / AREA, radius, offset, sum.larger / AREA);
  } else {
    vec2 fields = vec2(sqrt(sum.coverage / AREA), encode_radius(radius * scale.y));
    pixel = pack_texel(sum.color / AREA, vec4(fields, encode_offset(offset), sum.least_radius));
  }
}
