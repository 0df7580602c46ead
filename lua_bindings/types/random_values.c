// lepida.range and lepida.choice
#include "properties/value_api.h"
#include "types/types.h"

static const LepidaList *check_list(lua_State *L) {
  return (const LepidaList *)lepida_lua_to_handle(L, 1)->resource;
}

static int values(lua_State *L) {
  lepida_lua_push_items(L, &lepida_value_arguments.random_value, check_list(L));
  return 1;
}

static int weights(lua_State *L) {
  const LepidaList *list = check_list(L);
  list->weights ? lua_createtable(L, (int)list->count, 0) : lua_pushnil(L);
  for (size_t i = 0; list->weights && i < list->count; i++) {
    lua_pushnumber(L, list->weights[i]);
    lua_rawseti(L, -2, (lua_Integer)i + 1);
  }
  return 1;
}

static int link_name(lua_State *L) {
  const LepidaString *link = check_list(L)->link;
  lua_pushstring(L, link ? link->characters : NULL);
  return 1;
}

// Pushes a range or choice of the values in the list at index 1.
static LepidaList *push_list(lua_State *L, const LepidaType *type) {
  LepidaError error;
  LepidaList *list =
      LEPIDA_PUSH_NEW(L, NULL, lepida_list_new(type, lua_rawlen(L, 1), &error), &error);
  for (size_t i = 0; i < list->count; i++) {
    const char *name = lua_pushfstring(L, "%s: value %d", type->name, (int)i + 1);
    lua_rawgeti(L, 1, (lua_Integer)i + 1);
    const LepidaHandle *handle = lepida_lua_to_handle(L, -1);
    const LepidaProperty *row = lepida_random_item_property(handle ? handle->resource : NULL);
    lepida_value_assign(&list->items[i].value, lepida_lua_check_value(L, -1, row, name));
    lua_pop(L, 3);
  }
  return list;
}

static int finish(lua_State *L, LepidaList *list) {
  LepidaError error;
  lepida_lua_check_in(L, list->resource.type->name, lepida_list_finish_random(list, &error),
                      &error);
  return 1;
}

static int new_range(lua_State *L) {
  if (lua_gettop(L) != 2 || lua_isnil(L, 1) || lua_isnil(L, 2)) {
    lepida_lua_fail(L, "range: it takes two values, as in lepida.range(1, 2)");
  }
  lua_createtable(L, 2, 0);
  lua_insert(L, 1);
  lua_rawseti(L, 1, 2);
  lua_rawseti(L, 1, 1);
  return finish(L, push_list(L, &lepida_range_type));
}

static int new_choice(lua_State *L) {
  static const char *const options[] = {"weights", "link", NULL};
  static const LepidaProperty link = {.kind = LEPIDA_KIND_STRING};
  if (lua_gettop(L) != 1 || !lua_istable(L, 1)) {
    lepida_lua_fail(L, "choice: it takes a list, as in lepida.choice { 1, 2, 3 }");
  }
  lepida_lua_check_keys(L, 1, "choice", options, true);
  LepidaList *choice = push_list(L, &lepida_choice_type);
  if (lepida_lua_push_raw(L, 1, "weights") != LUA_TNIL) {
    const LepidaValue list =
        lepida_lua_check_value(L, -1, &lepida_value_arguments.weights, "choice: weights");
    LepidaError error;
    const bool ok = lepida_choice_set_weights(choice, (const LepidaList *)list.resource, &error);
    lepida_lua_check_in(L, "choice", ok, &error);
  }
  if (lepida_lua_push_raw(L, 1, "link") != LUA_TNIL) {
    choice->link = lepida_retain(lepida_lua_check_value(L, -1, &link, "choice: link").resource);
  }
  lua_settop(L, 2);
  return finish(L, choice);
}

void lepida_lua_open_random_values(lua_State *L) {
  static const luaL_Reg functions[] = {{"range", new_range}, {"choice", new_choice}, {0}};
  static const luaL_Reg getters[] = {
      {"values", values}, {"weights", weights}, {"link", link_name}, {0}};
  static const LepidaClass range_class = {"range", .getters = getters};
  static const LepidaClass choice_class = {"choice", .getters = getters};
  lepida_lua_register_class(L, &range_class);
  lepida_lua_register_class(L, &choice_class);
  lepida_lua_export_functions(L, functions);
}
