// Halves the depth buffer, and converts it to distances from the camera.
#include "occlusion/view"

uniform SCREEN_SAMPLER depths;

layout(location = 0) out float range;

void main() {
  range = distance_of(fetch_sample(depths, 2 * ivec2(gl_FragCoord.xy), 0).r);
}
