// The C API of Lua 5.4, which the bindings are written against. On LuaJIT, lua-compat-5.3 supplies
// most of it, and this file and lua_api.c the rest.
#pragma once

#include <luaconf.h>
#include <stdbool.h>

// With weak imports the module loads into the wrong Lua too, where it can then say so.
#if defined(__ELF__) && !defined(LEPIDA_STRONG_LUA_IMPORTS)
#undef LUA_API
#define LUA_API extern __attribute__((weak))
#endif

#include <lauxlib.h>
#include <lua.h>

// Raises unless the interpreter is the one that the module was built for. Call it first.
void lepida_lua_check_version(lua_State *L);

// Returns whether a __gc function is running. Any Lua allocation can start one.
bool lepida_lua_is_finalizing(lua_State *L);

// Returns a thread that lives as long as the state. On Lua 5.4 it is the main thread.
lua_State *lepida_lua_lasting_thread(lua_State *L);

// Gives the C closure on top the environment of a C function, if this Lua has those. LuaJIT's `io`
// functions find the metatable of files there.
void lepida_lua_share_environment(lua_State *L, int function);

#ifndef LEPIDA_LUAJIT

enum { LEPIDA_HOOKS_ARE_PER_THREAD = true };

#else

#include <compat-5.3.h>
#include <luajit.h>

enum { LEPIDA_HOOKS_ARE_PER_THREAD = false };

#define LUA_PRELOAD_TABLE "_PRELOAD"

// LuaJIT has these itself, and its own are faster.
#undef lua_copy
#undef luaL_setmetatable
#undef luaL_testudata

#define lua_gc(L, what) lua_gc(L, what, 0)
#undef lua_pushliteral
#define lua_pushliteral(L, text) lua_pushstring(L, "" text)
#define luaL_argexpected(L, condition, argument, type)                                             \
  ((void)((condition) || luaL_typerror(L, argument, type)))

// LuaJIT's would turn a number into a string.
#undef lua_rawlen
static inline lua_Unsigned lua_rawlen(lua_State *L, int index) {
  return lua_type(L, index) == LUA_TNUMBER ? 0 : lua_objlen(L, index);
}

// LuaJIT's would drop a fraction.
#define luaL_checkinteger lepida_luajit_check_integer
lua_Integer luaL_checkinteger(lua_State *L, int argument);

// LuaJIT's would make a new closure each time. This allocates only at a function's first push.
#undef lua_pushcfunction
#define lua_pushcfunction lepida_luajit_push_function
void lua_pushcfunction(lua_State *L, lua_CFunction function);

// User values are the items of the userdata's environment.
#define lua_newuserdatauv lepida_luajit_new_userdata
#define lua_getiuservalue lepida_luajit_get_user_value
#define lua_setiuservalue lepida_luajit_set_user_value
void *lua_newuserdatauv(lua_State *L, size_t size, int user_values);
int lua_getiuservalue(lua_State *L, int index, int n);
int lua_setiuservalue(lua_State *L, int index, int n);

#endif

// After this, pushing the function neither allocates nor raises.
static inline void lepida_lua_prepare_function(lua_State *L, lua_CFunction function) {
  lua_pushcfunction(L, function);
  lua_pop(L, 1);
}
