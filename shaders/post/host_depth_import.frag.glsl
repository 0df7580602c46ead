// Writes one sample of the host's depths to the scene's depth buffer.
#include "post/host_depth"

void main() {
  gl_FragDepth = imported_depth(viewport.xy + flip_pixel(floor(gl_FragCoord.xy), viewport.zw));
  pixel = vec4(0.0);
}
