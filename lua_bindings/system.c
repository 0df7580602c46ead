// lepida.configure, devices, info, now, on_warning and version
#include "os/clock.h"
#include "platform/display.h"
#include "types/types.h"

static int configure(lua_State *L) {
  const LepidaRecord *options = lepida_lua_push_record(L, &lepida_configure_schema, 1);
  LepidaError error;
  lepida_lua_check(L, lepida_engine_configure(lepida_lua_engine(L), options, &error), &error);
  return 0;
}

static int info(lua_State *L) {
  const LepidaWorkers *workers = lepida_lua_workers(L);
  lua_newtable(L);
  lepida_lua_set_integer(L, "threads", (uint64_t)lepida_workers_threads(workers));
  lepida_lua_set_string(L, "simd", lepida_simd_names[lepida_workers_simd(workers)]);
  lepida_lua_set_integer(L, "memory", lepida_memory_in_use());
  lepida_lua_set_integer(L, "allocations", lepida_memory_allocations());
  lua_newtable(L);
  for (int level = 0; level <= (int)lepida_simd_best(); level++) {
    lua_pushstring(L, lepida_simd_names[level]);
    lua_rawseti(L, -2, level + 1);
  }
  lua_setfield(L, -2, "simd_levels");
  return 1;
}

static int devices(lua_State *L) {
  lua_newtable(L);
  LepidaDeviceName name;
  LepidaError error;
  for (int device = 1; lepida_device_name(device, &name, &error); device++) {
    lua_pushstring(L, name.text);
    lua_rawseti(L, -2, device);
  }
  lepida_lua_check_in(L, "devices", error.code == LEPIDA_ERROR_NOT_FOUND, &error);
  return 1;
}

static int now(lua_State *L) {
  lua_pushnumber(L, lepida_monotonic_time());
  return 1;
}

static int record_finalizing(lua_State *L) {
  *(bool *)lua_touserdata(L, lua_upvalueindex(1)) = lepida_lua_is_finalizing(L);
  return 0;
}

static int add_finalizer(lua_State *L) {
  lua_newuserdatauv(L, 0, 0);
  lua_newtable(L);
  lua_pushvalue(L, 1);
  lua_pushcclosure(L, record_finalizing, 1);
  lua_setfield(L, -2, "__gc");
  lua_setmetatable(L, -2);
  return 0;
}

// An older Lua would let a __gc function change a scene in the middle of a call. The API does not
// give the interpreter's exact version, so this tries it in a state of its own.
static void check_interpreter(lua_State *L) {
  bool detects_finalizers = false;
  int status = LUA_ERRMEM;
  lua_State *trial = luaL_newstate();
  if (trial) {
    lua_pushcclosure(trial, add_finalizer, 0);
    lua_pushlightuserdata(trial, &detects_finalizers);
    status = lua_pcall(trial, 1, 0, 0);
    lua_close(trial);
  }
  if (!detects_finalizers) {
    lepida_lua_fail(L, status == LUA_OK ? "Lepida needs Lua 5.4.4 or later, or LuaJIT 2.1"
                                        : "out of memory");
  }
}

void lepida_lua_open_system(lua_State *L) {
  check_interpreter(L);
  lepida_lua_is_finalizing(L); // only its first call allocates
  static const luaL_Reg functions[] = {{"configure", configure},
                                       {"devices", devices},
                                       {"info", info},
                                       {"now", now},
                                       {"on_warning", lepida_lua_on_warning},
                                       {0}};
  lepida_lua_export_functions(L, functions);
  lepida_lua_list_schema(L, &lepida_configure_schema);
  lepida_lua_set_string(L, "version", LEPIDA_VERSION);
}
