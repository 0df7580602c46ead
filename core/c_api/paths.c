// Gets and sets options by paths such as "material.effects[1].amount".
#include "c_api/convert.h"
#include "c_api/fields.h"
#include "properties/value_api.h"
#include "properties/weak_reference.h"
#include "scene/api/record_api.h"

#include <stdlib.h>

enum { MAX_NAME = 128 };

// One part of a path: a name, or an index from 0.
typedef struct Step {
  char name[MAX_NAME]; // empty for an index
  size_t index;        // SIZE_MAX for "[]", which is past the last item
} Step;

// Where a path has led so far.
typedef struct Place {
  LepidaValue value;              // owned, because reading a field may run callbacks
  const LepidaProperty *property; // NULL if no table describes the value
  LepidaValue owner;              // owned; the record whose option the value is, or nil
  int option;
} Place;

typedef struct Path {
  const char *text, *rest;
  Place place;
} Path;

static bool parse_step(LepidaCall *call, Path *path, Step *step) {
  const char *text = path->rest;
  const bool is_first = text == path->text;
  bool ok;
  step->name[0] = '\0';
  if (*text == '[') {
    const size_t digits = strspn(++text, "0123456789");
    step->index = digits > 0 ? strtoul(text, NULL, 10) - 1 : SIZE_MAX;
    ok = text[digits] == ']' && digits <= 9 && (digits == 0 || step->index != SIZE_MAX);
    path->rest = ok ? text + digits + 1 : "";
  } else {
    ok = is_first || *text++ == '.';
    const size_t length = strcspn(text, ".[");
    ok = ok && length > 0 && length < MAX_NAME;
    memcpy(step->name, text, ok ? length : 0);
    step->name[ok ? length : 0] = '\0';
    path->rest = text + length;
  }
  return ok ||
         lepida_call_fail(call, LEP_ERROR_NAME,
                          "'%s' is not a path such as 'forces[1].strength'; lists count from 1",
                          path->text);
}

static void move(Place *place, LepidaValue value, const LepidaProperty *property,
                 const LepidaRecord *owner, int option) {
  lepida_value_assign(&place->owner, lepida_value_of(owner));
  lepida_value_assign(&place->value, lepida_value_resolve(value));
  place->property = property;
  place->option = option;
}

static bool is_list(const Place *place) {
  return (place->property && place->property->item) ||
         lepida_value_as(&place->value, &lepida_list_type);
}

// Finds the index of a step in the place's list or map. It is the count for a new item.
static bool find_item(LepidaCall *call, const Path *path, const Step *step, size_t *index) {
  const LepidaList *list = (LepidaList *)path->place.value.resource;
  const LepidaProperty *property = path->place.property;
  const bool is_map = property ? property->kind == LEPIDA_KIND_MAP
                               : lepida_list_count(list) > 0 && list->items[0].name;
  if (is_map != (step->name[0] != '\0')) {
    return lepida_call_fail(call, LEP_ERROR_NAME, "'%s': it is a %s", path->text,
                            is_map ? "table of names, not a list"
                                   : "list, whose items have no names");
  }
  *index = is_map                    ? lepida_list_find(list, step->name)
           : step->index == SIZE_MAX ? lepida_list_count(list)
                                     : step->index;
  return true;
}

// Finds an option of the place's record, or else gets the reader of a read-only field.
static bool find_field(LepidaCall *call, const Path *path, const Step *step, int *option,
                       LepidaFieldReader **reader) {
  const LepidaResource *resource = path->place.value.resource;
  if (!resource || step->name[0] == '\0') {
    char text[64];
    return lepida_call_fail(call, LEP_ERROR_NAME, "'%s' leads through %s, which has no %s",
                            path->text, lepida_value_describe(&path->place.value, text),
                            step->name[0] ? "fields" : "items");
  }
  *option = lepida_type_find_field(resource->type, step->name);
  *reader = *option < 0 ? lepida_field_find(resource->type, step->name) : NULL;
  if (*option >= 0 || *reader) {
    return true;
  }
  LepidaSuggestion suggestion = {.unknown = step->name};
  lepida_type_suggest_fields(resource->type, &suggestion);
  lepida_fields_suggest(resource->type, &suggestion);
  return lepida_call_check(call, lepida_type_field_error(resource->type, &suggestion, &call->error),
                           LEP_ERROR_NAME);
}

static bool follow(LepidaCall *call, Path *path, const Step *step) {
  Place *place = &path->place;
  if (is_list(place)) {
    const LepidaList *list = (LepidaList *)place->value.resource;
    size_t index;
    if (!find_item(call, path, step, &index)) {
      return false;
    }
    move(place, index < lepida_list_count(list) ? list->items[index].value : (LepidaValue){0},
         place->property ? place->property->item : NULL, NULL, -1);
    return true;
  }
  int option;
  LepidaFieldReader *reader;
  if (!find_field(call, path, step, &option, &reader)) {
    return false;
  }
  const LepidaRecord *record = (LepidaRecord *)place->value.resource;
  if (reader) {
    move(place, reader(call, place->value.resource), NULL, NULL, -1);
  } else {
    move(place, record->values[option], &lepida_record_schema(record)->properties[option], record,
         option);
  }
  return call->ok;
}

// Follows all but the last step of a path. The caller frees the path, even after a failure.
static bool walk(LepidaCall *call, Path *path, LepHandle handle, const char *text, Step *last) {
  *path = (Path){text, text};
  move(&path->place, lepida_value_of(lepida_call_resource(call, handle, NULL)), NULL, NULL, -1);
  bool ok = lepida_call_require(call, text, "the path") && text && parse_step(call, path, last);
  while (ok && *path->rest) {
    ok = follow(call, path, last) && parse_step(call, path, last);
  }
  return ok;
}

static void free_path(Path *path) {
  move(&path->place, (LepidaValue){0}, NULL, NULL, -1);
}

static bool assign(LepidaCall *call, LepidaRecord *record, int option, LepidaValue value) {
  const bool ok =
      lepida_engine_assign(&call->context->engine, record, option, value, &call->error) ||
      lepida_fail_prefixed(&call->error, "%s: ", record->resource.type->name);
  if (lepida_call_check(call, ok, LEP_ERROR_VALUE)) {
    lepida_call_warn_unread(call, record, lepida_custom_to_check(record, option));
  }
  return ok;
}

static bool fail_read_only(LepidaCall *call, const Path *path) {
  return lepida_call_fail(call, LEP_ERROR_NAME, "'%s' is read-only", path->text);
}

// Assigns a copy of the place's list, with one item changed.
static bool set_item(LepidaCall *call, const Path *path, const Step *step, const LepValue *input) {
  const Place *place = &path->place;
  const LepidaList *list = (LepidaList *)place->value.resource;
  size_t index;
  if (!place->owner.resource || !place->property) {
    return fail_read_only(call, path);
  }
  if (!find_item(call, path, step, &index)) {
    return false;
  }
  if (index > lepida_list_count(list)) {
    return lepida_call_fail(call, LEP_ERROR_NAME,
                            "'%s': the list has %zu, and grows only at its end", path->text,
                            lepida_list_count(list));
  }
  LepidaItem item = {0};
  if (input->kind != LEP_KIND_NIL &&
      !lepida_convert(call, input, place->property->item, &item.value)) {
    return lepida_fail_prefixed(&call->error, "%s", path->text);
  }
  item.name = step->name[0] ? (LepidaString *)lepida_field_string(call, step->name).resource : NULL;
  const LepidaList *copy =
      call->ok ? lepida_call_keep(call, lepida_list_copy_with(list, index, item, &call->error))
               : NULL;
  return copy &&
         assign(call, (LepidaRecord *)place->owner.resource, place->option, lepida_value_of(copy));
}

static bool set_option(LepidaCall *call, const Path *path, const Step *step,
                       const LepValue *input) {
  int option;
  LepidaFieldReader *reader;
  if (!find_field(call, path, step, &option, &reader)) {
    return false;
  }
  if (reader) {
    return fail_read_only(call, path);
  }
  LepidaRecord *record = (LepidaRecord *)path->place.value.resource;
  const LepidaProperty *row = &lepida_record_schema(record)->properties[option];
  LepidaValue value;
  return lepida_convert(call, input, row, &value)
             ? assign(call, record, option, value)
             : lepida_fail_prefixed(&call->error, "%s: %s", record->resource.type->name, row->name);
}

LepResult lep_set(LepContext *context, LepHandle handle, const char *path, LepValue value) {
  LepidaCall call;
  lepida_call_begin(&call, context, __func__);
  Path found;
  Step last;
  const bool ok = walk(&call, &found, handle, path, &last) &&
                  (is_list(&found.place) ? set_item : set_option)(&call, &found, &last, &value);
  free_path(&found);
  return lepida_call_end(&call, ok);
}

// With a scene, an option that is a curve is evaluated.
static bool get(LepidaCall *call, const LepidaScene *scene, LepHandle handle, const char *text,
                LepValue *output) {
  lepida_call_require(call, output, "the address for the value");
  Path path;
  Step last;
  bool ok = walk(call, &path, handle, text, &last) && follow(call, &path, &last);
  const Place *place = &path.place;
  LepidaValue value = place->value;
  if (ok && scene && place->owner.resource) {
    ok = lepida_scene_value(scene, (LepidaRecord *)place->owner.resource, place->option, &value,
                            &call->error);
  }
  LepValue result = lep_nil();
  ok = ok && lepida_convert_back(call, lepida_value_resolve(value), place->property, &result);
  if (output) {
    *output = result;
  }
  free_path(&path);
  return ok;
}

LepResult lep_get(LepContext *context, LepHandle handle, const char *path, LepValue *value) {
  LepidaCall call;
  lepida_call_begin(&call, context, __func__);
  return lepida_call_end(&call, get(&call, NULL, handle, path, value));
}

LepResult lep_scene_value(LepContext *context, LepHandle scene, LepHandle owner, const char *path,
                          LepValue *value) {
  LepidaCall call;
  lepida_call_begin(&call, context, __func__);
  const LepidaScene *clock = lepida_call_resource(&call, scene, "scene");
  return lepida_call_end(&call, get(&call, clock, owner, path, value));
}
