// A material: shading options, and a stack of effects. Objects and swarms can share one.
#pragma once

#include "assets/image/sampler.h"
#include "assets/lod/lod_chain.h"
#include "effects/definition.h"

enum { LEPIDA_MAX_EFFECTS = LEPIDA_MAX_CREASES }; // each effect may declare one crease

enum {
  LEPIDA_MATERIAL_SHADING,
  LEPIDA_MATERIAL_COLOR,
  LEPIDA_MATERIAL_BRIGHTNESS,
  LEPIDA_MATERIAL_TEXTURE,
  LEPIDA_MATERIAL_TEXTURE_WRAP,
  LEPIDA_MATERIAL_TEXTURE_WRAP_V,
  LEPIDA_MATERIAL_TEXTURE_FILTER,
  LEPIDA_MATERIAL_EMISSIVE,
  LEPIDA_MATERIAL_EMISSIVE_STRENGTH,
  LEPIDA_MATERIAL_EMISSIVE_TEXTURE,
  LEPIDA_MATERIAL_METALLIC,
  LEPIDA_MATERIAL_ROUGHNESS,
  LEPIDA_MATERIAL_METALLIC_ROUGHNESS_TEXTURE,
  LEPIDA_MATERIAL_NORMAL_TEXTURE,
  LEPIDA_MATERIAL_NORMAL_SCALE,
  LEPIDA_MATERIAL_OCCLUSION_TEXTURE,
  LEPIDA_MATERIAL_OCCLUSION_STRENGTH,
  LEPIDA_MATERIAL_IRIDESCENCE,
  LEPIDA_MATERIAL_IRIDESCENCE_IOR,
  LEPIDA_MATERIAL_IRIDESCENCE_THICKNESS,
  LEPIDA_MATERIAL_IRIDESCENCE_TEXTURE,
  LEPIDA_MATERIAL_CUTOFF,
  LEPIDA_MATERIAL_BLEND,
  LEPIDA_MATERIAL_SOFT_EDGE,
  LEPIDA_MATERIAL_TWO_SIDED,
  LEPIDA_MATERIAL_BACK_NORMAL,
  LEPIDA_MATERIAL_BACK_TEXTURE,
  LEPIDA_MATERIAL_BACK_METALLIC,
  LEPIDA_MATERIAL_BACK_IRIDESCENCE,
  LEPIDA_MATERIAL_TRANSLUCENCY,
  LEPIDA_MATERIAL_TINT,
  LEPIDA_MATERIAL_AMBIENT_COLOR,
  LEPIDA_MATERIAL_SPECULAR_COLOR,
  LEPIDA_MATERIAL_SHININESS,
  LEPIDA_MATERIAL_NORMALS,
  LEPIDA_MATERIAL_EFFECTS,
};

enum {
  LEPIDA_SHADING_LAMBERT,
  LEPIDA_SHADING_PHONG,
  LEPIDA_SHADING_UNLIT,
  LEPIDA_SHADING_SHADOW_CATCHER,
  LEPIDA_SHADING_PBR,
};
enum { LEPIDA_TEXTURE_FILTER_LINEAR, LEPIDA_TEXTURE_FILTER_NEAREST };
enum { LEPIDA_BLEND_NONE, LEPIDA_BLEND_ALPHA, LEPIDA_BLEND_ADDITIVE };
enum { LEPIDA_BACK_NORMAL_FLIP, LEPIDA_BACK_NORMAL_KEEP };
enum { LEPIDA_TINT_MULTIPLY, LEPIDA_TINT_ADD };
enum { LEPIDA_NORMALS_DEFORMED, LEPIDA_NORMALS_REST };

extern const LepidaSchema lepida_material_schema;

// Returns the blend mode in force: `blend`, except that a shadow catcher always blends by alpha.
int lepida_material_blend(const LepidaRecord *material);

// Returns how its textures are read. `uvs_tile` resolves "auto": whether any UV is outside 0 to 1.
LepidaSampler lepida_material_sampler(const LepidaRecord *material, bool uvs_tile);

typedef enum LepidaMap {
  LEPIDA_MAP_COLOR,
  LEPIDA_MAP_BACK,
  LEPIDA_MAP_EMISSIVE,
  LEPIDA_MAP_NORMAL,
  LEPIDA_MAP_OCCLUSION,
  LEPIDA_MAP_METALLIC_ROUGHNESS,
  LEPIDA_MAP_IRIDESCENCE,
  LEPIDA_MAP_COUNT,
} LepidaMap;

// Each is NULL, a texture or a choice of textures. The pointers are borrowed.
typedef struct LepidaMaterialMaps {
  const void *of[LEPIDA_MAP_COUNT];
} LepidaMaterialMaps;

// Whether the map with this property index is a linked choice, such as a preset's species, that
// `texture` no longer matches. It is then ignored, with the metal or film that it would place.
bool lepida_material_leaves_out(const LepidaRecord *material, int index);

// Returns the maps that its other options let it use. Unless it takes choices, each choice is
// replaced by its first item.
LepidaMaterialMaps lepida_material_maps(const LepidaRecord *material, bool takes_choices);

// Fails if any other map is a choice of another length than `texture`. This is checked when it is
// drawn, so that a script can replace the maps one at a time.
bool lepida_material_check_choices(const LepidaRecord *material, LepidaError *error);

bool lepida_material_is_iridescent(const LepidaRecord *material);

// The numbers that go with the channels of the surface map: see assets/image/data_maps.h.
typedef struct LepidaMaterialFactors {
  float occlusion_strength, roughness, metallic, iridescence;
} LepidaMaterialFactors;

LepidaMaterialFactors lepida_material_factors(const LepidaRecord *material, bool is_back,
                                              double time);

// A material's effects, in the order in which they run. The pointers are borrowed.
typedef struct LepidaEffectStack {
  int count;
  const LepidaRecord *effects[LEPIDA_MAX_EFFECTS];
  const LepidaDefinition *definitions[LEPIDA_MAX_EFFECTS];
} LepidaEffectStack;

LepidaEffectStack lepida_material_stack(const LepidaRecord *material);

bool lepida_stack_has_hook(const LepidaEffectStack *stack, LepidaHook hook);
LepidaCreases lepida_stack_creases(const LepidaEffectStack *stack);

// Fails, and suggests a similar name, if no effect reads custom data under this name.
bool lepida_stack_check_custom_name(const LepidaEffectStack *stack, const char *name,
                                    LepidaError *error);

// Returns whether a user's vertex hook mentions a field of Vertex. No built-in effect writes "uv"
// or "color".
bool lepida_stack_may_deform(const LepidaEffectStack *stack, const char *field);
