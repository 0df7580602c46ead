#include "runtime/handle.h"

#include "platform/line_editor.h"

#include <stdio.h>

#define OPEN_HANDLES "lepida.handles"

// A collection is forced when C memory has doubled and grown by this many bytes more.
enum { MEMORY_SLACK = 32 << 20 };

static const LepidaClass empty_class = {0};

void lepida_lua_register_class(lua_State *L, const LepidaClass *class) {
  const LepidaClass **classes = lepida_lua_state(L)->classes;
  for (int i = 0; i < LEPIDA_MAX_CLASSES; i++) {
    if (!classes[i] || classes[i] == class) {
      classes[i] = class;
      return;
    }
  }
  lepida_lua_fail(L, "there are more than %d classes", LEPIDA_MAX_CLASSES);
}

const LepidaClass *lepida_lua_class_of(lua_State *L, const LepidaType *type) {
  const LepidaClass **entry = lepida_lua_state(L)->classes;
  while (*entry && !lepida_type_is(type, (*entry)->name)) {
    entry++;
  }
  return *entry ? *entry : &empty_class;
}

void lepida_lua_open_handles(lua_State *L) {
  if (!luaL_getsubtable(L, LUA_REGISTRYINDEX, OPEN_HANDLES)) {
    lua_createtable(L, 0, 1);
    lepida_lua_set_string(L, "__mode", "v");
    lua_setmetatable(L, -2);
  }
  lua_pop(L, 1);
}

// The collector sees only the handle, not the C memory behind it. Adding that memory to the GC debt
// would not work: in generational mode, debt triggers only minor collections.
static void collect_if_memory_grew(lua_State *L) {
  LepidaLuaState *state = lepida_lua_state(L);
  const size_t used = lepida_memory_in_use();
  if (used < state->memory_baseline) {
    state->memory_baseline = used;
  } else if (used > 2 * state->memory_baseline + MEMORY_SLACK && lua_gc(L, LUA_GCISRUNNING) == 1) {
    lua_gc(L, LUA_GCCOLLECT);
    state->memory_baseline = lepida_memory_in_use();
  }
}

void lepida_lua_push_empty_handle(lua_State *L) {
  luaL_checkstack(L, 8, NULL);
  collect_if_memory_grew(L);
  LepidaHandle *handle = lua_newuserdatauv(L, sizeof *handle, LEPIDA_HANDLE_ANCHORS);
  *handle = (LepidaHandle){.class = &empty_class};
  luaL_setmetatable(L, LEPIDA_LUA_HANDLE);
}

void *lepida_lua_adopt_in(lua_State *L, const char *name, void *resource,
                          const LepidaError *error) {
  lepida_lua_check_in(L, name, resource, error);
  const LepidaType *type = ((LepidaResource *)resource)->type;
  *(LepidaHandle *)lua_touserdata(L, -1) =
      (LepidaHandle){resource, lepida_lua_class_of(L, type), type->family};
  lua_getfield(L, LUA_REGISTRYINDEX, OPEN_HANDLES);
  lua_pushvalue(L, -2);
  lua_rawsetp(L, -2, resource);
  lua_pop(L, 1);
  return resource;
}

static const LepidaHandle *push_known_handle(lua_State *L, const void *resource) {
  lua_getfield(L, LUA_REGISTRYINDEX, OPEN_HANDLES);
  lua_rawgetp(L, -1, resource);
  lua_remove(L, -2);
  return lua_touserdata(L, -1);
}

void lepida_lua_push_open_handle(lua_State *L, const void *resource) {
  const LepidaHandle *known = push_known_handle(L, resource);
  if (known && known->resource != resource) {
    lua_pop(L, 1);
    lua_pushnil(L);
  }
}

void lepida_lua_push_resource(lua_State *L, const void *resource) {
  lepida_lua_push_open_handle(L, resource);
  if (resource && lua_isnil(L, -1)) {
    lua_pop(L, 1);
    LEPIDA_PUSH_NEW(L, NULL, lepida_retain(resource), NULL);
    lepida_lua_anchor_owner(L, -1);
    const LepidaHandle *handle = lua_touserdata(L, -1);
    if (handle->resource->type->is_record && lepida_lua_state(L)->on_new_handle) {
      lepida_lua_state(L)->on_new_handle(L, resource);
    }
  }
}

static size_t list_open_resources(lua_State *L, LepidaResource **resources, size_t capacity) {
  size_t count = 0;
  lua_getfield(L, LUA_REGISTRYINDEX, OPEN_HANDLES);
  for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1)) {
    LepidaResource *resource = ((const LepidaHandle *)lua_touserdata(L, -1))->resource;
    if (resource && count < capacity && resources) {
      resources[count] = resource;
    }
    count += resource && count < capacity;
  }
  lua_pop(L, 1);
  return count;
}

LepidaResource *const *lepida_lua_push_open_resources(lua_State *L, size_t *count) {
  const size_t capacity = list_open_resources(L, NULL, SIZE_MAX);
  LepidaResource **resources =
      (LepidaResource **)lua_newuserdatauv(L, capacity * sizeof(void *), 0);
  *count = list_open_resources(L, resources, capacity);
  return resources;
}

void lepida_lua_set_resource(lua_State *L, const char *name, const void *resource) {
  lepida_lua_push_resource(L, resource);
  lua_setfield(L, -2, name);
}

void lepida_lua_anchor_owner(lua_State *L, int index) {
  const LepidaHandle *handle = lua_touserdata(L, index);
  if (!handle->class->owner) {
    return;
  }
  index = lua_absindex(L, index);
  const LepidaResource *resource = handle->resource;
  const void *owner = handle->class->owner(resource);
  const LepidaHandle *known = push_known_handle(L, owner);
  if (owner && !(known && known->resource == owner)) {
    lua_pop(L, 1);
    lepida_lua_push_empty_handle(L);
    if (handle->class->owner(resource)) { // making the handle may have collected the owner
      lepida_lua_adopt(L, lepida_retain(owner), NULL);
    }
  }
  lua_setiuservalue(L, index, 1);
}

void lepida_lua_close_handle(LepidaHandle *handle) {
  LepidaResource *resource = handle->resource;
  handle->resource = NULL;
  lepida_release(resource);
}

// A script's __gc can resurrect a handle whose own __gc is pending, and could run while the
// resource is in use. Such a handle is no longer in the weak table, and is closed here instead.
static LepidaHandle *close_if_resurrected(lua_State *L, LepidaHandle *handle) {
  if (handle && handle->resource) {
    if (push_known_handle(L, handle->resource) != handle && !lepida_lua_is_finalizing(L)) {
      lepida_lua_close_handle(handle);
    }
    lua_pop(L, 1);
  }
  return handle;
}

LepidaHandle *lepida_lua_to_handle(lua_State *L, int index) {
  return close_if_resurrected(L, luaL_testudata(L, index, LEPIDA_LUA_HANDLE));
}

LepidaHandle *lepida_lua_check_open(lua_State *L, int index) {
  LepidaHandle *handle = close_if_resurrected(L, luaL_checkudata(L, index, LEPIDA_LUA_HANDLE));
  if (!handle->resource) {
    lepida_lua_fail(L, "the %s is closed", handle->family);
  }
  return handle;
}

void *lepida_lua_check_resource(lua_State *L, int index, const char *family) {
  LepidaResource *resource = luaL_testudata(L, index, LEPIDA_LUA_HANDLE)
                                 ? lepida_lua_check_open(L, index)->resource
                                 : NULL;
  if (!resource || !(family ? lepida_type_is(resource->type, family) : resource->type->is_record)) {
    lepida_lua_fail(L, "expected %s%s, not %s%s", family ? "a " : "something that has options",
                    family ? family : "", lepida_lua_describe(L, index),
                    index == 1 ? "; methods are called with a colon" : "");
  }
  return resource;
}

const char *lepida_lua_describe_into(lua_State *L, int index, char text[64]) {
  const LepidaHandle *handle = lepida_lua_to_handle(L, index);
  LepidaValue value = lepida_value_of(handle ? handle->resource : NULL);
  if (handle && !handle->resource) {
    snprintf(text, 64, "a closed %s", handle->family);
  } else if (lua_type(L, index) == LUA_TSTRING && !lepida_lua_to_text(L, index)) {
    snprintf(text, 64, "a string with a zero byte");
  } else if (lua_type(L, index) == LUA_TSTRING) {
    snprintf(text, 64, "the string \"%.40s\"", lua_tostring(L, index));
  } else if (handle || lua_isnoneornil(L, index) || lepida_lua_to_constant(L, index, &value)) {
    lepida_value_describe(&value, text);
  } else {
    snprintf(text, 64, "a %s", luaL_typename(L, index));
  }
  return text;
}

bool lepida_lua_pcall(lua_State *L, int arguments, int results, LepidaError *error) {
  const bool ok = lua_pcall(L, arguments, results, 0) == LUA_OK;
  lepida_lua_state(L)->thread = L; // the script may have used a scene from another coroutine
  if (!ok) {
    const bool is_text = lua_type(L, -1) == LUA_TSTRING;
    lepida_error_set(error, "%s", is_text ? lua_tostring(L, -1) : lepida_lua_describe(L, -1));
    error->code = lepida_ctrl_c_is_pending() ? LEPIDA_ERROR_INTERRUPTED : error->code;
    lua_pop(L, 1);
  }
  return ok;
}
