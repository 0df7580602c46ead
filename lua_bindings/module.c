// Builds the `lepida` table.
#include "base/embedded.h"
#include "base/suggest.h"
#include "internal/internal.h"
#include "types/types.h"

#include <string.h>

// A misspelt name would otherwise be nil, and vanish unnoticed from a table of options.
static int fail_unknown_name(lua_State *L) {
  LepidaSuggestion suggestion = {.unknown = lepida_lua_to_text(L, 2)};
  if (!suggestion.unknown) {
    return 0;
  }
  for (lua_pushnil(L); lua_next(L, 1); lua_pop(L, 1)) {
    if (lua_type(L, -2) == LUA_TSTRING) {
      lepida_suggestion_consider(&suggestion, lua_tostring(L, -2));
    }
  }
  lepida_lua_fail(L, "%s has no '%s'%s", lua_tostring(L, lua_upvalueindex(1)), suggestion.unknown,
                  lepida_suggestion_hint(&suggestion));
}

// Makes reading an unknown key an error, in the table on top of the stack and in its subtables.
static void make_strict(lua_State *L, const char *name) {
  for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1)) {
    if (lua_istable(L, -1)) {
      const char *inner = lua_pushfstring(L, "%s.%s", name, lua_tostring(L, -2));
      lua_insert(L, -2);
      make_strict(L, inner);
      lua_pop(L, 1);
    }
  }
  lua_createtable(L, 0, 1);
  lua_pushstring(L, name);
  lua_pushcclosure(L, fail_unknown_name, 1);
  lua_setfield(L, -2, "__index");
  lua_setmetatable(L, -2);
}

static int load_embedded(lua_State *L) {
  const LepidaEmbeddedFile *file = lua_touserdata(L, lua_upvalueindex(1));
  const char *chunk_name = lua_pushfstring(L, "=%s", file->path + strlen("scripts/"));
  if (luaL_loadbufferx(L, file->text, strlen(file->text), chunk_name, "t") != LUA_OK) {
    return lua_error(L);
  }
  lua_call(L, 0, 1);
  return 1;
}

// The Lua tools are embedded, so wherever `require "lepida"` works, so does "lepida.cli".
static void preload_lua_tools(lua_State *L) {
  luaL_getsubtable(L, LUA_REGISTRYINDEX, LUA_PRELOAD_TABLE);
  for (const LepidaEmbeddedFile *file = lepida_embedded_scripts; file->path; file++) {
    const char *path = file->path + strlen("scripts/");
    const char *name =
        luaL_gsub(L, lua_pushlstring(L, path, strlen(path) - strlen(".lua")), "/", ".");
    lua_pushlightuserdata(L, (void *)file);
    lua_pushcclosure(L, load_embedded, 1);
    lua_setfield(L, -4, name);
    lua_pop(L, 2);
  }
  lua_pop(L, 1);
}

__attribute__((visibility("default"))) int luaopen_lepida(lua_State *L) {
  lepida_lua_check_version(L);
  luaL_checkversion(L);
  lepida_lua_open_state(L);
  lepida_lua_open_handles(L);
  preload_lua_tools(L);
  lua_newtable(L);
  lepida_lua_open_resources(L);
  lepida_lua_open_collections(L);
  lepida_lua_open_records(L);
  lepida_lua_open_scenes(L);
  lepida_lua_open_particles(L);
  lepida_lua_open_callbacks(L);
  lepida_lua_open_cameras(L);
  lepida_lua_open_vectors(L);
  lepida_lua_open_curves(L);
  lepida_lua_open_random_values(L);
  lepida_lua_open_meshes(L);
  lepida_lua_open_models(L);
  lepida_lua_open_textures(L);
  lepida_lua_open_effects(L);
  lepida_lua_open_presets(L);
  lepida_lua_open_renderers(L);
  lepida_lua_open_describe(L);
  lepida_lua_open_system(L);
  lepida_lua_open_bench(L);
  lepida_lua_open_export(L);
  lepida_lua_open_film(L);
  lepida_lua_open_initial_state(L);
  lepida_lua_open_os(L);
  lepida_lua_open_player_files(L);
  lepida_lua_open_studio(L);
  lepida_lua_open_suggest(L);
  lepida_lua_open_terminal(L);
  make_strict(L, "lepida");
  return 1;
}

// A script may `require "lepida.testing"` before anything has loaded the module that embeds it.
// Lua's all-in-one searcher then looks in lepida.so for a luaopen_lepida_* function.
static int open_embedded(lua_State *L, const char *name) {
  lepida_lua_check_version(L);
  luaL_requiref(L, "lepida", luaopen_lepida, false);
  lua_getfield(L, LUA_REGISTRYINDEX, LUA_PRELOAD_TABLE);
  lua_getfield(L, -1, name);
  lua_call(L, 0, 1);
  return 1;
}

#define EXPORT_EMBEDDED(name)                                                                      \
  __attribute__((visibility("default"))) int luaopen_lepida_##name(lua_State *L) {                 \
    return open_embedded(L, "lepida." #name);                                                      \
  }

EXPORT_EMBEDDED(compat)
EXPORT_EMBEDDED(love)
EXPORT_EMBEDDED(plants)
EXPORT_EMBEDDED(presets)
EXPORT_EMBEDDED(testing)
