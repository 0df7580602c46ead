#include "runtime/state.h"

static const char STATE_KEY;

static int close_state(lua_State *L) {
  LepidaLuaState *state = lua_touserdata(L, 1);
  lepida_engine_free(&state->engine);
  return 0;
}

void lepida_lua_open_state(lua_State *L) {
  if (lepida_lua_state(L)) {
    return;
  }
  LepidaLuaState *state = lua_newuserdatauv(L, sizeof *state, 0);
  *state = (LepidaLuaState){0};
  lua_createtable(L, 0, 1);
  lua_pushcfunction(L, close_state);
  lua_setfield(L, -2, "__gc");
  lua_setmetatable(L, -2);
  LepidaError error;
  lepida_lua_check(L, lepida_engine_configure(&state->engine, NULL, &error), &error);
  lua_rawsetp(L, LUA_REGISTRYINDEX, &STATE_KEY);
}

LepidaLuaState *lepida_lua_state(lua_State *L) {
  lua_rawgetp(L, LUA_REGISTRYINDEX, &STATE_KEY);
  LepidaLuaState *state = lua_touserdata(L, -1);
  lua_pop(L, 1);
  return state;
}

void lepida_lua_check_reentry(lua_State *L) {
  if (lepida_lua_is_finalizing(L)) {
    lepida_lua_fail(L, "a __gc function may not touch the scene");
  }
  LepidaError error;
  lepida_lua_check(L, lepida_engine_check_reentry(&lepida_lua_state(L)->engine, &error), &error);
}

LepidaEngine *lepida_lua_engine(lua_State *L) {
  LepidaLuaState *state = lepida_lua_state(L);
  lepida_lua_check_reentry(L);
  if (!state->engine.workers) {
    lepida_lua_fail(L, "the Lua state is closing");
  }
  state->thread = L;
  return &state->engine;
}

LepidaWorkers *lepida_lua_workers(lua_State *L) {
  return lepida_lua_engine(L)->workers;
}
