// Takes a vertex through the effects and into the world. Every pass and detail mode ends here.

uniform float neighbour_distance;

// Where the effects take the point of the surface that lies a small step from the vertex.
vec3 deformed_neighbour(RestVertex rest, mat2x3 directions, vec2 offset) {
  vec3 normal = rest.normal + directions * (mat2(rest.normal_slopes) * offset);
  Vertex neighbour = Vertex(rest.position + directions * offset, normal,
                            rest.uv + mat2(rest.uv_slopes) * offset, rest.color);
  deform_all(neighbour);
  return neighbour.position;
}

// The normal of the triangle between a deformed vertex and two neighbours. This works for any
// effect, so none has to supply derivatives.
vec3 deformed_normal(RestVertex rest, vec3 position) {
  mat2x3 directions = mat2x3(rest.tangent, cross(rest.normal, rest.tangent));
  vec3 along = deformed_neighbour(rest, directions, vec2(neighbour_distance, 0.0)) - position;
  vec3 across = deformed_neighbour(rest, directions, vec2(0.0, neighbour_distance)) - position;
  vec3 normal = cross(along / neighbour_distance, across / neighbour_distance);
  float squared = dot(normal, normal);
  return squared > 1e-6 && squared < 1e30 ? normal * inversesqrt(squared) : rest.normal;
}

// A small particle is lit here, and not for each of the many fragments that only graze it.
void light_vertex() {
  bool flips = bool(FLIP_BACKS) && dot(world_normal, towards_eye(world_position)) < 0.0;
  Light light = gather_light(flips ? -world_normal : world_normal, world_position, rest_position);
  surface_tint.rgb *= light.diffuse;
}

void place_vertex(RestVertex rest, int record) {
  Instance instance = fetch_instance(record);
  Vertex vertex = Vertex(rest.position, rest.normal, rest.uv, rest.color);
  load_inputs(record);
  deform_all(vertex);

  vec3 normal = bool(DEFORMED_NORMALS) ? deformed_normal(rest, vertex.position) : rest.normal;
  world_normal = normal_to_world(instance, normal);
  world_position = to_world(instance, vertex.position);
  rest_position = to_world(instance, rest.position);
  surface_uv = vertex.uv;
  surface_tint = tint_of(vertex.color * fetch_color(record));
  surface_sheet = fetch_sheet(record);
  surface_record = record;
  gl_Position = view_projection * vec4(world_position, 1.0);
#if SMALL
  light_vertex();
#endif
}
