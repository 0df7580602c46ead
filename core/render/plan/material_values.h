// The values of a material at one time, as the GLSL and the native rasteriser both read them.
#pragma once

#include "render/plan/lighting.h"
#include "scene/renderable.h"

// Colours are in the space that the scene is lit in.
typedef struct LepidaMaterialUniforms {
  vec4s color, ambient, specular, emissive;
  LepidaMaterialFactors factors[2]; // of the front and the back
  float film_ior_and_thickness[2];
  float soft_edge, shininess, translucency, cutoff, normal_scale;
  float mesh_radius; // in world space, for an instance of size 1
} LepidaMaterialUniforms;

LepidaMaterialUniforms lepida_material_uniforms(const LepidaRenderable *renderable,
                                                const LepidaLighting *lighting);
