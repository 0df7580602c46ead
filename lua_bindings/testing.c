// A spec may begin with `require "lepida.testing"`, before anything has loaded the module that it
// is embedded in. Lua's last searcher then looks in lepida.so for this function.
#include <lauxlib.h>
#include <lua.h>
#include <stdbool.h>

int luaopen_lepida(lua_State *L);

__attribute__((visibility("default"))) int luaopen_lepida_testing(lua_State *L) {
  luaL_requiref(L, "lepida", luaopen_lepida, false);
  lua_getfield(L, LUA_REGISTRYINDEX, LUA_PRELOAD_TABLE);
  lua_getfield(L, -1, "lepida.testing");
  lua_call(L, 0, 1);
  return 1;
}
