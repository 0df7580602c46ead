// "lepida.repl.initial_state": a scene before any callback has run, as the end of its script sees
// it. Seeking to 0 would show the same, but would change the scene.
#include "internal/internal.h"
#include "scene/scene.h"

// nodes(scene) returns { node, order, ordinal } for each node that no callback added, in no
// particular order, and the number of such swarms ever added.
static int nodes(lua_State *L) {
  const LepidaScene *scene = lepida_lua_check_resource(L, 1, "scene");
  lua_newtable(L);
  for (size_t i = 0; i < scene->nodes.total; i++) {
    const LepidaNodeEntry entry = scene->nodes.entries[i];
    if (!entry.addition.by_callback && !entry.by_live_callback) {
      lua_createtable(L, 0, 3);
      lepida_lua_set_resource(L, "node", entry.node);
      lepida_lua_set_integer(L, "order", entry.addition.order);
      lepida_lua_set_integer(L, "ordinal", entry.addition.ordinal);
      lua_rawseti(L, -2, (lua_Integer)lua_rawlen(L, -2) + 1);
    }
  }
  lua_pushinteger(L, (lua_Integer)scene->nodes.added.swarms);
  return 2;
}

// field(scene, owner, name) returns the field's value without the callbacks' assignments.
// A list or map is returned as a table, followed by a list of its keys in their stored order.
static int field(lua_State *L) {
  LepidaScene *scene = lepida_lua_check_resource(L, 1, "scene");
  const LepidaRecord *owner = lepida_lua_check_resource(L, 2, NULL);
  const LepidaSchema *schema = lepida_record_schema(owner);
  LepidaError error;
  const int property = lepida_schema_find(schema, luaL_checkstring(L, 3), &error);
  lepida_lua_check(L, property >= 0, &error);
  const LepidaProperty *row = &schema->properties[property];
  const LepidaValue *value = lepida_undo_log_original(&scene->undo_log, owner, property, &error);
  lepida_lua_check(L, value != NULL, &error);
  if (!row->item) {
    lepida_lua_push_value(L, row, value);
    return 1;
  }
  const LepidaList *list = lepida_value_as(value, &lepida_list_type);
  lepida_lua_push_items(L, row->item, list);
  lua_newtable(L);
  for (size_t i = 0; i < lepida_list_count(list); i++) {
    lepida_lua_push_item_key(L, list, i);
    lua_rawseti(L, -2, (lua_Integer)i + 1);
  }
  return 2;
}

// removed_by_callback(node) is for a live scene, whose `nodes` cannot list such a node.
static int removed_by_callback(lua_State *L) {
  const LepidaRecord *node = lepida_lua_check_resource(L, 1, "node");
  lua_pushboolean(L, node->removed_from > 0);
  return 1;
}

static int load(lua_State *L) {
  static const luaL_Reg functions[] = {
      {"nodes", nodes}, {"field", field}, {"removed_by_callback", removed_by_callback}, {0}};
  luaL_newlib(L, functions);
  return 1;
}

void lepida_lua_open_initial_state(lua_State *L) {
  lepida_lua_preload(L, "lepida.repl.initial_state", load);
}
