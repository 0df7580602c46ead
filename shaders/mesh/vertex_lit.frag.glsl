#include "mesh/output"

in vec3 vertex_specular, vertex_ambient_share;

void main() {
  Surface s = evaluate_fragment().surface;
  vec3 reflected = s.color.rgb + (PBR ? vertex_specular : vec3(0.0));
  write_color(reflected + s.emission, reflected * vertex_ambient_share, 1.0);
}
