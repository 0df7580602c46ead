// What a binding calls to construct records, and to assign and sample their properties.
#pragma once

#include "effects/builtin/builtin.h"
#include "scene/scene.h"

// The types that are constructed from their options alone. All the lists end with NULL.
extern const LepidaSchema *const *const lepida_record_schemas[];

// Returns the engine's definition of a built-in effect, which lasts as long as the engine.
const LepidaDefinition *lepida_engine_builtin(LepidaEngine *engine, const LepidaBuiltin *builtin,
                                              LepidaError *error);

// Finds one of those types, a built-in effect, or the options of a generated mesh or texture, by
// a name such as "force.gravity". An unknown name's hint also draws on `other_names`, which is NULL
// or ends with NULL.
const LepidaSchema *lepida_engine_find_schema(LepidaEngine *engine, const char *name,
                                              const char *const *other_names, LepidaError *error);

// Assigns a property. Inside a callback the assignment goes into that scene's undo log.
bool lepida_engine_assign(const LepidaEngine *engine, LepidaRecord *record, int property,
                          LepidaValue value, LepidaError *error);

// Gets a property at the scene's time: a curve is sampled, and any other value is as stored.
// Fails if the value differs between particles.
bool lepida_scene_value(const LepidaScene *scene, const LepidaRecord *record, int property,
                        LepidaValue *value, LepidaError *error);

// Returns the custom data whose names to check after `property` has been assigned, or NULL.
// For a new record, pass LEPIDA_OBJECT_CUSTOM.
const LepidaList *lepida_custom_to_check(const LepidaRecord *record, int property);

// Returns whether an effect of the node or its trail reads the name, or else sets a warning.
bool lepida_node_reads_custom(const LepidaRecord *node, const char *name, LepidaError *warning);
