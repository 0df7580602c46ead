// The live view of a record's list or map, such as `swarm.forces` or `swarm.custom`. Writing an
// item assigns a modified copy of the whole list to the record.
#include "types/types.h"

// Returns the index for the key argument: the count for a new item, and more for an invalid key.
static size_t find_index(lua_State *L, const LepidaCollection *view) {
  if (view->row->kind == LEPIDA_KIND_MAP) {
    const char *name = lepida_lua_to_text(L, 2);
    return name ? lepida_list_find(view->list, name) : SIZE_MAX;
  }
  return lua_type(L, 2) == LUA_TNUMBER ? (size_t)lua_tointeger(L, 2) - 1 : SIZE_MAX;
}

static int read_item(lua_State *L) {
  const LepidaCollection view = lepida_lua_check_collection(L, 1);
  const size_t index = find_index(L, &view);
  const bool exists = index < lepida_list_count(view.list);
  lepida_lua_push_value(L, view.row->item,
                        exists ? &view.list->items[index].value : &(LepidaValue){0});
  return 1;
}

static int write_item(lua_State *L) {
  static const LepidaProperty any_name = {.kind = LEPIDA_KIND_STRING};
  const char *key = luaL_tolstring(L, 2, NULL); // first, because __tostring may run a script
  const LepidaCollection view = lepida_lua_check_collection(L, 1);
  const char *type = view.record->resource.type->name;
  const bool is_map = view.row->kind == LEPIDA_KIND_MAP;
  const size_t index = find_index(L, &view);
  if (index > lepida_list_count(view.list)) {
    lepida_lua_fail(L, "%s: %s cannot have the key [%s]; it is a %s", type, view.row->name, key,
                    is_map ? "table of names" : "list, which grows only at its end");
  }
  LepidaItem item = {0};
  LepidaError error;
  if (!lua_isnil(L, 3) && !lepida_lua_read(L, 3, view.row->item, &item.value, &error)) {
    lepida_lua_fail(L, is_map ? "%s: %s.%s%s" : "%s: %s[%s]%s", type, view.row->name, key,
                    error.message);
  }
  if (is_map) {
    item.name = (LepidaString *)lepida_lua_check_value(L, 2, &any_name, "the name").resource;
  }
  const LepidaList *list =
      LEPIDA_PUSH_NEW(L, NULL, lepida_list_copy_with(view.list, index, item, &error), &error);
  lepida_lua_store(L, view.record, view.property, lepida_value_of(list));
  return 0;
}

static int count_items(lua_State *L) {
  const LepidaCollection view = lepida_lua_check_collection(L, 1);
  const bool is_map = view.row->kind == LEPIDA_KIND_MAP;
  lua_pushinteger(L, is_map ? 0 : (lua_Integer)lepida_list_count(view.list));
  return 1;
}

static int next_item(lua_State *L) {
  luaL_checktype(L, 1, LUA_TTABLE);
  lua_settop(L, 2);
  return lua_next(L, 1) ? 2 : 0;
}

static int iterate(lua_State *L) {
  const LepidaCollection view = lepida_lua_check_collection(L, 1);
  lua_pushcfunction(L, next_item);
  lepida_lua_push_items(L, view.row->item, view.list);
  return 2;
}

// lepida.pairs, because LuaJIT's `pairs` takes only tables, and ignores __pairs.
static int pairs(lua_State *L) {
  lua_settop(L, 1);
  if (luaL_getmetafield(L, 1, "__pairs") != LUA_TNIL) {
    lua_insert(L, 1);
    lua_call(L, 1, 3);
    return 3;
  }
  if (!lua_istable(L, 1)) {
    lepida_lua_fail(L, "lepida.pairs: expected a list, a map or a table, not %s",
                    lepida_lua_describe(L, 1));
  }
  lua_pushcfunction(L, next_item);
  lua_pushvalue(L, 1);
  return 2;
}

void lepida_lua_open_collections(lua_State *L) {
  static const luaL_Reg metamethods[] = {{"__index", read_item},
                                         {"__newindex", write_item},
                                         {"__len", count_items},
                                         {"__pairs", iterate},
                                         {0}};
  lepida_lua_define_metatable(L, LEPIDA_LUA_COLLECTION, metamethods);
  lua_pushcfunction(L, pairs);
  lepida_lua_export(L, "pairs");
}
