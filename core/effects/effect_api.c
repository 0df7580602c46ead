#include "effects/effect_api.h"

LepidaProperty lepida_uniform_from_default(const char *name, LepidaValue initial) {
  const LepidaValue prototype = lepida_value_prototype(&initial);
  LepidaProperty row = {name, LEPIDA_IS_VECTOR_IN(prototype.width, -LEPIDA_HUGE, LEPIDA_HUGE),
                        LEPIDA_ANIMATED};
  if (prototype.kind == LEPIDA_VALUE_NUMBER) {
    row.kind = LEPIDA_KIND_NUMBER;
  } else if (prototype.kind == LEPIDA_VALUE_COLOR) {
    row = (LepidaProperty){name, LEPIDA_IS_OPTIONAL_COLOR, LEPIDA_ANIMATED};
  } else if (initial.kind == LEPIDA_VALUE_BOOLEAN) {
    row = (LepidaProperty){name, LEPIDA_KIND_BOOLEAN};
  } else if (lepida_value_as(&initial, &lepida_texture_type)) {
    row = (LepidaProperty){name, LEPIDA_IS_RESOURCE("texture")};
  } else if (prototype.kind != LEPIDA_VALUE_VECTOR) {
    return row;
  }
  row.initial = initial;
  return row;
}

bool lepida_definition_declare_uniform(LepidaDefinition *definition, const LepidaProperty *uniform,
                                       const char *actual, LepidaError *error) {
  if (uniform->initial.kind == LEPIDA_VALUE_NONE) {
    return lepida_fail(error,
                       "uniforms.%s must be a number, a vector, a colour, a boolean, a texture or "
                       "a list of up to %d strings, not %s",
                       uniform->name, LEPIDA_MAX_CHOICES, actual);
  }
  return lepida_definition_add_uniform(definition, uniform, error);
}

const char *const lepida_definition_options[] = {
    "name",   "uniforms",    "custom",   "clocks",        "reach", "crease",
    "vertex", "vertex_file", "fragment", "fragment_file", NULL};

const char *const lepida_hook_options[LEPIDA_HOOK_COUNT][2] = {
    [LEPIDA_HOOK_VERTEX] = {"vertex", "vertex_file"},
    [LEPIDA_HOOK_FRAGMENT] = {"fragment", "fragment_file"}};

const LepidaProperty lepida_crease_property = {"crease", LEPIDA_IS_NUMBER(0)};
const LepidaProperty lepida_custom_default_property = {LEPIDA_IS_QUANTITY};

bool lepida_term_type_error(const char *actual, LepidaError *error) {
  return lepida_fail(error, "a term is a name or a number, not %s", actual);
}

bool lepida_terms_check(const LepidaTerms *terms, LepidaError *error) {
  return terms->count > 0 || lepida_fail(error, "the list is empty");
}

bool lepida_definition_declare_hook(LepidaDefinition *definition, LepidaHook hook,
                                    LepidaSource source, const char *path, LepidaError *error) {
  if (source.glsl && path) {
    return lepida_fail(error, "give %s or %s, not both", lepida_hook_options[hook][0],
                       lepida_hook_options[hook][1]);
  }
  if (!path) {
    return !source.glsl || lepida_definition_set_hook(definition, hook, source, error);
  }
  char *glsl = lepida_source_read(path, error);
  const bool ok =
      glsl && (lepida_definition_set_hook(definition, hook, (LepidaSource){glsl, path, 1}, error) ||
               lepida_fail_prefixed(error, "%s: ", path));
  lepida_free(glsl);
  return ok;
}

LepidaRecord *lepida_material_from_model(const LepidaModelMaterial *source, LepidaError *error) {
  const LepidaMaterialParams *params = &source->params;
  const vec4s color = params->color;
  const vec3s specular = params->specular;
  const vec3s emissive = params->emissive;
  const bool glows = !glms_vec3_eq(emissive, 0);
  const LepidaTextureWrap *wrap = params->sampler.wrap;
  const LepidaPbrParams *pbr = &params->pbr;
  const bool is_shiny = !glms_vec3_eq(specular, 0);
  const int shading = params->unlit    ? LEPIDA_SHADING_UNLIT
                      : params->is_pbr ? LEPIDA_SHADING_PBR
                      : is_shiny       ? LEPIDA_SHADING_PHONG
                                       : LEPIDA_SHADING_LAMBERT;
  const struct {
    int property;
    bool is_set;
    LepidaValue value;
  } options[] = {
      {LEPIDA_MATERIAL_SHADING, true, LEPIDA_NUMBER(shading)},
      {LEPIDA_MATERIAL_COLOR, true, LEPIDA_COLOR(color.x, color.y, color.z, color.w)},
      {LEPIDA_MATERIAL_TEXTURE, true, lepida_value_of(source->texture)},
      {LEPIDA_MATERIAL_TEXTURE_WRAP, true, LEPIDA_NUMBER(wrap[0])},
      {LEPIDA_MATERIAL_TEXTURE_WRAP_V, wrap[1] != wrap[0], LEPIDA_NUMBER(wrap[1])},
      {LEPIDA_MATERIAL_TEXTURE_FILTER, params->sampler.is_nearest,
       LEPIDA_NUMBER(LEPIDA_TEXTURE_FILTER_NEAREST)},
      {LEPIDA_MATERIAL_EMISSIVE, glows, LEPIDA_COLOR(emissive.x, emissive.y, emissive.z, 1)},
      {LEPIDA_MATERIAL_EMISSIVE_STRENGTH, glows && params->emissive_strength > 0,
       LEPIDA_NUMBER(params->emissive_strength)},
      {LEPIDA_MATERIAL_EMISSIVE_TEXTURE, glows, lepida_value_of(source->emissive_texture)},
      {LEPIDA_MATERIAL_CUTOFF, params->cutoff > 0, LEPIDA_NUMBER(params->cutoff)},
      {LEPIDA_MATERIAL_BLEND, params->blends, LEPIDA_NUMBER(LEPIDA_BLEND_ALPHA)},
      {LEPIDA_MATERIAL_TWO_SIDED, params->two_sided, LEPIDA_BOOLEAN(true)},
      {LEPIDA_MATERIAL_SPECULAR_COLOR, is_shiny,
       LEPIDA_COLOR(specular.x, specular.y, specular.z, 1)},
      {LEPIDA_MATERIAL_SHININESS, is_shiny, LEPIDA_NUMBER(params->shininess)},
      {LEPIDA_MATERIAL_METALLIC, params->is_pbr, LEPIDA_NUMBER(pbr->metallic)},
      {LEPIDA_MATERIAL_ROUGHNESS, params->is_pbr, LEPIDA_NUMBER(pbr->roughness)},
      {LEPIDA_MATERIAL_METALLIC_ROUGHNESS_TEXTURE, true,
       lepida_value_of(source->metallic_roughness_texture)},
      {LEPIDA_MATERIAL_NORMAL_TEXTURE, true, lepida_value_of(source->normal_texture)},
      {LEPIDA_MATERIAL_NORMAL_SCALE, source->normal_texture, LEPIDA_NUMBER(pbr->normal_scale)},
      {LEPIDA_MATERIAL_OCCLUSION_TEXTURE, true, lepida_value_of(source->occlusion_texture)},
      {LEPIDA_MATERIAL_OCCLUSION_STRENGTH, source->occlusion_texture,
       LEPIDA_NUMBER(pbr->occlusion_strength)},
      {LEPIDA_MATERIAL_TRANSLUCENCY, pbr->translucency > 0, LEPIDA_NUMBER(pbr->translucency)},
      {LEPIDA_MATERIAL_IRIDESCENCE, pbr->iridescence > 0, LEPIDA_NUMBER(pbr->iridescence)},
      {LEPIDA_MATERIAL_IRIDESCENCE_IOR, pbr->iridescence > 0, LEPIDA_NUMBER(pbr->iridescence_ior)},
      {LEPIDA_MATERIAL_IRIDESCENCE_THICKNESS, pbr->iridescence > 0,
       LEPIDA_NUMBER(pbr->iridescence_thickness)},
      {LEPIDA_MATERIAL_IRIDESCENCE_TEXTURE, pbr->iridescence > 0,
       lepida_value_of(source->iridescence_texture)},
  };
  LepidaRecord *material = lepida_record_new(&lepida_material_schema, error);
  for (size_t i = 0; material && i < LEPIDA_COUNT(options); i++) {
    if (options[i].is_set &&
        !lepida_record_init_value(material, options[i].property, options[i].value, error)) {
      lepida_release(material);
      return NULL;
    }
  }
  return material;
}
