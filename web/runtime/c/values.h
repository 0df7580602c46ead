// Lua values as the bytes that ../values.ts reads and writes. Both functions may raise.
#pragma once

#include "base/error.h"

#include <lua.h>

typedef struct LepidaWebBytes {
  char *bytes; // from `lepida_reserve`
  size_t size;
} LepidaWebBytes;

// Pushes the value that starts at `*next`, and moves that past it.
void lepida_web_push_value(lua_State *L, const char **next);

// Appends the value on top of the stack.
void lepida_web_write_value(lua_State *L, LepidaWebBytes *output);
