// lepida.renderer
#include "platform/display_api.h"
#include "scene/api/swarm_api.h"
#include "types/types.h"

static int construct(lua_State *L) {
  LepidaDisplay *display = (LepidaDisplay *)lepida_lua_push_record(L, &lepida_display_schema, 1);
  LepidaError error;
  lepida_lua_check_in(L, "renderer", lepida_display_open(display, &error), &error);
  return 1;
}

static LepidaDisplay *check_display(lua_State *L) {
  return lepida_lua_check_resource(L, 1, "renderer");
}

static LepidaScene *check_synced_scene(lua_State *L) {
  check_display(L);
  return lepida_lua_check_synced_scene(L, 2);
}

static mat4s check_matrix(lua_State *L, int table, const char *name) {
  static const LepidaProperty number = {LEPIDA_IS_NUMBER(0)};
  lepida_lua_push_raw(L, table, name);
  if (!lepida_lua_is_list(L, -1) || lua_rawlen(L, -1) != 16) {
    lepida_lua_fail(L, "%s must be a list of 16 numbers", name);
  }
  mat4s matrix;
  for (int i = 0; i < 16; i++) {
    lua_rawgeti(L, -1, i + 1);
    matrix.raw[i / 4][i % 4] = (float)lepida_lua_check_number(L, -1, &number, name);
    lua_pop(L, 1);
  }
  lua_pop(L, 1);
  return matrix;
}

// Reads a camera or a table of two matrices into `camera`, and returns that. Returns NULL for nil.
static const LepidaCameraState *optional_camera(lua_State *L, int index, const LepidaScene *scene,
                                                LepidaCameraState *camera) {
  static const char *const names[] = {"view", "projection", NULL};
  if (lua_isnoneornil(L, index)) {
    return NULL;
  }
  if (!lua_istable(L, index)) {
    *camera = lepida_camera_state(lepida_lua_check_resource(L, index, "camera"),
                                  lepida_scene_time(scene));
    return camera;
  }
  lepida_lua_check_keys(L, index, "the matrices", names, false);
  const mat4s view = check_matrix(L, index, "view");
  const mat4s projection = check_matrix(L, index, "projection");
  LepidaError error;
  const bool ok = lepida_display_camera(check_display(L), view, projection, camera, &error);
  lepida_lua_check(L, ok, &error);
  return camera;
}

static int draw(lua_State *L) {
  LepidaScene *scene = check_synced_scene(L);
  const LepidaCameraState *camera = optional_camera(L, 3, scene, &(LepidaCameraState){0});
  LepidaError error;
  const bool ok =
      lepida_display_draw(check_display(L), scene, camera, lepida_lua_workers(L), &error);
  lepida_lua_check(L, ok, &error);
  return 0;
}

static int read_pixels(lua_State *L) {
  LepidaDisplay *display = check_display(L);
  LepidaError error;
  LEPIDA_PUSH_NEW(L, "renderer:read", lepida_display_read(display, &error), &error);
  return 1;
}

static int finish(lua_State *L) {
  LepidaError error;
  lepida_lua_check(L, lepida_display_finish(check_display(L), &error), &error);
  return 0;
}

static int stats(lua_State *L) {
  check_display(L);
  // Without options it makes no record, so that a frame allocates nothing in C.
  const bool waits = lua_isnoneornil(L, 2) ||
                     lepida_record_flag(lepida_lua_push_record(L, &lepida_stats_schema, 2), 0);
  LepidaStats last;
  LepidaError error;
  lepida_lua_check(L, lepida_display_stats(check_display(L), waits, &last, &error), &error);
  lua_newtable(L);
  lepida_lua_set_integer(L, "triangles", last.triangles);
  lepida_lua_set_integer(L, "shadow_triangles", last.shadow_triangles);
  lepida_lua_set_integer(L, "draw_calls", last.draw_calls);
  lepida_lua_set_integer(L, "drawn", last.drawn);
  lepida_lua_set_integer(L, "culled", last.culled);
  lepida_lua_set_integer(L, "uploaded_bytes", last.uploaded_bytes);
  lepida_lua_set_number(L, "cpu_time", last.cpu_time);
  lepida_lua_set_number(L, "cull_time", last.cull_time);
  lepida_lua_set_number(L, "shadow_time", last.shadow_time);
  lepida_lua_set_number(L, "color_time", last.color_time);
  lua_createtable(L, last.level_count, 0);
  for (int i = 0; i < last.level_count; i++) {
    lua_createtable(L, 0, 5);
    lepida_lua_set_integer(L, "triangles", last.levels[i].triangles);
    lepida_lua_set_boolean(L, "compute", lepida_path_is_splatted(last.levels[i].path));
    lepida_lua_set_boolean(L, "cpu", last.levels[i].path == LEPIDA_PATH_NATIVE);
    lepida_lua_set_integer(L, "drawn", last.levels[i].drawn);
    lepida_lua_set_integer(L, "shadows", last.levels[i].shadows);
    lua_rawseti(L, -2, i + 1);
  }
  lua_setfield(L, -2, "levels");
  return 1;
}

static int vertices(lua_State *L) {
  const LepidaScene *scene = check_synced_scene(L);
  const LepidaRecord *node = lepida_lua_check_resource(L, 3, "node");
  const bool has_id = lepida_as_swarm(node) || !lua_isnoneornil(L, 4);
  const uint64_t id =
      has_id ? (uint64_t)lepida_lua_check_number(L, 4, &lepida_id_property, "a particle's id") : 0;
  LepidaWorkers *workers = lepida_lua_workers(L);
  LepidaRenderable renderable;
  LepidaCapture capture;
  LepidaError error;
  bool ok = lepida_capture_prepare(&capture, &renderable, scene, node, has_id ? &id : NULL, workers,
                                   &error);
  lepida_lua_check_in(L, "renderer:vertices", ok, &error);
  capture.vertices = lua_newuserdatauv(L, capture.vertex_count * sizeof *capture.vertices, 0);
  ok = lepida_display_capture(check_display(L), scene, &capture, workers, &error);
  lepida_lua_check(L, ok, &error);
  for (int list = 0; list < 2; list++) { // positions, then normals
    lua_createtable(L, (int)capture.vertex_count, 0);
    for (size_t i = 0; i < capture.vertex_count; i++) {
      lepida_lua_push_vec3(L, capture.vertices[i][list]);
      lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
  }
  return 2;
}

static int ray(lua_State *L) {
  LepidaScene *scene = check_synced_scene(L);
  const double x = lepida_lua_check_number(L, 3, &lepida_pixel_property, "renderer:ray: x");
  const double y = lepida_lua_check_number(L, 4, &lepida_pixel_property, "renderer:ray: y");
  const LepidaCameraState *camera = optional_camera(L, 5, scene, &(LepidaCameraState){0});
  LepidaWorkers *workers = lepida_lua_workers(L);
  LepidaRay result;
  LepidaError error;
  const bool ok =
      lepida_display_ray(check_display(L), scene, camera, x, y, workers, &result, &error);
  lepida_lua_check(L, ok, &error);
  lepida_lua_push_vec3(L, result.origin);
  lepida_lua_push_vec3(L, result.direction);
  return 2;
}

static void push_event(lua_State *L, const LepidaWindowEvent *event) {
  static const char *const kinds[] = {
      [LEPIDA_EVENT_CLOSE] = "close", [LEPIDA_EVENT_LEAVE] = "leave",
      [LEPIDA_EVENT_KEY] = "key",     [LEPIDA_EVENT_BUTTON] = "button",
      [LEPIDA_EVENT_MOVE] = "move",   [LEPIDA_EVENT_WHEEL] = "wheel"};
  lua_createtable(L, 0, 5);
  lepida_lua_set_string(L, "type", kinds[event->kind]);
  if (event->kind == LEPIDA_EVENT_KEY || event->kind == LEPIDA_EVENT_BUTTON) {
    lepida_lua_set_string(L, "name", event->name);
    lepida_lua_set_boolean(L, "down", event->down);
    lepida_lua_set_boolean(L, "repeated", event->is_repeat);
  }
  if (event->kind >= LEPIDA_EVENT_BUTTON) {
    lepida_lua_set_number(L, "x", event->x);
    lepida_lua_set_number(L, "y", event->y);
  }
}

static int poll(lua_State *L) {
  LepidaDisplay *display = check_display(L);
  LepidaError error;
  lepida_lua_check(L, lepida_display_check_window(display, &error), &error);
  const double timeout =
      lepida_lua_optional_number(L, 2, &lepida_timeout_property, "renderer:poll: the wait");
  size_t count;
  const LepidaWindowEvent *events = lepida_display_poll(display, timeout, &count);
  lua_createtable(L, (int)count, 0);
  for (size_t i = 0; i < count; i++) {
    push_event(L, &events[i]);
    lua_rawseti(L, -2, (lua_Integer)i + 1);
  }
  return 1;
}

static int swap(lua_State *L) {
  LepidaDisplay *display = check_display(L);
  LepidaError error;
  lua_settop(L, 2);
  if (!lua_isnil(L, 2) && !lepida_lua_is_list(L, 2)) {
    lepida_lua_fail(L, "renderer:swap: the overlays must be a list of tables");
  }
  const int count = (int)lua_rawlen(L, 2);
  LepidaOverlay *overlays = lua_newuserdatauv(L, (size_t)count * sizeof *overlays, 0);
  for (int i = 0; i < count; i++) {
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    lua_rawgeti(L, 2, i + 1);
    // The record stays on the stack, to keep its texture alive.
    const LepidaRecord *options = lepida_lua_push_record(L, &lepida_overlay_schema, lua_gettop(L));
    const bool ok = lepida_overlay_from_options(options, &overlays[i], &error);
    lepida_lua_check_in(L, "renderer:swap", ok, &error);
  }
  lepida_lua_check(L, lepida_display_present(display, overlays, (size_t)count, &error), &error);
  return 0;
}

static int driver(lua_State *L) {
  LepidaGpuInfo names;
  LepidaError error;
  lepida_lua_check(L, lepida_display_driver(check_display(L), &names, &error), &error);
  lua_pushfstring(L, "%s, %s%s", names.name, names.is_es ? "" : "OpenGL ", names.version);
  return 1;
}

static int capabilities(lua_State *L) {
  LepidaGpuInfo gpu;
  LepidaError error;
  lepida_lua_check(L, lepida_display_driver(check_display(L), &gpu, &error), &error);
  const struct {
    const char *name;
    bool has;
  } fields[] = {{"compute", gpu.max_storage_bytes > 0},
                {"tessellation", gpu.has_tessellation},
                {"multisample_textures", gpu.has_multisample_textures},
                {"float_targets", gpu.has_float_targets},
                {"timers", gpu.has_queries}};
  lua_newtable(L);
  for (size_t i = 0; i < LEPIDA_COUNT(fields); i++) {
    lua_pushboolean(L, fields[i].has);
    lua_setfield(L, -2, fields[i].name);
  }
  return 1;
}

void lepida_lua_open_renderers(lua_State *L) {
  static const luaL_Reg methods[] = {{"draw", draw},   {"read", read_pixels},  {"finish", finish},
                                     {"stats", stats}, {"vertices", vertices}, {"poll", poll},
                                     {"swap", swap},   {"ray", ray},           {0}};
  static const luaL_Reg getters[] = {{"driver", driver}, {"capabilities", capabilities}, {0}};
  static const LepidaClass class = {"renderer", methods, getters};
  lepida_lua_register_class(L, &class);
  lua_pushcfunction(L, construct);
  lepida_lua_export(L, "renderer");
  lepida_lua_list_schema(L, &lepida_display_schema);
  lepida_lua_list_schema(L, &lepida_overlay_schema);
  lepida_lua_list_schema(L, &lepida_stats_schema);
}
