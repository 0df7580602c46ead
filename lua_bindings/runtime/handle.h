// A handle is the userdata through which a script holds one reference to a resource. A resource
// has one open handle at a time, so `==` and table keys work as expected.
#pragma once

#include "runtime/constants.h"
#include "runtime/state.h"

#define LEPIDA_LUA_HANDLE "lepida.resource" // the metatable

// What a type offers to scripts besides `close` and a record's options. Only `name` is required.
typedef struct LepidaClass {
  const char *name; // a type's name or family
  const luaL_Reg *methods;
  const luaL_Reg *getters; // read-only fields, called with the handle
  lua_CFunction call;
  lua_CFunction close;                                  // runs instead of releasing the resource
  const void *(*owner)(const LepidaResource *resource); // see `lepida_lua_anchor_owner`
  bool is_constructor;                                  // it is never an option's value
} LepidaClass;

void lepida_lua_register_class(lua_State *L, const LepidaClass *class);

// Returns an empty class for a type that registered none.
const LepidaClass *lepida_lua_class_of(lua_State *L, const LepidaType *type);

// A handle's user value 1 is its owner, or a scene's callbacks. For 2, see birth_function.c.
enum { LEPIDA_HANDLE_ANCHORS = 2 };

typedef struct LepidaHandle {
  LepidaResource *resource; // NULL once it is closed
  const LepidaClass *class;
  const char *family;
} LepidaHandle;

void lepida_lua_open_handles(lua_State *L);

// The handle is pushed before its resource is created, so that no Lua error can leak the resource.
// `adopt` gives the resource to the handle on top and returns it, or raises the error for NULL.
void lepida_lua_push_empty_handle(lua_State *L);
void *lepida_lua_adopt_in(lua_State *L, const char *name, void *resource, const LepidaError *error);
#define lepida_lua_adopt(L, resource, error) lepida_lua_adopt_in(L, NULL, resource, error)

// Does both in that order. `name` is as for `lepida_lua_check_in`.
#define LEPIDA_PUSH_NEW(L, name, constructor_call, error)                                          \
  (lepida_lua_push_empty_handle(L), lepida_lua_adopt_in(L, name, constructor_call, error))

// Pushes the resource's handle, or nil for NULL; or sets a field of the table on top to it.
void lepida_lua_push_resource(lua_State *L, const void *resource);
void lepida_lua_set_resource(lua_State *L, const char *name, const void *resource);

// Pushes the resource's handle if it has one, or else nil. It allocates nothing.
void lepida_lua_push_open_handle(lua_State *L, const void *resource);

// Pushes a userdata that lists the resources of all open handles, and returns the list. It holds no
// references, so it is valid only until Lua next runs or allocates.
LepidaResource *const *lepida_lua_push_open_resources(lua_State *L, size_t *count);

// Makes the open handle at `index` keep its resource's current owner, if any, from being collected.
void lepida_lua_anchor_owner(lua_State *L, int index);

void lepida_lua_close_handle(LepidaHandle *handle);

// Returns NULL if the value is not a handle.
LepidaHandle *lepida_lua_to_handle(lua_State *L, int index);
LepidaHandle *lepida_lua_check_open(lua_State *L, int index);

// Raises unless the argument is an open resource of this name or family; or with NULL, any record.
void *lepida_lua_check_resource(lua_State *L, int index, const char *family);

// Describes any value for a message, as in "a closed mesh". The text lasts to the end of the block.
#define lepida_lua_describe(L, index) lepida_lua_describe_into(L, index, (char[64]){0})
const char *lepida_lua_describe_into(lua_State *L, int index, char text[64]);

// Calls a script function from inside core, in protected mode. A Lua error becomes `error`.
bool lepida_lua_pcall(lua_State *L, int arguments, int results, LepidaError *error);
