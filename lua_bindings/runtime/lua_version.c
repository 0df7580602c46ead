// Only this file's imports from Lua are strong, and every Lua has them. A host that exports no Lua
// API at all therefore fails to load the module, instead of calling NULL.
#define LEPIDA_STRONG_LUA_IMPORTS
#include "runtime/lua_api.h"

#ifdef LEPIDA_LUAJIT
#define BUILT_FOR "LuaJIT 2.1"
#define REMEDY "Lua 5.4 needs the one that `scripts/build` puts in build/"
#else
#define BUILT_FOR "Lua 5.4"
#define REMEDY "LuaJIT needs the one that `scripts/build --luajit` puts in build/luajit/"
#endif

// Each Lua is known by functions that no other has together.
#if !defined(__ELF__)
#define IS_RIGHT_LUA true
#elif defined(LEPIDA_LUAJIT)
#pragma weak luaJIT_setmode
#pragma weak lua_isyieldable
#define IS_RIGHT_LUA (luaJIT_setmode != NULL && lua_isyieldable != NULL)
#else
#pragma weak lua_newuserdatauv
#define IS_RIGHT_LUA (lua_newuserdatauv != NULL)
#endif

void lepida_lua_check_version(lua_State *L) {
  if (!IS_RIGHT_LUA) {
    luaL_error(L,
               "this lepida.so was built for " BUILT_FOR ", and no other Lua can use it; " REMEDY);
  }
}
