#include "effects/material.h"

#include "base/suggest.h"
#include "effects/glsl_names.h"

#include <string.h>

// clang-format off
static const char *const shadings[] = {
    [LEPIDA_SHADING_LAMBERT] = "lambert", [LEPIDA_SHADING_PHONG] = "phong",
    [LEPIDA_SHADING_UNLIT] = "unlit", [LEPIDA_SHADING_SHADOW_CATCHER] = "shadow_catcher",
    [LEPIDA_SHADING_PBR] = "pbr", NULL};
static const char *const wraps[] = {
    [LEPIDA_TEXTURE_WRAP_AUTO] = "auto", [LEPIDA_TEXTURE_WRAP_REPEAT] = "repeat",
    [LEPIDA_TEXTURE_WRAP_CLAMP] = "clamp", [LEPIDA_TEXTURE_WRAP_MIRROR] = "mirror", NULL};
static const char *const v_wraps[] = {
    [LEPIDA_TEXTURE_WRAP_AUTO] = "same", [LEPIDA_TEXTURE_WRAP_REPEAT] = "repeat",
    [LEPIDA_TEXTURE_WRAP_CLAMP] = "clamp", [LEPIDA_TEXTURE_WRAP_MIRROR] = "mirror", NULL};
static const char *const filters[] = {
    [LEPIDA_TEXTURE_FILTER_LINEAR] = "linear", [LEPIDA_TEXTURE_FILTER_NEAREST] = "nearest", NULL};
static const char *const blends[] = {
    [LEPIDA_BLEND_NONE] = "none", [LEPIDA_BLEND_ALPHA] = "alpha",
    [LEPIDA_BLEND_ADDITIVE] = "additive", NULL};
static const char *const back_normals[] = {
    [LEPIDA_BACK_NORMAL_FLIP] = "flip", [LEPIDA_BACK_NORMAL_KEEP] = "keep", NULL};
static const char *const tints[] = {
    [LEPIDA_TINT_MULTIPLY] = "multiply", [LEPIDA_TINT_ADD] = "add", NULL};
static const char *const normals[] = {
    [LEPIDA_NORMALS_DEFORMED] = "deformed", [LEPIDA_NORMALS_REST] = "rest", NULL};
static const LepidaProperty effect = {LEPIDA_IS_RESOURCE("effect")};

#define IS_TEXTURES LEPIDA_IS_RESOURCE("texture"), .flags = LEPIDA_PER_PARTICLE

static const LepidaProperty properties[] = {
  [LEPIDA_MATERIAL_SHADING] = {"shading", LEPIDA_IS_ENUM(shadings),
    .help = "\"lambert\" is diffuse, \"phong\" adds highlights, \"pbr\" is glTF's metallic-roughness model, \"unlit\" ignores lights, and \"shadow_catcher\" shows only shadows."},
  [LEPIDA_MATERIAL_COLOR] = {"color", LEPIDA_IS_COLOR(1, 1, 1), LEPIDA_ANIMATED,
    .help = "Base colour, which multiplies the texture."},
  [LEPIDA_MATERIAL_BRIGHTNESS] = {"brightness", LEPIDA_IS_NUMBER_IN(1, 0, 1000), LEPIDA_ANIMATED,
    .help = "Linear multiplier of `color`. Above 1, a glow can saturate to white."},
  [LEPIDA_MATERIAL_TEXTURE] = {"texture", IS_TEXTURES,
    .help = "Base colour (albedo) texture. An object uses the first item of a choice."},
  [LEPIDA_MATERIAL_TEXTURE_WRAP] = {"texture_wrap", LEPIDA_IS_ENUM(wraps),
    .help = "Texture wrap mode; \"auto\" repeats only if the mesh has UVs outside 0 to 1."},
  [LEPIDA_MATERIAL_TEXTURE_WRAP_V] = {"texture_wrap_v", LEPIDA_IS_ENUM(v_wraps),
    .help = "Wrap mode along v, where it differs from `texture_wrap`."},
  [LEPIDA_MATERIAL_TEXTURE_FILTER] = {"texture_filter", LEPIDA_IS_ENUM(filters),
    .help = "Texture filter; \"nearest\" keeps the edges of texels sharp, as for pixel art."},
  [LEPIDA_MATERIAL_EMISSIVE] = {"emissive", LEPIDA_IS_OPTIONAL_COLOR, LEPIDA_ANIMATED,
    .help = "Colour of a glow that is added after lighting. The default is none, or white with `emissive_texture`."},
  [LEPIDA_MATERIAL_EMISSIVE_STRENGTH] = {"emissive_strength", LEPIDA_IS_NONNEGATIVE(1), LEPIDA_ANIMATED,
    .help = "Linear multiplier of `emissive`."},
  [LEPIDA_MATERIAL_EMISSIVE_TEXTURE] = {"emissive_texture", IS_TEXTURES,
    .help = "Multiplies `emissive`. It has the same UVs, wrap modes, filter and flipbook as `texture`."},
  [LEPIDA_MATERIAL_METALLIC] = {"metallic", LEPIDA_IS_NUMBER_IN(0, 0, 1), LEPIDA_ANIMATED,
    .help = "PBR: 1 is a metal, whose reflections have the base colour, and 0 is any other surface."},
  [LEPIDA_MATERIAL_ROUGHNESS] = {"roughness", LEPIDA_IS_NUMBER_IN(0.5, 0, 1), LEPIDA_ANIMATED,
    .help = "PBR: 0 is a mirror, and 1 is matt."},
  [LEPIDA_MATERIAL_METALLIC_ROUGHNESS_TEXTURE] = {"metallic_roughness_texture", IS_TEXTURES,
    .help = "PBR: its green multiplies `roughness`, and its blue `metallic`."},
  [LEPIDA_MATERIAL_NORMAL_TEXTURE] = {"normal_texture", IS_TEXTURES,
    .help = "Tangent-space normal map, in which red points right in the image, and green up."},
  [LEPIDA_MATERIAL_NORMAL_SCALE] = {"normal_scale", LEPIDA_IS_NUMBER_IN(1, -1000, 1000), LEPIDA_ANIMATED,
    .help = "Multiplies the slopes of `normal_texture`."},
  [LEPIDA_MATERIAL_OCCLUSION_TEXTURE] = {"occlusion_texture", IS_TEXTURES,
    .help = "Baked ambient occlusion: its red multiplies the light from the sky and `ambient`."},
  [LEPIDA_MATERIAL_OCCLUSION_STRENGTH] = {"occlusion_strength", LEPIDA_IS_NUMBER_IN(1, 0, 1), LEPIDA_ANIMATED,
    .help = "How much of `occlusion_texture` applies."},
  [LEPIDA_MATERIAL_IRIDESCENCE] = {"iridescence", LEPIDA_IS_NUMBER_IN(0, 0, 1), LEPIDA_ANIMATED,
    .help = "PBR: how much of the surface has a thin film, whose colour shifts with the angle."},
  [LEPIDA_MATERIAL_IRIDESCENCE_IOR] = {"iridescence_ior", LEPIDA_IS_NUMBER_IN(1.3, 1, 5), LEPIDA_ANIMATED,
    .help = "PBR: the film's index of refraction."},
  [LEPIDA_MATERIAL_IRIDESCENCE_THICKNESS] = {"iridescence_thickness", LEPIDA_IS_NUMBER_IN(400, 0, 10000), LEPIDA_ANIMATED,
    .help = "PBR: the film's thickness, in nanometres."},
  [LEPIDA_MATERIAL_IRIDESCENCE_TEXTURE] = {"iridescence_texture", IS_TEXTURES,
    .help = "PBR: its red multiplies `iridescence`."},
  [LEPIDA_MATERIAL_CUTOFF] = {"cutoff", LEPIDA_IS_OPTIONAL_NUMBER(0, 1), LEPIDA_ANIMATED,
    .help = "Alpha cutout threshold: lower alpha makes a hole, in the shadow too."},
  [LEPIDA_MATERIAL_BLEND] = {"blend", LEPIDA_IS_ENUM(blends),
    .help = "Blend mode: opaque, alpha blending (transparency), or additive and scaled by alpha."},
  [LEPIDA_MATERIAL_SOFT_EDGE] = {"soft_edge", LEPIDA_IS_NONNEGATIVE(0), LEPIDA_ANIMATED,
    .help = "Soft particles: a blended surface fades out within this distance of an opaque one."},
  [LEPIDA_MATERIAL_TWO_SIDED] = {"two_sided", LEPIDA_IS_BOOLEAN(false),
    .help = "Draws back faces too, instead of culling them."},
  [LEPIDA_MATERIAL_BACK_NORMAL] = {"back_normal", LEPIDA_IS_ENUM(back_normals),
    .help = "Whether a back face is lit with its normal flipped, or the same as its front."},
  [LEPIDA_MATERIAL_BACK_TEXTURE] = {"back_texture", IS_TEXTURES,
    .help = "Replaces the colour of `texture` on the back faces of a two-sided surface. The alpha stays the front's."},
  [LEPIDA_MATERIAL_BACK_METALLIC] = {"back_metallic", LEPIDA_IS_OPTIONAL_NUMBER(0, 1), LEPIDA_ANIMATED,
    .help = "PBR: `metallic` for back faces. The default is the front's."},
  [LEPIDA_MATERIAL_BACK_IRIDESCENCE] = {"back_iridescence", LEPIDA_IS_OPTIONAL_NUMBER(0, 1), LEPIDA_ANIMATED,
    .help = "PBR: `iridescence` for back faces. The default is the front's."},
  [LEPIDA_MATERIAL_TRANSLUCENCY] = {"translucency", LEPIDA_IS_NUMBER_IN(0, 0, 1), LEPIDA_ANIMATED,
    .help = "Fraction of the light from behind that shows through, as through a wing."},
  [LEPIDA_MATERIAL_TINT] = {"tint", LEPIDA_IS_ENUM(tints),
    .help = "How vertex and particle colours combine with `color`."},
  [LEPIDA_MATERIAL_AMBIENT_COLOR] = {"ambient_color", LEPIDA_IS_OPTIONAL_COLOR, LEPIDA_ANIMATED,
    .help = "Phong: the colour under ambient light. The default is the surface's own colour."},
  [LEPIDA_MATERIAL_SPECULAR_COLOR] = {"specular_color", LEPIDA_IS_COLOR(1, 1, 1), LEPIDA_ANIMATED,
    .help = "Phong: the colour of specular highlights."},
  [LEPIDA_MATERIAL_SHININESS] = {"shininess", LEPIDA_IS_NONNEGATIVE(32), LEPIDA_ANIMATED,
    .help = "Phong: the specular exponent. Higher values give smaller highlights."},
  [LEPIDA_MATERIAL_NORMALS] = {"normals", LEPIDA_IS_ENUM(normals),
    .help = "Whether lighting uses the normals of the deformed mesh or of the mesh at rest."},
  [LEPIDA_MATERIAL_EFFECTS] = {"effects", LEPIDA_IS_LIST(&effect, LEPIDA_MAX_EFFECTS),
    .help = "The effect stack. Effects run in this order, in the mesh's own space."},
};
// clang-format on

const LepidaSchema lepida_material_schema = {
    LEPIDA_SCHEMA("material", "material", properties),
    .help = "Shading options and a stack of effects. Objects and swarms can share one.",
};

int lepida_material_blend(const LepidaRecord *material) {
  return lepida_record_integer(material, LEPIDA_MATERIAL_SHADING) == LEPIDA_SHADING_SHADOW_CATCHER
             ? LEPIDA_BLEND_ALPHA
             : lepida_record_integer(material, LEPIDA_MATERIAL_BLEND);
}

LepidaSampler lepida_material_sampler(const LepidaRecord *material, bool uvs_tile) {
  const int filter = lepida_record_integer(material, LEPIDA_MATERIAL_TEXTURE_FILTER);
  const LepidaTextureWrap v = lepida_record_integer(material, LEPIDA_MATERIAL_TEXTURE_WRAP_V);
  LepidaTextureWrap u = lepida_record_integer(material, LEPIDA_MATERIAL_TEXTURE_WRAP);
  if (u == LEPIDA_TEXTURE_WRAP_AUTO) {
    u = uvs_tile ? LEPIDA_TEXTURE_WRAP_REPEAT : LEPIDA_TEXTURE_WRAP_CLAMP;
  }
  return (LepidaSampler){{u, v == LEPIDA_TEXTURE_WRAP_AUTO ? u : v},
                         filter == LEPIDA_TEXTURE_FILTER_NEAREST};
}

// clang-format off
static const int map_properties[LEPIDA_MAP_COUNT] = {
    [LEPIDA_MAP_COLOR] = LEPIDA_MATERIAL_TEXTURE,
    [LEPIDA_MAP_BACK] = LEPIDA_MATERIAL_BACK_TEXTURE,
    [LEPIDA_MAP_EMISSIVE] = LEPIDA_MATERIAL_EMISSIVE_TEXTURE,
    [LEPIDA_MAP_NORMAL] = LEPIDA_MATERIAL_NORMAL_TEXTURE,
    [LEPIDA_MAP_OCCLUSION] = LEPIDA_MATERIAL_OCCLUSION_TEXTURE,
    [LEPIDA_MAP_METALLIC_ROUGHNESS] = LEPIDA_MATERIAL_METALLIC_ROUGHNESS_TEXTURE,
    [LEPIDA_MAP_IRIDESCENCE] = LEPIDA_MATERIAL_IRIDESCENCE_TEXTURE,
};
// clang-format on

bool lepida_material_leaves_out(const LepidaRecord *material, int index) {
  const LepidaList *map = lepida_value_as_random(&material->values[index]);
  const LepidaList *texture = lepida_value_as_random(&material->values[LEPIDA_MATERIAL_TEXTURE]);
  return map && map->link &&
         !(texture && texture->link && texture->link_stream == map->link_stream &&
           texture->count == map->count);
}

LepidaMaterialMaps lepida_material_maps(const LepidaRecord *material, bool takes_choices) {
  const int shading = lepida_record_integer(material, LEPIDA_MATERIAL_SHADING);
  const bool is_used[LEPIDA_MAP_COUNT] = {
      [LEPIDA_MAP_COLOR] = true,
      [LEPIDA_MAP_BACK] = lepida_record_flag(material, LEPIDA_MATERIAL_TWO_SIDED),
      [LEPIDA_MAP_EMISSIVE] = true,
      [LEPIDA_MAP_NORMAL] = shading != LEPIDA_SHADING_UNLIT,
      [LEPIDA_MAP_OCCLUSION] = shading != LEPIDA_SHADING_UNLIT,
      [LEPIDA_MAP_METALLIC_ROUGHNESS] = shading == LEPIDA_SHADING_PBR,
      [LEPIDA_MAP_IRIDESCENCE] = lepida_material_is_iridescent(material),
  };
  LepidaMaterialMaps maps = {0};
  for (int map = 0; map < LEPIDA_MAP_COUNT; map++) {
    const LepidaValue *value = &material->values[map_properties[map]];
    if (is_used[map] && !lepida_material_leaves_out(material, map_properties[map])) {
      maps.of[map] = takes_choices ? value->resource : lepida_value_asset(value, 0);
    }
  }
  return maps;
}

bool lepida_material_check_choices(const LepidaRecord *material, LepidaError *error) {
  const size_t textures = lepida_value_asset_count(&material->values[LEPIDA_MATERIAL_TEXTURE]);
  for (int map = 0; map < LEPIDA_MAP_COUNT; map++) {
    const size_t count = lepida_value_asset_count(&material->values[map_properties[map]]);
    if (count > 1 && count != textures &&
        !lepida_material_leaves_out(material, map_properties[map])) {
      return lepida_fail(error,
                         "the material's %s is a choice of %zu, so its texture must be a choice "
                         "of %zu too: a particle picks the same item of each",
                         properties[map_properties[map]].name, count, count);
    }
  }
  return true;
}

bool lepida_material_is_iridescent(const LepidaRecord *material) {
  return lepida_record_integer(material, LEPIDA_MATERIAL_SHADING) == LEPIDA_SHADING_PBR &&
         !lepida_material_leaves_out(material, LEPIDA_MATERIAL_IRIDESCENCE_TEXTURE) &&
         (!lepida_record_is_initial(material, LEPIDA_MATERIAL_IRIDESCENCE) ||
          lepida_record_has(material, LEPIDA_MATERIAL_BACK_IRIDESCENCE));
}

static float side_factor(const LepidaRecord *material, int front, int back, bool is_back,
                         double time) {
  const bool has_own = is_back && lepida_record_has(material, back);
  return (float)lepida_record_number(material, has_own ? back : front, time);
}

LepidaMaterialFactors lepida_material_factors(const LepidaRecord *material, bool is_back,
                                              double time) {
  const float metallic =
      side_factor(material, LEPIDA_MATERIAL_METALLIC, LEPIDA_MATERIAL_BACK_METALLIC, is_back, time);
  return (LepidaMaterialFactors){
      (float)lepida_record_number(material, LEPIDA_MATERIAL_OCCLUSION_STRENGTH, time),
      (float)lepida_record_number(material, LEPIDA_MATERIAL_ROUGHNESS, time),
      lepida_material_leaves_out(material, LEPIDA_MATERIAL_METALLIC_ROUGHNESS_TEXTURE) ? 0
                                                                                       : metallic,
      side_factor(material, LEPIDA_MATERIAL_IRIDESCENCE, LEPIDA_MATERIAL_BACK_IRIDESCENCE, is_back,
                  time),
  };
}

LepidaEffectStack lepida_material_stack(const LepidaRecord *material) {
  const LepidaList *effects = lepida_record_resource(material, LEPIDA_MATERIAL_EFFECTS);
  LepidaEffectStack stack = {.count = (int)lepida_list_count(effects)};
  for (int i = 0; i < stack.count; i++) {
    stack.effects[i] = lepida_list_resource(effects, (size_t)i);
    stack.definitions[i] = lepida_effect_definition(stack.effects[i]);
  }
  return stack;
}

bool lepida_stack_has_hook(const LepidaEffectStack *stack, LepidaHook hook) {
  bool has_hook = false;
  for (int i = 0; i < stack->count; i++) {
    has_hook |= stack->definitions[i]->hooks[hook].glsl != NULL;
  }
  return has_hook;
}

LepidaCreases lepida_stack_creases(const LepidaEffectStack *stack) {
  LepidaCreases creases = {0};
  for (int i = 0; i < stack->count; i++) {
    if (stack->definitions[i]->has_crease) {
      // The built-in effects that have a crease fold wings.
      creases.between_wings |= (unsigned)(stack->definitions[i]->cpu != NULL) << creases.count;
      creases.u[creases.count++] = stack->definitions[i]->crease;
    }
  }
  return creases;
}

bool lepida_stack_check_custom_name(const LepidaEffectStack *stack, const char *name,
                                    LepidaError *error) {
  LepidaSuggestion suggestion = {.unknown = name};
  for (int i = 0; i < stack->count; i++) {
    const LepidaDefinition *definition = stack->definitions[i];
    for (int j = 0; j < definition->custom_count; j++) {
      if (strcmp(definition->custom[j].name, name) == 0) {
        return true;
      }
      lepida_suggestion_consider(&suggestion, definition->custom[j].name);
    }
  }
  return lepida_fail(error, "no effect of the material reads the custom data '%s'%s", name,
                     lepida_suggestion_hint(&suggestion));
}

bool lepida_stack_may_deform(const LepidaEffectStack *stack, const char *field) {
  bool may = false;
  for (int slot = 0; slot < stack->count; slot++) {
    const char *glsl = stack->definitions[slot]->hooks[LEPIDA_HOOK_VERTEX].glsl;
    may |= glsl && !stack->definitions[slot]->cpu && lepida_glsl_may_write(glsl, field);
  }
  return may;
}
