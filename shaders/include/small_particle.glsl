// The shading of small particles, for splats and for per-vertex lighting alike. A patch of a mesh is
// lit once, and each of its samples is then its own base colour times `diffuse`, plus `specular`.
#include "include/lighting"
#include "occlusion/share"

// The means of the material's maps around each point: see core/assets/image/patch_maps.h.
uniform sampler2DArray patch_maps;
const int PATCH_SIZE = 128, PATCH_COLOR = 0, PATCH_SURFACE = 1, PATCH_NORMAL = 2, PATCH_KINDS = 3;

// All in world space.
struct SmallPatch {
  vec3 position, rest_position;
  vec3 normal;           // of its front
  vec3 along_u, along_v; // of any length
  float variance;        // of the mesh's normals over it
  bool is_back;
  vec3 tint;
  vec2 uv;
  float uv_extent;
  float layer; // of `material_texture`
};

vec4 patch_mean(SmallPatch part, int kind) {
  float level = log2(max(part.uv_extent * float(PATCH_SIZE / 4), 1.0));
  float layer = part.layer * float(PATCH_KINDS) + float(kind);
  return textureLod(patch_maps, vec3(part.uv, layer), level);
}

// The share of the last patch's reflected light that ambient occlusion can remove.
vec3 patch_ambient_share;

Light light_small_patch(SmallPatch part, Instance instance) {
  vec4 color = PBR && (TEXTURED || NORMAL_MAP) && !is_body() ? patch_mean(part, PATCH_COLOR)
                                               : vec4(1.0, 1.0, 1.0, 0.0);
  color *= color;
  vec4 factors = SURFACE_MAP ? patch_mean(part, PATCH_SURFACE) : vec4(1.0);
  Material material = material_of(color.rgb * part.tint, factors, part.is_back);
  material.roughness =
      widen_roughness(material.roughness, part.variance + color.a * normal_scale * normal_scale);
  vec3 normal = part.normal;
  if (NORMAL_MAP && !is_body()) {
    vec3 texel = patch_mean(part, PATCH_NORMAL).xyz;
    normal = mapped_normal(normal, part.along_u, part.along_v, texel);
  }
  float side = FLIP_BACKS && part.is_back ? -1.0 : 1.0;
  Light light = light_at(material, side * normal, side * part.normal, part.position,
                         part.rest_position, instance, false);
  patch_ambient_share = share_of(material.base * ambient_part.diffuse + ambient_part.specular,
                                 material.base * light.diffuse + light.specular);
  return light;
}
