// Errors and warnings, prefixed with the line of the user's script that caused them.
// Raising jumps out of the caller, which must hold nothing that the Lua stack does not own.
#pragma once

#include "base/error.h"
#include "runtime/lua_api.h"

// Finds the nearest caller that is Lua code, skipping C functions such as pcall.
bool lepida_lua_find_caller(lua_State *L, lua_Debug *script);

_Noreturn void lepida_lua_fail(lua_State *L, const char *format, ...) LEPIDA_PRINTF(2, 3);

// Raises the caught error on top of the stack, with `name` after the script line.
_Noreturn void lepida_lua_fail_again(lua_State *L, const char *name);

// Raises the error unless `ok`. `name` is NULL, or a prefix that says what failed.
static inline void lepida_lua_check_in(lua_State *L, const char *name, bool ok,
                                       const LepidaError *error) {
  if (!ok) {
    lepida_lua_fail(L, "%s%s%s", name ? name : "", name ? ": " : "", error->message);
  }
}

static inline void lepida_lua_check(lua_State *L, bool ok, const LepidaError *error) {
  lepida_lua_check_in(L, NULL, ok, error);
}

// Passes a message to the warning handler, once per script line.
void lepida_lua_warn(lua_State *L, const char *message);
int lepida_lua_on_warning(lua_State *L);
