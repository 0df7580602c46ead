// "lepida.studio.native": picking objects, a node's place in the image, and a time limit for Lua.
#include "internal/internal.h"
#include "os/clock.h"
#include "platform/picking.h"
#include "properties/value_api.h"
#include "scene/api/scene_api.h"
#include "scene/presets/butterflies.h"
#include "scene/query/screen_box.h"
#include "types/types.h"

#include <string.h>

#define OWN_SOURCE "=lepida/"
#define LUAJIT_BUILTIN "[builtin:"
#define LIMIT "lepida.time_limit"

enum { POLL_INSTRUCTIONS = 10000 };

// A longer gap between two polls was spent in C, perhaps compiling shaders, and counts as this.
static const double MAX_POLL_SECONDS = 0.1;

typedef struct Limit {
  double seconds_left, last_poll;
} Limit;

// Once the time is up, it raises at every instruction, so that no pcall can swallow the error.
// Lepida's own Lua is not timed, nor stopped.
static void poll_limit(lua_State *L, lua_Debug *where) {
  lua_getfield(L, LUA_REGISTRYINDEX, LIMIT);
  Limit *limit = lua_touserdata(L, -1);
  lua_pop(L, 1);
  if (!limit) { // a coroutine keeps its hook
    return;
  }
  lua_getinfo(L, "Sl", where);
  const bool is_users = strncmp(where->source, OWN_SOURCE, strlen(OWN_SOURCE)) != 0 &&
                        strncmp(where->short_src, LUAJIT_BUILTIN, strlen(LUAJIT_BUILTIN)) != 0;
  const double now = lepida_monotonic_time();
  limit->seconds_left -= is_users ? fmin(now - limit->last_poll, MAX_POLL_SECONDS) : 0;
  limit->last_poll = now;
  const bool is_up = limit->seconds_left < 0;
  lua_sethook(L, poll_limit, LUA_MASKCOUNT, is_up ? 1 : POLL_INSTRUCTIONS);
  if (is_up && is_users) {
    luaL_error(L, "%s:%d: stopped here, because it ran for too long; is this an endless loop?",
               where->short_src, where->currentline);
  }
}

// limit_time(seconds) stops the user's Lua once it has run for that long. limit_time() ends this.
static int limit_time(lua_State *L) {
  if (lua_isnoneornil(L, 1)) {
    lua_sethook(L, NULL, 0, 0);
    lua_pushnil(L);
    lua_setfield(L, LUA_REGISTRYINDEX, LIMIT);
    return 0;
  }
  const Limit limit = {luaL_checknumber(L, 1), lepida_monotonic_time()};
  *(Limit *)lua_newuserdatauv(L, sizeof limit, 0) = limit;
  lua_setfield(L, LUA_REGISTRYINDEX, LIMIT);
  lua_sethook(L, poll_limit, LUA_MASKCOUNT, POLL_INSTRUCTIONS);
  return 0;
}

static vec3s check_vec3(lua_State *L, int index, const char *name) {
  return lepida_vec3(lepida_lua_check_value(L, index, &lepida_point_property, name).components);
}

// pick_object(scene, object, origin, direction) returns the distance to the hit, or nothing.
static int pick_object(lua_State *L) {
  const LepidaScene *scene = lepida_lua_check_synced_scene(L, 1);
  const LepidaRecord *object = lepida_lua_check_resource(L, 2, "object");
  LepidaRay ray;
  ray.origin = check_vec3(L, 3, "the origin");
  ray.direction = check_vec3(L, 4, "the direction");
  LepidaMatch match;
  LepidaError error;
  lepida_lua_check(
      L, lepida_engine_pick_object(lepida_lua_engine(L), scene, object, ray, &match, &error),
      &error);
  lua_pushnumber(L, match.distance);
  return match.id != 0;
}

// screen_box(scene, node, aspect, camera?) returns left, top, right and bottom, or nothing.
static int screen_box(lua_State *L) {
  const LepidaScene *scene = lepida_lua_check_synced_scene(L, 1);
  const LepidaRecord *node = lepida_lua_check_resource(L, 2, "node");
  const double aspect = lepida_lua_check_number(L, 3, &lepida_aspect_property, "the aspect");
  const bool has_camera = !lua_isnoneornil(L, 4);
  LepidaCameraState camera;
  if (has_camera) {
    camera =
        lepida_camera_state(lepida_lua_check_resource(L, 4, "camera"), lepida_scene_time(scene));
  }
  LepidaBox box;
  LepidaError error;
  const bool ok = lepida_node_screen_box(scene, node, has_camera ? &camera : NULL, (float)aspect,
                                         lepida_lua_workers(L), &box, &error);
  lepida_lua_check(L, ok, &error);
  lua_pushnumber(L, box.min.x);
  lua_pushnumber(L, box.min.y);
  lua_pushnumber(L, box.max.x);
  lua_pushnumber(L, box.max.y);
  return box.min.x <= box.max.x && box.min.y <= box.max.y ? 4 : 0;
}

// Returns the default options of the butterfly preset, as a record for `lepida.describe`.
static int butterfly_options(lua_State *L) {
  LepidaError error;
  const LepidaSchema *schema = lepida_butterflies_schema(lepida_lua_engine(L), &error);
  lepida_lua_check(L, schema, &error);
  LEPIDA_PUSH_NEW(L, NULL, lepida_record_new(schema, &error), &error);
  return 1;
}

// Returns the names of a curve's interpolations, and of its wrap modes.
static int curve_modes(lua_State *L) {
  const LepidaProperty *rows[] = {&lepida_value_arguments.curve_interpolation,
                                  &lepida_value_arguments.wrap};
  for (size_t row = 0; row < LEPIDA_COUNT(rows); row++) {
    lua_newtable(L);
    for (int i = 0; rows[row]->choices[i]; i++) {
      lua_pushstring(L, rows[row]->choices[i]);
      lua_rawseti(L, -2, i + 1);
    }
  }
  return LEPIDA_COUNT(rows);
}

static int load(lua_State *L) {
  static const luaL_Reg functions[] = {
      {"limit_time", limit_time},   {"pick_object", pick_object},
      {"screen_box", screen_box},   {"butterfly_options", butterfly_options},
      {"curve_modes", curve_modes}, {0}};
  luaL_newlib(L, functions);
  return 1;
}

void lepida_lua_open_studio(lua_State *L) {
  lepida_lua_preload(L, "lepida.studio.native", load);
}
