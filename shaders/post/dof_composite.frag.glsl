// Puts what is sharp over the blurred background, and the blurred foreground over both.
// VARIANT 1 is for an image with no foreground.
#include "post/dof_texel"

uniform sampler2D pixels, blended_pixels; // the outputs of dof_split
uniform sampler2D background, foreground;
flat in vec4 scale; // xy takes a pixel to its place in those two

layout(location = 0) out vec4 pixel;

float near_coverage(Texel texel) {
  return VARIANT == 0 && texel.fields.y < 0.5 ? texel.fields.x * texel.fields.x : 0.0;
}

void main() {
  ivec2 at = ivec2(gl_FragCoord.xy);
  Texel texel = fetch_texel(pixels, at);
  vec4 sharp = texel.color * texel.fields.w;
  float sharp_coverage = texel.fields.w, near = near_coverage(texel);
  vec2 uv = gl_FragCoord.xy * scale.xy;
  vec4 over = VARIANT == 1 ? vec4(0.0) : textureLod(foreground, uv, 0.0);
  // The background shows where an opaque foreground has spread out of the pixel.
  float uncovered = max(near - over.a, 1e-6);
  if (BLENDED) {
    texel = fetch_texel(blended_pixels, at);
    sharp += texel.color * texel.fields.w;
    sharp_coverage += min(texel.color.a, 1.0) * texel.fields.w;
    near += near_coverage(texel);
  }
  float far = max(1.0 - sharp_coverage - near, 0.0) + uncovered;
  pixel = (sharp + textureLod(background, uv, 0.0) * far) * (1.0 / (sharp_coverage + far));
  pixel = limit_light(over + pixel * (1.0 - over.a));
  // Each layer rounds to half floats, which must not make an opaque image translucent.
  pixel = pixel.a > 0.99 ? vec4(pixel.rgb * (1.0 / pixel.a), 1.0) : pixel;
}
