#include "formats/gltf/specular_glossiness.h"

#include "base/srgb.h"

// So that a small file with many materials cannot take hours.
static const size_t MAX_MERGED_TEXELS = (size_t)1 << 28;

// Returns how much of the specular colour is the surface's own. A non-metal reflects under 8%, but
// many files give one more, so a metal must also have almost no diffuse colour.
static float metalness(float diffuse, float specular) {
  return specular <= 0.08F ? 0
                           : glm_clamp_zo((specular - 0.08F) / 0.04F) *
                                 glm_clamp_zo(2 - diffuse / (0.1F * specular));
}

static float peak(vec4s color) {
  return glms_vec3_max(glms_vec3(color));
}

typedef struct Merge {
  LepidaGltfColor diffuse, specular;
  int width, height;
  float decoded[256]; // from sRGB
} Merge;

static vec4s color_at(const Merge *merge, const LepidaGltfColor *color, int x, int y) {
  const LepidaTexture *texture = color->texture;
  if (!texture) {
    return color->factor;
  }
  const uint8_t *texel = lepida_texture_texel(texture, x * texture->width / merge->width,
                                              y * texture->height / merge->height);
  const vec4s linear = {{merge->decoded[texel[0]], merge->decoded[texel[1]],
                         merge->decoded[texel[2]], (float)texel[3] / 255}};
  return glms_vec4_mul(color->factor, linear);
}

// Without a specular texture the surface is of one substance, which its brightest texel decides.
static bool has_metal(const Merge *merge) {
  const bool varies = merge->specular.texture;
  for (int y = 0; y < merge->height; y++) {
    for (int x = 0; x < merge->width; x++) {
      const bool is_metal = metalness(peak(color_at(merge, &merge->diffuse, x, y)),
                                      peak(color_at(merge, &merge->specular, x, y))) > 0;
      if (is_metal == varies) {
        return is_metal;
      }
    }
  }
  return !varies;
}

static vec4s base_color_at(const Merge *merge, int x, int y) {
  const vec4s diffuse = color_at(merge, &merge->diffuse, x, y);
  const vec4s specular = color_at(merge, &merge->specular, x, y);
  const float weight = metalness(peak(diffuse), peak(specular));
  const vec3s color = glms_vec3_muladds(glms_vec3(specular), weight, glms_vec3(diffuse));
  return glms_vec4_clamp(glms_vec4(color, diffuse.w), 0, 1);
}

// Returns the roughness in green and the metalness in blue.
static vec4s metallic_roughness_at(const Merge *merge, int x, int y) {
  const vec4s diffuse = color_at(merge, &merge->diffuse, x, y);
  const vec4s specular = color_at(merge, &merge->specular, x, y);
  return (vec4s){{1, 1 - specular.w, metalness(peak(diffuse), peak(specular)), 1}};
}

static const LepidaTexture *add_texture(LepidaGltf *gltf, const Merge *merge,
                                        vec4s (*value_at)(const Merge *merge, int x, int y),
                                        bool is_srgb) {
  LepidaTexture *texture = lepida_texture_new(merge->width, merge->height, gltf->error);
  for (int y = 0; texture && y < merge->height; y++) {
    for (int x = 0; x < merge->width; x++) {
      const vec4s value = value_at(merge, x, y);
      uint8_t *texel = &texture->pixels[lepida_texture_offset(texture, x, y)];
      for (int i = 0; i < 4; i++) {
        const float stored = is_srgb && i < 3 ? lepida_srgb_encode(value.raw[i]) : value.raw[i];
        texel[i] = (uint8_t)lrintf(255 * stored);
      }
    }
  }
  gltf->ok = lepida_model_keep_texture(gltf->model, texture, gltf->error);
  return gltf->ok ? texture : NULL;
}

LepidaGltfSurface lepida_gltf_convert_specular(LepidaGltf *gltf, LepidaGltfColor diffuse,
                                               LepidaGltfColor specular) {
  Merge merge = {diffuse, specular, 1, 1};
  const LepidaTexture *textures[] = {diffuse.texture, specular.texture};
  for (size_t i = 0; i < LEPIDA_COUNT(textures); i++) {
    if (textures[i]) {
      merge.width = LEPIDA_MAX(merge.width, textures[i]->width);
      merge.height = LEPIDA_MAX(merge.height, textures[i]->height);
    }
  }
  for (int i = 0; i < 256; i++) {
    merge.decoded[i] = lepida_srgb_decode((float)i / 255);
  }
  const bool is_metal = gltf->ok && metalness(0, peak(specular.factor)) > 0 && has_metal(&merge);
  if (is_metal || specular.texture) {
    gltf->merged_texels += (size_t)merge.width * (size_t)merge.height;
  }
  if (gltf->merged_texels > MAX_MERGED_TEXELS) {
    lepida_gltf_fail(gltf, "its specular-glossiness materials have over %zu texels among them",
                     MAX_MERGED_TEXELS);
  }
  LepidaGltfSurface surface = {diffuse, .roughness = 1 - specular.factor.w};
  if (gltf->ok && is_metal) {
    surface.metallic = metallic_roughness_at(&merge, 0, 0).z;
    surface.base =
        diffuse.texture || specular.texture
            ? (LepidaGltfColor){glms_vec4_one(), add_texture(gltf, &merge, base_color_at, true)}
            : (LepidaGltfColor){base_color_at(&merge, 0, 0)};
  }
  if (gltf->ok && specular.texture) {
    surface.metallic = surface.roughness = 1;
    surface.metallic_roughness = add_texture(gltf, &merge, metallic_roughness_at, false);
  }
  return surface;
}
