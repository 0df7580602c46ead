// What a file of meshes holds: parts, and how each looks. A reader fills it in.
#pragma once

#include "assets/mesh.h"
#include "assets/texture.h"
#include "base/names.h"

enum { LEPIDA_MAX_PARTS = 1 << 16 };

// As much of a file's material as Lepida has. Colours are sRGB.
typedef struct LepidaLook {
  vec4s color;
  vec3s specular; // black if it is matt
  float shininess;
  float cutoff; // 0 for none
  bool blends, two_sided, unlit, clamps;
} LepidaLook;

#define LEPIDA_PLAIN_LOOK ((LepidaLook){.color = {{1, 1, 1, 1}}, .shininess = 32})

typedef struct LepidaModelMaterial {
  LepidaLook look;
  const LepidaTexture *texture; // borrowed from the model, or NULL
} LepidaModelMaterial;

typedef struct LepidaModelPart {
  size_t name, material; // among the model's
  LepidaMesh *mesh;
} LepidaModelPart;

typedef struct LepidaModel {
  LepidaResource resource;
  bool is_bare; // only its geometry is wanted, so no other file need be read for its looks
  LepidaNames names;
  LepidaModelPart *parts;
  size_t part_count;
  size_t vertex_count, triangle_count; // of them all, which together keep a mesh's limits
  LepidaModelMaterial *materials;
  size_t material_count;
  LepidaNames texture_keys;
  LepidaTexture **textures; // one for each key; NULL if it could not be read

  LepidaNames warnings;
  LepidaNames files; // that it names, whether they were there or not
} LepidaModel;

LepidaModel *lepida_model_new(bool is_bare, LepidaError *error);

// Takes over the mesh, which may be NULL after a failure. An empty name becomes "default".
bool lepida_model_add_part(LepidaModel *model, const char *name, size_t material, LepidaMesh *mesh,
                           LepidaError *error);

bool lepida_model_add_material(LepidaModel *model, LepidaLook look, const LepidaTexture *texture,
                               LepidaError *error);

// Notes what is left out, once. It fails only for want of memory, now or as that cause.
bool lepida_model_warn(LepidaModel *model, LepidaError *error, const char *format, ...)
    LEPIDA_PRINTF(3, 4);

// Returns a reference to one mesh of all the parts.
LepidaMesh *lepida_model_merge(const LepidaModel *model, LepidaError *error);
