// What a binding calls to define a user's effect, and to make the materials of a model.
#pragma once

#include "assets/model.h"
#include "effects/material.h"

// Returns the property of a uniform, with the type of its default: a number, vector, colour,
// boolean or texture. Any other default gives a property whose `initial` is none.
LepidaProperty lepida_uniform_from_default(const char *name, LepidaValue initial);

// Adds such a uniform, or an enum. If it has no default, it fails, and `actual` describes the
// value.
bool lepida_definition_declare_uniform(LepidaDefinition *definition, const LepidaProperty *uniform,
                                       const char *actual, LepidaError *error);

// The options of a definition, which end with NULL; and for each hook, those for its GLSL and file.
extern const char *const lepida_definition_options[];
extern const char *const lepida_hook_options[LEPIDA_HOOK_COUNT][2];

// The types of `crease` and of a default of custom data.
extern const LepidaProperty lepida_crease_property, lepida_custom_default_property;

// Sets a hook from `source.glsl` or from the file at `path`. Either or both may be NULL.
bool lepida_definition_declare_hook(LepidaDefinition *definition, LepidaHook hook,
                                    LepidaSource source, const char *path, LepidaError *error);

// These fail for a term that `actual` describes, and if there are no terms.
bool lepida_term_type_error(const char *actual, LepidaError *error);
bool lepida_terms_check(const LepidaTerms *terms, LepidaError *error);

LepidaRecord *lepida_material_from_model(const LepidaModelMaterial *source, LepidaError *error);
