// Takes a vertex through the effects, to be read back as a LepidaDeformedVertex.
#include "include/material"
#include "generated/vertex_effects"
#include "mesh/attributes"

out vec3 deformed_position, deformed_uv_and_alpha;

void main() {
  RestVertex rest = read_vertex();
  Vertex vertex = Vertex(rest.position, rest.normal, rest.uv, rest.color);
  mesh_part = int(rest.part);
  load_inputs(instance_index());
  deform_all(vertex);
  deformed_position = vertex.position;
  deformed_uv_and_alpha = vec3(vertex.uv, vertex.color.a);
  gl_Position = vec4(0.0);
}
