#include "runtime/values.h"

#include "properties/weak_reference.h"

#include <string.h>

void lepida_lua_push_value(lua_State *L, const LepidaProperty *property, const LepidaValue *value) {
  const LepidaValue resolved = lepida_value_resolve(*value);
  value = &resolved;
  const LepidaString *string = lepida_value_as(value, &lepida_string_type);
  if (string) {
    lua_pushstring(L, string->characters);
  } else if (lepida_value_function(value)) {
    lepida_lua_push_birth_function(L, lepida_value_function(value));
  } else if (value->resource) {
    lepida_lua_push_resource(L, value->resource);
  } else if (value->kind == LEPIDA_VALUE_NUMBER && property->kind == LEPIDA_KIND_ENUM) {
    lua_pushstring(L, property->choices[(int)value->components[0]]);
  } else if (value->kind == LEPIDA_VALUE_NUMBER && property->kind == LEPIDA_KIND_VECTOR) {
    LepidaValue vector = {LEPIDA_VALUE_VECTOR, property->width, {1, 1, 1, 1}, NULL};
    memcpy(vector.components, value->components, (size_t)vector.width * sizeof *vector.components);
    lepida_lua_push_constant(L, &vector);
  } else if (value->kind == LEPIDA_VALUE_NUMBER && property->flags & LEPIDA_INTEGER &&
             isfinite(value->components[0])) {
    lua_pushinteger(L, (lua_Integer)value->components[0]);
  } else {
    lepida_lua_push_constant(L, value);
  }
}

// A collection's userdata holds the property's index, and its user value is the record's handle.
void lepida_lua_push_field(lua_State *L, LepidaRecord *record, int property) {
  const LepidaProperty *row = &lepida_record_schema(record)->properties[property];
  if (!row->item) {
    lepida_lua_push_value(L, row, &record->values[property]);
    return;
  }
  *(int *)lua_newuserdatauv(L, sizeof property, 1) = property;
  luaL_setmetatable(L, LEPIDA_LUA_COLLECTION);
  lepida_lua_push_resource(L, record);
  lua_setiuservalue(L, -2, 1);
}

void lepida_lua_push_item_key(lua_State *L, const LepidaList *list, size_t index) {
  const LepidaString *name = list->items[index].name;
  name ? (void)lua_pushstring(L, name->characters) : lua_pushinteger(L, (lua_Integer)index + 1);
}

void lepida_lua_push_items(lua_State *L, const LepidaProperty *item, const LepidaList *list) {
  lua_newtable(L);
  for (size_t i = 0; i < lepida_list_count(list); i++) {
    lepida_lua_push_item_key(L, list, i);
    lepida_lua_push_value(L, item, &list->items[i].value);
    lua_rawset(L, -3);
  }
}

LepidaCollection lepida_lua_check_collection(lua_State *L, int index) {
  LepidaCollection view = {.property = *(int *)luaL_checkudata(L, index, LEPIDA_LUA_COLLECTION)};
  lua_getiuservalue(L, index, 1);
  view.record = lepida_lua_check_resource(L, -1, NULL);
  lua_pop(L, 1);
  view.row = &lepida_record_schema(view.record)->properties[view.property];
  view.list = lepida_record_resource(view.record, view.property);
  return view;
}
