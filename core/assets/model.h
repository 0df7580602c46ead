// A model: the parts, materials and textures of one file. A format's reader fills it in.
#pragma once

#include "assets/image/sampler.h"
#include "assets/image/texture.h"
#include "assets/mesh/mesh.h"
#include "base/string_table.h"

enum { LEPIDA_MAX_PARTS = 1 << 16 };

// The factors of glTF's metallic-roughness model.
typedef struct LepidaPbrParams {
  float metallic, roughness, normal_scale, occlusion_strength, translucency;
  float iridescence, iridescence_ior, iridescence_thickness;
} LepidaPbrParams;

// The subset of a file's material that Lepida supports. Colours are sRGB.
typedef struct LepidaMaterialParams {
  vec4s color;
  vec3s specular; // black for no highlight
  float shininess;
  vec3s emissive;          // black for no glow
  float emissive_strength; // 0 stands for 1
  float cutoff;            // alpha test threshold, or 0 for none
  LepidaSampler sampler;
  bool blends, two_sided, unlit, is_pbr;
  LepidaPbrParams pbr;
} LepidaMaterialParams;

#define LEPIDA_DEFAULT_MATERIAL_PARAMS                                                             \
  ((LepidaMaterialParams){.color = {{1, 1, 1, 1}}, .shininess = 32})

typedef struct LepidaModelMaterial {
  LepidaMaterialParams params;
  // Borrowed from the model, or NULL.
  const LepidaTexture *texture, *emissive_texture;
  const LepidaTexture *metallic_roughness_texture, *normal_texture, *occlusion_texture;
  const LepidaTexture *iridescence_texture;
} LepidaModelMaterial;

typedef struct LepidaModelPart {
  size_t name, material; // indices into the model's `names` and `materials`
  LepidaMesh *mesh;
} LepidaModelPart;

typedef struct LepidaModel {
  LepidaResource resource;
  bool geometry_only;                    // the reader may skip materials and textures
  struct LepidaModelOrigin *placement;   // while it is being read: see formats/placement.h
  const struct LepidaFileSource *source; // likewise: see formats/file_source.h
  LepidaStringTable names;
  LepidaModelPart *parts;
  size_t part_count;
  size_t vertex_count, triangle_count; // totals, which must be within the limits of one mesh
  LepidaModelMaterial *materials;
  size_t material_count;
  LepidaStringTable texture_keys;
  LepidaTexture **textures; // one per key; NULL if it failed to load
  LepidaTexture **computed; // textures that come from no file
  size_t computed_count;

  LepidaStringTable warnings;
  LepidaStringTable files; // paths of the other files that it refers to, even missing ones
} LepidaModel;

LepidaModel *lepida_model_new(bool geometry_only, LepidaError *error);

// Takes ownership of the mesh, and fails if it is NULL. An empty name becomes "default".
bool lepida_model_add_part(LepidaModel *model, const char *name, size_t material, LepidaMesh *mesh,
                           LepidaError *error);

bool lepida_model_add_material(LepidaModel *model, LepidaMaterialParams params,
                               const LepidaTexture *texture, LepidaError *error);

// Takes ownership of a texture that a reader has computed, and fails if it is NULL.
bool lepida_model_keep_texture(LepidaModel *model, LepidaTexture *texture, LepidaError *error);

// Adds a warning, unless the model already has the same one. Fails only when out of memory.
bool lepida_model_warn(LepidaModel *model, LepidaError *error, const char *format, ...)
    LEPIDA_PRINTF(3, 4);

// Adds `cause` as a warning. If `cause` is an out-of-memory error, fails with it instead.
bool lepida_model_warn_or_fail(LepidaModel *model, const LepidaError *cause, LepidaError *error);

// Returns a new reference to one mesh that contains all the parts.
LepidaMesh *lepida_model_merge(const LepidaModel *model, LepidaError *error);
