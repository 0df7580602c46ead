// Puts the sharp samples over the blurred background, and the blurred foreground over both.
#include "post/dof_samples"

uniform sampler2D pixels, background, foreground; // the first is the output of dof_split
uniform vec4 scale;                               // xy takes pixels to the other two

layout(location = 0) out vec4 pixel;

vec4 sharp = vec4(0.0);
float near = 0.0, far = 0.0; // the coverage of what is blurred

void add(Fragment fragment) {
  float share = blurred_share(fragment.radius), weight = fragment.visibility / float(SAMPLES);
  sharp += fragment.color * weight * (1.0 - share);
  near += fragment.radius < 0.0 ? fragment.coverage * weight * share : 0.0;
  far += fragment.radius < 0.0 ? 0.0 : fragment.coverage * weight * share;
}

void main() {
  ivec2 at = ivec2(gl_FragCoord.xy);
  Texel texel = fetch_texel(pixels, at);
  if (texel.fields.w > 0.5) {
    for (int i = 0; i < SAMPLES; i++) {
      add(opaque_fragment(at, i));
      if (BLENDED) {
        add(blended_fragment(at, i));
      }
    }
  } else {
    float share = texel.fields.z * texel.fields.z;
    sharp = texel.color * (1.0 - share);
    near = texel.fields.y < 0.5 ? share : 0.0;
    far = share - near;
  }
  // Behind the foreground is the rest of the pixel or, if that is very little, the background.
  float hidden = pow(max(near, 1e-3), 8.0);
  vec2 uv = gl_FragCoord.xy * scale.xy;
  pixel = (sharp + textureLod(background, uv, 0.0) * (far + hidden)) / (1.0 - near + hidden);
  vec4 over = textureLod(foreground, uv, 0.0);
  pixel = limit_light(over + pixel * (1.0 - over.a));
}
