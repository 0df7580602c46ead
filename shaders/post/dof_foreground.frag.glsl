// Maps the blurred foreground, so that its draws can leave out the rest of the image. It finds the
// largest radius in front of the focus: within each cell, and from that, the largest whose blur may
// reach each cell, or the largest anywhere.
#include "post/dof_texel"

const int WITHIN = 0, REACHING = 1, ANYWHERE = 2; // VARIANT
const int CELL = 64; // pixels; dof_pass.c has the same

uniform sampler2D source;
flat in vec4 scale; // x is the source's texels to one of the output

layout(location = 0) out vec4 pixel;

// Resampling carries a little of a disc's light beyond its radius. This is in pixels.
float spread_of(float radius) {
  return 1.8 * radius + 16.0;
}

void main() {
  ivec2 cell = ivec2(gl_FragCoord.xy);
  int texels = int(scale.x);
  int margin = VARIANT == REACHING ? int(spread_of(MAX_RADIUS)) / CELL + 1 : 0;
  ivec2 first = max(cell * texels - margin, 0);
  ivec2 end = min((cell + 1) * texels + margin, textureSize(source, 0));
  float largest = 0.0;
  for (int y = first.y; y < end.y; y++) {
    for (int x = first.x; x < end.x; x++) {
      ivec2 at = ivec2(x, y);
      if (VARIANT == WITHIN) {
        largest = max(largest, -decode_radius(fetch_texel(source, at).fields.w));
      } else {
        float radius = texelFetch(source, at, 0).r;
        float gap = length(vec2(max(abs(at - cell) - 1, 0) * CELL));
        largest = max(largest, VARIANT == ANYWHERE || gap < spread_of(radius) ? radius : 0.0);
      }
    }
  }
  pixel = vec4(largest);
}
