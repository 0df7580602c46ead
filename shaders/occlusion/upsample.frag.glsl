// Gives each pixel the occlusion of the nearest texels that lie on its own surface.
#include "occlusion/view"

uniform sampler2D occlusion;
uniform SCREEN_SAMPLER depths;

layout(location = 0) out float visibility;

void main() {
  ivec2 pixel = ivec2(gl_FragCoord.xy), last = textureSize(occlusion, 0) - 1;
  float range = distance_of(fetch_sample(depths, pixel, 0).r);
  // A detail that no texel has sampled is left unoccluded.
  vec2 sum = vec2(1e-5);
  for (int i = 0; i < 4; i++) {
    ivec2 texel = min((pixel >> 1) + ivec2(i & 1, i >> 1), last);
    vec2 offset = 0.5 * vec2(pixel) - vec2(texel), closeness = 1.01 - abs(offset);
    vec4 coarse = texelFetch(occlusion, texel, 0);
    sum += vec2(coarse.x, 1.0) * closeness.x * closeness.y *
           plane_weight(coarse, offset, flatten(range));
  }
  visibility = pow(clamp(sum.x / sum.y, 1e-4, 1.0), settings.z);
}
