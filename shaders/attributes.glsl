// Reads a vertex. A small mesh is stored as several copies, so that one GL instance draws that
// many particles; drivers are slow to start an instance for a handful of vertices.

layout(location = 0) in vec3 mesh_position;
layout(location = 1) in vec3 mesh_normal;
layout(location = 2) in vec2 mesh_uv;
layout(location = 3) in vec4 mesh_color;
layout(location = 4) in vec3 mesh_tangent;
layout(location = 5) in vec4 mesh_uv_slopes;
layout(location = 6) in vec4 mesh_normal_slopes;
layout(location = 7) in int mesh_copy;

uniform int first_record;
uniform int copies;

int read_record() {
  return first_record + (gl_InstanceID * copies + mesh_copy) * RECORD_TEXELS;
}

RestVertex read_vertex() {
  vec4 color = bool(VERTEX_COLORS) ? decode_color(mesh_color) : vec4(1.0);
  vec4 normal_slopes = bool(CURVED) ? mesh_normal_slopes : vec4(0.0);
  return RestVertex(mesh_position, mesh_normal, mesh_uv, color, mesh_tangent, mesh_uv_slopes,
                    normal_slopes);
}
