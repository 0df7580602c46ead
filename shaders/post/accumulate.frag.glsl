// Gives a sub-frame's share of the light, to be added to that of the others.
#include "include/common"

uniform sampler2D light;

layout(location = 0) out vec4 pixel;

void main() {
  pixel = texelFetch(light, ivec2(gl_FragCoord.xy), 0) / frame.subframes;
}
