// Splats particles for the camera. Each patch is lit once, at its centre.
#include "include/small_particle"
#include "splat/rasterizer"

// Each splat is moved towards the eye by 1 or 2 parts in 100,000, so that one that lies on a surface
// shows. The amount varies with its colour and size, so that overlapping coplanar ones do not tie.
bool project_depth(mat3 world, mat3x4 clip, float variation, out vec3 depth) {
  vec3 range = vec3(dot(frame.eye, frame.backward), 0, 0) - frame.backward * world;
  vec3 nearer = range * (1.0 - 1e-5 * (1.0 + variation));
  depth = frame.is_orthographic > 0.0 ? nearer : vec3(nearer.x, -nearer.yz) / (nearer.x * nearer.x);
  return nearer.x > frame.near && range.x < frame.far;
}

// What emission and fog add to the patch that is being drawn.
vec3 unreflected;

void shade_patch(inout Shading shading, Patch part, Instance instance, mat3 world, bool is_back) {
  vec3 normal = DEFORMED_NORMALS ? cross(part.position[1], part.position[2]) : part.rest_normal;
  float side = sign(determinant(mat2(part.uv[1], part.uv[2])));
  vec2 extent = abs(part.uv[1]) + abs(part.uv[2]);
  SmallPatch small;
  small.position = world[0];
  small.rest_position = to_world(instance, part.rest_position);
  small.normal = normal_to_world(instance, normal);
  small.along_u = (world[1] * part.uv[2].y - world[2] * part.uv[1].y) * side;
  small.along_v = (world[2] * part.uv[1].x - world[1] * part.uv[2].x) * side;
  // `rest_normal` is the sum of four.
  small.variance = max(1.0 - dot(part.rest_normal, part.rest_normal) / 16.0, 0.0);
  small.is_back = is_back;
  small.tint = shading.tint[0].rgb;
  small.uv = part.uv[0];
  small.uv_extent = max(extent.x, extent.y);
  small.layer = shading.layer;
  Light light = light_small_patch(small, instance);
  unreflected = EMISSIVE ? material_emissive : vec3(0.0);
  light.specular += unreflected;
  if (FOG) {
    vec4 fog = fog_at(world[0]);
    light = Light(light.diffuse * (1.0 - fog.a), mix(light.specular, fog.rgb, fog.a));
    unreflected = mix(unreflected, fog.rgb, fog.a);
  }
  shading.tint = matrixCompMult(shading.tint, outerProduct(vec4(light.diffuse, 1.0), vec3(1.0)));
  shading.added = light.specular;
}

void store_sample(int index, float depth, vec3 color) {
  ivec3 bits = pack_color(LOD_COLORS ? decode_color(vec4(lod_color, 1.0)).rgb : color);
  vec3 share = share_of((color - unreflected) * patch_ambient_share, color);
  int share_bits = pack_share(share, SPLAT_SHARE_LEVELS, 0.5);
  uvec4 words = uvec4(pack_depth(depth)) << 11 | uvec4(bits, share_bits);
  for (int i = 0; i < WORDS; i++) {
    atomicMin(splats[WORDS * index + i], words[i]);
  }
}
