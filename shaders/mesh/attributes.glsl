// Reads a vertex. A small mesh is stored as several copies, so that one GL instance draws that
// many particles; drivers are slow to start an instance for a handful of vertices.
#include "include/instance"
#include "mesh/rest_vertex"

layout(location = LEPIDA_LOCATION_POSITION) in vec3 mesh_position;
layout(location = LEPIDA_LOCATION_NORMAL) in vec3 mesh_normal;
layout(location = LEPIDA_LOCATION_UV) in vec2 mesh_uv;
layout(location = LEPIDA_LOCATION_COLOR) in vec4 mesh_color;
layout(location = LEPIDA_LOCATION_TANGENT) in vec3 mesh_tangent;
layout(location = LEPIDA_LOCATION_UV_SLOPES) in vec4 mesh_uv_slopes;
layout(location = LEPIDA_LOCATION_NORMAL_SLOPES) in vec4 mesh_normal_slopes;
layout(location = LEPIDA_LOCATION_COPY) in int mesh_copy;
layout(location = LEPIDA_LOCATION_PART) in float mesh_part_number;

uniform int copies;

int instance_index() {
  return find_instance(gl_InstanceID * copies + mesh_copy);
}

RestVertex read_vertex() {
  vec4 color = VERTEX_COLORS ? decode_color(mesh_color) : vec4(1.0);
  return RestVertex(mesh_position, mesh_normal, mesh_uv, color, mesh_tangent, mesh_uv_slopes,
                    CURVED ? mesh_normal_slopes : vec4(0.0), BUTTERFLY ? mesh_part_number : 0.0);
}
