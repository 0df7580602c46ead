// The metamethods that every resource handle shares: fields, methods, calling and closing.
#include "properties/value_api.h"
#include "types/types.h"

#include <string.h>

static int collect(lua_State *L) {
  lepida_lua_close_handle(luaL_checkudata(L, 1, LEPIDA_LUA_HANDLE));
  return 0;
}

static int close_handle(lua_State *L) {
  const LepidaHandle *handle = luaL_checkudata(L, 1, LEPIDA_LUA_HANDLE);
  if (lepida_lua_is_finalizing(L)) {
    return 0; // it may be in use, so it is left to the collector
  }
  lepida_lua_check_reentry(L);
  const LepidaEngine *engine = &lepida_lua_state(L)->engine;
  LepidaError error;
  lepida_lua_check(
      L, !handle->resource || lepida_engine_check_release(engine, handle->resource, &error),
      &error);
  return handle->class->close && handle->resource ? handle->class->close(L) : collect(L);
}

static void suggest_functions(LepidaSuggestion *suggestion, const luaL_Reg *functions) {
  for (; functions && functions->name; functions++) {
    lepida_suggestion_consider(suggestion, functions->name);
  }
}

static int check_property(lua_State *L, const LepidaHandle *handle, const char *name) {
  const LepidaType *type = handle->resource->type;
  const int index = lepida_type_find_field(type, name);
  if (index >= 0) {
    return index;
  }
  LepidaSuggestion suggestion = {.unknown = name};
  lepida_type_suggest_fields(type, &suggestion);
  suggest_functions(&suggestion, handle->class->getters);
  suggest_functions(&suggestion, handle->class->methods);
  LepidaError error;
  lepida_type_field_error(type, &suggestion, &error);
  lepida_lua_fail(L, "%s", error.message);
}

static const char *check_field_name(lua_State *L) {
  if (lua_type(L, 2) != LUA_TSTRING) {
    lepida_lua_fail(L, "a field's name is a string, not %s", lepida_lua_describe(L, 2));
  }
  return lua_tostring(L, 2);
}

static int read_field(lua_State *L) {
  const char *name = check_field_name(L);
  if (strcmp(name, "close") == 0) {
    lua_pushcfunction(L, close_handle);
    return 1;
  }
  const LepidaHandle *handle = lepida_lua_check_open(L, 1);
  const lua_CFunction method = lepida_lua_find_function(handle->class->methods, name);
  const lua_CFunction getter = lepida_lua_find_function(handle->class->getters, name);
  if (method) {
    lua_pushcfunction(L, method);
  } else if (getter) {
    getter(L);
  } else {
    lepida_lua_push_field(L, (LepidaRecord *)handle->resource, check_property(L, handle, name));
  }
  return 1;
}

static int write_field(lua_State *L) {
  const LepidaHandle *handle = lepida_lua_check_open(L, 1);
  const char *name = check_field_name(L);
  const LepidaType *type = handle->resource->type;
  if (!type->is_record) {
    lepida_lua_fail(L, "a %s is immutable, so '%s' cannot be assigned", type->name, name);
  }
  if (lepida_lua_find_function(handle->class->methods, name) ||
      lepida_lua_find_function(handle->class->getters, name)) {
    lepida_lua_fail(L, "%s.%s is read-only", type->name, name);
  }
  lepida_lua_assign_field(L, (LepidaRecord *)handle->resource, check_property(L, handle, name), 3);
  return 0;
}

static int call(lua_State *L) {
  const LepidaHandle *handle = lepida_lua_check_open(L, 1);
  if (!handle->class->call) {
    lepida_lua_fail(L, "%s cannot be called", lepida_lua_describe(L, 1));
  }
  return handle->class->call(L);
}

static int to_string(lua_State *L) {
  const LepidaHandle *handle = luaL_checkudata(L, 1, LEPIDA_LUA_HANDLE);
  if (handle->resource) {
    lua_pushfstring(L, "lepida.%s: %p", handle->resource->type->name, (void *)handle->resource);
  } else {
    lua_pushfstring(L, "lepida.%s (closed)", handle->family);
  }
  return 1;
}

void lepida_lua_open_resources(lua_State *L) {
  static const luaL_Reg metamethods[] = {{"__index", read_field},
                                         {"__newindex", write_field},
                                         {"__call", call},
                                         {"__tostring", to_string},
                                         {"__gc", collect},
                                         {"__close", close_handle},
                                         {0}};
  lepida_lua_define_metatable(L, LEPIDA_LUA_HANDLE, metamethods);
}
