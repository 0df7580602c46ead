// The debug view of LODs. It is lit from the eye, as the scene's lights would change the hue.
#include "mesh/output"

void main() {
  Surface s = evaluate_fragment().surface;
  float facing = abs(dot(s.normal, normalize(towards_eye(s.position))));
  pixel = vec4(lod_color * mix(0.6, 1.0, facing), 1.0);
  pixel = HDR ? decode_color(pixel) : pixel;
}
