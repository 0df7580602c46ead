// Points of view. The SDL example, which .ci/installs runs, tests drawing in a host's context.
#include "fixture.h"

// An orthographic view from z = 5 that covers -1 to 1.
static const float VIEW[16] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, -5, 1};
static const float PROJECTION[16] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, -0.2F, 0, 0, 0, -1, 1};

// Returns a bit for each quarter of the image that is red, in reading order.
static int red_quarters(LepHandle renderer, LepHandle scene, const LepView *view) {
  LepHandle image;
  const uint8_t *pixels;
  OK(lep_renderer_draw(lep, renderer, scene, view));
  OK(lep_renderer_read(lep, renderer, &image));
  OK(lep_texture_pixels(lep, image, &pixels, NULL, NULL));
  int bits = 0;
  for (size_t i = 0; i < 4; i++) {
    bits |= (pixels[4 * (8 * (2 + i / 2 * 4) + 2 + i % 2 * 4)] == 255) << i;
  }
  return bits;
}

static void a_view_is_matrices_or_a_camera(void **state) {
  (void)state;
  const LepHandle renderer =
      make("renderer", LEP_OPTIONS({"width", lep_number(8)}, {"height", lep_number(8)}));
  assert_non_null(strstr(get(renderer, "driver").string, "OpenGL"));
  const LepHandle scene = make("scene", NULL);
  const LepValue red = lep_make(
      "material", LEP_OPTIONS({"shading", lep_string("unlit")}, {"color", lep_color(1, 0, 0, 1)}));
  add(scene, "object",
      LEP_OPTIONS({"mesh", lep_make("mesh.box", NULL)}, {"material", red},
                  {"position", lep_vec3(0.5, 0.5, 0)}));
  const LepView matrices = {VIEW, PROJECTION};
  assert_int_equal(1 << 1, red_quarters(renderer, scene, &matrices));
  const LepHandle behind =
      make("camera", LEP_OPTIONS({"position", lep_vec3(0, 0, -5)}, {"target", lep_vec3(0, 0, 0)},
                                 {"ortho_height", lep_number(2)}));
  assert_int_equal(1 << 0, red_quarters(renderer, scene, &(LepView){.camera = behind}));

  LepRay ray;
  OK(lep_renderer_ray(lep, renderer, scene, &matrices, 6, 1, &ray));
  assert_float_equal(0.5, ray.origin[0], 1e-5);
  assert_float_equal(0.75, ray.origin[1], 1e-5);
  assert_float_equal(-1, ray.direction[2], 1e-5);
  FAILS(lep_renderer_draw(lep, renderer, scene, &(LepView){VIEW}), ARGUMENT, "both matrices");
  FAILS(lep_renderer_draw(lep, renderer, scene, &(LepView){VIEW, (const float[16]){NAN}}), VALUE,
        NULL);
}

static void a_renderer_says_what_it_lacks(void **state) {
  (void)state;
  LepHandle renderer;
  FAILS(lep_new(lep, "renderer", LEP_OPTIONS({"context", lep_string("host")}), &renderer), FAILED,
        "needs a GL context");
  FAILS(lep_new(lep, "renderer", LEP_OPTIONS({"window", lep_boolean(true)}), &renderer), VALUE,
        "only Lua can open a window");
}

int run_drawing_tests(void) {
  const struct CMUnitTest tests[] = {TEST(a_view_is_matrices_or_a_camera),
                                     TEST(a_renderer_says_what_it_lacks)};
  return cmocka_run_group_tests_name("drawing", tests, NULL, NULL);
}
