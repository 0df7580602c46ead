#include "scene/api/record_api.h"

#include "assets/asset_api.h"
#include "base/suggest.h"
#include "nodes/camera.h"
#include "nodes/light.h"
#include "particles/behaviors/behavior_properties.h"
#include "particles/collision/colliders.h"
#include "particles/forces/force_types.h"
#include "particles/shapes/shape.h"
#include "scene/atmosphere.h"
#include "scene/post.h"

#include <stdio.h>

static const LepidaSchema *const basic_schemas[] = {&lepida_scene_schema,
                                                    &lepida_camera_schema,
                                                    &lepida_sun_schema,
                                                    &lepida_point_light_schema,
                                                    &lepida_object_schema,
                                                    &lepida_swarm_schema,
                                                    &lepida_material_schema,
                                                    &lepida_sky_schema,
                                                    &lepida_fog_schema,
                                                    &lepida_post_schema,
                                                    NULL};

const LepidaSchema *const *const lepida_record_schemas[] = {
    basic_schemas,           lepida_shape_schemas,    lepida_force_schemas,
    lepida_behavior_schemas, lepida_collider_schemas, NULL};

const LepidaDefinition *lepida_engine_builtin(LepidaEngine *engine, const LepidaBuiltin *builtin,
                                              LepidaError *error) {
  LepidaDefinition *definition = lepida_engine_shared(engine, builtin->name);
  if (definition) {
    return definition;
  }
  definition = lepida_builtin_define(builtin, error);
  const bool ok = definition && lepida_engine_share(engine, builtin->name, definition, error);
  lepida_release(definition);
  return ok ? definition : NULL;
}

static const LepidaSchema *search(const LepidaSchema *const *const *lists,
                                  LepidaSuggestion *suggestion) {
  for (; *lists; lists++) {
    for (const LepidaSchema *const *schema = *lists; *schema; schema++) {
      if (strcmp((*schema)->type.name, suggestion->unknown) == 0) {
        return *schema;
      }
      lepida_suggestion_consider(suggestion, (*schema)->type.name);
    }
  }
  return NULL;
}

const LepidaSchema *lepida_engine_find_schema(LepidaEngine *engine, const char *name,
                                              const char *const *other_names, LepidaError *error) {
  static const LepidaSchema *const *const generators[] = {
      lepida_primitive_schemas, lepida_butterfly_mesh_schemas, lepida_texture_schemas, NULL};
  LepidaSuggestion suggestion = {.unknown = name};
  const LepidaSchema *schema = search(lepida_record_schemas, &suggestion);
  schema = schema ? schema : search(generators, &suggestion);
  if (schema) {
    return schema;
  }
  char effect_names[2][48]; // the nearest so far, and the next to consider
  for (const LepidaBuiltin *const *builtin = lepida_builtins; *builtin; builtin++) {
    char *known = effect_names[suggestion.nearest == effect_names[0]];
    snprintf(known, sizeof effect_names[0], "effect.%s", (*builtin)->name);
    if (strcmp(known, name) == 0) {
      const LepidaDefinition *definition = lepida_engine_builtin(engine, *builtin, error);
      return definition ? &definition->schema : NULL;
    }
    lepida_suggestion_consider(&suggestion, known);
  }
  for (; other_names && *other_names; other_names++) {
    lepida_suggestion_consider(&suggestion, *other_names);
  }
  lepida_error_set_coded(error, LEPIDA_ERROR_NOT_FOUND, "unknown type '%s'%s", name,
                         lepida_suggestion_hint(&suggestion));
  return NULL;
}

bool lepida_engine_assign(const LepidaEngine *engine, LepidaRecord *record, int property,
                          LepidaValue value, LepidaError *error) {
  LepidaScene *scene = engine->callback_scene;
  const LepidaType *type = record->resource.type;
  // A renderer or another scene cannot be part of the callback's scene, so is not logged. A live
  // scene logs nothing.
  if (!scene || lepida_scene_is_live(scene) || lepida_type_is(type, "renderer") ||
      (lepida_type_is(type, "scene") && record != &scene->record)) {
    return lepida_record_set(record, property, value, error);
  }
  if (record == &scene->record &&
      (property == LEPIDA_SCENE_SEED || property == LEPIDA_SCENE_STEP_RATE ||
       property == LEPIDA_SCENE_LOOP)) {
    return lepida_fail(error, "a callback cannot change the seed or the step rate, or the loop");
  }
  return lepida_undo_log_set(&scene->undo_log, record, property, value, error);
}

bool lepida_scene_value(const LepidaScene *scene, const LepidaRecord *record, int property,
                        LepidaValue *value, LepidaError *error) {
  const LepidaSchema *schema = lepida_record_schema(record);
  const LepidaProperty *row = &schema->properties[property];
  *value = lepida_value_prototype(&record->values[property]);
  if (value->kind == LEPIDA_VALUE_NONE || !record->values[property].resource) {
    *value = record->values[property];
    return true;
  }
  if (row->axis != LEPIDA_AXIS_SCENE) {
    return lepida_fail(error, "%s.%s differs from particle to particle; use swarm:get(id)",
                       schema->type.name, row->name);
  }
  lepida_record_sample(record, property, lepida_scene_time(scene), value->components);
  lepida_property_coerce(row, value);
  return true;
}

const LepidaList *lepida_custom_to_check(const LepidaRecord *record, int property) {
  const bool is_affected = property == LEPIDA_OBJECT_CUSTOM || property == LEPIDA_OBJECT_MATERIAL;
  return is_affected && lepida_node_is_drawn(record)
             ? lepida_record_resource(record, LEPIDA_OBJECT_CUSTOM)
             : NULL;
}

bool lepida_node_reads_custom(const LepidaRecord *node, const char *name, LepidaError *warning) {
  const LepidaRecord *trail =
      lepida_as_swarm(node) ? lepida_record_resource(node, LEPIDA_SWARM_TRAIL) : NULL;
  const LepidaRecord *material =
      trail ? lepida_record_resource(trail, LEPIDA_TRAIL_MATERIAL) : NULL;
  const LepidaEffectStack trail_stack =
      material ? lepida_material_stack(material) : (LepidaEffectStack){0};
  const LepidaEffectStack stack = lepida_object_stack(node);
  return lepida_stack_check_custom_name(&trail_stack, name, warning) ||
         lepida_stack_check_custom_name(&stack, name, warning);
}
