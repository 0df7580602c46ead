#include "runtime/lua_api.h"

#include <stdint.h>

#ifndef LEPIDA_LUAJIT

bool lepida_lua_is_finalizing(lua_State *L) {
  return lua_gc(L, LUA_GCISRUNNING) < 0;
}

lua_State *lepida_lua_lasting_thread(lua_State *L) {
  lua_rawgeti(L, LUA_REGISTRYINDEX, LUA_RIDX_MAINTHREAD);
  lua_State *thread = lua_tothread(L, -1);
  lua_pop(L, 1);
  return thread;
}

void lepida_lua_share_environment(lua_State *L, int function) {
  (void)L;
  (void)function;
}

#else

static int set_no_mode(lua_State *L) {
  luaJIT_setmode(L, 0, LUAJIT_MODE_MAX);
  return 0;
}

// lua_gc cannot tell a __gc function from a collector that the game has stopped. luaJIT_setmode
// raises inside a __gc function, and otherwise does nothing with a mode that does not exist.
bool lepida_lua_is_finalizing(lua_State *L) {
  lua_pushcfunction(L, set_no_mode);
  const bool was_refused = lua_pcall(L, 0, 0, 0) != LUA_OK;
  lua_pop(L, was_refused ? 1 : 0);
  return was_refused;
}

// LuaJIT does not give out its main thread, and the module may have been loaded in a coroutine.
lua_State *lepida_lua_lasting_thread(lua_State *L) {
  static const char key;
  if (lua_rawgetp(L, LUA_REGISTRYINDEX, &key) == LUA_TNIL) {
    lua_pop(L, 1);
    lua_newthread(L);
    lua_pushvalue(L, -1);
    lua_rawsetp(L, LUA_REGISTRYINDEX, &key);
  }
  lua_State *thread = lua_tothread(L, -1);
  lua_pop(L, 1);
  return thread;
}

void lepida_lua_share_environment(lua_State *L, int function) {
  lua_getfenv(L, function);
  lua_setfenv(L, -2);
}

lua_Integer luaL_checkinteger(lua_State *L, int argument) {
  const lua_Number number = luaL_checknumber(L, argument);
  const bool fits = number >= (lua_Number)PTRDIFF_MIN && number < -(lua_Number)PTRDIFF_MIN;
  luaL_argcheck(L, fits && (lua_Number)(lua_Integer)number == number, argument,
                "number has no integer representation");
  return (lua_Integer)number;
}

void lua_pushcfunction(lua_State *L, lua_CFunction function) {
  if (lua_rawgetp(L, LUA_REGISTRYINDEX, (const void *)function) == LUA_TNIL) {
    lua_pop(L, 1);
    lua_pushcclosure(L, function, 0);
    lua_pushvalue(L, -1);
    lua_rawsetp(L, LUA_REGISTRYINDEX, (const void *)function);
  }
}

// The table is made here, so that setting a user value allocates nothing.
void *lua_newuserdatauv(lua_State *L, size_t size, int user_values) {
  void *memory = lua_newuserdata(L, size);
  if (user_values > 0) {
    lua_createtable(L, user_values, 0);
    lua_setfenv(L, -2);
  }
  return memory;
}

int lua_getiuservalue(lua_State *L, int index, int n) {
  lua_getfenv(L, index);
  const int type = lua_rawgeti(L, -1, n);
  lua_remove(L, -2);
  return type;
}

int lua_setiuservalue(lua_State *L, int index, int n) {
  lua_getfenv(L, index);
  lua_insert(L, -2);
  lua_rawseti(L, -2, n);
  lua_pop(L, 1);
  return 1;
}

#endif
