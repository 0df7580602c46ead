// Tests that a host gets the same picture whatever its matrices' conventions are. The host draws
// its own geometry with those matrices, before the scene and after it.
#include "fixture.h"

#include <math.h>
#include <stdlib.h>

// Matrices here are 4 columns of 4.
typedef struct Matrix {
  float m[4][4];
} Matrix;

typedef struct Convention {
  const char *name;
  // What the host changes in the plain matrices.
  float view_scale[3];       // of the view's axes; 0 for none
  float projection_scale[3]; // of what the projection is given; 0 for none
  float depths[2];           // z / w at the near and far planes; 0, 0 for -1, 1
  bool has_no_far_plane, negates_x, negates_y;
  // Its GL state.
  bool is_zero_to_one, is_top_down;
  bool converts_in_shader; // from 0 to 1, to GL's range
  float depth_range[2];    // 0, 0 for 0, 1
  const char *options;     // Lua
  // How its picture differs from the plain one.
  bool is_mirrored, is_upside_down;
} Convention;

static const Convention PLAIN = {"plain"};
static const Convention CONVENTIONS[] = {
    {"flipped y", .negates_y = true, .is_upside_down = true},
    {"flipped x", .negates_x = true, .is_mirrored = true},
    {"reversed", .depths = {1, -1}},
    {"no far plane", .has_no_far_plane = true},
    {"0 to 1", .depths = {0, 1}, .is_zero_to_one = true},
    {"0 to 1, from the top", .depths = {0, 1}, .is_zero_to_one = true, .is_top_down = true,
     .is_upside_down = true},
    {"1 to 0, no far plane", .depths = {1, 0}, .has_no_far_plane = true, .is_zero_to_one = true},
    {"0 to 1 without glClipControl", .depths = {0, 1}},
    {"1 to 0 without glClipControl", .depths = {1, 0}},
    {"0 to 1, converted by the shader", .depths = {0, 1}, .converts_in_shader = true,
     .options = "renderer.clip_depth = 'zero_to_one'"},
    {"part of the depth range", .depth_range = {0.25F, 0.75F}},
    {"reversed depth range", .depth_range = {1, 0}},
    {"reversed twice", .depths = {1, -1}, .depth_range = {1, 0}},
    {"left-handed", .view_scale = {-1, 1, -1}, .projection_scale = {1, 1, -1}, .is_mirrored = true},
    {"mirrored", .view_scale = {-1, 1, 1}, .is_mirrored = true},
    {"scaled", .view_scale = {100, 0.5F, 8}, .projection_scale = {0.01F, 2, 0.125F}},
    {"all at once", .view_scale = {-4, 4, -1}, .projection_scale = {0.25F, 0.25F, -1},
     .depths = {1, 0}, .has_no_far_plane = true, .negates_y = true, .is_zero_to_one = true,
     .depth_range = {0.1F, 0.9F}, .is_mirrored = true, .is_upside_down = true},
};

// It has back faces, shadows, fog, LODs, billboards, small particles and a soft edge.
static const char SCENE[] =
    "scene = lepida.scene { fog = lepida.fog { half_distance = 12, color = '#804000' } }\n"
    "scene:add(lepida.light.sun { shadows = true, shadow_size = 128 })\n"
    "local function add(mesh, position)\n"
    "  scene:add(lepida.object { mesh = mesh, position = position })\n"
    "end\n"
    "add(lepida.mesh.plane { size = { 5, 5 } }, { 0, -1, 0 })\n"
    "add(lepida.mesh.sphere { radius = 0.8 }, { -0.6, 0, 0 })\n"
    "local function swarm(count, size, position, material)\n"
    "  material.shading = 'unlit'\n"
    "  scene:add(lepida.particles { bursts = { { time = 0, count = count } }, align = 'camera',\n"
    "    position = position, shape = count > 1 and lepida.shape.sphere { radius = 1.5 } or nil,\n"
    "    start = { size = size }, material = lepida.material(material) })\n"
    "end\n"
    "swarm(150, 0.1, { 0, 1, 0 }, { color = '#ffff00' })\n"
    "swarm(1, 2, { 1, 0.5, 0.3 }, { blend = 'alpha', soft_edge = 1.5, texture =\n"
    "  lepida.texture.new { width = 1, height = 2, pixels = '\\255\\0\\0\\255\\0\\255\\255\\255' } "
    "})\n"
    "renderer = lepida.renderer { context = 'host', rasterizer = 'cpu' }\n";

static const float NEAR = 1;
static const float FAR = 30;

static Matrix multiply(Matrix a, Matrix b) {
  Matrix product = {0};
  for (int i = 0; i < 64; i++) {
    product.m[i / 16][i / 4 % 4] += a.m[i % 4][i / 4 % 4] * b.m[i / 16][i % 4];
  }
  return product;
}

static Matrix scaling(const float scale[3]) {
  Matrix matrix = {.m[3][3] = 1};
  for (int i = 0; i < 3; i++) {
    matrix.m[i][i] = scale[i] != 0 ? scale[i] : 1;
  }
  return matrix;
}

// The camera is 5 away, turned right and down.
static Matrix view_of(const Convention *convention) {
  const Matrix yaw = {{{0.96F, 0, -0.28F}, {0, 1}, {0.28F, 0, 0.96F}, {0, 0, 0, 1}}};
  const Matrix pitch = {{{1}, {0, 0.96F, 0.28F}, {0, -0.28F, 0.96F}, {0, 0, -5, 1}}};
  return multiply(scaling(convention->view_scale), multiply(pitch, yaw));
}

static bool is_set(const float pair[2]) {
  return pair[0] != pair[1];
}

// It is off-axis, so that a flip about the wrong centre shows.
static Matrix projection_of(const Convention *convention, bool is_perspective) {
  const float at_near = is_set(convention->depths) ? convention->depths[0] : -1;
  const float at_far = is_set(convention->depths) ? convention->depths[1] : 1;
  const float per_unit = (at_far - at_near) / (FAR - NEAR);
  const float shift = convention->view_scale[0] < 0 ? -0.1F : 0.1F;
  const Matrix orthographic = {
      {{0.4F}, {0, 0.4F}, {0, 0, -per_unit}, {-shift, -0.2F, at_near - per_unit * NEAR, 1}}};
  // The depth is `at_far + slope * (1 / distance - 1 / far)`.
  const float inverse_far = convention->has_no_far_plane ? 0 : 1 / FAR;
  const float slope = (at_near - at_far) / (1 / NEAR - inverse_far);
  const Matrix perspective = {
      {{2}, {0, 2}, {shift, 0.2F, slope * inverse_far - at_far, -1}, {0, 0, slope}}};
  const float signs[] = {convention->negates_x ? -1 : 1, convention->negates_y ? -1 : 1, 1};
  return multiply(multiply(scaling(signs), is_perspective ? perspective : orthographic),
                  scaling(convention->projection_scale));
}

// Draws a wall that crosses the scene, from in front of it to behind it.
static GLuint new_wall_program(void) {
  static const char *const sources[] = {
      "#version 300 es\n"
      "uniform mat4 to_clip; uniform float bottom;\n"
      "void main() {\n"
      "  float x = gl_VertexID % 2 == 0 ? -2.0 : 2.0;\n"
      "  gl_Position = to_clip * vec4(x, bottom + float(gl_VertexID / 2), -0.8 * x, 1.0);\n"
      "}",
      "#version 300 es\n"
      "precision highp float; uniform float bottom; out vec4 color;\n"
      "void main() { color = vec4(0.0, bottom < 0.0 ? 0.5 : 1.0, 0.0, 1.0); }"};
  const GLuint program = use_new_program(sources);
  GLuint vertex_array;
  glGenVertexArrays(1, &vertex_array);
  glBindVertexArray(vertex_array);
  return program;
}

static void draw_wall(GLuint program, Matrix to_clip, float bottom) {
  glUniformMatrix4fv(glGetUniformLocation(program, "to_clip"), 1, GL_FALSE, to_clip.m[0]);
  glUniform1f(glGetUniformLocation(program, "bottom"), bottom);
  glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
}

static void set_matrix(lua_State *L, const char *name, Matrix matrix) {
  lua_newtable(L);
  for (int i = 0; i < 16; i++) {
    lua_pushnumber(L, matrix.m[i / 4][i % 4]);
    lua_rawseti(L, -2, i + 1);
  }
  lua_setglobal(L, name);
}

static void begin_frame(const Convention *convention, int samples) {
  const float *range = convention->depth_range;
  const bool is_reversed = (convention->depths[0] > convention->depths[1]) != (range[0] > range[1]);
  new_target(GL_RGBA8, GL_DEPTH32F_STENCIL8, samples);
  glViewport(3, 5, SIDE - 7, SIDE - 7);
  glClearBufferfv(GL_DEPTH, 0, (float[]){is_reversed ? 0 : 1});
  glEnable(GL_DEPTH_TEST);
  glDepthFunc(is_reversed ? GL_GREATER : GL_LESS);
  glDepthRangef(range[0], is_set(range) ? range[1] : 1);
  glClipControl(convention->is_top_down ? GL_UPPER_LEFT : GL_LOWER_LEFT,
                convention->is_zero_to_one ? GL_ZERO_TO_ONE : GL_NEGATIVE_ONE_TO_ONE);
}

enum { INNER = SIDE - 7 }; // the viewport's side
typedef struct Picture {
  uint8_t pixels[INNER][INNER][4];
  lua_Integer triangles;
} Picture;

static void read_picture(Picture *picture) {
  GLint drawn;
  glGetIntegerv(GL_DRAW_FRAMEBUFFER_BINDING, &drawn);
  const Target resolved = new_target(GL_RGBA8, GL_NONE, 0);
  glBindFramebuffer(GL_READ_FRAMEBUFFER, drawn);
  glBlitFramebuffer(0, 0, SIDE, SIDE, 0, 0, SIDE, SIDE, GL_COLOR_BUFFER_BIT, GL_NEAREST);
  glBindFramebuffer(GL_READ_FRAMEBUFFER, resolved.framebuffer);
  glReadPixels(3, 5, INNER, INNER, GL_RGBA, GL_UNSIGNED_BYTE, picture->pixels);
}

typedef struct Shot {
  bool is_perspective;
  int samples;
  const char *draw; // Lua
} Shot;

static Picture picture_of(lua_State *L, GLuint program, const Convention *convention, Shot shot) {
  const Matrix view = view_of(convention);
  const Matrix projection = projection_of(convention, shot.is_perspective);
  const Matrix widen_depth = {{{1}, {0, 1}, {0, 0, 2}, {0, 0, -1, 1}}};
  Matrix to_clip = multiply(projection, view);
  to_clip = convention->converts_in_shader ? multiply(widen_depth, to_clip) : to_clip;
  set_matrix(L, "view", view);
  set_matrix(L, "projection", projection);
  run(L, "renderer.clip_depth, renderer.depth_order, renderer.flip_y = 'auto', 'auto', false");
  run(L, convention->options ? convention->options : "");
  begin_frame(convention, shot.samples);
  draw_wall(program, to_clip, 0.2F);
  run(L, shot.draw);
  draw_wall(program, to_clip, -0.9F);
  Picture picture;
  read_picture(&picture);
  run(L, "return renderer:stats().triangles");
  picture.triangles = lua_tointeger(L, -1);
  lua_pop(L, 1);
  return picture;
}

// A half turn takes the samples of a pixel onto each other, and one flip does not. OpenGL ES has
// only one of the host's depths for them all, which either flip moves.
static bool moves_samples(const Convention *convention) {
  return is_es() ? convention->is_mirrored || convention->is_upside_down
                 : convention->is_mirrored != convention->is_upside_down;
}

// Where the samples move, an edge may change by one of the four.
static int count_differences(const Picture *plain, const Picture *picture,
                             const Convention *convention, int samples) {
  const int tolerance = samples && moves_samples(convention) ? 66 : 3;
  int count = 0;
  for (int i = 0; i < INNER * INNER; i++) {
    const int x = convention->is_mirrored ? INNER - 1 - i % INNER : i % INNER;
    const int y = convention->is_upside_down ? INNER - 1 - i / INNER : i / INNER;
    bool differs = false;
    for (int c = 0; c < 4; c++) {
      differs |= abs(plain->pixels[i / INNER][i % INNER][c] - picture->pixels[y][x][c]) > tolerance;
    }
    count += differs;
  }
  return count;
}

static void expect_plain_pictures(lua_State *L, GLuint program, const Convention *conventions,
                                  size_t count, Shot shot) {
  const Picture plain = picture_of(L, program, &PLAIN, shot);
  // The comparison would notice if the depths were ignored.
  const Picture on_top =
      picture_of(L, program, &(Convention){.options = "renderer.depth_test = false"}, shot);
  run(L, "renderer.depth_test = true");
  assert_true(count_differences(&plain, &on_top, &PLAIN, 0) > 150);
  for (size_t i = 0; i < count; i++) {
    const Picture picture = picture_of(L, program, &conventions[i], shot);
    const int differences = count_differences(&plain, &picture, &conventions[i], shot.samples);
    if (differences > (is_es() && moves_samples(&conventions[i]) ? 40 : 4) ||
        picture.triangles != plain.triangles) {
      fail_msg("%s, perspective %d, %d samples: %d pixels differ, with %d triangles for %d",
               conventions[i].name, shot.is_perspective, shot.samples, differences,
               (int)picture.triangles, (int)plain.triangles);
    }
  }
}

static void matrices_give_the_plain_picture(void **state) {
  const GLuint program = new_wall_program();
  run(*state, SCENE);
  for (int i = 0; i < 4; i++) {
    const Shot shot = {i % 2, i / 2 * 4,
                       "renderer:draw(scene, { view = view, projection = projection })\n"
                       "local levels = renderer:stats().levels\n"
                       "assert(levels[1].cpu or levels[#levels].cpu)"};
    expect_plain_pictures(*state, program, CONVENTIONS, sizeof CONVENTIONS / sizeof *CONVENTIONS,
                          shot);
  }
}

static void matrices_place_a_ball_among_the_walls(void **state) {
  run(*state, "scene, renderer = lepida.scene(), lepida.renderer { context = 'host' }\n"
              "scene:add(lepida.object { mesh = lepida.mesh.sphere { radius = 1.3 },\n"
              "  material = lepida.material { shading = 'unlit' } })");
  const Shot shot = {true, 4, "renderer:draw(scene, { view = view, projection = projection })"};
  expect_plain_pictures(*state, new_wall_program(), CONVENTIONS,
                        sizeof CONVENTIONS / sizeof *CONVENTIONS, shot);
}

// The camera is the one that the plain matrices describe.
static void a_camera_with_depth_of_field_follows_the_hosts_state(void **state) {
  static const Convention conventions[] = {
      {"flip_y", .negates_y = true, .options = "renderer.flip_y = true", .is_upside_down = true},
      {"from the top", .depths = {0, 1}, .is_zero_to_one = true, .is_top_down = true,
       .is_upside_down = true},
      {"reversed", .depths = {1, 0}, .is_zero_to_one = true,
       .options = "renderer.depth_order = 'reversed'"},
      {"reversed depth range", .depth_range = {0.75F, 0.25F}},
  };
  const GLuint program = new_wall_program();
  run(*state, SCENE);
  run(*state, "scene.camera = lepida.camera { position = { -1.344, 1.4, 4.608 }, near = 1,\n"
              "  far = 30, target = { 0, 0, 0 }, focal_length = 36, shift = { 0.05, 0.1 },\n"
              "  focus = 3, f_stop = 0.05 }");
  expect_plain_pictures(*state, program, conventions, sizeof conventions / sizeof *conventions,
                        (Shot){true, 0, "renderer:draw(scene)"});
}

// `eye` is glOrtho's, and has z = -1 at a depth of 0.6. Reversed, it looks the other way, and that
// is still 0.6. With the sign of its z changed, it is at 0.4, in front only if depth is forward.
static void depth_order_overrides_the_depth_test(void **state) {
  static const struct {
    const char *options;
    GLenum test;
    float depth; // behind the wall at 0.5, if depth is not reversed
  } cases[] = {{"renderer.depth_order = 'auto'", GL_GEQUAL, 0.5F},
               {"renderer.depth_order = 'auto'", GL_GREATER, 0.5F},
               {"renderer.depth_order = 'forward'", GL_GEQUAL, 0.5F},
               {"renderer.depth_order = 'reversed'", GL_LESS, 0.6F},
               {"renderer.depth_order, eye.projection[11], eye.projection[15] = 'auto', 0.2, 1",
                GL_LESS, 0.4F},
               {"", GL_GEQUAL, 0.5F}};
  run(*state, "renderer = lepida.renderer { context = 'host' }");
  for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
    new_target(GL_RGBA8, GL_DEPTH_COMPONENT24, 0);
    glDepthFunc(cases[i].test);
    run(*state, cases[i].options);
    run(*state, "show(square(-1, { two_sided = true }))");
    float depth;
    glReadPixels(24, 32, 1, 1, GL_DEPTH_COMPONENT, GL_FLOAT, &depth);
    assert_float_equal(depth, cases[i].depth, 1e-6F);
  }
}

// In the scene's depths, this one would be rounded to the far plane.
static void keeps_the_hosts_own_depths_exactly(void **state) {
  const Convention reversed = {.depths = {1, 0}, .has_no_far_plane = true, .is_zero_to_one = true};
  begin_frame(&reversed, 0);
  glClearBufferfv(GL_DEPTH, 0, (float[]){1.25e-8F});
  set_matrix(*state, "view", view_of(&reversed));
  set_matrix(*state, "projection", projection_of(&reversed, true));
  run(*state, "eye, post = { view = view, projection = projection }, lepida.post { bloom = 0 }\n"
              "show(square(0, {}))");
  float row[SIDE];
  glReadPixels(0, 28, SIDE, 1, GL_DEPTH_COMPONENT, GL_FLOAT, row);
  assert_true(row[8] == 1.25e-8F);
  assert_float_equal(row[28], NEAR / 5, 0.002F);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(matrices_give_the_plain_picture),
      TEST_ON_ES(matrices_place_a_ball_among_the_walls),
      TEST(a_camera_with_depth_of_field_follows_the_hosts_state),
      TEST(depth_order_overrides_the_depth_test),
      TEST(keeps_the_hosts_own_depths_exactly),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
