// Gouraud shading, for particles that have fewer vertices than fragments to shade.
#include "include/small_particle"
#include "mesh/attributes"
#include "mesh/transform"

out vec3 vertex_specular, vertex_ambient_share;

// A vertex stands for the surface within about this width of it.
const float PATCH_PIXELS = 6.0;

void main() {
  RestVertex rest = read_vertex();
  int index = instance_index();
  transform_vertex(rest, index);
  Instance instance = fetch_instance(index);
  vec3 along = direction_to_world(instance, rest.tangent);
  vec3 across = direction_to_world(instance, cross(rest.normal, rest.tangent));
  float per_pixel = 2.0 * gl_Position.w / frame.target_height /
                    length(transpose(mat3(view_projection))[1]);
  float span = PATCH_PIXELS * per_pixel / max(length(along), 1e-10);
  vec4 slopes = rest.uv_slopes;
  float side = sign(determinant(mat2(slopes)));

  SmallPatch part;
  part.position = world_position;
  part.rest_position = rest_position;
  part.normal = world_normal;
  part.along_u = (along * slopes.w - across * slopes.y) * side;
  part.along_v = (across * slopes.x - along * slopes.z) * side;
  part.variance = min(dot(mesh_normal_slopes, mesh_normal_slopes) * span * span / 12.0, 0.18);
  part.is_back = dot(world_normal, towards_eye(world_position)) < 0.0;
  part.tint = surface_tint.rgb;
  part.uv = surface_uv;
  part.uv_extent = span * max(length(slopes.xy), length(slopes.zw));
  part.layer = surface_layer_and_frame.x;
  Light light = light_small_patch(part, instance);
  surface_tint.rgb *= light.diffuse;
  vertex_specular = light.specular;
  vertex_ambient_share = patch_ambient_share;
}
