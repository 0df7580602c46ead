#include "c_api/fields.h"

#include "animation/curve.h"
#include "particles/emit/emission.h"
#include "platform/display_api.h"
#include "platform/scene_bounds.h"
#include "scene/api/scene_api.h"
#include "scene/api/swarm_api.h"

#include <stdio.h>

static LepidaList *new_list(LepidaCall *call, size_t count) {
  return call->ok ? lepida_call_keep(call, lepida_list_new(&lepida_list_type, count, &call->error))
                  : NULL;
}

LepidaValue lepida_field_string(LepidaCall *call, const char *text) {
  return lepida_value_of(call->ok ? lepida_call_keep(call, lepida_string_new(text, &call->error))
                                  : NULL);
}

LepidaValue lepida_field_list(LepidaCall *call, const char *const *names, const LepidaValue *values,
                              size_t count) {
  LepidaList *list = new_list(call, count);
  for (size_t i = 0; list && i < count; i++) {
    list->items[i].name =
        names ? lepida_retain(lepida_field_string(call, names[i]).resource) : NULL;
    lepida_value_assign(&list->items[i].value, values ? values[i] : (LepidaValue){0});
  }
  return lepida_value_of(call->ok ? list : NULL);
}

static LepidaValue corners(LepidaCall *call, LepidaBox box) {
  const LepidaValue values[] = {LEPIDA_VEC3(box.min.x, box.min.y, box.min.z),
                                LEPIDA_VEC3(box.max.x, box.max.y, box.max.z)};
  return lepida_box_is_empty(box) ? (LepidaValue){0} : lepida_field_list(call, NULL, values, 2);
}

static LepidaValue scene_time(LepidaCall *call, void *scene) {
  (void)call;
  return lepida_value_number(lepida_scene_time(scene));
}

static LepidaValue scene_nodes(LepidaCall *call, void *scene) {
  const LepidaNodeList *nodes = &((LepidaScene *)scene)->nodes;
  LepidaList *list = new_list(call, nodes->count);
  size_t count = 0;
  for (size_t i = 0; list && i < nodes->count; i++) {
    if (nodes->entries[i].node != nodes->gap) {
      lepida_value_assign(&list->items[count++].value, lepida_value_of(nodes->entries[i].node));
    }
  }
  if (list) {
    list->count = count;
  }
  return lepida_value_of(list);
}

static LepidaValue scene_bounds(LepidaCall *call, void *scene) {
  LepidaWorkers *workers = call->context->engine.workers;
  LepidaDisplay *display = lepida_call_keep(call, lepida_measuring_display(&call->error));
  LepidaSceneBounds bounds;
  call->ok = display && lepida_scene_sync(scene, workers, &call->error) &&
             lepida_scene_bounds(scene, display, workers, &bounds, &call->error);
  return call->ok ? corners(call, bounds.all) : (LepidaValue){0};
}

static const LepidaSwarm *synced(LepidaCall *call, LepidaSwarm *swarm) {
  call->ok = lepida_swarm_sync(swarm, call->context->engine.workers, &call->error);
  return swarm;
}

static LepidaValue swarm_count(LepidaCall *call, void *swarm) {
  const size_t count = lepida_swarm_count(synced(call, swarm));
  return lepida_value_number((double)count);
}

static LepidaValue swarm_born(LepidaCall *call, void *swarm) {
  return lepida_value_number((double)synced(call, swarm)->spawned.born);
}

static LepidaValue swarm_playing(LepidaCall *call, void *swarm) {
  const bool is_playing = !lepida_emission_is_over(synced(call, swarm));
  return (LepidaValue)LEPIDA_BOOLEAN(is_playing);
}

static LepidaValue mesh_bounds(LepidaCall *call, void *mesh) {
  return corners(call, ((LepidaMesh *)mesh)->bounds);
}

static LepidaValue renderer_driver(LepidaCall *call, void *display) {
  LepidaGpuInfo driver;
  call->ok = lepida_display_driver(display, &driver, &call->error);
  char text[512] = "";
  if (call->ok) {
    snprintf(text, sizeof text, "%s, OpenGL %s", driver.name, driver.version);
  }
  return lepida_field_string(call, text);
}

static LepidaValue curve_keys(LepidaCall *call, void *resource) {
  const LepidaCurve *curve = resource;
  LepidaList *list = new_list(call, curve->count);
  for (size_t i = 0; list && i < curve->count; i++) {
    const LepidaCurveKey *key = &curve->keys[i];
    const LepidaValue parts[] = {LEPIDA_NUMBER(key->time), key->value,
                                 key->in_slope.kind ? key->in_slope : (LepidaValue){0},
                                 key->out_slope.kind ? key->out_slope : (LepidaValue){0}};
    lepida_value_assign(&list->items[i].value, lepida_field_list(call, NULL, parts, 4));
  }
  return lepida_value_of(list);
}

static LepidaValue curve_interpolation(LepidaCall *call, void *curve) {
  return lepida_field_string(call,
                             lepida_interpolation_names[((LepidaCurve *)curve)->interpolation]);
}

static LepidaValue curve_wrap(LepidaCall *call, void *curve) {
  return lepida_field_string(call, lepida_wrap_names[((LepidaCurve *)curve)->wrap]);
}

static LepidaValue random_values(LepidaCall *call, void *resource) {
  const LepidaList *random = resource;
  LepidaList *list = new_list(call, random->count);
  for (size_t i = 0; list && i < list->count; i++) {
    lepida_value_assign(&list->items[i].value, random->items[i].value);
  }
  return lepida_value_of(list);
}

static LepidaValue choice_weights(LepidaCall *call, void *resource) {
  const LepidaList *choice = resource;
  LepidaList *list = choice->weights ? new_list(call, choice->count) : NULL;
  for (size_t i = 0; list && i < list->count; i++) {
    list->items[i].value = lepida_value_number(choice->weights[i]);
  }
  return lepida_value_of(list);
}

// Defines a reader that only converts a member.
#define MEMBER(function, type, expression)                                                         \
  static LepidaValue function(LepidaCall *call, void *resource) {                                  \
    const type *self = resource;                                                                   \
    (void)call;                                                                                    \
    return expression;                                                                             \
  }

MEMBER(mesh_vertex_count, LepidaMesh, lepida_value_number((double)self->vertex_count))
MEMBER(mesh_triangle_count, LepidaMesh, lepida_value_number((double)self->triangle_count))
MEMBER(texture_width, LepidaTexture, lepida_value_number(self->width))
MEMBER(texture_height, LepidaTexture, lepida_value_number(self->height))
MEMBER(choice_link, LepidaList, lepida_value_of(self->link))

static const struct {
  const char *type, *name;
  LepidaFieldReader *read;
} fields[] = {
    {"scene", "time", scene_time},
    {"scene", "nodes", scene_nodes},
    {"scene", "bounds", scene_bounds},
    {"particles", "count", swarm_count},
    {"particles", "born", swarm_born},
    {"particles", "playing", swarm_playing},
    {"mesh", "vertex_count", mesh_vertex_count},
    {"mesh", "triangle_count", mesh_triangle_count},
    {"mesh", "bounds", mesh_bounds},
    {"texture", "width", texture_width},
    {"texture", "height", texture_height},
    {"renderer", "driver", renderer_driver},
    {"curve", "keys", curve_keys},
    {"curve", "interpolation", curve_interpolation},
    {"curve", "wrap", curve_wrap},
    {"range", "values", random_values},
    {"choice", "values", random_values},
    {"choice", "weights", choice_weights},
    {"choice", "link", choice_link},
};

LepidaFieldReader *lepida_field_find(const LepidaType *type, const char *name) {
  for (size_t i = 0; i < LEPIDA_COUNT(fields); i++) {
    if (strcmp(fields[i].name, name) == 0 && lepida_type_is(type, fields[i].type)) {
      return fields[i].read;
    }
  }
  return NULL;
}

void lepida_fields_suggest(const LepidaType *type, LepidaSuggestion *suggestion) {
  for (size_t i = 0; i < LEPIDA_COUNT(fields); i++) {
    if (lepida_type_is(type, fields[i].type)) {
      lepida_suggestion_consider(suggestion, fields[i].name);
    }
  }
}
