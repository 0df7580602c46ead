#include "runtime/errors.h"

#include <stdio.h>
#include <string.h>

#define EMBEDDED_SOURCE "=lepida/" // how the chunk names of Lepida's own Lua modules begin
#define COMPAT_SOURCE EMBEDDED_SOURCE "compat.lua"
#define WARNED "lepida.warned"
#define WARNING_HANDLER "lepida.warning_handler"

bool lepida_lua_find_caller(lua_State *L, lua_Debug *script) {
  for (int level = 1; lua_getstack(L, level, script); level++) {
    if (lua_getinfo(L, "Sl", script) && *script->what != 'C') {
      return true;
    }
  }
  return false;
}

// Finds the nearest caller that is not one of Lepida's own Lua modules. There is none if such a
// module has called a C function, such as pcall, on the way: it then reports the error itself.
static bool find_user_code(lua_State *L, lua_Debug *script) {
  bool is_under_c = false;
  for (int level = 1; lua_getstack(L, level, script) && lua_getinfo(L, "Sl", script); level++) {
    if (*script->what == 'C') {
      is_under_c = true;
    } else if (strncmp(script->source, EMBEDDED_SOURCE, strlen(EMBEDDED_SOURCE)) != 0) {
      return true;
    } else if (strcmp(script->source, COMPAT_SOURCE) == 0) {
      is_under_c = false; // `using` raises again what its pcall catches
    } else if (is_under_c) {
      return false;
    }
  }
  return false;
}

static void push_located(lua_State *L, const char *kind, const char *message) {
  lua_Debug script;
  if (find_user_code(L, &script)) {
    const char *file = script.source[0] == '@' ? script.source + 1 : script.short_src;
    lua_pushfstring(L, "%s:%d: %s%s", file, script.currentline, kind, message);
  } else {
    lua_pushfstring(L, "%s%s", kind, message);
  }
}

void lepida_lua_fail(lua_State *L, const char *format, ...) {
  LepidaError error;
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(error.message, sizeof error.message, format, arguments);
  va_end(arguments);
  push_located(L, "", error.message);
  lua_error(L);
  __builtin_unreachable();
}

void lepida_lua_fail_again(lua_State *L, const char *name) {
  const char *message = luaL_tolstring(L, -1, NULL);
  push_located(L, "", "");
  const size_t length = lua_rawlen(L, -1);
  const bool is_located = strncmp(message, lua_tostring(L, -1), length) == 0;
  lepida_lua_fail(L, "%s: %s", name, is_located ? message + length : message);
}

// This does not use lua_warning, whose output is off unless a script turns it on.
void lepida_lua_warn(lua_State *L, const char *message) {
  const int top = lua_gettop(L);
  push_located(L, "warning: ", message);
  const char *located = lua_tostring(L, -1);
  luaL_getsubtable(L, LUA_REGISTRYINDEX, WARNED);
  if (lua_getfield(L, -1, located) == LUA_TNIL) {
    lua_pushboolean(L, true);
    lua_setfield(L, -3, located);
    if (lua_getfield(L, LUA_REGISTRYINDEX, WARNING_HANDLER) == LUA_TFUNCTION) {
      lua_pushvalue(L, top + 1);
      lua_call(L, 1, 0);
    } else {
      fprintf(stderr, "%s\n", located);
    }
  }
  lua_settop(L, top);
}

int lepida_lua_on_warning(lua_State *L) {
  luaL_argexpected(L, lua_isnoneornil(L, 1) || lua_isfunction(L, 1), 1, "function or nil");
  lua_settop(L, 1);
  lua_setfield(L, LUA_REGISTRYINDEX, WARNING_HANDLER);
  lua_newtable(L);
  lua_setfield(L, LUA_REGISTRYINDEX, WARNED);
  return 0;
}
