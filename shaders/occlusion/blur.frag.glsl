// Blurs occlusion over one surface, along X in variant 0 and Y in variant 1. The tent filter
// removes what repeats every four texels.
#include "occlusion/view"

uniform sampler2D occlusion;

layout(location = 0) out vec4 result;

void main() {
  ivec2 texel = ivec2(gl_FragCoord.xy), last = textureSize(occlusion, 0) - 1;
  result = texelFetch(occlusion, texel, 0);
  vec2 sum = vec2(result.x, 1.0);
  for (int i = 0; i < 6; i++) {
    int steps = i < 3 ? i - 3 : i - 2;
    ivec2 other = clamp(texel + steps * ivec2(1 - VARIANT, VARIANT), ivec2(0), last);
    vec4 neighbor = texelFetch(occlusion, other, 0);
    float weight = plane_weight(result, vec2(other - texel), neighbor.y);
    sum += vec2(neighbor.x, 1.0) * weight * (1.0 - 0.25 * float(abs(steps)));
  }
  result.x = sum.x / sum.y;
}
