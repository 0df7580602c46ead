// Converts KHR_materials_pbrSpecularGlossiness to the metallic-roughness model. A metal there has a
// black diffuse colour, and keeps its own in the specular one.
#pragma once

#include "formats/gltf/document.h"

// A linear factor, and a texture that may be NULL.
typedef struct LepidaGltfColor {
  vec4s factor;
  const LepidaTexture *texture;
} LepidaGltfColor;

typedef struct LepidaGltfSurface {
  LepidaGltfColor base;
  float metallic, roughness;
  const LepidaTexture *metallic_roughness; // multiplies those two; may be NULL
} LepidaGltfSurface;

// The base colour is `diffuse`, with `specular` added wherever the surface is a metal. The alpha of
// `specular` is the glossiness. The two textures must have the same UVs. New textures belong to the
// model.
LepidaGltfSurface lepida_gltf_convert_specular(LepidaGltf *gltf, LepidaGltfColor diffuse,
                                               LepidaGltfColor specular);
