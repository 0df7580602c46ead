// The material's colour and texture, and the types and inputs of its effects.
// Mirrored in C by core/render/raster/shading/material.h.
#include "include/instance"
#include "include/parts"

// The argument of an effect's `deform`, in the mesh's own space.
struct Vertex {
  vec3 position;
  vec3 normal;
  vec2 uv;
  vec4 color;
};

// The argument of an effect's `shade`, in world space, before the cutout and the lighting.
struct Surface {
  vec4 color;
  vec2 uv;
  vec3 normal;
  vec3 position;
  vec3 view;
  float roughness, metallic;
  vec3 emission;
};

// A hook may construct a Surface from the first four fields. The others are then the material's.
Surface surface_before_hooks;

Surface construct_surface(vec4 color, vec2 uv, vec3 normal, vec3 position) {
  Surface s = surface_before_hooks;
  return Surface(color, uv, normal, position, s.view, s.roughness, s.metallic, s.emission);
}
#define Surface(color, uv, normal, position) construct_surface(color, uv, normal, position)

// What lighting needs to know of a point.
struct Material {
  vec3 base;
  float occlusion, roughness, metallic, iridescence, translucency;
  float metal_area; // `metallic`, except that a patch's mean is not weighted by its colour
  vec3 far_base;    // of the other side, if TWO_LAYERS
  float far_metallic;
};

// Whether transmitted light is coloured by both sides.
const bool TWO_LAYERS = PBR && TRANSLUCENT && BACK_TEXTURE;

// A lit surface is its base colour times `diffuse`, plus `specular`.
struct Light {
  vec3 diffuse, specular;
};

// Effects read these.
float time, age;
vec3 velocity;
uniform vec4 wing_axes[3]; // see LepidaWingAxes in core/assets/mesh/mesh.h

#if TEXTURE_ARRAY
uniform sampler2DArray material_texture;
#define IN_LAYER(uv, layer) vec3(uv, layer)
#else
uniform sampler2D material_texture;
#define IN_LAYER(uv, layer) (uv)
#endif
uniform vec4 material_color;
uniform vec3 material_emissive;
uniform vec4 material_factors[2]; // front and back: occlusion strength, roughness, metallic, film
uniform float cutoff, translucency, normal_scale;
uniform vec3 lod_color;

// A sample covers less than a pixel, and so can read a finer mip level.
const float SAMPLE_LOD_BIAS = -0.5 * log2(float(max(SAMPLES, 1)));

// Returns the factor for the texture, given the vertex's colour times the instance's.
vec4 tint_of(vec4 color) {
  return ADD_TINT ? material_color + color : material_color * color;
}

// With a back texture, each layer of `material_texture` is followed by that of its back.
float layer_of_side(float layer, bool is_back) {
  return BACK_TEXTURE ? 2.0 * layer + float(is_back) : layer;
}

// `texel` is from the surface map: see core/assets/image/data_maps.h. The colours are left white.
Material material_of(vec4 texel, float metal_area, bool is_back) {
  bool flips = TWO_SIDED && is_back;
  vec4 factors = flips ? material_factors[1] : material_factors[0];
  float far_metallic = flips ? material_factors[0].z : material_factors[1].z;
  Material material;
  material.base = material.far_base = vec3(1.0);
  material.occlusion = SURFACE_MAP && !is_body() ? mix(1.0, texel.x, factors.x) : 1.0;
  material.roughness = is_body() ? body_roughness() : factors.y * texel.y;
  texel = is_body() ? vec4(0.0) : texel;
  material.metallic = factors.z * texel.z;
  material.metal_area = is_body() ? 0.0 : factors.z * metal_area;
  material.far_metallic = far_metallic * texel.z;
  material.iridescence = factors.w * texel.w;
  material.translucency = part_translucency(translucency);
  return material;
}

// Returns the roughness that also covers normals of some variance, which a pixel cannot resolve.
float widen_roughness(float roughness, float variance) {
  float alpha = roughness * roughness;
  return sqrt(sqrt(clamp(alpha * alpha + variance, 0.0, 1.0)));
}

// Applies a texel of a normal map to the normal of a front face, as glTF does. `along_v` only tells
// whether the UVs are mirrored.
vec3 mapped_normal(vec3 normal, vec3 along_u, vec3 along_v, vec3 texel) {
  vec3 bitangent = normalize_or_zero(cross(normal, along_u));
  vec3 tangent = cross(bitangent, normal);
  vec2 slope = (2.0 * texel.xy - 1.0) * normal_scale;
  slope.y = dot(bitangent, along_v) < 0.0 ? -slope.y : slope.y;
  return normalize_or_zero(tangent * slope.x + bitangent * slope.y +
                           normal * max(2.0 * texel.z - 1.0, 0.01));
}
