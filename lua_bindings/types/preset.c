// "lepida.core_presets", which scripts/lepida/presets.lua documents and re-exports.
#include "scene/api/record_api.h"
#include "scene/presets/butterflies.h"
#include "types/types.h"

// Replaces the name or table on top of the stack with a species' handle. `label` names the option.
static void read_species(lua_State *L, const char *label) {
  const char *name = lepida_lua_to_text(L, -1);
  LepidaValue value = {0};
  LepidaError error;
  if (name) {
    LEPIDA_PUSH_NEW(L, LEPIDA_BUTTERFLIES, lepida_species_named(name, &error), &error);
  } else if (!lua_istable(L, -1)
                 ? !lepida_species_type_error(lepida_lua_describe(L, -1), &error)
                 : !lepida_lua_read(L, -1, &lepida_species_property, &value, &error) ||
                       !lepida_species_check((LepidaPresetSpecies *)value.resource, &error)) {
    lepida_lua_fail(L, "%s: %s%s", LEPIDA_BUTTERFLIES, label, error.message);
  }
  lua_remove(L, -2);
}

// Replaces the value of the `species` option, on top of the stack, with a list of handles.
static void read_species_option(lua_State *L) {
  const int given = lua_gettop(L);
  const bool is_list = lua_istable(L, given) && lua_rawlen(L, given) > 0;
  if (is_list && !lepida_lua_is_list(L, given)) {
    lepida_lua_fail(L, "%s: in a list, each species needs a table of its own: %s",
                    LEPIDA_BUTTERFLIES, "{ { texture = picture } }");
  }
  const int count = is_list ? (int)lua_rawlen(L, given) : 1;
  lua_createtable(L, count, 0);
  for (int i = 1; i <= count; i++) {
    const char *label = lua_pushfstring(L, is_list ? "species[%d]" : "species", i);
    is_list ? (void)lua_rawgeti(L, given, i) : lua_pushvalue(L, given);
    read_species(L, label);
    lua_rawseti(L, given + 1, i);
    lua_pop(L, 1);
  }
  lua_replace(L, given);
}

// Pushes a copy of the table of options, in the form that the schema takes.
static void push_options(lua_State *L) {
  lua_newtable(L);
  if (!lua_toboolean(L, 1)) {
    return;
  }
  if (!lua_istable(L, 1)) {
    lepida_lua_fail(L, "%s: the options must be a table, not %s", LEPIDA_BUTTERFLIES,
                    lepida_lua_describe(L, 1));
  }
  for (lua_pushnil(L); lua_next(L, 1);) {
    lua_pushvalue(L, -2);
    lua_insert(L, -2);
    lua_rawset(L, -4);
  }
  // The preset's own options may be inherited through __index.
  static const char *const own[] = {"count",  "species",   "texture_size", "size",
                                    "region", "true_beat", "behaviors",    "start"};
  for (size_t i = 0; i < LEPIDA_COUNT(own); i++) {
    lua_getfield(L, 1, own[i]);
    lua_setfield(L, -2, own[i]);
  }
  if (lepida_lua_push_raw(L, 2, "species") != LUA_TNIL) {
    read_species_option(L);
  }
  lua_setfield(L, -2, "species");
}

static int butterflies(lua_State *L) {
  LepidaEngine *engine = &lepida_lua_state(L)->engine;
  LepidaError error;
  lua_settop(L, 1);
  push_options(L);
  if (!engine->workers) {
    lepida_lua_fail(L, "the Lua state is closing");
  }
  const LepidaSchema *schema = lepida_butterflies_schema(engine, &error);
  lepida_lua_check(L, schema, &error);
  const LepidaRecord *options = lepida_lua_push_record(L, schema, 2);
  const LepidaRecord *swarm = LEPIDA_PUSH_NEW(
      L, LEPIDA_BUTTERFLIES, lepida_butterflies_new(engine, options, &error), &error);
  lepida_lua_close_handle(lepida_lua_to_handle(L, -2)); // the options may hold a parent, or more
  lepida_lua_anchor_birth_functions(L, swarm, NULL, LEPIDA_ANCHOR_EDITED);
  lepida_lua_warn_unread(L, swarm, lepida_custom_to_check(swarm, LEPIDA_OBJECT_CUSTOM));
  return 1;
}

static int load(lua_State *L) {
  static const luaL_Reg functions[] = {{"butterflies", butterflies}, {0}};
  luaL_newlib(L, functions);
  return 1;
}

void lepida_lua_open_presets(lua_State *L) {
  lepida_lua_preload(L, "lepida.core_presets", load);
}
