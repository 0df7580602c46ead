#include "runtime/file_reader.h"

#include "base/memory.h"

// Takes a path as light userdata, because pushing a string may raise.
static int call_reader(lua_State *L) {
  lua_pushvalue(L, lua_upvalueindex(1));
  lua_pushstring(L, lua_touserdata(L, 1));
  lua_call(L, 1, 1);
  return 1;
}

static char *read_file(void *context, const char *path, size_t *size, LepidaError *error) {
  const LepidaLuaFiles *files = context;
  lua_State *L = files->L;
  const int top = lua_gettop(L);
  lua_pushvalue(L, files->function);
  lua_pushlightuserdata(L, (void *)path);
  char *copy = NULL;
  if (lepida_lua_pcall(L, 1, 1, error)) {
    const char *bytes = lua_type(L, -1) == LUA_TSTRING ? lua_tolstring(L, -1, size) : NULL;
    copy = bytes ? lepida_allocate(*size + 1, 1, error) : NULL;
    if (copy) {
      memcpy(copy, bytes, *size);
    } else if (lua_isnil(L, -1)) {
      lepida_error_set_coded(error, LEPIDA_ERROR_NOT_FOUND, "there is no such file");
    } else if (!bytes) {
      lepida_error_set(error, "read must return a string or nil, not a %s", luaL_typename(L, -1));
    }
  }
  lua_settop(L, top);
  return copy;
}

void lepida_lua_push_files(lua_State *L, int index, const char *name, LepidaLuaFiles *files) {
  const char *path = lepida_lua_check_text(L, 1, lua_pushfstring(L, "%s: the path", name));
  if (lua_isnil(L, index)) {
    *files = (LepidaLuaFiles){lepida_lua_push_asset_path(L, path)};
    return;
  }
  if (!lua_isfunction(L, index)) {
    lepida_lua_fail(L, "%s: read must be a function, not %s", name, lepida_lua_describe(L, index));
  }
  lua_pushvalue(L, index);
  lua_pushcclosure(L, call_reader, 1);
  *files = (LepidaLuaFiles){path, &files->reader, {read_file, files}, L, lua_gettop(L)};
}
