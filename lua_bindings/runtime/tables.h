// Helpers for plain Lua values. Tables are read raw, so no script code runs during a call.
#pragma once

#include "runtime/errors.h"

#include <stdint.h>

// Returns whether the value is a table whose keys are exactly 1 to its length.
bool lepida_lua_is_list(lua_State *L, int index);

// Returns whether the value at `key` is an integer from 1 to the table's length.
bool lepida_lua_is_item_key(lua_State *L, int key, int table);

// Pushes a field and returns its type.
int lepida_lua_push_raw(lua_State *L, int table, const char *name);

// Returns the value if it is a string with no zero byte, or else NULL.
const char *lepida_lua_to_text(lua_State *L, int index);

// As lua_tonumber, but -0 becomes 0. Negating the integer 0 gives 0 on Lua 5.4 and -0 on LuaJIT,
// and a script must give the same hashes on both.
static inline double lepida_lua_to_number(lua_State *L, int index) {
  return lua_tonumber(L, index) + 0.0;
}

// Returns NULL if the name is not in the list. The list may be NULL.
lua_CFunction lepida_lua_find_function(const luaL_Reg *functions, const char *name);

// Each sets a field of the table on top of the stack.
void lepida_lua_set_boolean(lua_State *L, const char *name, bool value);
void lepida_lua_set_integer(lua_State *L, const char *name, uint64_t value);
void lepida_lua_set_number(lua_State *L, const char *name, double value);
void lepida_lua_set_string(lua_State *L, const char *name, const char *value);

// Registers a metatable that scripts cannot access.
void lepida_lua_define_metatable(lua_State *L, const char *name, const luaL_Reg *metamethods);
