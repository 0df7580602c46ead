// Options, handles and assets.
#include "base/memory.h"
#include "fixture.h"

#include <stdio.h>

static void options_read_back_as_they_were_set(void **state) {
  (void)state;
  const LepHandle swarm = make("particles", NULL);
  OK(lep_set(lep, swarm, "start.color", lep_string("#ff000033")));
  OK(lep_set(lep, swarm, "scale", lep_number(2)));
  OK(lep_set(lep, swarm, "align", lep_string("camera")));
  OK(lep_set(lep, swarm, "name", lep_string("sparks")));
  OK(lep_set(lep, swarm, "material.two_sided", lep_boolean(true)));
  assert_int_equal(LEP_KIND_COLOR, get(swarm, "start.color").kind);
  assert_memory_equal(((double[]){1, 0, 0, 0.2}), get(swarm, "start.color").numbers, 32);
  assert_int_equal(3, get(swarm, "scale").count);
  assert_true(get(swarm, "scale").numbers[2] == 2);
  assert_string_equal("camera", get(swarm, "align").string);
  assert_string_equal("sparks", get(swarm, "name").string);
  assert_int_equal(LEP_KIND_BOOLEAN, get(swarm, "material.two_sided").kind);
  assert_true(get(swarm, "material.two_sided").numbers[0] == 1);
  OK(lep_set(lep, swarm, "name", lep_nil()));
  assert_int_equal(LEP_KIND_NIL, get(swarm, "name").kind);
}

static void lists_and_maps_change_by_the_item(void **state) {
  (void)state;
  const LepHandle swarm = make("particles", NULL);
  assert_int_equal(LEP_KIND_LIST, get(swarm, "bursts").kind);
  OK(lep_set(lep, swarm, "bursts[]", LEP_TABLE({"count", lep_number(3)})));
  OK(lep_set(lep, swarm, "bursts[2]", LEP_TABLE({"count", lep_number(4)})));
  OK(lep_set(lep, swarm, "bursts[2].time", lep_number(9)));
  assert_int_equal(2, get(swarm, "bursts").count);
  OK(lep_set(lep, swarm, "bursts[1]", lep_nil()));
  assert_true(number(swarm, "bursts[1].count") == 4 && number(swarm, "bursts[1].time") == 9);
  assert_int_equal(LEP_KIND_NIL, get(swarm, "bursts[2]").kind);
  OK(lep_set(lep, swarm, "custom.phase", lep_range(1, 2)));
  assert_int_equal(LEP_KIND_TABLE, get(swarm, "custom").kind);
  assert_true(number(swarm, "custom.phase.values[2]") == 2);
}

static void a_group_from_another_swarm_is_copied(void **state) {
  (void)state;
  const LepHandle first = make("particles", LEP_OPTIONS({"start.size", lep_number(3)}));
  const LepHandle second = make("particles", LEP_OPTIONS({"start", get(first, "start")}));
  OK(lep_set(lep, first, "start.size", lep_number(4)));
  assert_true(number(second, "start.size") == 3);
}

static void a_curve_has_its_value_at_the_time_of_the_scene(void **state) {
  (void)state;
  const LepHandle scene = make("scene", NULL);
  const LepValue curve =
      lep_make("curve", LEP_OPTIONS({"keys", LEP_LIST(lep_vec2(0, 10), lep_vec2(4, 50))},
                                    {"interpolation", lep_string("linear")}));
  const LepHandle camera = add(scene, "camera", LEP_OPTIONS({"fov", curve}));
  OK(lep_scene_seek(lep, scene, 1));
  LepValue value;
  OK(lep_scene_value(lep, scene, camera, "fov", &value));
  assert_true(value.numbers[0] == 20 && number(scene, "time") == 1);
  assert_true(number(camera, "fov.keys[2][2]") == 50);
  assert_string_equal("linear", get(camera, "fov.interpolation").string);
  assert_string_equal("clamp", get(camera, "fov.wrap").string);
}

static void a_thing_lives_while_it_is_referred_to(void **state) {
  (void)state;
  const LepHandle scene = make("scene", NULL);
  const size_t before = lepida_memory_in_use();
  const LepHandle mesh = make("mesh.sphere", LEP_OPTIONS({"segments", lep_vec2(200, 200)}));
  const LepHandle ball =
      add(scene, "object", LEP_OPTIONS({"name", lep_string("ball")}, {"mesh", lep_handle(mesh)}));
  OK(lep_release(lep, mesh));
  OK(lep_release(lep, ball));
  LepHandle found;
  OK(lep_scene_find(lep, scene, "ball", &found));
  assert_int_equal(ball.id, found.id);
  assert_int_equal(ball.id, get(scene, "nodes[1]").handle.id);
  assert_true(fabs(get(scene, "bounds[2]").numbers[1] - 0.5) < 1e-3);
  OK(lep_scene_remove(lep, scene, found));
  OK(lep_release(lep, found));
  assert_true(lepida_memory_in_use() > before + 1000000);
  OK(lep_release(lep, found));
  assert_true(lepida_memory_in_use() < before + 100000);
  OK(lep_scene_find(lep, scene, "ball", &found));
  assert_int_equal(0, found.id);
  OK(lep_release(lep, found));
}

static void a_steady_frame_allocates_nothing(void **state) {
  (void)state;
  const LepHandle scene = make("scene", LEP_OPTIONS({"live", lep_boolean(true)}));
  const LepHandle swarm = add_row(scene, 5);
  const LepHandle player = add(scene, "object", NULL);
  uint64_t before = 0;
  for (int frame = 0; frame < 20; frame++) {
    before = frame == 10 ? lepida_memory_allocations() : before;
    double positions[15];
    size_t count;
    OK(lep_set(lep, player, "position", lep_vec3(frame, 0, 0)));
    OK(lep_set(lep, swarm, "material.shading", lep_string("unlit")));
    OK(lep_scene_step(lep, scene, 1.0 / 60));
    OK(lep_swarm_read(lep, swarm, "position", positions, 15, &count));
    assert_true(number(swarm, "count") == 5);
  }
  assert_int_equal(before, lepida_memory_allocations());
}

static void meshes_come_from_memory_and_from_files(void **state) {
  (void)state;
  static const float corners[] = {0, 0, 0, 2, 0, 0, 2, 3, 0, 0, 3, 0};
  LepMeshData data = {4, corners, .index_count = 6,
                      .indices = (const uint32_t[]){0, 1, 2, 0, 2, 3}};
  LepHandle mesh;
  LepHandle moved;
  OK(lep_mesh_new(lep, &data, &mesh));
  OK(lep_mesh_transformed(lep, mesh, LEP_OPTIONS({"scale", lep_number(2)}), &moved));
  assert_true(number(moved, "triangle_count") == 2 && number(moved, "vertex_count") == 4);
  assert_memory_equal(((double[]){4, 6, 0}), get(moved, "bounds[2]").numbers, 24);
  data.vertex_count = 3;
  FAILS(lep_mesh_new(lep, &data, &mesh), VALUE, "indices[5] must be from 0 to 2, not 3");
  data = (LepMeshData){3, corners, .uvs = (const float[]){0, 0, 0, 0, NAN, 0}};
  FAILS(lep_mesh_new(lep, &data, &mesh), VALUE, "uvs: vertex 2 must not be NaN");

  FILE *file = fopen("c_api.obj", "w");
  if (!file) {
    fail();
    return;
  }
  fputs("v 0 0 0\nv 1 0 0\nv 0 1 0\ng roof\nf 1 2 3\ng wall\nf 3 2 1\n", file);
  fclose(file);
  LepHandle model;
  OK(lep_load(lep, "mesh", "c_api.obj", LEP_OPTIONS({"origin", lep_vec3(1, 0, 0)}), &mesh));
  OK(lep_load(lep, "model", "c_api.obj", NULL, &model));
  remove("c_api.obj");
  assert_true(number(mesh, "triangle_count") == 2 && get(mesh, "bounds[1]").numbers[0] == -1);
  assert_int_equal(2, get(model, "parts").count);
  assert_string_equal("wall", get(model, "parts[2].name").string);
  make("object", LEP_OPTIONS({"mesh", get(model, "parts[1].mesh")},
                             {"material", get(model, "parts[1].material")}));
  FAILS(lep_load(lep, "model", "c_api.obj", NULL, &model), FAILED, "c_api.obj");
}

static void textures_come_from_memory_and_from_files(void **state) {
  (void)state;
  static const uint8_t rgba[] = {1, 2, 3, 255, 40, 50, 60, 128};
  LepHandle textures[3];
  OK(lep_texture_new(lep, 1, 2, rgba, sizeof rgba, &textures[0]));
  OK(lep_texture_save(lep, textures[0], "c_api.png"));
  OK(lep_load(lep, "texture", "c_api.png", NULL, &textures[1]));
  char bytes[1024];
  FILE *file = fopen("c_api.png", "rb");
  if (!file) {
    fail();
    return;
  }
  const size_t size = fread(bytes, 1, sizeof bytes, file);
  fclose(file);
  remove("c_api.png");
  OK(lep_texture_decode(lep, bytes, size, &textures[2]));
  for (int i = 0; i < 3; i++) {
    const uint8_t *pixels;
    int width;
    int height;
    OK(lep_texture_pixels(lep, textures[i], &pixels, &width, &height));
    assert_true(width == 1 && height == 2 && number(textures[i], "height") == 2);
    assert_memory_equal(rgba, pixels, sizeof rgba);
  }
  FAILS(lep_texture_decode(lep, bytes, 20, &textures[2]), FAILED, NULL);
  FAILS(lep_texture_new(lep, 2, 2, rgba, sizeof rgba, &textures[0]), VALUE, "take 16");
  FAILS(lep_texture_new(lep, -1, -2, rgba, sizeof rgba, &textures[0]), VALUE, "width must be");
}

int run_option_tests(void) {
  const struct CMUnitTest tests[] = {
      TEST(options_read_back_as_they_were_set),
      TEST(lists_and_maps_change_by_the_item),
      TEST(a_group_from_another_swarm_is_copied),
      TEST(a_curve_has_its_value_at_the_time_of_the_scene),
      TEST(a_thing_lives_while_it_is_referred_to),
      TEST(a_steady_frame_allocates_nothing),
      TEST(meshes_come_from_memory_and_from_files),
      TEST(textures_come_from_memory_and_from_files),
  };
  return cmocka_run_group_tests_name("options and assets", tests, NULL, NULL);
}
