// The modules that only the Lua tools use. Each function preloads one and exports its entry point.
#pragma once

#include "runtime/exports.h"

void lepida_lua_open_bench(lua_State *L);
void lepida_lua_open_export(lua_State *L);
void lepida_lua_open_film(lua_State *L);
void lepida_lua_open_initial_state(lua_State *L);
void lepida_lua_open_os(lua_State *L);
void lepida_lua_open_player_files(lua_State *L);
void lepida_lua_open_studio(lua_State *L);
void lepida_lua_open_suggest(lua_State *L);
void lepida_lua_open_terminal(lua_State *L);
