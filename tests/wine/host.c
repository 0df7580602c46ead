// The Lua module "wine.host", by which a spec under Wine reaches Linux's shell and tools.
#include "spawn.h"

#include <lauxlib.h>

// run(command, waits)
static int run(lua_State *L) {
  const char *const arguments[] = {"/bin/sh", "-c", luaL_checkstring(L, 1), NULL};
  lua_pushinteger(L, spawn_on_host(arguments, lua_toboolean(L, 2)));
  return 1;
}

static int sleep_seconds(lua_State *L) {
  Sleep((DWORD)(1000 * luaL_checknumber(L, 1)));
  return 0;
}

static int process_id(lua_State *L) {
  lua_pushinteger(L, GetCurrentProcessId());
  return 1;
}

__declspec(dllexport) int luaopen_wine_host(lua_State *L) {
  static const luaL_Reg functions[] = {
      {"run", run}, {"sleep", sleep_seconds}, {"process_id", process_id}, {NULL, NULL}};
  luaL_newlib(L, functions);
  return 1;
}
