// A bad call gets a code and a message, and changes nothing.
#include "base/memory.h"
#include "fixture.h"

#include <stdio.h>

static void a_misspelt_name_gets_a_suggestion(void **state) {
  (void)state;
  LepHandle handle = {1};
  FAILS(lep_new(lep, "force.gravty", NULL, &handle), NAME, "did you mean 'force.gravity'?");
  assert_int_equal(0, handle.id);
  FAILS(lep_new(lep, "effect.wigns", NULL, &handle), NAME, "did you mean 'effect.wings'?");
  FAILS(lep_new(lep, "rendrer", NULL, &handle), NAME, "did you mean 'renderer'?");
  FAILS(lep_new(lep, "particles", LEP_OPTIONS({"raet", lep_number(1)}), &handle), NAME,
        "lep_new: particles: unknown option 'raet'; did you mean 'rate'?");
  FAILS(lep_new(lep, "particles", LEP_OPTIONS({"lifetime", lep_number(1)}), &handle), NAME,
        "did you mean 'start.lifetime'?");
  FAILS(
      lep_new(lep, "presets.butterflies", LEP_OPTIONS({"species", lep_string("monark")}), &handle),
      NAME, "did you mean 'monarch'?");
  FAILS(lep_new(lep, "curve", LEP_OPTIONS({"wrpa", lep_nil()}), &handle), NAME, "mean 'wrap'?");
  const LepHandle swarm = make("particles", NULL);
  LepValue value;
  FAILS(lep_get(lep, swarm, "cuont", &value), NAME, "has no field 'cuont'; did you mean 'count'?");
  FAILS(lep_set(lep, swarm, "start.szie", lep_number(1)), NAME, "did you mean 'size'?");
  FAILS(lep_set(lep, swarm, "align", lep_string("camrea")), VALUE, "did you mean 'camera'?");
}

static void a_bad_path_is_refused(void **state) {
  (void)state;
  const LepHandle swarm = make("particles", LEP_OPTIONS({"start.size", lep_range(1, 2)}));
  static const char *const paths[] = {"",
                                      ".",
                                      "start.",
                                      ".rate",
                                      "forces[0]",
                                      "forces[",
                                      "forces[x]",
                                      "forces[2]",
                                      "forces[1]a",
                                      "forces.a",
                                      "forces[1].a",
                                      "custom[1]",
                                      "rate.x",
                                      "rate[1]",
                                      "[1]",
                                      "count",
                                      "mesh.bounds[1]",
                                      "start.size.values[1]",
                                      "forces[99999999999999999999]"};
  for (size_t i = 0; i < sizeof paths / sizeof *paths; i++) {
    FAILS(lep_set(lep, swarm, paths[i], lep_number(1)), NAME, NULL);
  }
}

static void a_bad_value_changes_nothing(void **state) {
  (void)state;
  const LepHandle swarm = make("particles", LEP_OPTIONS({"rate", lep_number(5)}));
  FAILS(lep_set(lep, swarm, "rate", lep_number(-1)), VALUE, "rate must be from 0");
  FAILS(lep_set(lep, swarm, "rate", lep_number(NAN)), VALUE, "NaN");
  FAILS(lep_set(lep, swarm, "rate", lep_string("fast")), VALUE, "not the string \"fast\"");
  FAILS(lep_set(lep, swarm, "rate", lep_string(NULL)), VALUE, "a NULL string");
  FAILS(lep_set(lep, swarm, "rate", lep_range(1, 2)), VALUE, "cannot be a range");
  FAILS(lep_set(lep, swarm, "rate", lep_nil()), VALUE, "not nil");
  FAILS(lep_set(lep, swarm, "rate", (LepValue){(LepKind)99}), VALUE, "unknown kind");
  FAILS(lep_set(lep, swarm, "position", (LepValue){LEP_KIND_VECTOR, 9}), VALUE, "2 to 4");
  FAILS(lep_set(lep, swarm, "forces", lep_list(NULL, 2)), ARGUMENT, "NULL");
  FAILS(lep_set(lep, swarm, "forces[]", lep_make("shape.box", NULL)), VALUE, "must be a force");
  FAILS(lep_set(lep, swarm, "parent", lep_handle(swarm)), VALUE, "cycle");
  FAILS(lep_set(lep, swarm, "start", LEP_TABLE({"size", lep_number(2)}, {"speed", lep_vec2(1, 1)})),
        VALUE, "start.speed must be a number");
  FAILS(lep_set(lep, swarm, "start", LEP_TABLE({"size", lep_number(2)}, {"size", lep_number(3)})),
        VALUE, "'size' is given twice");
  LepOption endless[2] = {{"parent"}};
  endless[0].value = lep_make("object", endless);
  FAILS(lep_set(lep, swarm, "parent", endless[0].value), VALUE, "nested");
  assert_true(number(swarm, "rate") == 5 && number(swarm, "start.size") == 1);
  assert_int_equal(0, get(swarm, "forces").count);
  const LepHandle scene = make("scene", LEP_OPTIONS({"live", lep_boolean(true)}));
  FAILS(lep_scene_step(lep, scene, -1), VALUE, NULL);
  FAILS(lep_scene_at(lep, scene, NAN, NULL, NULL, NULL), VALUE, NULL);
  FAILS(lep_set(lep, scene, "live", lep_boolean(false)), VALUE, "only to the constructor");
  FAILS(lep_swarm_clear(lep, swarm), FAILED, "add the swarm to a scene first");
}

static void never_called(void *data, double time, double dt) {
  (void)data, (void)time, (void)dt;
  fail();
}

// Calls each function that takes a handle, and expects the same code of all.
static void assert_all_fail(LepContext *context, LepHandle bad, LepResult code) {
  static const float point[3] = {0};
  LepHandle handle;
  LepValue value;
  LepMatch match;
  LepRay ray = {{0}, {1}};
  uint64_t id;
  size_t count;
  const LepResult results[] = {
      lep_effect_new(context, bad, NULL, &handle),
      lep_mesh_transformed(context, bad, NULL, &handle),
      lep_texture_pixels(context, bad, &(const uint8_t *){NULL}, NULL, NULL),
      lep_texture_save(context, bad, "never.png"),
      lep_scene_add(context, bad, bad),
      lep_scene_remove(context, bad, bad),
      lep_scene_find(context, bad, "name", &handle),
      lep_scene_step(context, bad, 1),
      lep_scene_seek(context, bad, 1),
      lep_scene_replay(context, bad),
      lep_scene_value(context, bad, bad, "name", &value),
      lep_scene_hash(context, bad, &id),
      lep_scene_save(context, bad, &(const void *){NULL}, &count),
      lep_scene_restore(context, bad, "", 0),
      lep_scene_at(context, bad, 1, never_called, NULL, &handle),
      lep_scene_on_step(context, bad, never_called, NULL, NULL),
      lep_cancel(context, bad),
      lep_swarm_emit(context, bad, NULL, &id),
      lep_swarm_kill(context, bad, 1),
      lep_swarm_clear(context, bad),
      lep_swarm_play(context, bad),
      lep_swarm_stop(context, bad),
      lep_swarm_teleport(context, bad, point),
      lep_swarm_startle(context, bad, NULL),
      lep_swarm_get(context, bad, 1, "size", &value),
      lep_swarm_set(context, bad, 1, NULL),
      lep_swarm_ids(context, bad, &id, 1, &count),
      lep_swarm_read(context, bad, "size", NULL, 0, &count),
      lep_swarm_write(context, bad, "size", NULL, 0),
      lep_swarm_fill(context, bad, "size", lep_number(1)),
      lep_swarm_within(context, bad, point, 1, &id, 1, &count),
      lep_swarm_nearest(context, bad, point, &match),
      lep_swarm_pick(context, bad, &ray, &match),
      lep_swarm_on_events(context, bad, "birth", NULL, NULL, NULL),
      lep_renderer_draw(context, bad, bad, NULL),
      lep_renderer_read(context, bad, &handle),
      lep_renderer_ray(context, bad, bad, NULL, 0, 0, &ray),
      lep_renderer_stats(context, bad, true, &(LepStats){0}),
  };
  for (size_t i = 0; i < sizeof results / sizeof *results; i++) {
    assert_int_equal(code, results[i]);
  }
}

static void a_bad_handle_is_refused(void **state) {
  (void)state;
  const LepHandle fog = make("fog", NULL);
  assert_all_fail(lep, fog, LEP_ERROR_HANDLE);
  assert_all_fail(lep, (LepHandle){0}, LEP_ERROR_HANDLE);
  const LepHandle scene = make("scene", NULL);
  LepContext *other = lep_open();
  assert_all_fail(other, scene, LEP_ERROR_HANDLE);
  OK(lep_close(other));
  FAILS(lep_scene_add(lep, scene, fog), HANDLE, "expected a node, not a fog");
  OK(lep_release(lep, fog));
  FAILS(lep_release(lep, fog), HANDLE, "released");
  FAILS(lep_set(lep, scene, "fog", lep_handle(fog)), HANDLE, "released");
  FAILS(lep_set(lep, fog, "color", lep_nil()), HANDLE, "released");
}

static void null_is_refused(void **state) {
  (void)state;
  const LepHandle scene = make("scene", NULL);
  const LepHandle swarm = add_row(scene, 1);
  assert_all_fail(NULL, scene, LEP_ERROR_ARGUMENT);
  LepHandle handle;
  LepValue value;
  LepMatch match;
  size_t count;
  const LepResult results[] = {
      lep_close(NULL),
      lep_on_message(NULL, NULL, NULL),
      lep_configure(NULL, NULL),
      lep_release(NULL, scene),
      lep_new(NULL, "scene", NULL, &handle),
      lep_set(NULL, scene, "seed", lep_number(1)),
      lep_new(lep, NULL, NULL, &handle),
      lep_new(lep, "scene", NULL, NULL),
      lep_set(lep, scene, NULL, lep_nil()),
      lep_set(lep, scene, "fog", lep_make(NULL, NULL)),
      lep_get(lep, scene, NULL, &value),
      lep_get(lep, scene, "time", NULL),
      lep_birth_function_new(lep, NULL, NULL, &handle),
      lep_load(lep, NULL, "a.obj", NULL, &handle),
      lep_load(lep, "mesh", NULL, NULL, &handle),
      lep_mesh_new(lep, NULL, &handle),
      lep_mesh_new(lep, &(LepMeshData){3}, &handle),
      lep_texture_new(lep, 1, 1, NULL, 4, &handle),
      lep_texture_decode(lep, NULL, 4, &handle),
      lep_scene_find(lep, scene, NULL, &handle),
      lep_scene_hash(lep, scene, NULL),
      lep_scene_save(lep, scene, NULL, &count),
      lep_scene_restore(lep, scene, NULL, 1),
      lep_scene_on_step(lep, scene, NULL, NULL, NULL),
      lep_swarm_get(lep, swarm, 1, NULL, &value),
      lep_swarm_get(lep, swarm, 1, "size", NULL),
      lep_swarm_ids(lep, swarm, NULL, 0, NULL),
      lep_swarm_read(lep, swarm, NULL, NULL, 0, &count),
      lep_swarm_write(lep, swarm, "size", NULL, 1),
      lep_swarm_within(lep, swarm, NULL, 1, NULL, 0, &count),
      lep_swarm_nearest(lep, swarm, NULL, &match),
      lep_swarm_pick(lep, swarm, NULL, &match),
      lep_swarm_on_events(lep, swarm, NULL, NULL, NULL, NULL),
  };
  for (size_t i = 0; i < sizeof results / sizeof *results; i++) {
    assert_int_equal(LEP_ERROR_ARGUMENT, results[i]);
  }
  assert_string_equal("the context is NULL", lep_message(NULL));
}

typedef struct Inside {
  LepHandle scene, swarm;
  int calls;
} Inside;

static void misbehave_in_callback(void *data, double time, double dt) {
  (void)time, (void)dt;
  Inside *inside = data;
  inside->calls++;
  FAILS(lep_scene_step(lep, inside->scene, 1), IN_CALLBACK, "inside a callback");
  FAILS(lep_scene_replay(lep, inside->scene), IN_CALLBACK, NULL);
  FAILS(lep_scene_save(lep, inside->scene, &(const void *){NULL}, &(size_t){0}), IN_CALLBACK, NULL);
  FAILS(lep_scene_restore(lep, inside->scene, "", 0), IN_CALLBACK, NULL);
  FAILS(lep_configure(lep, NULL), IN_CALLBACK, NULL);
  FAILS(lep_close(lep), IN_CALLBACK, NULL);
  OK(lep_swarm_emit(lep, inside->swarm, NULL, NULL));
}

static LepValue misbehave_at_birth(void *data, uint64_t id, const double random[4]) {
  (void)id, (void)random;
  Inside *inside = data;
  inside->calls += 10;
  assert_all_fail(lep, inside->swarm, LEP_ERROR_IN_CALLBACK);
  FAILS(lep_close(lep), IN_CALLBACK, "at birth");
  return lep_number(1);
}

static void a_callback_cannot_step_or_close(void **state) {
  (void)state;
  Inside inside = {make("scene", NULL)};
  LepHandle function;
  OK(lep_birth_function_new(lep, misbehave_at_birth, &inside, &function));
  inside.swarm = add(inside.scene, "particles", LEP_OPTIONS({"custom.a", lep_handle(function)}));
  OK(lep_scene_at(lep, inside.scene, 0.5, misbehave_in_callback, &inside, NULL));
  OK(lep_scene_step(lep, inside.scene, 1));
  assert_int_equal(11, inside.calls);
  assert_true(number(inside.scene, "time") == 1 && number(inside.swarm, "count") == 1);
}

static void release_scene(void *scene, double time, double dt) {
  (void)time, (void)dt;
  OK(lep_release(lep, *(LepHandle *)scene));
}

static void a_scene_that_its_callback_releases_lasts_to_the_end_of_the_step(void **state) {
  (void)state;
  const size_t before = lepida_memory_in_use();
  LepHandle scene = make("scene", NULL);
  OK(lep_release(lep, add(scene, "particles", LEP_OPTIONS({"rate", lep_number(1e4)}))));
  OK(lep_scene_at(lep, scene, 0.5, release_scene, &scene, NULL));
  OK(lep_scene_step(lep, scene, 1));
  assert_true(lepida_memory_in_use() < before + 10000);
  FAILS(lep_scene_step(lep, scene, 1), HANDLE, "released");
}

static void log_message(void *data, LepResult code, const char *message) {
  char *log = data;
  assert_int_equal(LEP_ERROR_IN_CALLBACK, lep_close(lep));
  snprintf(log + strlen(log), 256, "%s %s\n", code == LEP_WARNING ? "warning" : "error", message);
}

static void the_handler_gets_errors_and_each_warning_once(void **state) {
  (void)state;
  char log[1024] = "";
  OK(lep_on_message(lep, log_message, log));
  make("object", LEP_OPTIONS({"custom.unread", lep_number(1)}));
  const size_t length = strlen(log);
  assert_true(strncmp(log, "warning ", 8) == 0 && strstr(log, "unread"));
  make("object", LEP_OPTIONS({"custom.unread", lep_number(1)}));
  FAILS(lep_new(lep, "fog", NULL, NULL), ARGUMENT, "is NULL");
  assert_string_equal("error lep_new: the address for the handle is NULL\n", log + length);
}

// Returns the first result that is not LEP_OK.
static LepResult build_and_step(void) {
  const LepValue curve =
      lep_make("curve", LEP_OPTIONS({"keys", LEP_LIST(lep_vec2(0, 1), lep_vec2(1, 2))}));
  LepHandle scene = {0};
  LepHandle swarm = {0};
  LepHandle cue = {0};
  LepValue value;
  LepResult result = lep_new(lep, "scene", NULL, &scene);
  result = result
               ? result
               : lep_new(lep, "presets.butterflies",
                         LEP_OPTIONS({"count", lep_number(2)}, {"species", lep_string("monarch")},
                                     {"texture_size", lep_number(16)}, {"rate", curve},
                                     {"mesh", lep_make("mesh.box", NULL)},
                                     {"custom.a", lep_range(0, 1)}),
                         &swarm);
  result = result ? result : lep_scene_add(lep, scene, swarm);
  result = result ? result : lep_set(lep, swarm, "custom.b", lep_number(1));
  result = result ? result : lep_get(lep, swarm, "rate.keys[1][2]", &value);
  result = result ? result : lep_scene_at(lep, scene, 5, never_called, NULL, &cue);
  result = result ? result : lep_scene_step(lep, scene, 0.02);
  lep_release(lep, cue);
  lep_release(lep, swarm);
  lep_release(lep, scene);
  return result;
}

static void any_allocation_may_fail(void **state) {
  (void)state;
  long failures = 0;
  for (long nth = 1, left = 0; left <= 0; nth++) {
    failing_allocation = nth;
    const LepResult result = build_and_step();
    left = failing_allocation;
    failing_allocation = 0;
    expect(result, result == LEP_OK ? LEP_OK : LEP_ERROR_OUT_OF_MEMORY, NULL, __FILE__, __LINE__);
    failures += result != LEP_OK;
  }
  assert_true(failures > 50);
}

int run_error_tests(void) {
  const struct CMUnitTest tests[] = {
      TEST(a_misspelt_name_gets_a_suggestion),
      TEST(a_bad_path_is_refused),
      TEST(a_bad_value_changes_nothing),
      TEST(a_bad_handle_is_refused),
      TEST(null_is_refused),
      TEST(a_callback_cannot_step_or_close),
      TEST(a_scene_that_its_callback_releases_lasts_to_the_end_of_the_step),
      TEST(the_handler_gets_errors_and_each_warning_once),
      TEST(any_allocation_may_fail),
  };
  return cmocka_run_group_tests_name("errors", tests, NULL, NULL);
}
