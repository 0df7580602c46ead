// Copies one sample of each pixel from the splat buffer to the target, through the depth test.
#include "occlusion/share"
#include "splat/buffer"

uniform vec4 width_and_sample;

layout(location = 0) out vec4 pixel;

void main() {
  int index = WORDS * splat_index(ivec2(gl_FragCoord.xy), int(width_and_sample.x),
                                  int(width_and_sample.y));
  uint first = splats[index];
  if (first == NO_SPLAT) {
    discard;
  }
  ivec3 words = ivec3(first, splats[index + 1], HDR ? splats[index + 2] : 0u);
  gl_FragDepth = unpack_depth(first);
  pixel = opaque_pixel(unpack_color(words));
  if (OCCLUSION) {
    vec3 share = unpack_share(int(splats[index + 3] & 2047u), SPLAT_SHARE_LEVELS);
    pixel.a = share_to_alpha(share, gl_FragCoord.xy);
  }
}
