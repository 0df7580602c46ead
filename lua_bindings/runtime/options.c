#include "runtime/options.h"

#include "properties/value_api.h"

#include <stdlib.h>
#include <string.h>

static bool fail_type(lua_State *L, int index, const LepidaProperty *property, LepidaError *error) {
  const LepidaHandle *handle = lepida_lua_to_handle(L, index);
  const bool is_constructor =
      lua_iscfunction(L, index) || (handle && handle->class->is_constructor);
  return lepida_property_type_error(property,
                                    is_constructor && property->kind == LEPIDA_KIND_RESOURCE
                                        ? "a constructor; call it, with {} for its defaults"
                                        : lepida_lua_describe(L, index),
                                    error);
}

// `value_prefix` precedes the name of an option with a bad value, and `other_prefix` other errors.
static bool fill_record(lua_State *L, int table, LepidaRecord *record, const char *value_prefix,
                        const char *other_prefix, LepidaError *error) {
  const LepidaSchema *schema = lepida_record_schema(record);
  if (!lepida_lua_push_names(L, table, error)) {
    return *value_prefix ? false : lepida_fail_prefixed(error, "the table");
  }
  for (lua_Integer i = 1; lua_rawgeti(L, -1, i) == LUA_TSTRING; i++) {
    const int index = lepida_schema_find(schema, lua_tostring(L, -1), error);
    if (index < 0) {
      return lepida_fail_prefixed(error, "%s", other_prefix);
    }
    lua_rawget(L, table);
    LepidaValue value;
    if (!lepida_lua_read(L, -1, &schema->properties[index], &value, error)) {
      return lepida_fail_prefixed(error, "%s%s", value_prefix, schema->properties[index].name);
    }
    if (!lepida_record_init_value(record, index, value, error)) {
      return lepida_fail_prefixed(error, "%s", value_prefix);
    }
    lua_pop(L, 2);
  }
  lua_pop(L, 2);
  return lepida_record_check(record, error) || lepida_fail_prefixed(error, "%s", other_prefix);
}

// A group belongs to one record, so a group assigned from another record is copied.
static bool read_group(lua_State *L, int index, const LepidaProperty *property, LepidaValue *value,
                       LepidaError *error) {
  const LepidaHandle *handle = lepida_lua_to_handle(L, index);
  const bool is_copy =
      handle && handle->resource && handle->resource->type == &property->schema->type;
  if (!is_copy && !lua_istable(L, index) && !lua_isnil(L, index)) {
    return fail_type(L, index, property, error);
  }
  const LepidaRecord *original = is_copy ? (LepidaRecord *)handle->resource : NULL;
  const bool has_options = lua_istable(L, index);
  LepidaRecord *group =
      LEPIDA_PUSH_NEW(L, NULL, lepida_group_new(property, original, has_options, error), error);
  *value = lepida_value_of(group);
  return !lua_istable(L, index) || fill_record(L, index, group, ".", ": ", error);
}

static bool read_list(lua_State *L, int index, const LepidaProperty *property, LepidaValue *value,
                      LepidaError *error) {
  const int top = lua_gettop(L);
  const bool is_map = property->kind == LEPIDA_KIND_MAP;
  if (luaL_testudata(L, index, LEPIDA_LUA_COLLECTION)) {
    const LepidaCollection source = lepida_lua_check_collection(L, index);
    lepida_lua_push_items(L, source.row->item, source.list);
    index = lua_gettop(L);
  }
  if (!lua_istable(L, index)) {
    return fail_type(L, index, property, error);
  }
  if (!is_map && !lepida_lua_is_list(L, index)) {
    return lepida_property_type_error(property, "a table with names or a nil in it", error);
  }
  if (is_map && !lepida_lua_push_names(L, index, error)) {
    return false;
  }
  const int names = lua_gettop(L);
  const size_t count = lua_rawlen(L, is_map ? names : index);
  LepidaList *list =
      LEPIDA_PUSH_NEW(L, NULL, lepida_list_new(&lepida_list_type, count, error), error);
  for (size_t i = 0; i < count; i++) {
    LepidaItem *item = &list->items[i];
    lua_rawgeti(L, is_map ? names : index, (lua_Integer)i + 1);
    if (is_map) {
      item->name = lepida_string_new(lua_tostring(L, -1), error);
      lepida_lua_check(L, item->name, error);
      lua_rawget(L, index);
    }
    if (!lepida_lua_read(L, -1, property->item, value, error)) {
      return is_map ? lepida_fail_prefixed(error, ".%s", item->name->characters)
                    : lepida_fail_prefixed(error, "[%zu]", i + 1);
    }
    lepida_value_assign(&item->value, *value);
    lua_pop(L, 2);
  }
  lua_copy(L, -1, top + 1);
  lua_settop(L, top + 1);
  *value = lepida_value_of(list);
  return true;
}

static bool read_simple(lua_State *L, int index, const LepidaProperty *property, LepidaValue *value,
                        LepidaError *error) {
  const LepidaHandle *handle = lepida_lua_to_handle(L, index);
  if (property->kind == LEPIDA_KIND_ENUM) {
    const char *name = lepida_lua_to_text(L, index);
    const int choice = name ? lepida_enum_find(property, name, error) : -1;
    *value = lepida_value_number(choice);
    return name ? choice >= 0 : fail_type(L, index, property, error);
  }
  if (handle && handle->resource && !handle->class->is_constructor) {
    *value = lepida_value_of(handle->resource);
    return true;
  }
  if (!lepida_lua_to_constant(L, index, value)) {
    return fail_type(L, index, property, error);
  }
  lepida_property_coerce(property, value);
  return true;
}

bool lepida_lua_read(lua_State *L, int index, const LepidaProperty *property, LepidaValue *value,
                     LepidaError *error) {
  index = lua_absindex(L, index);
  luaL_checkstack(L, LUA_MINSTACK, NULL);
  *value = (LepidaValue){0};
  if (property->kind == LEPIDA_KIND_GROUP) {
    return read_group(L, index, property, value, error);
  }
  if (lua_isnil(L, index)) {
    lua_pushnil(L);
    return true;
  }
  if (property->kind == LEPIDA_KIND_LIST || property->kind == LEPIDA_KIND_MAP) {
    return read_list(L, index, property, value, error);
  }
  if (property->kind == LEPIDA_KIND_STRING && lepida_lua_to_text(L, index)) {
    *value = lepida_value_of(
        LEPIDA_PUSH_NEW(L, NULL, lepida_string_new(lua_tostring(L, index), error), error));
    return true;
  }
  if (property->flags & LEPIDA_OR_FUNCTION && lua_isfunction(L, index)) {
    *value = lepida_value_of(lepida_lua_wrap_birth_function(L, index));
    return true;
  }
  lua_pushvalue(L, index);
  return read_simple(L, index, property, value, error);
}

LepidaValue lepida_lua_check_value(lua_State *L, int index, const LepidaProperty *property,
                                   const char *name) {
  LepidaValue value;
  LepidaError error;
  if (lua_isnoneornil(L, index) ? !fail_type(L, index, property, &error)
                                : !lepida_lua_read(L, index, property, &value, &error) ||
                                      !lepida_property_check(property, &value, &error)) {
    lepida_lua_fail(L, "%s%s", name, error.message);
  }
  return value;
}

double lepida_lua_check_number(lua_State *L, int index, const LepidaProperty *property,
                               const char *name) {
  const double number = lepida_lua_check_value(L, index, property, name).components[0];
  lua_pop(L, 1);
  return number;
}

double lepida_lua_optional_number(lua_State *L, int index, const LepidaProperty *property,
                                  const char *name) {
  return lua_isnoneornil(L, index) ? property->initial.components[0]
                                   : lepida_lua_check_number(L, index, property, name);
}

LepidaRecord *lepida_lua_push_record(lua_State *L, const LepidaSchema *schema, int index) {
  LepidaError error;
  const bool has_options = !lua_isnoneornil(L, index);
  if (has_options && !lua_istable(L, index)) {
    lepida_lua_fail(L, "%s: expected a table of options, not %s", schema->type.name,
                    lepida_lua_describe(L, index));
  }
  index = lua_absindex(L, index);
  LepidaRecord *record = LEPIDA_PUSH_NEW(L, NULL, lepida_record_new(schema, &error), &error);
  lepida_lua_check_in(L, schema->type.name,
                      has_options ? fill_record(L, index, record, "", "", &error)
                                  : lepida_record_check(record, &error),
                      &error);
  return record;
}

static int compare_names(const void *a, const void *b) {
  return strcmp(*(const char *const *)a, *(const char *const *)b);
}

bool lepida_lua_push_names(lua_State *L, int table, LepidaError *error) {
  table = lua_absindex(L, table);
  size_t count = 0;
  for (lua_pushnil(L); lua_next(L, table); lua_pop(L, 1), count++) {
    if (!lepida_lua_to_text(L, -2)) {
      return lepida_fail(error, " takes values by name, as in { name = value }, but %s has none",
                         lepida_lua_describe(L, -1));
    }
  }
  const char **names = lua_newuserdatauv(L, count * sizeof *names, 0);
  lua_createtable(L, (int)count, 0); // anchors the names, which a __gc might remove from the table
  size_t found = 0;
  for (lua_pushnil(L); lua_next(L, table); lua_pop(L, 1)) {
    if (found < count && lepida_lua_to_text(L, -2)) {
      names[found++] = lua_tostring(L, -2);
      lua_pushvalue(L, -2);
      lua_rawseti(L, -4, (lua_Integer)found);
    }
  }
  qsort(names, found, sizeof *names, compare_names);
  lua_createtable(L, (int)found, 0);
  for (size_t i = 0; i < found; i++) {
    lua_pushstring(L, names[i]);
    lua_rawseti(L, -2, (lua_Integer)i + 1);
  }
  lua_replace(L, -3);
  lua_pop(L, 1);
  return true;
}

void lepida_lua_check_keys(lua_State *L, int table, const char *function, const char *const *names,
                           bool has_items) {
  table = lua_absindex(L, table);
  if (!lua_istable(L, table)) {
    lepida_lua_fail(L, "%s: expected a table, not %s", function, lepida_lua_describe(L, table));
  }
  for (lua_pushnil(L); lua_next(L, table); lua_pop(L, 1)) {
    if (has_items && lepida_lua_is_item_key(L, -2, table)) {
      continue;
    }
    const char *name = lepida_lua_to_text(L, -2);
    if (!name) {
      lepida_lua_fail(L, "%s: %s %s", function, lepida_lua_describe(L, -1),
                      has_items ? "follows a nil in the list" : "has no option name");
    }
    LepidaError error;
    lepida_lua_check_in(L, function, lepida_option_check_name(name, names, &error), &error);
  }
}

const char *lepida_lua_check_text(lua_State *L, int index, const char *name) {
  const char *text = lepida_lua_to_text(L, index);
  if (!text) {
    lepida_lua_fail(L, "%s must be a string, not %s", name, lepida_lua_describe(L, index));
  }
  return text;
}
