// Takes a vertex through the effects into world space, and writes the varyings.
#define VARYING out
#include "include/material"
#include "generated/vertex_effects"
#include "mesh/rest_vertex"
#include "mesh/varyings"

uniform float normal_epsilon;

// Returns the deformed position of the surface a small step away from the vertex.
vec3 deform_neighbor(RestVertex rest, mat2x3 directions, vec2 offset) {
  vec3 normal = rest.normal + directions * (mat2(rest.normal_slopes) * offset);
  Vertex neighbor = Vertex(rest.position + directions * offset, normal,
                           rest.uv + mat2(rest.uv_slopes) * offset, rest.color);
  deform_all(neighbor);
  return neighbor.position;
}

// Finite differences work for any effect, so none has to supply derivatives.
vec3 deformed_normal(RestVertex rest, vec3 position) {
  mat2x3 directions = mat2x3(rest.tangent, cross(rest.normal, rest.tangent));
  vec3 along = deform_neighbor(rest, directions, vec2(normal_epsilon, 0.0)) - position;
  vec3 across = deform_neighbor(rest, directions, vec2(0.0, normal_epsilon)) - position;
  vec3 normal = cross(along / normal_epsilon, across / normal_epsilon);
  float squared = dot(normal, normal);
  return squared > 1e-6 && squared < 1e30 ? normal * inversesqrt(squared) : rest.normal;
}

void transform_vertex(RestVertex rest, int index) {
  Instance instance = fetch_instance(index);
  Vertex vertex = Vertex(rest.position, rest.normal, rest.uv, rest.color);
  mesh_part = surface_part = int(rest.part);
  load_inputs(index);
  deform_all(vertex);

  vec3 normal = DEFORMED_NORMALS ? deformed_normal(rest, vertex.position) : rest.normal;
  world_normal = normal_to_world(instance, normal);
  world_position = to_world(instance, vertex.position);
  rest_position = to_world(instance, rest.position);
  surface_uv = vertex.uv;
  surface_tint = tint_of(vertex.color * fetch_color(index));
  surface_layer_and_frame = fetch_layer_and_frame(index);
  surface_instance = index;
  gl_Position = view_projection * vec4(world_position, 1.0);
  gl_Position.z = CLAMPS_DEPTH == 1 ? 0.0 : gl_Position.z; // see mesh/depth_only.frag
}
