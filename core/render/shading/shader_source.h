// Assembles the GLSL of one shader stage from an entry file in shaders/ and what that includes.
#pragma once

#include "base/text.h"
#include "effects/material.h"

// A program is compiled for each set of features in use, so that it does no work that its material
// does not need. A flag is a `const bool` of the same name in the GLSL, and a number is a macro.
// clang-format off
#define LEPIDA_FEATURES(FLAG, NUMBER)                                                              \
  /* Of the frame */                                                                               \
  FLAG(LINEAR_LIGHT) FLAG(LINEAR_OUTPUT) FLAG(LOD_COLORS) FLAG(SKY) FLAG(FOG) FLAG(CASCADES)       \
  NUMBER(SAMPLES) NUMBER(SUNS) NUMBER(POINT_LIGHTS) NUMBER(SHADOW_MAPS)                            \
  NUMBER(ENVIRONMENT)                                                                              \
  FLAG(HDR) FLAG(PREFILTERED) FLAG(VARYING_COLORS)                                                 \
  /* Of full-screen draws */                                                                       \
  NUMBER(VARIANT) FLAG(FILTERED) FLAG(POST) FLAG(BLOOM) FLAG(GRADED) FLAG(FLOAT_OUTPUT)            \
  NUMBER(TONE_MAPPING)                                                                             \
  NUMBER(SOFT_SHADOWS) FLAG(OCCLUSION) NUMBER(RELAYED_VECTORS)                                     \
  /* Of the mesh and its instances */                                                              \
  FLAG(VERTEX_COLORS) FLAG(CURVED) FLAG(EXTRA_TEXEL) FLAG(SCALED) FLAG(FLIPBOOK) FLAG(CROSSFADE)   \
  NUMBER(INSTANCE_TEXELS) NUMBER(TRAIL_POINTS) FLAG(BUTTERFLY) FLAG(LISTED)                        \
  /* In place of what the API lacks */                                                             \
  NUMBER(CLAMPS_DEPTH) NUMBER(DRAWS_LINES) FLAG(ADDS_CONVERSIONS)                                  \
  /* Of the material */                                                                            \
  FLAG(TEXTURED) FLAG(ADD_TINT) FLAG(TWO_SIDED) FLAG(FLIP_BACKS) FLAG(FRAGMENT_HOOKS)              \
  FLAG(DEFORMED_NORMALS) FLAG(LIT_AT_REST) FLAG(UNLIT) FLAG(PHONG) FLAG(OWN_AMBIENT)               \
  FLAG(TRANSLUCENT) FLAG(BLENDED) FLAG(ADDITIVE) FLAG(SOFT_EDGE)                                   \
  FLAG(PBR) FLAG(IRIDESCENT) FLAG(BACK_TEXTURE) FLAG(NORMAL_MAP) FLAG(SURFACE_MAP)                 \
  FLAG(EMISSIVE) FLAG(EMISSIVE_TEXTURE) NUMBER(TEXTURE_ARRAY) NUMBER(CUTOUT)
// clang-format on

typedef struct LepidaFeatures {
#define LEPIDA_FEATURE(name) uint16_t name;
  LEPIDA_FEATURES(LEPIDA_FEATURE, LEPIDA_FEATURE)
#undef LEPIDA_FEATURE
} LepidaFeatures;

// Appends the source of an entry file, such as "mesh/lit.frag", to the GPU's header. A line
// `#include "NAME"` stands for shaders/NAME.glsl, the first time only. "generated/vertex_effects"
// and "generated/fragment_effects" stand for the stack's code: see effect_glsl.h.
void lepida_shader_source(const char *entry, const LepidaFeatures *features,
                          const LepidaEffectStack *stack, LepidaText *glsl);
