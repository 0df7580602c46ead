// One triangle that covers the whole target, on the far plane.
#include "post/parameters"

void main() {
  gl_Position = vec4(gl_VertexID == 1 ? 3.0 : -1.0, gl_VertexID == 2 ? 3.0 : -1.0, 1.0, 1.0);
  relay_parameters();
}
