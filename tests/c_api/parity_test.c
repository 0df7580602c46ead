// The same scene, built in C and in Lua, has the same particles and the same picture.
#include "fixture.h"

#include <inttypes.h>
#include <lauxlib.h>
#include <lualib.h>
#include <stdio.h>

// The script builds and advances a global `scene`.
static void assert_same_as_lua(LepHandle scene, const char *script) {
  static const char results[] = "local renderer = lepida.renderer { width = 48, height = 32 }\n"
                                "renderer:draw(scene)\n"
                                "return scene:hash(), renderer:read():bytes()";
  lua_State *L = luaL_newstate();
  luaL_openlibs(L);
  if (luaL_dostring(L, "lepida = require 'lepida'") || luaL_dostring(L, script) ||
      luaL_dostring(L, results)) {
    fail_msg("%s", lua_tostring(L, -1));
  }
  char hash[17];
  snprintf(hash, sizeof hash, "%016" PRIx64, hash_of(scene));
  assert_string_equal(lua_tostring(L, -2), hash);

  const LepHandle renderer =
      make("renderer", LEP_OPTIONS({"width", lep_number(48)}, {"height", lep_number(32)}));
  LepHandle image;
  const uint8_t *pixels;
  LepStats stats;
  OK(lep_renderer_draw(lep, renderer, scene, NULL));
  OK(lep_renderer_stats(lep, renderer, true, &stats));
  assert_true(stats.drawn > 10);
  OK(lep_renderer_read(lep, renderer, &image));
  OK(lep_texture_pixels(lep, image, &pixels, NULL, NULL));
  assert_memory_equal(lua_tostring(L, -1), pixels, (size_t)48 * 32 * 4);
  lua_close(L);
}

static LepValue weight_at_birth(void *data, uint64_t id, const double random[4]) {
  (void)data;
  return lep_number((double)id + random[0] + random[1]);
}

static const char LIFT[] = "void deform(inout Vertex v) { v.position.y += amount * sin(turn); }";

static LepHandle make_lift(void) {
  const LepHandle definition =
      make("effect.define",
           LEP_OPTIONS({"name", lep_string("lift")}, {"vertex", lep_string(LIFT)},
                       {"uniforms.amount", lep_number(1)}, {"uniforms.speed", lep_number(2)},
                       {"uniforms.mode", LEP_LIST(lep_string("a"), lep_string("b"))},
                       {"custom.weight", lep_number(0)}, {"reach", lep_string("amount")},
                       {"clocks.turn", LEP_LIST(lep_string("speed"), lep_string("weight"))}));
  LepHandle effect;
  OK(lep_effect_new(lep, definition,
                    LEP_OPTIONS({"amount", lep_number(0.3)}, {"mode", lep_string("b")}), &effect));
  return effect;
}

static void emit_one(void *swarm, double time, double dt) {
  (void)dt;
  OK(lep_swarm_emit(lep, *(LepHandle *)swarm, LEP_OPTIONS({"speed", lep_number(time)}), NULL));
}

static void a_fountain(void **state) {
  (void)state;
  const LepHandle scene =
      make("scene", LEP_OPTIONS({"seed", lep_number(7)}, {"fog", lep_make("fog", NULL)}));
  add(scene, "light.sun", NULL);
  LepHandle weight;
  OK(lep_birth_function_new(lep, weight_at_birth, NULL, &weight));
  const LepValue rate = lep_make(
      "curve",
      LEP_OPTIONS({"keys", LEP_LIST(lep_vec2(0, 20),
                                    LEP_LIST(lep_number(1), lep_number(90), lep_number(5)))},
                  {"wrap", lep_string("ping_pong")}));
  const LepValue fade = lep_make(
      "gradient", LEP_OPTIONS({"keys", LEP_LIST(LEP_LIST(lep_number(0), lep_string("#ff8000")),
                                                LEP_LIST(lep_number(1), lep_vec3(0, 0, 1)))}));
  const LepValue size =
      lep_make("choice", LEP_OPTIONS({"values", LEP_LIST(lep_number(0.5), lep_range(1, 2))},
                                     {"weights", LEP_LIST(lep_number(3), lep_number(1))}));
  const LepValue spin =
      lep_make("range", LEP_OPTIONS({"values", LEP_LIST(lep_vec3(0, 0, 0), lep_vec3(90, 45, 0))}));
  const LepValue material = lep_make(
      "material",
      LEP_OPTIONS({"effects", LEP_LIST(lep_handle(make_lift()), lep_make("effect.twist", NULL))}));
  LepHandle swarm =
      add(scene, "particles",
          LEP_OPTIONS({"rate", rate}, {"start.speed", lep_range(2, 5)}, {"over_life.color", fade},
                      {"start.size", size}, {"start.spin", spin}, {"material", material},
                      {"mesh", lep_make("mesh.box", NULL)}, {"trail", lep_table(NULL)},
                      {"custom", LEP_TABLE({"weight", lep_handle(weight)}, {"a", lep_range(0, 1)})},
                      {"shape", lep_make("shape.cone", NULL)},
                      {"forces", LEP_LIST(lep_make("force.gravity", NULL))},
                      {"colliders", LEP_LIST(lep_make("collider.plane", NULL))}));
  OK(lep_scene_at(lep, scene, 0.5, emit_one, &swarm, NULL));
  OK(lep_scene_seek(lep, scene, 1));
  OK(lep_set(lep, swarm, "forces[]", lep_make("force.drag", NULL)));
  OK(lep_swarm_kill(lep, swarm, 3));
  OK(lep_swarm_teleport(lep, swarm, (const float[]){1, 2, 0}));
  OK(lep_scene_step(lep, scene, 0.51));
  assert_same_as_lua(
      scene,
      "scene = lepida.scene { seed = 7, fog = lepida.fog {} }\n"
      "scene:add(lepida.light.sun {})\n"
      "local lift = lepida.effect.define { name = 'lift', reach = 'amount',\n"
      "  vertex = 'void deform(inout Vertex v) { v.position.y += amount * sin(turn); }',\n"
      "  uniforms = { amount = 1, speed = 2, mode = { 'a', 'b' } }, custom = { weight = 0 },\n"
      "  clocks = { turn = { 'speed', 'weight' } } }\n"
      "lepida.on_warning(function() end)\n"
      "local swarm = scene:add(lepida.particles {\n"
      "  rate = lepida.curve { { 0, 20 }, { 1, 90, in_slope = 5 }, wrap = 'ping_pong' },\n"
      "  start = { speed = lepida.range(2, 5), spin = lepida.range({ 0, 0, 0 }, { 90, 45, 0 }),\n"
      "    size = lepida.choice { 0.5, lepida.range(1, 2), weights = { 3, 1 } } },\n"
      "  over_life = { color = lepida.gradient { { 0, '#ff8000' }, { 1, { 0, 0, 1 } } } },\n"
      "  material = lepida.material {\n"
      "    effects = { lift { amount = 0.3, mode = 'b' }, lepida.effect.twist {} } },\n"
      "  mesh = lepida.mesh.box {}, trail = {}, shape = lepida.shape.cone {},\n"
      "  custom = { weight = function(id, random) return id + random() + random() end,\n"
      "    a = lepida.range(0, 1) },\n"
      "  forces = { lepida.force.gravity {} }, colliders = { lepida.collider.plane {} } })\n"
      "scene:at(0.5, function(t) swarm:emit { speed = t } end)\n"
      "scene:seek(1)\n"
      "swarm.forces[2] = lepida.force.drag {}\n"
      "swarm:kill(3)\n"
      "swarm:teleport { 1, 2, 0 }\n"
      "scene:step(0.51)");
}

static void butterflies_added_to_a_live_scene(void **state) {
  (void)state;
  const LepHandle scene = make("scene", LEP_OPTIONS({"live", lep_boolean(true)}));
  OK(lep_scene_step(lep, scene, 0.1));
  const LepValue picture = lep_make("texture.butterfly", LEP_OPTIONS({"size", lep_number(32)}));
  const LepValue own = LEP_TABLE({"texture", picture}, {"beat", lep_number(12)});
  const LepHandle swarm =
      add(scene, "presets.butterflies",
          LEP_OPTIONS({"count", lep_number(40)}, {"texture_size", lep_number(16)},
                      {"species", LEP_LIST(lep_string("blue_morpho"), own)},
                      {"start.color", lep_string("#ffc0c0")},
                      {"behaviors", LEP_LIST(lep_make("behavior.flock", NULL))}));
  OK(lep_scene_step(lep, scene, 0.1));
  OK(lep_swarm_startle(lep, swarm, LEP_OPTIONS({"id", lep_number(2)})));
  OK(lep_scene_step(lep, scene, 0.1));
  assert_same_as_lua(
      scene, "scene = lepida.scene { live = true }\n"
             "scene:step(0.1)\n"
             "local own = { texture = lepida.texture.butterfly { size = 32 }, beat = 12 }\n"
             "local swarm = scene:add(require('lepida.presets').butterflies { count = 40,\n"
             "  texture_size = 16, species = { 'blue_morpho', own },\n"
             "  start = { color = '#ffc0c0' }, behaviors = { lepida.behavior.flock {} } })\n"
             "scene:step(0.1)\n"
             "swarm:startle { id = 2 }\n"
             "scene:step(0.1)");
}

// Lua lists the types, and knows which can be made with no options.
static void every_type_of_record_can_be_made(void **state) {
  (void)state;
  static const char script[] =
      "local lepida, made = require 'lepida', {}\n"
      "for group in ('light shape force behavior collider effect'):gmatch '%S+' do\n"
      "  for name, new in pairs(lepida[group]) do made[group .. '.' .. name] = pcall(new, {}) end\n"
      "end\n"
      "for name in ('scene camera object particles material sky fog post'):gmatch '%S+' do\n"
      "  made[name] = pcall(lepida[name], {})\n"
      "end\n"
      "return made, lepida.version";
  lua_State *L = luaL_newstate();
  luaL_openlibs(L);
  assert_int_equal(LUA_OK, luaL_dostring(L, script));
  assert_string_equal(lua_tostring(L, 2), lep_version());
  int count = 0;
  for (lua_pushnil(L); lua_next(L, 1); lua_pop(L, 1), count++) {
    LepHandle handle;
    const LepResult result = lep_new(lep, lua_tostring(L, -2), NULL, &handle);
    expect(result, lua_toboolean(L, -1) ? LEP_OK : LEP_ERROR_VALUE, NULL, __FILE__, __LINE__);
  }
  assert_true(count > 40);
  lua_close(L);
}

int run_parity_tests(void) {
  const struct CMUnitTest tests[] = {TEST(a_fountain), TEST(butterflies_added_to_a_live_scene),
                                     TEST(every_type_of_record_can_be_made)};
  return cmocka_run_group_tests_name("the same as Lua", tests, NULL, NULL);
}
