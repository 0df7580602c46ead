#include "c_api/convert.h"

#include "base/suggest.h"
#include "properties/value_api.h"
#include "scene/presets/species.h"

#include <stdio.h>
#include <stdlib.h>

enum { MAX_DEPTH = 32 };

bool lepida_convert_constant(const LepValue *input, LepidaValue *value) {
  const double *numbers = input->numbers;
  switch (input->kind) {
  case LEP_KIND_BOOLEAN:
    *value = (LepidaValue)LEPIDA_BOOLEAN(numbers[0] != 0);
    return true;
  case LEP_KIND_NUMBER:
    *value = lepida_value_number(numbers[0]);
    return true;
  case LEP_KIND_COLOR:
    *value = (LepidaValue)LEPIDA_COLOR(numbers[0], numbers[1], numbers[2], numbers[3]);
    return true;
  case LEP_KIND_VECTOR:
    if (input->count < 2 || input->count > 4) {
      return false;
    }
    *value = (LepidaValue){LEPIDA_VALUE_VECTOR, (int)input->count, {1, 1, 1, 1}};
    memcpy(value->components, numbers, input->count * sizeof *numbers);
    return true;
  case LEP_KIND_STRING:
    return input->string && lepida_color_parse(input->string, strlen(input->string), value);
  default:
    return false;
  }
}

const char *lepida_convert_describe(const LepValue *input, char text[64]) {
  static const char *const kinds[] = {[LEP_KIND_NIL] = "nil",
                                      [LEP_KIND_VECTOR] = "a vector of a size other than 2 to 4",
                                      [LEP_KIND_STRING] = "a NULL string",
                                      [LEP_KIND_HANDLE] = "a handle",
                                      [LEP_KIND_LIST] = "a list",
                                      [LEP_KIND_TABLE] = "a table",
                                      [LEP_KIND_RANGE] = "a range",
                                      [LEP_KIND_MAKE] = "the result of lep_make"};
  LepidaValue constant;
  if (input->kind == LEP_KIND_STRING && input->string) {
    snprintf(text, 64, "the string \"%.40s\"", input->string);
  } else if (lepida_convert_constant(input, &constant)) {
    lepida_value_describe(&constant, text);
  } else {
    const bool is_known = (size_t)input->kind < LEPIDA_COUNT(kinds);
    snprintf(text, 64, "%s", is_known ? kinds[input->kind] : "a value of an unknown kind");
  }
  return text;
}

static bool fail_type(LepidaCall *call, const LepValue *input, const LepidaProperty *property) {
  char text[64];
  return lepida_property_type_error(property, lepida_convert_describe(input, text), &call->error);
}

static int compare_names(const void *a, const void *b) {
  return strcmp(((const LepOption *)a)->name, ((const LepOption *)b)->name);
}

typedef struct Options {
  LepidaResource resource;
  LepOption items[];
} Options;

// Returns `count` zeroed options and a terminator, which the pool holds.
static LepOption *new_options(LepidaCall *call, size_t count) {
  static const LepidaType type = {.name = "options", .family = "options"};
  const size_t size = sizeof(Options) + (count + 1) * sizeof(LepOption);
  Options *options = lepida_call_keep(call, lepida_resource_new(&type, size, &call->error));
  return options ? options->items : NULL;
}

// Moves the sorted options that share the first's part before the dot into one table, and returns
// how many they were, or 0.
static size_t nest(LepidaCall *call, const LepOption *options, LepOption *table) {
  const size_t length = strcspn(options->name, ".") + 1;
  size_t count = 1;
  while (options[count].name && strncmp(options[count].name, options->name, length) == 0) {
    count++;
  }
  LepOption *nested = new_options(call, count);
  LepidaString *name =
      nested ? lepida_call_keep(call, lepida_string_new(options->name, &call->error)) : NULL;
  if (!name) {
    return 0;
  }
  name->characters[length - 1] = '\0';
  for (size_t i = 0; i < count; i++) {
    nested[i] = (LepOption){options[i].name + length, options[i].value};
  }
  *table = (LepOption){name->characters, lep_table(nested)};
  return count;
}

const LepOption *lepida_convert_options(LepidaCall *call, const LepOption *options) {
  static const LepOption none = {0};
  size_t count = 0;
  while (options && options[count].name) {
    count++;
  }
  LepOption *sorted = count > 0 ? new_options(call, count) : NULL;
  if (!sorted) {
    return count > 0 ? NULL : &none;
  }
  memcpy(sorted, options, count * sizeof *options);
  qsort(sorted, count, sizeof *sorted, compare_names);
  size_t kept = 0;
  for (size_t i = 0; i < count; kept++) {
    LepOption option = sorted[i];
    const size_t used = strchr(option.name, '.') ? nest(call, &sorted[i], &option) : 1;
    if (used == 0) {
      return NULL;
    }
    if (kept > 0 && strcmp(sorted[kept - 1].name, option.name) == 0) {
      lepida_call_fail(call, LEP_ERROR_VALUE, "'%s' is given twice", option.name);
      return NULL;
    }
    sorted[kept] = option;
    i += used;
  }
  sorted[kept].name = NULL;
  return sorted;
}

const LepOption *lepida_convert_known_options(LepidaCall *call, const LepOption *options,
                                              const char *const *names) {
  options = lepida_convert_options(call, options);
  for (const LepOption *option = options; option && option->name; option++) {
    if (!lepida_call_check(call, lepida_option_check_name(option->name, names, &call->error),
                           LEP_ERROR_NAME)) {
      return NULL;
    }
  }
  return options;
}

const LepValue *lepida_convert_find(const LepOption *options, const char *name) {
  static const LepValue nil = {LEP_KIND_NIL};
  while (options->name && strcmp(options->name, name) != 0) {
    options++;
  }
  return options->name ? &options->value : &nil;
}

// `value_prefix` precedes the name of an option with a bad value, and `other_prefix` other errors.
static bool fill_record(LepidaCall *call, LepidaRecord *record, const LepOption *options,
                        const char *value_prefix, const char *other_prefix) {
  const LepidaSchema *schema = lepida_record_schema(record);
  LepidaError *error = &call->error;
  options = lepida_convert_options(call, options);
  for (; options && options->name; options++) {
    const int index = lepida_schema_find(schema, options->name, error);
    if (!lepida_call_check(call, index >= 0, LEP_ERROR_NAME)) {
      return lepida_fail_prefixed(error, "%s", other_prefix);
    }
    if (options->value.kind == LEP_KIND_NIL) {
      continue;
    }
    LepidaValue value;
    if (!lepida_convert(call, &options->value, &schema->properties[index], &value)) {
      return lepida_fail_prefixed(error, "%s%s", value_prefix, options->name);
    }
    if (!lepida_record_init_value(record, index, value, error)) {
      return lepida_fail_prefixed(error, "%s", value_prefix);
    }
  }
  return (options && lepida_record_check(record, error)) ||
         lepida_fail_prefixed(error, "%s", other_prefix);
}

LepidaRecord *lepida_convert_record(LepidaCall *call, const LepidaSchema *schema,
                                    const LepOption *options) {
  LepidaRecord *record =
      call->ok ? lepida_call_keep(call, lepida_record_new(schema, &call->error)) : NULL;
  const bool ok = record && (fill_record(call, record, options, "", "") ||
                             lepida_fail_prefixed(&call->error, "%s: ", schema->type.name));
  return lepida_call_check(call, ok, LEP_ERROR_VALUE) ? record : NULL;
}

// Converts a handle, or makes what the value describes.
static bool read_resource(LepidaCall *call, const LepValue *input, LepidaValue *value) {
  const void *resource;
  if (input->kind == LEP_KIND_HANDLE) {
    resource = lepida_call_resource(call, input->handle, NULL);
  } else if (input->kind == LEP_KIND_RANGE) {
    const LepValue ends = LEP_LIST(lep_number(input->numbers[0]), lep_number(input->numbers[1]));
    resource = call->context->construct(call, "range", LEP_OPTIONS({"values", ends}));
  } else {
    resource = call->context->construct(call, input->string, input->options);
  }
  *value = lepida_value_of(resource);
  return resource || lepida_fail_prefixed(&call->error, ": ");
}

static bool read_group(LepidaCall *call, const LepValue *input, const LepidaProperty *property,
                       LepidaValue *value) {
  const bool has_options = input->kind == LEP_KIND_TABLE;
  if (input->kind == LEP_KIND_HANDLE && !read_resource(call, input, value)) {
    return false;
  }
  const LepidaRecord *original = lepida_value_as(value, &property->schema->type);
  if (!original && !has_options && input->kind != LEP_KIND_NIL) {
    return fail_type(call, input, property);
  }
  LepidaRecord *group =
      lepida_call_keep(call, lepida_group_new(property, original, has_options, &call->error));
  *value = lepida_value_of(group);
  return group && (!has_options || fill_record(call, group, input->options, ".", ": "));
}

static bool read_species(LepidaCall *call, const LepValue *input, LepidaValue *value) {
  LepidaError *error = &call->error;
  if (input->kind == LEP_KIND_STRING && input->string) {
    *value = lepida_value_of(lepida_call_keep(call, lepida_species_named(input->string, error)));
    return lepida_call_check(call, value->resource, LEP_ERROR_NAME) ||
           lepida_fail_prefixed(error, ": ");
  }
  if (input->kind != LEP_KIND_TABLE) {
    char text[64];
    return lepida_species_type_error(lepida_convert_describe(input, text), error);
  }
  return read_group(call, input, &lepida_species_property, value) &&
         lepida_species_check((LepidaPresetSpecies *)value->resource, error);
}

static bool is_species(const LepidaProperty *property) {
  return property && property->family && strcmp(property->family, "species") == 0;
}

static bool read_list(LepidaCall *call, const LepValue *input, const LepidaProperty *property,
                      LepidaValue *value) {
  const bool is_single = input->kind != LEP_KIND_LIST;
  if (is_single && !is_species(property->item)) {
    return fail_type(call, input, property);
  }
  const LepValue *items = is_single ? input : input->items;
  const size_t count = is_single ? 1 : input->count;
  if (!items && count > 0) {
    return lepida_call_fail(call, LEP_ERROR_ARGUMENT, " is a list whose items are NULL");
  }
  LepidaList *list =
      lepida_call_keep(call, lepida_list_new(&lepida_list_type, count, &call->error));
  for (size_t i = 0; list && i < count; i++) {
    if (!lepida_convert(call, &items[i], property->item, value)) {
      return !is_single && lepida_fail_prefixed(&call->error, "[%zu]", i + 1);
    }
    lepida_value_assign(&list->items[i].value, *value);
  }
  *value = lepida_value_of(list);
  return list || lepida_fail_prefixed(&call->error, ": ");
}

static bool read_map(LepidaCall *call, const LepValue *input, const LepidaProperty *property,
                     LepidaValue *value) {
  if (input->kind != LEP_KIND_TABLE) {
    return fail_type(call, input, property);
  }
  const LepOption *options = lepida_convert_options(call, input->options);
  size_t count = 0;
  for (const LepOption *option = options; option && option->name; option++) {
    count += option->value.kind != LEP_KIND_NIL;
  }
  LepidaList *map =
      options ? lepida_call_keep(call, lepida_list_new(&lepida_list_type, count, &call->error))
              : NULL;
  if (!map) {
    return lepida_fail_prefixed(&call->error, ": ");
  }
  for (LepidaItem *item = map->items; options->name; options++) {
    if (options->value.kind == LEP_KIND_NIL) {
      continue;
    }
    item->name = lepida_string_new(options->name, &call->error);
    if (!item->name || !lepida_convert(call, &options->value, property->item, value)) {
      return lepida_fail_prefixed(&call->error, ".%s", options->name);
    }
    lepida_value_assign(&item++->value, *value);
  }
  *value = lepida_value_of(map);
  return true;
}

static bool read_value(LepidaCall *call, const LepValue *input, const LepidaProperty *property,
                       LepidaValue *value) {
  const char *text = input->kind == LEP_KIND_STRING ? input->string : NULL;
  if (property->kind == LEPIDA_KIND_GROUP) {
    return read_group(call, input, property, value);
  }
  if (input->kind == LEP_KIND_NIL) {
    return true;
  }
  if (property->item) {
    return (property->kind == LEPIDA_KIND_MAP ? read_map : read_list)(call, input, property, value);
  }
  if (is_species(property)) {
    return read_species(call, input, value);
  }
  if (property->kind == LEPIDA_KIND_ENUM) {
    const int choice = text ? lepida_enum_find(property, text, &call->error) : -1;
    *value = lepida_value_number(choice);
    return text ? choice >= 0 : fail_type(call, input, property);
  }
  if (property->kind == LEPIDA_KIND_STRING && text) {
    *value = lepida_value_of(lepida_call_keep(call, lepida_string_new(text, &call->error)));
    return call->ok;
  }
  if (input->kind == LEP_KIND_HANDLE || input->kind == LEP_KIND_RANGE ||
      input->kind == LEP_KIND_MAKE) {
    return read_resource(call, input, value);
  }
  if (!lepida_convert_constant(input, value)) {
    return fail_type(call, input, property);
  }
  lepida_property_coerce(property, value);
  return true;
}

bool lepida_convert(LepidaCall *call, const LepValue *input, const LepidaProperty *property,
                    LepidaValue *value) {
  *value = (LepidaValue){0};
  if (!call->ok) {
    return false;
  }
  const bool ok = ++call->depth <= MAX_DEPTH
                      ? read_value(call, input, property, value)
                      : lepida_fail(&call->error, " is nested more than %d deep", MAX_DEPTH);
  call->depth--;
  return lepida_call_check(call, ok, LEP_ERROR_VALUE);
}

bool lepida_convert_checked(LepidaCall *call, const LepValue *input, const LepidaProperty *property,
                            const char *name, LepidaValue *value) {
  *value = (LepidaValue){0};
  if (!call->ok) {
    return false;
  }
  const bool ok = input->kind == LEP_KIND_NIL
                      ? fail_type(call, input, property)
                      : lepida_convert(call, input, property, value) &&
                            lepida_property_check(property, value, &call->error);
  return lepida_call_check(call, ok || lepida_fail_prefixed(&call->error, "%s", name),
                           LEP_ERROR_VALUE);
}

static LepValue constant_for(LepidaValue value, const LepidaProperty *property) {
  static const LepKind kinds[] = {[LEPIDA_VALUE_BOOLEAN] = LEP_KIND_BOOLEAN,
                                  [LEPIDA_VALUE_NUMBER] = LEP_KIND_NUMBER,
                                  [LEPIDA_VALUE_VECTOR] = LEP_KIND_VECTOR,
                                  [LEPIDA_VALUE_COLOR] = LEP_KIND_COLOR};
  LepValue output = {kinds[value.kind], (size_t)value.width};
  if (value.kind == LEPIDA_VALUE_NUMBER && property && property->kind == LEPIDA_KIND_VECTOR) {
    output = (LepValue){LEP_KIND_VECTOR, (size_t)property->width};
  }
  memcpy(output.numbers, value.components, output.count * sizeof *output.numbers);
  return output;
}

bool lepida_convert_back(LepidaCall *call, LepidaValue value, const LepidaProperty *property,
                         LepValue *output) {
  const LepidaString *string = lepida_value_as(&value, &lepida_string_type);
  const LepidaList *list = lepida_value_as(&value, &lepida_list_type);
  if (list || (property && property->item)) {
    const bool is_map =
        property ? property->kind == LEPIDA_KIND_MAP : list->count > 0 && list->items[0].name;
    *output = (LepValue){is_map ? LEP_KIND_TABLE : LEP_KIND_LIST, lepida_list_count(list)};
  } else if (value.kind == LEPIDA_VALUE_NUMBER && property && property->choices) {
    // The names of an effect's enum last only as long as its definition.
    const char *name = property->choices[(int)value.components[0]];
    const LepidaString *last = lepida_value_as(&call->context->given_string, &lepida_string_type);
    string = last && strcmp(last->characters, name) == 0
                 ? last
                 : lepida_call_keep(call, lepida_string_new(name, &call->error));
  } else if (value.resource && !string) {
    LepHandle handle = {0};
    *output = lepida_call_give(call, value.resource, &handle) ? lep_handle(handle) : lep_nil();
  } else if (!string) {
    *output = constant_for(value, property);
  }
  if (string) {
    lepida_value_assign(&call->context->given_string, lepida_value_of(string));
    *output = lep_string(string->characters);
  }
  return call->ok;
}
