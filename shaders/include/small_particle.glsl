// The shading of small particles, for splats and for per-vertex lighting alike. A patch is lit once,
// and each of its samples is then its own base colour times `diffuse`, plus `specular`.
// Mirrored in C by core/render/raster/shading/small_particle_kernels.c.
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
  float layer; // the item of the choices
};

vec4 patch_mean(SmallPatch part, int kind, bool is_back) {
  float level = log2(max(part.uv_extent * float(PATCH_SIZE / 4), 1.0));
  float layer = layer_of_side(part.layer, is_back) * float(PATCH_KINDS) + float(kind);
  return textureLod(patch_maps, vec3(part.uv, layer), level);
}

// The share of the last patch's reflected light that ambient occlusion can remove.
vec3 patch_ambient_share;

Material patch_material(SmallPatch part) {
  bool has_colors = PBR && (TEXTURED || SURFACE_MAP) && !is_body();
  vec4 near = has_colors ? patch_mean(part, PATCH_COLOR, part.is_back) : vec4(1.0);
  vec4 far = has_colors && TWO_LAYERS ? patch_mean(part, PATCH_COLOR, !part.is_back) : near;
  vec4 factors = SURFACE_MAP ? patch_mean(part, PATCH_SURFACE, part.is_back) : vec4(1.0);
  Material material = material_of(factors, near.a, part.is_back);
  material.base = near.rgb * near.rgb * part.tint;
  material.far_base = far.rgb * far.rgb * part.tint;
  return material;
}

Light light_small_patch(SmallPatch part, Instance instance) {
  Material material = patch_material(part);
  vec3 normal = part.normal;
  float variance = part.variance;
  if (NORMAL_MAP && !is_body()) {
    vec4 bump = patch_mean(part, PATCH_NORMAL, part.is_back);
    normal = mapped_normal(normal, part.along_u, part.along_v, bump.xyz);
    variance += bump.a * bump.a * normal_scale * normal_scale;
  }
  material.roughness = widen_roughness(material.roughness, variance);
  float side = FLIP_BACKS && part.is_back ? -1.0 : 1.0;
  Light light = light_at(material, side * normal, side * part.normal, part.position,
                         part.rest_position, instance, false);
  patch_ambient_share = share_of(material.base * ambient_part.diffuse + ambient_part.specular,
                                 material.base * light.diffuse + light.specular);
  return light;
}
