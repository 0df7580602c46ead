// Lepida's data for one Lua state. It lives in the registry, so the module can be loaded twice.
#pragma once

#include "runtime/errors.h"
#include "scene/engine.h"

enum { LEPIDA_MAX_CLASSES = 32 };

struct LepidaRecord;

typedef struct LepidaLuaState {
  LepidaEngine engine; // first, so that a callback's engine leads back to the state
  const struct LepidaClass *classes[LEPIDA_MAX_CLASSES + 1]; // ends with NULL
  size_t memory_baseline; // C memory in use after the last forced collection
  lua_State *thread;      // the coroutine that is advancing a scene
  size_t birth_function_count;
  // Runs when a record gets a new handle, once there has been a birth function.
  void (*on_new_handle)(lua_State *L, const struct LepidaRecord *record);
  LepidaKey birth_key;
  uint64_t birth_draws; // random numbers that the birth function has taken
} LepidaLuaState;

// Creates the data unless it exists.
void lepida_lua_open_state(lua_State *L);
LepidaLuaState *lepida_lua_state(lua_State *L);

// Raises inside a birth function or __gc function, which run in the middle of other calls.
// Call it before changing a scene or reading its simulated state.
void lepida_lua_check_reentry(lua_State *L);

// Both check for re-entry, and make `L` the thread on which core calls script functions.
LepidaEngine *lepida_lua_engine(lua_State *L);
LepidaWorkers *lepida_lua_workers(lua_State *L);
