// `scene:save` and `scene:restore`.
#include "runtime/birth_function.h"
#include "scene/api/save_api.h"
#include "types/types.h"

// Owns the bytes while they are copied into a string, which may raise.
typedef struct Bytes {
  LepidaResource resource;
  uint8_t *data;
  size_t size;
} Bytes;

static void destroy_bytes(LepidaResource *resource) {
  lepida_free(((Bytes *)resource)->data);
}

int lepida_lua_scene_save(lua_State *L) {
  static const LepidaType type = {.name = "bytes", .family = "bytes", .destroy = destroy_bytes};
  LepidaError error;
  lua_settop(L, 1);
  Bytes *bytes =
      LEPIDA_PUSH_NEW(L, NULL, lepida_resource_new(&type, sizeof *bytes, &error), &error);
  LepidaScene *scene = lepida_lua_check_resource(L, 1, "scene");
  const bool ok =
      lepida_engine_save(lepida_lua_engine(L), scene, &bytes->data, &bytes->size, &error);
  lepida_lua_check_in(L, "scene:save", ok, &error);
  lua_pushlstring(L, (const char *)bytes->data, bytes->size);
  lepida_lua_close_handle(lua_touserdata(L, 2));
  return 1;
}

// A swarm that has come back needs its birth functions, and a handle of it keeps the scene alive.
static void anchor_nodes(lua_State *L, const LepidaScene *scene) {
  for (size_t i = 0; i < scene->nodes.count; i++) {
    if (lepida_as_swarm(scene->nodes.entries[i].node)) {
      lepida_lua_push_resource(L, scene->nodes.entries[i].node);
      lepida_lua_anchor_owner(L, -1);
      lepida_lua_anchor_birth_functions(L, scene->nodes.entries[i].node, scene,
                                        LEPIDA_ANCHOR_EDITED);
      lua_pop(L, 1);
    }
  }
}

int lepida_lua_scene_restore(lua_State *L) {
  lepida_lua_check_resource(L, 1, "scene");
  if (lua_type(L, 2) != LUA_TSTRING) {
    lepida_lua_fail(L, "scene:restore: the bytes must be a string, as from scene:save, not %s",
                    lepida_lua_describe(L, 2));
  }
  size_t size;
  const char *bytes = lua_tolstring(L, 2, &size);
  LepidaEngine *engine = lepida_lua_engine(L);
  size_t count;
  LepidaResource *const *held = lepida_lua_push_open_resources(L, &count);
  LepidaScene *scene = lepida_lua_check_resource(L, 1, "scene");
  LepidaError error;
  const bool ok = lepida_engine_restore(engine, scene, bytes, size, held, count, &error);
  lepida_lua_check_in(L, "scene:restore", ok, &error);
  anchor_nodes(L, scene);
  return 0;
}
