#include "mesh/output"

in vec3 vertex_specular;

void main() {
  Surface s = evaluate_fragment().surface;
  write_color(s.color.rgb + (PBR ? vertex_specular : vec3(0.0)) + s.emission, 1.0);
}
