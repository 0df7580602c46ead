#include "runtime/asset_path.h"

#include "os/path.h"
#include "runtime/tables.h"

#include <string.h>

#define ASSET_HANDLER "lepida.asset_handler"

void lepida_lua_report_asset(lua_State *L, const char *path) {
  if (lua_getfield(L, LUA_REGISTRYINDEX, ASSET_HANDLER) == LUA_TFUNCTION) {
    lua_pushstring(L, path);
    lua_call(L, 1, 1);
  }
  lua_pop(L, 1);
}

static bool is_frame_of(lua_State *L, lua_Debug *frame, const char *global) {
  lua_getinfo(L, "f", frame);
  lua_pushglobaltable(L);
  lepida_lua_push_raw(L, -1, global);
  const bool is_same = lua_rawequal(L, -1, -3);
  lua_pop(L, 3);
  return is_same;
}

// Replaces the module name on top with the file that `require` finds for it, or with nil.
static void search_module(lua_State *L) {
  const int name = lua_gettop(L);
  lua_getfield(L, LUA_REGISTRYINDEX, "_LOADED");
  if (lepida_lua_push_raw(L, -1, "package") == LUA_TTABLE &&
      lepida_lua_push_raw(L, -1, "searchpath") == LUA_TFUNCTION) {
    lua_pushvalue(L, name);
    lepida_lua_push_raw(L, -3, "path");
    lua_call(L, 2, 1);
  } else {
    lua_pushnil(L);
  }
  lua_replace(L, name);
  lua_settop(L, name);
}

const char *lepida_lua_push_tail_calling_file(lua_State *L) {
  lua_Debug caller;
  const bool has_caller = lua_getstack(L, 1, &caller);
  const bool is_module = has_caller && is_frame_of(L, &caller, "require");
  const bool is_file = is_module || (has_caller && is_frame_of(L, &caller, "dofile"));
  if (!is_file || !lua_getlocal(L, &caller, 1)) { // its first argument
    lua_pushnil(L);
  } else if (is_module) {
    search_module(L);
  }
  return lepida_lua_to_text(L, -1);
}

const char *lepida_lua_push_asset_path(lua_State *L, const char *path) {
  const char *file = lepida_lua_push_tail_calling_file(L);
  lua_Debug script;
  if (!file && lepida_lua_find_caller(L, &script) && script.source[0] == '@') {
    file = script.source + 1;
  }
  const bool is_relative = file && lepida_path_root_length(path) == 0;
  lua_pushlstring(L, is_relative ? file : "", is_relative ? lepida_path_folder_length(file) : 0);
  lua_remove(L, -2);
  lua_pushstring(L, path);
  lua_concat(L, 2);
  lepida_lua_report_asset(L, lua_tostring(L, -1));
  return lua_tostring(L, -1);
}

int lepida_lua_on_asset(lua_State *L) {
  lua_settop(L, 1);
  lua_getfield(L, LUA_REGISTRYINDEX, ASSET_HANDLER);
  lua_pushvalue(L, 1);
  lua_setfield(L, LUA_REGISTRYINDEX, ASSET_HANDLER);
  return 1;
}
