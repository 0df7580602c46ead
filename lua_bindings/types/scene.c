// The methods of a scene.
#include "platform/scene_bounds.h"
#include "scene/api/record_api.h"
#include "scene/api/scene_api.h"
#include "types/types.h"

#include <inttypes.h>

static LepidaScene *check_scene(lua_State *L) {
  lepida_lua_check_reentry(L);
  return lepida_lua_check_resource(L, 1, "scene");
}

LepidaScene *lepida_lua_check_synced_scene(lua_State *L, int index) {
  LepidaScene *scene = lepida_lua_check_resource(L, index, "scene");
  LepidaError error;
  lepida_lua_check(L, lepida_scene_sync(scene, lepida_lua_workers(L), &error), &error);
  return scene;
}

static int add(lua_State *L) {
  LepidaScene *scene = check_scene(L);
  LepidaRecord *node = lepida_lua_check_resource(L, 2, "node");
  LepidaError error;
  lepida_lua_check(L, lepida_scene_add(scene, node, &error), &error);
  lepida_lua_anchor_owner(L, 2);
  lepida_lua_anchor_birth_functions(L, node, scene, LEPIDA_ANCHOR_EDITED);
  lua_settop(L, 2);
  return 1;
}

static int remove_node(lua_State *L) {
  LepidaScene *scene = check_scene(L);
  const LepidaRecord *node = lepida_lua_check_resource(L, 2, "node");
  LepidaError error;
  lepida_lua_check(L, lepida_scene_remove(scene, node, &error), &error);
  lepida_lua_anchor_owner(L, 2);
  lepida_lua_anchor_birth_functions(L, node, scene, LEPIDA_ANCHOR_REMOVED);
  return 0;
}

static int find(lua_State *L) {
  const LepidaScene *scene = check_scene(L);
  const char *name = lepida_lua_check_text(L, 2, "scene:find: the name");
  lepida_lua_push_resource(L, lepida_node_list_find(&scene->nodes, name));
  return 1;
}

static int nodes(lua_State *L) {
  const LepidaScene *scene = check_scene(L);
  lua_createtable(L, (int)scene->nodes.count, 0);
  lua_Integer count = 0;
  for (size_t i = 0; i < scene->nodes.count; i++) {
    if (scene->nodes.entries[i].node != scene->nodes.gap) {
      lepida_lua_push_resource(L, scene->nodes.entries[i].node);
      lua_rawseti(L, -2, ++count);
    }
  }
  return 1;
}

static LepidaTicks check_ticks(lua_State *L, const char *name) {
  return lepida_ticks(lepida_lua_check_number(L, 2, &lepida_time_property, name));
}

static int step(lua_State *L) {
  LepidaScene *scene = check_scene(L);
  const LepidaTicks duration = check_ticks(L, "scene:step: dt");
  LepidaError error;
  lepida_lua_check(L, lepida_engine_step(lepida_lua_engine(L), scene, duration, &error), &error);
  return 0;
}

static int seek(lua_State *L) {
  LepidaScene *scene = check_scene(L);
  const LepidaTicks time = check_ticks(L, "scene:seek: the time");
  LepidaError error;
  lepida_lua_check(L, lepida_engine_seek(lepida_lua_engine(L), scene, time, &error), &error);
  return 0;
}

static int replay(lua_State *L) {
  LepidaScene *scene = check_scene(L);
  LepidaError error;
  lepida_lua_check(L, lepida_engine_replay(lepida_lua_engine(L), scene, &error), &error);
  return 0;
}

static int hash(lua_State *L) {
  const LepidaScene *scene = lepida_lua_check_synced_scene(L, 1);
  char digits[17];
  snprintf(digits, sizeof digits, "%016" PRIx64, lepida_scene_hash(scene));
  lua_pushstring(L, digits);
  return 1;
}

static int value(lua_State *L) {
  const LepidaScene *scene = check_scene(L);
  LepidaRecord *owner = lepida_lua_check_resource(L, 2, NULL);
  const char *name = lepida_lua_check_text(L, 3, "scene:value: the field");
  const LepidaSchema *schema = lepida_record_schema(owner);
  LepidaError error;
  const int index = lepida_schema_find(schema, name, &error);
  lepida_lua_check_in(L, schema->type.name, index >= 0, &error);
  LepidaValue now;
  const bool ok = lepida_scene_value(scene, owner, index, &now, &error);
  lepida_lua_check_in(L, "scene:value", ok, &error);
  const LepidaProperty *row = &schema->properties[index];
  row->item ? lepida_lua_push_field(L, owner, index) : lepida_lua_push_value(L, row, &now);
  return 1;
}

// Pushes the display that measures effects. The reference to it is weak, so that a run of calls
// shares one context, which does not outlive them for long.
static LepidaDisplay *push_measuring_display(lua_State *L) {
  if (!luaL_getsubtable(L, LUA_REGISTRYINDEX, "lepida.measuring_display")) {
    lepida_lua_set_string(L, "__mode", "v");
    lua_pushvalue(L, -1);
    lua_setmetatable(L, -2);
  }
  if (lua_rawgeti(L, -1, 1) == LUA_TNIL) {
    LepidaError error;
    LEPIDA_PUSH_NEW(L, NULL, lepida_measuring_display(&error), &error);
    lua_pushvalue(L, -1);
    lua_rawseti(L, -4, 1);
  }
  return lepida_lua_check_resource(L, lua_gettop(L), "renderer");
}

static int bounds(lua_State *L) {
  const LepidaScene *scene = lepida_lua_check_synced_scene(L, 1);
  LepidaDisplay *display = push_measuring_display(L);
  LepidaSceneBounds result;
  LepidaError error;
  lepida_lua_check(L, lepida_scene_bounds(scene, display, lepida_lua_workers(L), &result, &error),
                   &error);
  const LepidaBox box = result.all;
  if (lepida_box_is_empty(box)) {
    return 0;
  }
  lepida_lua_push_vec3(L, box.min);
  lepida_lua_push_vec3(L, box.max);
  return 2;
}

static int view(lua_State *L) {
  const LepidaScene *scene = lepida_lua_check_synced_scene(L, 1);
  const double aspect =
      lepida_lua_optional_number(L, 2, &lepida_aspect_property, "scene:view: the aspect");
  LepidaWorkers *workers = lepida_lua_workers(L);
  LepidaDisplay *display = push_measuring_display(L);
  LepidaError error;
  LEPIDA_PUSH_NEW(L, NULL, lepida_scene_view(scene, (float)aspect, display, workers, &error),
                  &error);
  return 1;
}

static int current_time(lua_State *L) {
  lua_pushnumber(L, lepida_scene_time(check_scene(L)));
  return 1;
}

void lepida_lua_open_scenes(lua_State *L) {
  static const luaL_Reg methods[] = {{"add", add},
                                     {"remove", remove_node},
                                     {"find", find},
                                     {"step", step},
                                     {"seek", seek},
                                     {"hash", hash},
                                     {"value", value},
                                     {"bounds", bounds},
                                     {"view", view},
                                     {"nodes", nodes},
                                     {"replay", replay},
                                     {"save", lepida_lua_scene_save},
                                     {"restore", lepida_lua_scene_restore},
                                     {"at", lepida_lua_scene_at},
                                     {"on_step", lepida_lua_scene_on_step},
                                     {0}};
  static const luaL_Reg getters[] = {{"time", current_time}, {0}};
  static const LepidaClass class = {"scene", methods, getters};
  lepida_lua_register_class(L, &class);
}
