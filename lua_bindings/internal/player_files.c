// "lepida.player.files": what the player needs to watch a script's files for changes.
#include "internal/internal.h"
#include "os/file.h"

// The stamp is folded into the 53 bits that LuaJIT's numbers have. It stays 0 for a missing file.
static int stamp(lua_State *L) {
  const uint64_t bits = lepida_file_stamp(luaL_checkstring(L, 1));
  lua_pushnumber(L, bits ? (double)(bits % ((UINT64_C(1) << 53) - 1) + 1) : 0);
  return 1;
}

// The original runs in this function's stack frame, so its errors keep their name and position.
static int call_wrapped(lua_State *L) {
  const int count = lua_gettop(L);
  lua_pushvalue(L, lua_upvalueindex(2));
  for (int i = 1; i <= 2; i++) {
    i <= count ? lua_pushvalue(L, i) : lua_pushnil(L);
  }
  lua_call(L, 2, 0);
  return lua_tocfunction(L, lua_upvalueindex(1))(L);
}

// wrap(original, before) returns a function that passes its first two arguments to `before`, and
// then acts as `original`. That is returned unchanged unless it is a C function without upvalues.
static int wrap(lua_State *L) {
  lua_settop(L, 2);
  if (!lua_iscfunction(L, 1) || lua_getupvalue(L, 1, 1)) {
    lua_settop(L, 1);
    return 1;
  }
  lua_pushvalue(L, 1);
  lua_pushvalue(L, 2);
  lua_pushcclosure(L, call_wrapped, 2);
  lepida_lua_share_environment(L, 1);
  return 1;
}

static int load(lua_State *L) {
  static const luaL_Reg functions[] = {
      {"stamp", stamp}, {"wrap", wrap}, {"on_asset", lepida_lua_on_asset}, {0}};
  luaL_newlib(L, functions);
  return 1;
}

void lepida_lua_open_player_files(lua_State *L) {
  lepida_lua_preload(L, "lepida.player.files", load);
}
