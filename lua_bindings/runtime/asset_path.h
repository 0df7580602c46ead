// The paths of the asset files that scripts load.
#pragma once

#include "runtime/errors.h"

// Resolves a path against the calling script's folder, reports it, then pushes and returns it.
const char *lepida_lua_push_asset_path(lua_State *L, const char *path);

// LuaJIT keeps no frame for a file that ends in a tail call, as in `return lepida.mesh.load "x"`.
// Pushes and returns the file's path if `require` or `dofile` is running it, or else nil and NULL.
const char *lepida_lua_push_tail_calling_file(lua_State *L);

// Reports a file to the asset handler.
void lepida_lua_report_asset(lua_State *L, const char *path);

// on_asset(handler) sets that handler, and returns the previous one.
int lepida_lua_on_asset(lua_State *L);
