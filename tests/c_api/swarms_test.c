// Particles, queries, events and time.
#include "fixture.h"

static void attributes_are_read_and_written_in_bulk(void **state) {
  (void)state;
  const LepHandle scene = make("scene", NULL);
  const LepHandle swarm = add_row(scene, 3);
  OK(lep_swarm_kill(lep, swarm, 2));
  OK(lep_swarm_write(lep, swarm, "velocity", (const double[]){0, 1, 0, 0, 2, 0}, 6));
  OK(lep_swarm_fill(lep, swarm, "size", lep_number(0.25)));
  OK(lep_scene_step(lep, scene, 0.5));
  uint64_t ids[2];
  double numbers[6];
  size_t count;
  OK(lep_swarm_ids(lep, swarm, ids, 2, &count));
  assert_true(count == 2 && ids[0] == 1 && ids[1] == 3);
  OK(lep_swarm_read(lep, swarm, "position", NULL, 0, &count));
  assert_int_equal(6, count);
  FAILS(lep_swarm_read(lep, swarm, "position", numbers, 5, &count), ARGUMENT, "there are 6");
  OK(lep_swarm_read(lep, swarm, "position", numbers, 6, &count));
  for (int i = 0; i < 6; i++) {
    assert_float_equal(((float[]){0, 0.5F, 0, 2, 1, 0})[i], numbers[i], 1e-5);
  }
  OK(lep_swarm_read(lep, swarm, "size", numbers, 6, &count));
  assert_true(count == 2 && numbers[1] == 0.25);
  FAILS(lep_swarm_write(lep, swarm, "size", numbers, 3), VALUE, "each of 2 particles");
  FAILS(lep_swarm_read(lep, swarm, "postion", numbers, 6, &count), NAME, "did you mean 'position'");
}

static void one_particle_is_read_and_written(void **state) {
  (void)state;
  const LepHandle swarm = add_row(make("scene", NULL), 2);
  uint64_t id;
  OK(lep_swarm_emit(lep, swarm, LEP_OPTIONS({"count", lep_number(2)}), &id));
  assert_int_equal(3, id);
  OK(lep_swarm_set(lep, swarm, id,
                   LEP_OPTIONS({"position", lep_vec3(0, 7, 0)}, {"custom.score", lep_number(5)})));
  LepValue value;
  OK(lep_swarm_get(lep, swarm, id, "position", &value));
  assert_true(value.kind == LEP_KIND_VECTOR && value.numbers[1] == 7);
  OK(lep_swarm_get(lep, swarm, id, "custom.score", &value));
  assert_true(value.numbers[0] == 5);
  OK(lep_swarm_clear(lep, swarm));
  OK(lep_swarm_get(lep, swarm, id, "position", &value));
  assert_int_equal(LEP_KIND_NIL, value.kind);
  assert_true(number(swarm, "born") == 4 && number(swarm, "count") == 0);
}

static void an_emitter_stops_plays_and_replays(void **state) {
  (void)state;
  const LepHandle scene = make("scene", NULL);
  const LepHandle swarm = add(scene, "particles", LEP_OPTIONS({"rate", lep_number(10)}));
  OK(lep_scene_seek(lep, scene, 1.05));
  OK(lep_set(lep, swarm, "rate", lep_number(20)));
  OK(lep_scene_replay(lep, scene));
  assert_float_equal(21, number(swarm, "born"), 1);
  OK(lep_swarm_stop(lep, swarm));
  assert_true(get(swarm, "playing").numbers[0] == 0);
  OK(lep_swarm_play(lep, swarm));
  assert_true(get(swarm, "playing").numbers[0] == 1);
}

static void particles_are_found_by_position(void **state) {
  (void)state;
  const LepHandle swarm = add_row(make("scene", NULL), 10);
  uint64_t ids[4];
  size_t count;
  OK(lep_swarm_within(lep, swarm, (const float[]){4, 0, 0}, 1.5, ids, 4, &count));
  assert_true(count == 3 && ids[0] == 4 && ids[2] == 6);
  FAILS(lep_swarm_within(lep, swarm, (const float[]){4, 0, 0}, 2.5, ids, 4, &count), ARGUMENT,
        NULL);
  assert_int_equal(5, count);
  LepMatch match;
  OK(lep_swarm_nearest(lep, swarm, (const float[]){2, 3, 4}, &match));
  assert_true(match.id == 3 && fabs(match.distance - 5) < 1e-5);
  OK(lep_swarm_pick(lep, swarm, &(LepRay){{7.2F, 4, 0}, {0, -1, 0}}, &match));
  assert_true(match.id == 8 && fabs(match.distance - 4) < 1e-5);
  OK(lep_swarm_pick(lep, swarm, &(LepRay){{7.2F, 4, 0}, {0, 1, 0}}, &match));
  assert_int_equal(0, match.id);
  FAILS(lep_swarm_pick(lep, swarm, &(LepRay){{7.2F, 4, 0}}, &match), VALUE, "must not be zero");

  const char *glsl = "void deform(inout Vertex v) { v.position.x += 100.0; }";
  const LepHandle shift = make(
      "effect.define", LEP_OPTIONS({"name", lep_string("shift")}, {"vertex", lep_string(glsl)}));
  LepHandle effect;
  OK(lep_effect_new(lep, shift, NULL, &effect));
  OK(lep_set(lep, swarm, "material.effects[]", lep_handle(effect)));
  OK(lep_swarm_pick(lep, swarm, &(LepRay){{107.2F, 4, 0}, {0, -1, 0}}, &match));
  assert_true(match.id == 8 && fabs(match.distance - 4) < 1e-5);
}

typedef struct Heard {
  LepEvent first;
  size_t count;
} Heard;

static void hear(void *data, const LepEvent *events, size_t count) {
  Heard *heard = data;
  heard->first = heard->count == 0 ? events[0] : heard->first;
  heard->count += count;
}

static void a_collision_is_an_event(void **state) {
  (void)state;
  const LepHandle scene = make("scene", NULL);
  const LepHandle floor = make("collider.plane", LEP_OPTIONS({"bounce", lep_number(0.5)}));
  const LepHandle swarm =
      add(scene, "particles", LEP_OPTIONS({"colliders", LEP_LIST(lep_handle(floor))}));
  Heard heard = {0};
  OK(lep_swarm_on_events(lep, swarm, "collision", hear, &heard, NULL));
  OK(lep_swarm_emit(
      lep, swarm, LEP_OPTIONS({"position", lep_vec3(0, 1.1, 0)}, {"velocity", lep_vec3(0, -4, 0)}),
      NULL));
  OK(lep_scene_step(lep, scene, 1));
  assert_true(heard.count == 1 && heard.first.id == 1 && heard.first.collider.id == floor.id);
  assert_string_equal("collision", heard.first.kind);
  assert_float_equal(1.1 / 4, heard.first.time, 1e-3);
  assert_true(heard.first.velocity[1] == -4 && heard.first.normal[1] == 1);
  assert_float_equal(2, heard.first.rebound[1], 1e-4);
}

static void a_landing_is_an_event(void **state) {
  (void)state;
  const LepHandle scene = make("scene", NULL);
  const LepHandle table = add(scene, "object", LEP_OPTIONS({"mesh", lep_make("mesh.plane", NULL)}));
  const LepHandle perch = make("behavior.perch", LEP_OPTIONS({"on", lep_handle(table)},
                                                             {"flight_time", lep_number(0.1)},
                                                             {"rest_time", lep_number(INFINITY)}));
  const LepHandle swarm = add(
      scene, "presets.butterflies",
      LEP_OPTIONS({"count", lep_number(1)}, {"material", lep_make("material", NULL)},
                  {"species", lep_string("monarch")}, {"behaviors", LEP_LIST(lep_handle(perch))}));
  Heard heard = {0};
  OK(lep_swarm_on_events(lep, swarm, "landing", hear, &heard, NULL));
  OK(lep_scene_seek(lep, scene, 20));
  assert_true(heard.count == 1 && heard.first.perch.id == table.id);
  LepValue value;
  double code;
  size_t count;
  OK(lep_swarm_get(lep, swarm, 1, "state", &value));
  assert_string_equal("resting", value.string);
  OK(lep_swarm_read(lep, swarm, "state", &code, 1, &count));
  assert_true(code == 3);
}

static void add_dt(void *total, double time, double dt) {
  (void)time;
  *(double *)total += dt;
}

static void a_callback_runs_until_it_is_cancelled(void **state) {
  (void)state;
  const LepHandle scene = make("scene", NULL);
  double total = 0;
  LepHandle cue;
  OK(lep_scene_on_step(lep, scene, add_dt, &total, &cue));
  OK(lep_scene_step(lep, scene, 1));
  OK(lep_cancel(lep, cue));
  OK(lep_scene_step(lep, scene, 1));
  assert_float_equal(1, total, 0.02);
  OK(lep_release(lep, scene));
  OK(lep_cancel(lep, cue));
}

static void a_restore_undoes_a_cancellation_until_the_cue_is_released(void **state) {
  (void)state;
  for (int releases = 0; releases < 2; releases++) {
    const LepHandle scene = make("scene", LEP_OPTIONS({"live", lep_boolean(true)}));
    double total = 0;
    LepHandle cue;
    const void *bytes;
    size_t size;
    OK(lep_scene_on_step(lep, scene, add_dt, &total, &cue));
    OK(lep_scene_step(lep, scene, 0.1));
    OK(lep_scene_save(lep, scene, &bytes, &size));
    OK(lep_cancel(lep, cue));
    OK(lep_release(lep, releases ? cue : (LepHandle){0}));
    OK(lep_scene_restore(lep, scene, bytes, size));
    OK(lep_scene_step(lep, scene, 0.1));
    assert_float_equal(releases ? 0.1 : 0.2, total, 0.02);
  }
}

static void end_game(void *scene, double time, double dt) {
  (void)time, (void)dt;
  OK(lep_release(lep, *(LepHandle *)scene));
}

static void no_callback_runs_after_its_scene_is_released(void **state) {
  (void)state;
  LepHandle scene = make("scene", NULL);
  const LepHandle swarm =
      add(scene, "particles",
          LEP_OPTIONS({"rate", lep_number(100)}, {"start.lifetime", lep_number(0.7)}));
  double total = 0;
  Heard heard = {0};
  OK(lep_scene_on_step(lep, scene, add_dt, &total, NULL));
  OK(lep_swarm_on_events(lep, swarm, "death", hear, &heard, NULL));
  OK(lep_scene_at(lep, scene, 0.5, end_game, &scene, NULL));
  OK(lep_scene_step(lep, scene, 1));
  assert_float_equal(0.5, total, 0.02);
  assert_int_equal(0, heard.count);
}

static void the_thread_count_changes_no_result(void **state) {
  (void)state;
  uint64_t hashes[2];
  for (int i = 0; i < 2; i++) {
    OK(lep_configure(lep, LEP_OPTIONS({"threads", lep_number(1 + 2 * i)})));
    const LepHandle scene = make("scene", NULL);
    add(scene, "particles",
        LEP_OPTIONS({"rate", lep_number(1e5)}, {"start.speed", lep_range(1, 2)}));
    OK(lep_scene_step(lep, scene, 0.3));
    hashes[i] = hash_of(scene);
  }
  assert_int_equal(hashes[0], hashes[1]);
}

static LepHandle make_game(void) {
  const LepHandle scene = make("scene", LEP_OPTIONS({"live", lep_boolean(true)}));
  add(scene, "presets.butterflies",
      LEP_OPTIONS({"count", lep_number(20)}, {"texture_size", lep_number(16)},
                  {"species", lep_string("monarch")}));
  return scene;
}

static void a_saved_game_goes_on_in_another_context(void **state) {
  (void)state;
  const LepHandle played = make_game();
  OK(lep_scene_step(lep, played, 0.1));
  OK(lep_release(lep, add(played, "particles", LEP_OPTIONS({"rate", lep_number(100)}))));
  OK(lep_scene_step(lep, played, 0.1));
  const void *bytes;
  size_t size;
  OK(lep_scene_save(lep, played, &bytes, &size));
  OK(lep_scene_step(lep, played, 0.1));
  const uint64_t expected = hash_of(played);

  LepContext *first = lep;
  lep = lep_open();
  const LepHandle loaded = make_game();
  const uint64_t fresh = hash_of(loaded);
  FAILS(lep_scene_restore(lep, loaded, bytes, size - 1), FAILED, NULL);
  assert_int_equal(fresh, hash_of(loaded));
  OK(lep_scene_restore(lep, loaded, bytes, size));
  OK(lep_close(first));
  OK(lep_scene_step(lep, loaded, 0.1));
  assert_int_equal(expected, hash_of(loaded));
}

int run_swarm_tests(void) {
  const struct CMUnitTest tests[] = {
      TEST(attributes_are_read_and_written_in_bulk),
      TEST(one_particle_is_read_and_written),
      TEST(an_emitter_stops_plays_and_replays),
      TEST(particles_are_found_by_position),
      TEST(a_collision_is_an_event),
      TEST(a_landing_is_an_event),
      TEST(a_callback_runs_until_it_is_cancelled),
      TEST(a_restore_undoes_a_cancellation_until_the_cue_is_released),
      TEST(no_callback_runs_after_its_scene_is_released),
      TEST(a_saved_game_goes_on_in_another_context),
      TEST(the_thread_count_changes_no_result),
  };
  return cmocka_run_group_tests_name("swarms", tests, NULL, NULL);
}
