// The Lua state of a runtime, and the functions that ../runtime.ts calls.
#include "base/embedded.h"
#include "base/memory.h"
#include "web/runtime/c/values.h"

#include <emscripten.h>
#include <lauxlib.h>
#include <lualib.h>
#include <stdio.h>
#include <string.h>

int luaopen_lepida(lua_State *L);
extern const LepidaEmbeddedFile lepida_embedded_dkjson[];

// Larger buffers are freed after use.
enum { KEPT_BYTES = 1 << 20 };

static lua_State *state;
static LepidaWebBytes message; // a request, and then its result
static const char *result;
static size_t result_size;

static int refuse(lua_State *L) {
  return luaL_error(L, "%s is not available in a browser", lua_tostring(L, lua_upvalueindex(1)));
}

static int load_dkjson(lua_State *L) {
  const char *text = lepida_embedded_dkjson->text;
  if (luaL_loadbufferx(L, text, strlen(text), "=dkjson.lua", "t") != LUA_OK) {
    return lua_error(L);
  }
  lua_call(L, 0, 1);
  return 1;
}

static int open_libraries(lua_State *L) {
  luaL_openlibs(L);
  static const char *const missing[][2] = {{"os", "exit"}, {"os", "execute"}, {"io", "popen"}};
  for (size_t i = 0; i < LEPIDA_COUNT(missing); i++) {
    lua_getglobal(L, missing[i][0]);
    lua_pushfstring(L, "%s.%s", missing[i][0], missing[i][1]);
    lua_pushcclosure(L, refuse, 1);
    lua_setfield(L, -2, missing[i][1]);
  }
  lua_getglobal(L, "package");
  lua_pushliteral(L, "./?.lua;./?/init.lua");
  lua_setfield(L, -2, "path");
  lua_pushliteral(L, "");
  lua_setfield(L, -2, "cpath");
  luaL_getsubtable(L, LUA_REGISTRYINDEX, LUA_PRELOAD_TABLE);
  lua_pushcfunction(L, load_dkjson);
  lua_setfield(L, -2, "dkjson");
  luaL_requiref(L, "lepida", luaopen_lepida, false);
  return 0;
}

EMSCRIPTEN_KEEPALIVE bool lepida_web_open(void) {
  state = luaL_newstate();
  if (!state) {
    return false;
  }
  lua_pushcfunction(state, open_libraries);
  return lua_pcall(state, 0, 0, 0) == LUA_OK;
}

EMSCRIPTEN_KEEPALIVE void lepida_web_close(void) {
  lua_close(state);
}

static void shrink_message(void) {
  if (message.size > KEPT_BYTES) {
    lepida_free(message.bytes);
    message.bytes = NULL;
  }
  message.size = 0;
}

// Returns where to write a request, or NULL.
EMSCRIPTEN_KEEPALIVE char *lepida_web_reserve(size_t size) {
  lua_settop(state, 0);
  shrink_message();
  message.size = size;
  return lepida_reserve(&message.bytes, size, 1, &(LepidaError){0}) ? message.bytes : NULL;
}

// Pushes the function that the first two items of the request name.
static void push_function(lua_State *L) {
  const bool is_chunk = lua_rawgeti(L, 1, 1) == LUA_TNIL;
  const char *module = lua_tostring(L, -1);
  lua_rawgeti(L, 1, 2);
  size_t length;
  const char *text = luaL_checklstring(L, -1, &length);
  if (is_chunk) {
    if (luaL_loadbufferx(L, text, length, "=chunk", "t") != LUA_OK) {
      lua_error(L);
    }
    return;
  }
  luaL_getsubtable(L, LUA_REGISTRYINDEX, LUA_LOADED_TABLE);
  if (lua_getfield(L, -1, module) == LUA_TNIL) {
    lua_getglobal(L, "require");
    lua_pushstring(L, module);
    lua_call(L, 1, 1);
  }
  if (!lua_istable(L, -1) || lua_getfield(L, -1, text) == LUA_TNIL) {
    luaL_error(L, "module '%s' has no function '%s'", module, text);
  }
}

static int answer(lua_State *L) {
  uint32_t count;
  memcpy(&count, message.bytes + 1, sizeof count); // of the list, which may end with nils
  lepida_web_push_value(L, &(const char *){message.bytes});
  shrink_message();
  push_function(L);
  luaL_checkstack(L, (int)count, "too many arguments");
  for (uint32_t i = 3; i <= count; i++) {
    lua_rawgeti(L, 1, i);
  }
  lua_call(L, (int)count - 2, 1);
  lepida_web_write_value(L, &message);
  return 0;
}

static int add_traceback(lua_State *L) {
  luaL_traceback(L, L, luaL_tolstring(L, 1, NULL), 1);
  return 1;
}

// A request is a list: a module and its function, or else nil and a chunk; and then the arguments.
// After a failure the result is the error's text.
EMSCRIPTEN_KEEPALIVE bool lepida_web_call(void) {
  lua_pushcfunction(state, add_traceback);
  lua_pushcfunction(state, answer);
  const bool ok = lua_pcall(state, 0, 0, 1) == LUA_OK;
  result_size = message.size;
  result = ok ? message.bytes : lua_tolstring(state, -1, &result_size);
  fflush(stdout);
  return ok;
}

EMSCRIPTEN_KEEPALIVE const char *lepida_web_result(void) {
  return result;
}

EMSCRIPTEN_KEEPALIVE size_t lepida_web_result_size(void) {
  return result_size;
}
