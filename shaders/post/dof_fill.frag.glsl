// Guesses what a blurred foreground hides, which shows through its soft edge. It is the pull-push
// algorithm of Gortler et al., "The Lumigraph", 1996, with weights that favour what is farther.
// A texel is a colour, and its first field is the logarithm of its weight. At the finest level,
// the second is the coverage of a foreground that is blurred more than the first layer.
#include "post/dof_texel"

// VARIANT. A rough start is for an image with no foreground, where the guess matters little.
const int START = 0, ROUGH_START = 1, PULL = 2, PUSH = 3;
const float OCTAVES = 64.0; // the range of weights
const float COARSER_WEIGHT = 1.0 / 64.0;

uniform sampler2D source, coarser, far, near_layer;

layout(location = 0) out vec4 pixel;

vec4 color_sum = vec4(0.0);
float weight_sum = 0.0;

void add(vec4 color, float weight) {
  color_sum += color * weight;
  weight_sum += weight;
}

Texel texel_at(sampler2D image, ivec2 at) {
  return fetch_texel(image, clamp(at, ivec2(0), textureSize(image, 0) - 1));
}

float weight_of(Texel texel) {
  return exp2(1.0 - OCTAVES * texel.fields.x);
}

// Filters bilinearly. The weights have so wide a range that they would make blocks of the colours,
// so those are weighted by a root of them.
void add_coarser(ivec2 at) {
  vec4 color = vec4(0.0);
  float weight = 0.0, root_sum = 0.0;
  for (int i = 0; i < 4; i++) {
    ivec2 corner = ivec2(i & 1, i >> 1);
    vec2 shares = 0.75 - 0.5 * vec2(corner);
    Texel texel = texel_at(coarser, at / 2 + corner * (2 * (at & 1) - 1));
    float root = shares.x * shares.y * sqrt(sqrt(weight_of(texel)));
    color += texel.color * root;
    root_sum += root;
    weight += shares.x * shares.y * weight_of(texel);
  }
  add(color / root_sum, COARSER_WEIGHT * weight);
}

// Reads the output of dof_split. A background is taken as it will be once it is blurred.
void add_pixel(ivec2 at, vec4 blurred, float share) {
  Texel texel = texel_at(source, at);
  float radius = decode_radius(texel.fields.y);
  float sharpness = 1.2 / max(-radius, 1.2), cubed = sharpness * sharpness * sharpness;
  vec4 color = radius > 6.0 && blurred.a >= 0.0 ? blurred : texel.color;
  // A bright point would fill a whole gap.
  add(color, share * cubed * cubed / clamp(0.25 * max3(color.rgb), 1.0, 256.0));
}

void main() {
  ivec2 at = ivec2(gl_FragCoord.xy);
  float near = 0.0;
  if (VARIANT == START) {
    vec4 blurred = texelFetch(far, at, 0);
    for (int i = 0; i < 4; i++) { // a rotated grid of 4 of the 16 pixels
      add_pixel(4 * at + ivec2(i, (0x2031 >> 4 * i) & 3), blurred, 0.25);
    }
    float not_near = fetch_texel(near_layer, at).fields.w;
    near = 1.0 - not_near * not_near;
  } else if (VARIANT == ROUGH_START) {
    add_pixel(4 * at + 1, texelFetch(far, at, 0), 1.0);
  } else if (VARIANT == PULL) {
    for (int i = 0; i < 4; i++) {
      Texel texel = texel_at(source, 2 * at + ivec2(i & 1, i >> 1));
      add(texel.color, 0.25 * weight_of(texel));
    }
  } else {
    Texel own = fetch_texel(source, at);
    add(own.color, weight_of(own));
    add_coarser(at);
    near = own.fields.y;
  }
  pixel = pack_texel(color_sum / weight_sum, vec4((1.0 - log2(weight_sum)) / OCTAVES, near, 0, 0));
}
