#include "mesh/attributes"
#include "mesh/transform"

void main() {
  relay_uniforms();
  transform_vertex(read_vertex(), instance_index());
}
