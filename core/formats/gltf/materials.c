#include "formats/gltf/materials.h"

#include "base/srgb.h"
#include "formats/gltf/buffer_view.h"
#include "formats/gltf/specular_glossiness.h"
#include "formats/image/image_file.h"

#include <stdio.h>

enum { NEAREST = 9728, NEAREST_MIPMAP_NEAREST = 9984, NEAREST_MIPMAP_LINEAR = 9986 };
enum { CLAMP_TO_EDGE = 33071, MIRRORED_REPEAT = 33648 };

static const float MAX_EMISSIVE_STRENGTH = 1e6F;
static const float MAX_NORMAL_SCALE = 1000;
static const float MAX_IOR = 5;
static const float MAX_FILM_THICKNESS = 10000; // in nanometres

void lepida_gltf_encode_color(float color[4]) {
  for (int channel = 0; channel < 4; channel++) {
    const float value = glm_clamp_zo(color[channel]);
    color[channel] = channel < 3 && value < 1 ? lepida_srgb_encode(value) : value;
  }
}

// Older files keep the base colour in this extension.
static const json_t *specular_glossiness(const json_t *material) {
  return lepida_gltf_extension(material, "KHR_materials_pbrSpecularGlossiness");
}

static const json_t *iridescence(const json_t *material) {
  return lepida_gltf_extension(material, "KHR_materials_iridescence");
}

static const json_t *base_texture_info(const json_t *material) {
  const json_t *legacy = specular_glossiness(material);
  const json_t *pbr = json_object_get(material, "pbrMetallicRoughness");
  return json_object_get(legacy ? legacy : pbr, legacy ? "diffuseTexture" : "baseColorTexture");
}

static const json_t *specular_texture_info(const json_t *material) {
  return json_object_get(specular_glossiness(material), "specularGlossinessTexture");
}

// A mesh has one set of UVs, and a material one sampler. They are this texture's.
static const json_t *main_texture_info(const json_t *material) {
  const json_t *pbr = json_object_get(material, "pbrMetallicRoughness");
  const json_t *const infos[] = {base_texture_info(material),
                                 json_object_get(material, "emissiveTexture"),
                                 specular_texture_info(material),
                                 json_object_get(material, "normalTexture"),
                                 json_object_get(pbr, "metallicRoughnessTexture"),
                                 json_object_get(material, "occlusionTexture"),
                                 json_object_get(iridescence(material), "iridescenceTexture")};
  for (size_t i = 0; i < LEPIDA_COUNT(infos); i++) {
    if (infos[i]) {
      return infos[i];
    }
  }
  return NULL;
}

static LepidaGltfUvTransform uv_transform(LepidaGltf *gltf, const json_t *info) {
  const json_t *transform = lepida_gltf_extension(info, "KHR_texture_transform");
  const size_t set = lepida_gltf_uint(gltf, info, "texCoord", 0);
  LepidaGltfUvTransform result = {.set = lepida_gltf_uint(gltf, transform, "texCoord", set),
                                  .scale = {{1, 1}}};
  lepida_gltf_floats(gltf, transform, "offset", result.offset.raw, 2);
  lepida_gltf_floats(gltf, transform, "scale", result.scale.raw, 2);
  lepida_gltf_floats(gltf, transform, "rotation", &result.rotation, 1);
  return result;
}

LepidaGltfUvTransform lepida_gltf_uv_transform(LepidaGltf *gltf, const json_t *material) {
  return uv_transform(gltf, main_texture_info(material));
}

static const LepidaTexture *read_image(LepidaGltf *gltf, const json_t *texture) {
  const json_t *image = lepida_gltf_deref(gltf, texture, "source", "images");
  if (!image) {
    gltf->ok = gltf->ok && lepida_model_warn(gltf->model, gltf->error,
                                             "a texture is left out, as it has no PNG or JPEG");
    return NULL;
  }
  LepidaGltfBuffer source = json_object_get(image, "bufferView")
                                ? (LepidaGltfBuffer){lepida_gltf_view(gltf, image)}
                                : lepida_gltf_resolve_uri(gltf, lepida_gltf_string(image, "uri"));
  char name[32];
  snprintf(name, sizeof name, "images[%zu]", lepida_gltf_uint(gltf, texture, "source", 0));
  source.file.path = source.file.bytes ? name : source.file.path;
  const LepidaTexture *result = NULL;
  gltf->ok = gltf->ok && lepida_model_add_texture(gltf->model, &source.file, &result, gltf->error);
  lepida_free(source.owned);
  return result;
}

// Returns NULL if `info` is, or with a warning if the texture cannot be used.
static const LepidaTexture *read_texture(LepidaGltf *gltf, const json_t *material,
                                         const json_t *info, const char *role) {
  const json_t *texture = lepida_gltf_deref(gltf, info, "index", "textures");
  if (!texture || gltf->model->geometry_only) {
    return NULL;
  }
  const LepidaGltfUvTransform own = uv_transform(gltf, info);
  const LepidaGltfUvTransform mesh = lepida_gltf_uv_transform(gltf, material);
  if (own.set == mesh.set && own.rotation == mesh.rotation &&
      glms_vec2_eqv(own.offset, mesh.offset) && glms_vec2_eqv(own.scale, mesh.scale)) {
    return read_image(gltf, texture);
  }
  gltf->ok = gltf->ok && lepida_model_warn(gltf->model, gltf->error,
                                           "the %s texture of '%s' is left out, as it has UVs of "
                                           "its own, and a mesh has only one set",
                                           role, lepida_gltf_string(material, "name"));
  return NULL;
}

static LepidaSampler read_sampler(LepidaGltf *gltf, const json_t *material) {
  const json_t *texture = lepida_gltf_deref(gltf, main_texture_info(material), "index", "textures");
  const json_t *source = lepida_gltf_deref(gltf, texture, "sampler", "samplers");
  LepidaSampler sampler = {0};
  for (int axis = 0; axis < 2; axis++) {
    const size_t wrap = lepida_gltf_uint(gltf, source, axis == 0 ? "wrapS" : "wrapT", 0);
    sampler.wrap[axis] = wrap == CLAMP_TO_EDGE     ? LEPIDA_TEXTURE_WRAP_CLAMP
                         : wrap == MIRRORED_REPEAT ? LEPIDA_TEXTURE_WRAP_MIRROR
                                                   : LEPIDA_TEXTURE_WRAP_REPEAT;
  }
  // Repeating is glTF's default, so it is also given to textures whose edges do not match.
  if (sampler.wrap[0] == LEPIDA_TEXTURE_WRAP_REPEAT && sampler.wrap[1] == sampler.wrap[0]) {
    sampler.wrap[0] = sampler.wrap[1] = LEPIDA_TEXTURE_WRAP_AUTO;
  }
  const size_t minification = lepida_gltf_uint(gltf, source, "minFilter", 0);
  const size_t filter = lepida_gltf_uint(gltf, source, "magFilter", minification);
  sampler.is_nearest =
      filter == NEAREST || filter == NEAREST_MIPMAP_NEAREST || filter == NEAREST_MIPMAP_LINEAR;
  return sampler;
}

static float read_factor(LepidaGltf *gltf, const json_t *object, const char *key, float initial,
                         float min, float max) {
  lepida_gltf_floats(gltf, object, key, &initial, 1);
  return glm_clamp(initial, min, max);
}

static LepidaGltfSurface read_surface(LepidaGltf *gltf, const json_t *material, bool is_lit) {
  const json_t *pbr = json_object_get(material, "pbrMetallicRoughness");
  const json_t *legacy = specular_glossiness(material);
  LepidaGltfColor base = {glms_vec4_one(),
                          read_texture(gltf, material, base_texture_info(material), "base colour")};
  lepida_gltf_floats(gltf, pbr, "baseColorFactor", base.factor.raw, 4);
  lepida_gltf_floats(gltf, legacy, "diffuseFactor", base.factor.raw, 4);
  base.factor = glms_vec4_clamp(base.factor, 0, 1);
  if (!legacy) {
    const json_t *info = is_lit ? json_object_get(pbr, "metallicRoughnessTexture") : NULL;
    LepidaGltfSurface surface = {base, read_factor(gltf, pbr, "metallicFactor", 1, 0, 1),
                                 read_factor(gltf, pbr, "roughnessFactor", 1, 0, 1),
                                 read_texture(gltf, material, info, "metallic-roughness")};
    // Without the texture that says where, the whole surface would be a metal.
    surface.metallic = info && !surface.metallic_roughness ? 0 : surface.metallic;
    return surface;
  }
  LepidaGltfColor specular = {
      glms_vec4_one(), read_texture(gltf, material, specular_texture_info(material), "specular")};
  lepida_gltf_floats(gltf, legacy, "specularFactor", specular.factor.raw, 3);
  lepida_gltf_floats(gltf, legacy, "glossinessFactor", &specular.factor.w, 1);
  specular.factor = glms_vec4_clamp(specular.factor, 0, 1);
  // The default of white would turn every dark surface into a metal.
  const bool has_specular = specular_texture_info(material)
                                ? specular.texture != NULL
                                : json_object_get(legacy, "specularFactor") != NULL;
  return has_specular ? lepida_gltf_convert_specular(gltf, base, specular)
                      : (LepidaGltfSurface){base, .roughness = 1 - specular.factor.w};
}

// Reads what a lit material has besides its colours, metalness and roughness.
static void read_details(LepidaGltf *gltf, const json_t *material, LepidaModelMaterial *result) {
  const json_t *normal = json_object_get(material, "normalTexture");
  const json_t *occlusion = json_object_get(material, "occlusionTexture");
  const json_t *film = iridescence(material);
  const json_t *transmission =
      lepida_gltf_extension(material, "KHR_materials_diffuse_transmission");
  LepidaPbrParams *pbr = &result->params.pbr;
  pbr->normal_scale = read_factor(gltf, normal, "scale", 1, -MAX_NORMAL_SCALE, MAX_NORMAL_SCALE);
  pbr->occlusion_strength = read_factor(gltf, occlusion, "strength", 1, 0, 1);
  pbr->iridescence = read_factor(gltf, film, "iridescenceFactor", 0, 0, 1);
  pbr->iridescence_ior = read_factor(gltf, film, "iridescenceIor", 1.3F, 1, MAX_IOR);
  pbr->iridescence_thickness =
      read_factor(gltf, film, "iridescenceThicknessMaximum", 400, 0, MAX_FILM_THICKNESS);
  if (json_object_get(film, "iridescenceThicknessTexture")) {
    const float min =
        read_factor(gltf, film, "iridescenceThicknessMinimum", 100, 0, MAX_FILM_THICKNESS);
    pbr->iridescence_thickness = (min + pbr->iridescence_thickness) / 2;
  }
  // glTF gives the share of the diffuse light that passes through, and translucency is the ratio of
  // that to the rest.
  const float share = read_factor(gltf, transmission, "diffuseTransmissionFactor", 0, 0, 0.5F);
  pbr->translucency = share / (1 - share);
  result->normal_texture = read_texture(gltf, material, normal, "normal");
  result->occlusion_texture = read_texture(gltf, material, occlusion, "occlusion");
  result->iridescence_texture =
      read_texture(gltf, material, json_object_get(film, "iridescenceTexture"), "iridescence");
}

// Sets the glow of `params`, and returns its texture or NULL.
static const LepidaTexture *read_emissive(LepidaGltf *gltf, const json_t *material,
                                          LepidaMaterialParams *params) {
  vec4s color = {0};
  float strength = 1;
  lepida_gltf_floats(gltf, material, "emissiveFactor", color.raw, 3);
  lepida_gltf_floats(gltf, lepida_gltf_extension(material, "KHR_materials_emissive_strength"),
                     "emissiveStrength", &strength, 1);
  const float peak = glms_vec4_max(color);
  if (params->unlit || peak <= 0 || strength <= 0) {
    return NULL;
  }
  const json_t *info = json_object_get(material, "emissiveTexture");
  const LepidaTexture *texture = read_texture(gltf, material, info, "emissive");
  // Without its texture, the whole surface would glow.
  if (texture || !info) {
    // Some exporters write factors above 1 in place of a strength.
    color = glms_vec4_divs(color, fmaxf(peak, 1));
    lepida_gltf_encode_color(color.raw);
    params->emissive = glms_vec3(color);
    params->emissive_strength = fminf(strength * fmaxf(peak, 1), MAX_EMISSIVE_STRENGTH);
  }
  return texture;
}

static void add_material(LepidaGltf *gltf, const json_t *material) {
  LepidaModelMaterial result = {LEPIDA_DEFAULT_MATERIAL_PARAMS};
  LepidaMaterialParams *params = &result.params;
  const char *mode = lepida_gltf_string(material, "alphaMode");
  const float cutoff = read_factor(gltf, material, "alphaCutoff", 0.5F, 0, 1);
  params->cutoff = strcmp(mode, "MASK") == 0 ? cutoff : 0;
  params->blends = strcmp(mode, "BLEND") == 0;
  params->two_sided = json_is_true(json_object_get(material, "doubleSided"));
  params->unlit = lepida_gltf_extension(material, "KHR_materials_unlit");
  params->is_pbr = !params->unlit;
  const LepidaGltfSurface surface = read_surface(gltf, material, params->is_pbr);
  params->color = surface.base.factor;
  lepida_gltf_encode_color(params->color.raw);
  params->sampler = read_sampler(gltf, material);
  result.texture = surface.base.texture;
  result.emissive_texture = read_emissive(gltf, material, params);
  if (params->is_pbr) {
    params->pbr.metallic = surface.metallic;
    params->pbr.roughness = surface.roughness;
    result.metallic_roughness_texture = surface.metallic_roughness;
    read_details(gltf, material, &result);
  }
  LepidaModel *model = gltf->model;
  gltf->ok = gltf->ok && lepida_model_add_material(model, *params, result.texture, gltf->error);
  if (gltf->ok) {
    model->materials[model->material_count - 1] = result;
  }
}

void lepida_gltf_add_materials(LepidaGltf *gltf) {
  const json_t *materials = json_object_get(gltf->root, "materials");
  for (size_t i = 0; gltf->ok && i <= json_array_size(materials); i++) {
    add_material(gltf, json_array_get(materials, i));
  }
}
