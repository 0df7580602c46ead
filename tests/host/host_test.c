// Tests drawing into the framebuffer of a host program that has its own GL context.
#include "fixture.h"

#include <math.h>
#include <string.h>

static void expect_error(lua_State *L, const char *script, const char *expected) {
  assert_int_not_equal(luaL_dostring(L, script), LUA_OK);
  if (!strstr(lua_tostring(L, -1), expected)) {
    fail_msg("%s", lua_tostring(L, -1));
  }
}

// OpenGL ES reads bytes from a buffer of bytes, and reads no depths. So the depth is found by
// bisection, from whether a triangle at a trial depth passes the test.
static void read_es_pixel(Target target, int x, int y, float values[4]) {
  static const char *const sources[] = {
      "#version 300 es\nuniform float z; void main() {\n"
      "  gl_Position = vec4(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : -1, z, 1); }",
      "#version 300 es\nout lowp vec4 color; void main() { color = vec4(1); }"};
  uint8_t bytes[4];
  glReadPixels(x, y, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, bytes);
  for (int i = 0; i < 3; i++) {
    values[i] = (float)bytes[i] / 255;
  }
  const GLuint program = use_new_program(sources);
  glEnable(GL_DEPTH_TEST);
  glDepthMask(GL_FALSE);
  values[3] = 0;
  for (int bit = 1; target.depth && bit <= 16; bit++) {
    const float trial = values[3] + ldexpf(1, -bit);
    glClear(GL_COLOR_BUFFER_BIT);
    glUniform1f(glGetUniformLocation(program, "z"), 2 * trial - 1);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    glReadPixels(x, y, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, bytes);
    values[3] = bytes[0] ? trial : values[3];
  }
  glDepthMask(GL_TRUE);
}

// `expected` is red, green, blue and depth.
static void expect_pixel(Target target, int x, int y, const float expected[4]) {
  new_target(target.color, target.depth, 0);
  glBindFramebuffer(GL_READ_FRAMEBUFFER, target.framebuffer);
  glBlitFramebuffer(0, 0, SIDE, SIDE, 0, 0, SIDE, SIDE, GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT,
                    GL_NEAREST);
  GLint copy;
  glGetIntegerv(GL_DRAW_FRAMEBUFFER_BINDING, &copy);
  glBindFramebuffer(GL_READ_FRAMEBUFFER, copy);
  float actual[4];
  if (is_es()) {
    read_es_pixel(target, x, y, actual);
  } else {
    glReadPixels(x, y, 1, 1, GL_RGB, GL_FLOAT, actual);
  }
  if (target.depth && !is_es()) {
    glReadPixels(x, y, 1, 1, GL_DEPTH_COMPONENT, GL_FLOAT, &actual[3]);
  }
  for (int i = 0; i < (target.depth ? 4 : 3); i++) {
    assert_float_equal(actual[i], expected[i], i < 3 ? 0.005F : 0.0001F);
  }
  glBindFramebuffer(GL_FRAMEBUFFER, target.framebuffer);
}

static void depth_tests_against_any_depth_format(void **state) {
  static const GLenum formats[] = {GL_DEPTH_COMPONENT16, GL_DEPTH_COMPONENT24, GL_DEPTH24_STENCIL8,
                                   GL_DEPTH_COMPONENT32F, GL_DEPTH32F_STENCIL8};
  for (size_t i = 0; i < 2 * sizeof formats / sizeof *formats; i++) {
    const Target target = new_target(GL_RGBA8, formats[i / 2], i % 2 ? 4 : 0);
    run(*state, "show(square(-1, { color = '#ff8000' }))");
    expect_pixel(target, 24, 32, (float[]){0, 0, 1, 0.5F});
    expect_pixel(target, 40, 32, (float[]){1, 128 / 255.0F, 0, 0.6F});
    expect_pixel(target, 56, 32, (float[]){0, 0, 1, 1});
    run(*state, "show(square(1, { color = '#00ff00' }))");
    expect_pixel(target, 24, 32, (float[]){0, 1, 0, 0.4F});
  }
}

static void draws_without_a_depth_buffer(void **state) {
  const Target target = new_target(GL_RGBA8, GL_NONE, 0);
  run(*state, "show(square(-1, { color = '#ff0000' }))");
  expect_pixel(target, 24, 32, (float[]){1, 0, 0, 0});
}

static void blends_and_fades_against_host_geometry(void **state) {
  const Target target = new_target(GL_RGBA8, GL_DEPTH_COMPONENT24, 4);
  run(*state, "show(square(1, { color = '#ff0000', blend = 'alpha', soft_edge = 2 }))");
  expect_pixel(target, 24, 32, (float[]){0.5F, 0, 0.5F, 0.5F});
  expect_pixel(target, 40, 32, (float[]){1, 0, 0, 1});
  run(*state, "show(square(-1, { color = '#008000', blend = 'additive' }))");
  expect_pixel(target, 24, 32, (float[]){0.5F, 0, 0.5F, 0.5F});
  expect_pixel(target, 40, 32, (float[]){1, 128 / 255.0F, 0, 1});
}

static void hides_sprites_behind_host_geometry(void **state) {
  run(*state,
      "renderer = lepida.renderer { context = 'host', rasterizer = 'cpu' }\n"
      "function show_sprite(z, material)\n"
      "  show(lepida.particles { material = square(0, material).material,\n"
      "    align = 'camera', position = { 0, 0, z }, bursts = { { time = 0, count = 1 } } })\n"
      "  assert(renderer:stats().levels[1].compute)\n"
      "end");
  for (int samples = 0; samples <= 4; samples += 4) {
    const Target target = new_target(GL_RGBA8, GL_DEPTH24_STENCIL8, samples);
    run(*state, "show_sprite(1, { color = '#ff0000', blend = 'alpha', soft_edge = 2 })");
    expect_pixel(target, 24, 32, (float[]){0.5F, 0, 0.5F, 0.5F});
    expect_pixel(target, 40, 32, (float[]){1, 0, 0, 1});
    run(*state, "show_sprite(-1, { color = '#008000', blend = 'additive' })");
    expect_pixel(target, 24, 32, (float[]){0.5F, 0, 0.5F, 0.5F});
    expect_pixel(target, 40, 32, (float[]){1, 128 / 255.0F, 0, 1});
  }
}

static void writes_linear_values_to_float_and_srgb_buffers(void **state) {
  Target target = new_target(GL_RGBA16F, GL_DEPTH_COMPONENT24, 0);
  run(*state, "show(square(1, { color = '#808080' }))");
  expect_pixel(target, 40, 32, (float[]){0.2159F, 0.2159F, 0.2159F, 0.4F});
  target = new_target(GL_SRGB8_ALPHA8, GL_DEPTH_COMPONENT24, 0);
  glEnable(GL_FRAMEBUFFER_SRGB);
  run(*state, "show(square(1, { color = { 1, 0, 0, 0.5 }, blend = 'alpha' }))");
  glDisable(GL_FRAMEBUFFER_SRGB);
  expect_pixel(target, 40, 32, (float[]){0.7354F, 0, 0.7354F, 1});
}

static void writes_unclipped_light_to_a_float_buffer(void **state) {
  for (int samples = 0; samples <= 4; samples += 4) {
    const Target target = new_target(GL_RGBA16F, GL_DEPTH_COMPONENT24, samples);
    run(*state, "post = nil show(square(1, { color = '#ff0000', brightness = 4 }))");
    expect_pixel(target, 40, 32, (float[]){4, 0, 0, 0.4F});
    run(*state, "post = lepida.post { exposure = -1, bloom = 0, tone_mapping = 'agx' }\n"
                "show(square(2, { color = '#00ff00', brightness = 6 }))");
    expect_pixel(target, 40, 32, (float[]){0, 3, 0, 0.3F});
    expect_pixel(target, 56, 32, (float[]){0, 0, 1, 1});
  }
}

// Khronos PBR Neutral takes a grey of 2 to 1 - 0.24^2 / 1.44 = 0.96, which is 0.9822 in sRGB.
static void tone_maps_for_an_8_bit_buffer(void **state) {
  for (int i = 0; i < 4; i++) {
    const Target target =
        new_target(i % 2 ? GL_SRGB8_ALPHA8 : GL_RGBA8, GL_DEPTH_COMPONENT24, i / 2 * 4);
    glEnable(GL_FRAMEBUFFER_SRGB);
    run(*state, "post = lepida.post { bloom = 0 } show(square(-1, { brightness = 2 }))");
    glDisable(GL_FRAMEBUFFER_SRGB);
    expect_pixel(target, 40, 32, (float[]){0.9822F, 0.9822F, 0.9822F, 0.6F});
    expect_pixel(target, 24, 32, (float[]){0, 0, 1, 0.5F});
  }
}

static void adds_bloom_to_the_hosts_image(void **state) {
  static const GLenum formats[] = {GL_RGBA32F, GL_RGBA8};
  static float pixels[SIDE][SIDE][3];
  float glow = 0;
  for (int i = 0; i < 2; i++) {
    new_target(formats[i], GL_DEPTH_COMPONENT24, 0);
    glViewport(8, 8, 48, 48);
    run(*state, "post = lepida.post { bloom = 0.5, tone_mapping = 'none' }\n"
                "local node = square(1, { color = '#ff0000', brightness = 20 })\n"
                "node.scale = 0.25 show(node)");
    glReadPixels(0, 0, SIDE, SIDE, GL_RGB, GL_FLOAT, pixels);
    const float *beside = pixels[32][38];
    assert_true(beside[0] > 0.02F && beside[1] == 0 && beside[2] == 1);
    if (formats[i] == GL_RGBA8) {
      assert_float_equal(beside[0], 1.055F * powf(glow, 1 / 2.4F) - 0.055F, 0.005F);
      continue;
    }
    glow = beside[0];
    float total = 0;
    for (int pixel = 0; pixel < SIDE * SIDE; pixel++) {
      total += pixels[pixel / SIDE][pixel % SIDE][0];
    }
    assert_float_equal(total, 20 * 6 * 6, 7);
  }
}

static void respects_the_viewport_and_scissor_box(void **state) {
  const Target target = new_target(GL_RGBA8, GL_DEPTH_COMPONENT24, 0);
  glViewport(16, 32, 48, 32);
  glScissor(0, 0, SIDE, 48);
  glEnable(GL_SCISSOR_TEST);
  run(*state, "show(square(-1, { color = '#ff0000' }))\n"
              "assert(renderer.width == 48 and renderer.height == 32 and renderer.samples == 1)");
  glDisable(GL_SCISSOR_TEST);
  expect_pixel(target, 44, 44, (float[]){1, 0, 0, 0.6F});
  expect_pixel(target, 30, 44, (float[]){0, 0, 1, 0.5F});
  expect_pixel(target, 44, 38, (float[]){0, 0, 1, 1});
  expect_pixel(target, 44, 52, (float[]){0, 0, 1, 1});
}

// Sets every GL state that could disturb Lepida, and binds one buffer to every target.
static void set_unusual_state(void) {
  static const GLenum capabilities[] = {
      GL_BLEND,          GL_CULL_FACE,           GL_STENCIL_TEST,
      GL_DEPTH_CLAMP,    GL_COLOR_LOGIC_OP,      GL_PRIMITIVE_RESTART,
      GL_CLIP_DISTANCE0, GL_POLYGON_OFFSET_FILL, GL_RASTERIZER_DISCARD,
      GL_SAMPLE_MASK,    GL_SAMPLE_COVERAGE,     GL_SAMPLE_ALPHA_TO_COVERAGE};
  static const GLenum targets[] = {GL_ARRAY_BUFFER, GL_PIXEL_UNPACK_BUFFER, GL_TEXTURE_BUFFER,
                                   GL_PIXEL_PACK_BUFFER};
  GLuint names[4];
  glGenBuffers(1, &names[0]);
  glGenSamplers(1, &names[1]);
  glGenTextures(1, &names[2]);
  glGenVertexArrays(1, &names[3]);
  for (size_t i = 0; i < sizeof capabilities / sizeof *capabilities; i++) {
    glEnable(capabilities[i]);
  }
  for (size_t i = 0; i < sizeof targets / sizeof *targets; i++) {
    glBindBuffer(targets[i], names[0]);
  }
  glBufferData(GL_ARRAY_BUFFER, 1024, NULL, GL_STATIC_DRAW);
  glBindBufferRange(GL_UNIFORM_BUFFER, 0, names[0], 256, 64);
  glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, names[0]);
  glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, names[0]);
  for (GLuint unit = 0; unit < 20; unit++) {
    glActiveTexture(GL_TEXTURE0 + unit);
    glBindTexture(GL_TEXTURE_2D, names[2]);
    glBindSampler(unit, names[1]);
  }
  glBindVertexArray(names[3]);
  glBlendFunc(GL_DST_COLOR, GL_SRC_COLOR);
  glBlendEquation(GL_MIN);
  glColorMask(GL_FALSE, GL_TRUE, GL_FALSE, GL_TRUE);
  glDepthMask(GL_FALSE);
  glDepthFunc(GL_GREATER);
  glClearDepth(0.25);
  glClearColor(0.1F, 0.2F, 0.3F, 0.4F);
  glCullFace(GL_FRONT_AND_BACK);
  glFrontFace(GL_CW);
  glPolygonMode(GL_FRONT_AND_BACK, GL_POINT);
  glPolygonOffset(50, 5000);
  glPatchParameteri(GL_PATCH_VERTICES, 4);
  glPixelStorei(GL_UNPACK_ROW_LENGTH, 3);
  glPixelStorei(GL_UNPACK_SKIP_ROWS, 9);
  glPixelStorei(GL_UNPACK_ALIGNMENT, 8);
  glSampleMaski(0, 2);
  glSampleCoverage(0.25F, GL_FALSE);
  glViewportIndexedf(1, 1, 2, 3, 4);
  glClearDepthf(0.25F);
  // An older context, or one of OpenGL ES, has refused some of those.
  if (is_es() || glGetString(GL_VERSION)[0] == '3') {
    glGetError();
  }
}

// The GL state is captured by querying every enum value in the core range: directly, at indices 0
// and 1, and on each texture unit. This makes the test independent of the list that Lepida saves.
enum { ENUM_COUNT = 0x9400, UNITS = 20, MAX_VALUES = 128 };
static uint64_t state_hashes[2][ENUM_COUNT];

static void hash_values(uint64_t *hash, const GLint64 *values) {
  for (int i = 0; i < MAX_VALUES; i++) {
    *hash = *hash * 1000003 + (uint64_t)values[i];
  }
}

static void hash_gl_state(uint64_t *hashes) {
  GLint active;
  glGetIntegerv(GL_ACTIVE_TEXTURE, &active);
  for (GLenum name = 1; name < ENUM_COUNT; name++) {
    GLint64 values[MAX_VALUES] = {0};
    hashes[name] = 0;
    glGetInteger64v(name, values);
    hash_values(&hashes[name], values);
    const bool may_be_per_unit = glGetError() == GL_NO_ERROR && name != GL_ACTIVE_TEXTURE;
    for (GLuint i = 0; may_be_per_unit && i < UNITS; i++) {
      glActiveTexture(GL_TEXTURE0 + i);
      glGetInteger64v(name, values);
      hash_values(&hashes[name], values);
    }
    glActiveTexture(active);
    for (GLuint i = 0; i < 2; i++) {
      glGetInteger64i_v(name, i, values);
      hash_values(&hashes[name], values);
    }
    glGetError();
  }
  hashes[GL_TIMESTAMP] = 0;
}

static void read_all(GLuint framebuffer, uint8_t *pixels) {
  glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
  glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer);
  glReadPixels(0, 0, SIDE, SIDE, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
}

static void ignores_and_restores_host_gl_state(void **state) {
  static uint8_t images[3][SIDE * SIDE * 4];
  const Target clean = new_target(GL_RGBA8, GL_DEPTH_COMPONENT24, 0);
  read_all(clean.framebuffer, images[0]);
  run(*state, "show_everything() renderer:close() renderer = nil");
  read_all(clean.framebuffer, images[1]);
  const Target dirty = new_target(GL_RGBA8, GL_DEPTH_COMPONENT24, 0);
  glBindFramebuffer(GL_READ_FRAMEBUFFER, clean.framebuffer);
  set_unusual_state();
  assert_int_equal(glGetError(), GL_NO_ERROR);
  hash_gl_state(state_hashes[0]);
  run(*state, "show_everything()");
  expect_error(*state,
               "show(square(0, { effects = { lepida.effect.define { name = 'bad',\n"
               "  vertex = 'void deform(inout Vertex v) { nonsense; }' } {} } }))",
               "nonsense");
  run(*state, "renderer:close()");
  assert_int_equal(glGetError(), GL_NO_ERROR);
  hash_gl_state(state_hashes[1]);
  for (int name = 1; name < ENUM_COUNT; name++) {
    if (state_hashes[0][name] != state_hashes[1][name]) {
      fail_msg("the state 0x%x has changed", name);
    }
  }
  read_all(dirty.framebuffer, images[2]);
  assert_memory_not_equal(images[0], images[1], sizeof *images);
  assert_memory_equal(images[1], images[2], sizeof *images);
}

static void ignores_and_restores_host_gl_state_with_post(void **state) {
  run(*state, "post = lepida.post {}");
  ignores_and_restores_host_gl_state(state);
}

static const char EVERY_EFFECT[] =
    "post, angle, f_stop = lepida.post { ambient_occlusion = 1 }, 5, 0.5\n"
    "sky = lepida.sky { clouds = 0.5 }";

static void ignores_and_restores_host_gl_state_with_every_effect(void **state) {
  run(*state, EVERY_EFFECT);
  ignores_and_restores_host_gl_state(state);
}

static void ignores_and_restores_compatibility_profile_state(void **state) {
  enum { POLYGON_STIPPLE = 0x0B42, ALPHA_TEST = 0x0BC0 };
  close_context();
  open_context(EGL_CONTEXT_OPENGL_COMPATIBILITY_PROFILE_BIT);
  const Target target = new_target(GL_RGBA8, GL_DEPTH_COMPONENT24, 0);
  ((void (*)(GLenum, GLfloat))eglGetProcAddress("glAlphaFunc"))(GL_GREATER, 0.5F);
  glEnable(ALPHA_TEST);
  glEnable(POLYGON_STIPPLE);
  glPolygonMode(GL_BACK, GL_LINE);
  run(*state, "show(square(1, { color = '#00ff00', blend = 'additive' }))");
  GLint modes[2];
  glGetIntegerv(GL_POLYGON_MODE, modes);
  assert_true(glIsEnabled(ALPHA_TEST) && glIsEnabled(POLYGON_STIPPLE) && modes[1] == GL_LINE);
  expect_pixel(target, 40, 32, (float[]){0, 1, 1, 1});
}

// It cannot stop encoding, so a "gamma" scene's values are decoded for it.
static void writes_to_an_srgb_buffer(void **state) {
  const Target target = new_target(GL_SRGB8_ALPHA8, GL_DEPTH_COMPONENT24, 0);
  run(*state, "show(square(-1, { color = '#804020' }))");
  expect_pixel(target, 40, 32, (float[]){128 / 255.0F, 64 / 255.0F, 32 / 255.0F, 0.6F});
  run(*state, "local scene = lepida.scene { color_space = 'gamma' }\n"
              "scene:add(square(1, { color = '#204080' })) renderer:draw(scene, eye)");
  expect_pixel(target, 40, 32, (float[]){32 / 255.0F, 64 / 255.0F, 128 / 255.0F, 0.4F});
}

static void writes_only_the_first_draw_buffer(void **state) {
  const Target target = new_target(GL_RGBA8, GL_NONE, 0);
  attach(GL_COLOR_ATTACHMENT1, GL_RGBA8, 0);
  glDrawBuffers(2, (GLenum[]){GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1});
  glClearBufferfv(GL_COLOR, 1, (float[]){0, 1, 0, 1});
  run(*state, "show(square(1, { color = '#ff0000' }))");
  GLint second;
  glGetIntegerv(GL_DRAW_BUFFER1, &second);
  assert_int_equal(second, GL_COLOR_ATTACHMENT1);
  expect_pixel(target, 32, 32, (float[]){1, 0, 0, 0});
  glReadBuffer(GL_COLOR_ATTACHMENT1);
  expect_pixel(target, 32, 32, (float[]){0, 1, 0, 0});
}

static void deletes_its_gl_objects_on_close(void **state) {
  new_target(GL_RGBA8, GL_DEPTH_COMPONENT24, 4);
  const int before = count_gl_objects();
  run(*state, "show_everything() post = lepida.post {} show_everything()");
  run(*state, EVERY_EFFECT);
  run(*state, "show_everything()\n"
              "sky.texture = lepida.texture.new { width = 1, height = 1, pixels = 'abcd' }\n"
              "show_everything()");
  assert_true(count_gl_objects() > before + 20);
  run(*state, "renderer:close()");
  assert_int_equal(count_gl_objects(), before);
}

static void does_not_touch_another_context(void **state) {
  new_target(GL_RGBA8, GL_DEPTH_COMPONENT24, 0);
  run(*state, "show(square(0, {})) first, renderer = renderer, nil");
  close_context();
  expect_error(*state, "show(square(0, {}))", "needs a GL context to be current");
  expect_error(*state, "first:finish()", "is not current");
  open_context(EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT);
  expect_error(*state, "show(square(0, {}))", "no complete framebuffer");
  new_target(GL_RGBA8, GL_DEPTH_COMPONENT24, 0);
  run(*state, "show(square(0, {}))");
  const int before = count_gl_objects();
  expect_error(*state, "first:draw(lepida.scene())", "is not current");
  run(*state, "first:close()");
  assert_int_equal(count_gl_objects(), before);
}

// The host's wall is 2 m away, in front of the focus, and the square's circle has a radius of 5.
static void blurs_only_its_own_surfaces(void **state) {
  const Target target = new_target(GL_RGBA8, GL_DEPTH_COMPONENT24, 0);
  run(*state, "eye = lepida.camera { focal_length = 72, near = 1, focus = 3, f_stop = 0.08 }\n"
              "show(square(-4, { color = '#ff0000' }))");
  expect_pixel(target, SIDE / 2 - 1, 32, (float[]){0, 0, 1, 0.5F});
  expect_pixel(target, SIDE / 2, 32, (float[]){1, 0, 0, 0.75F / 0.999F});
  float across_edge[2];
  glReadPixels(47, 32, 2, 1, GL_RED, GL_FLOAT, across_edge);
  assert_float_equal(across_edge[0], 0.56F, 0.04F);
  assert_float_equal(across_edge[1], 0.44F, 0.04F);
  expect_error(*state, "renderer.accumulate = 4", "cannot accumulate");
}

static void rejects_unsupported_targets(void **state) {
  new_target(GL_RGBA8, GL_DEPTH_COMPONENT24, 0);
  glDepthRange(0.5, 0.5);
  expect_error(*state, "show(square(0, {}))", "glDepthRange");
  glViewport(0, 0, 0, 0);
  expect_error(*state, "show(square(0, {}))", "viewport is empty");
  expect_error(*state, "renderer:read()", "host's framebuffer");
  expect_error(*state, "lepida.renderer { context = 'host', window = true }", "both");
}

// An argument is the name of the one test to run.
int main(int argc, char **argv) {
  cmocka_set_test_filter(argc > 1 ? argv[1] : "*");
  const struct CMUnitTest tests[] = {
      TEST(depth_tests_against_any_depth_format),
      TEST(draws_without_a_depth_buffer),
      TEST(blends_and_fades_against_host_geometry),
      TEST(hides_sprites_behind_host_geometry),
      TEST(writes_linear_values_to_float_and_srgb_buffers),
      TEST(writes_unclipped_light_to_a_float_buffer),
      TEST(tone_maps_for_an_8_bit_buffer),
      TEST(adds_bloom_to_the_hosts_image),
      TEST(blurs_only_its_own_surfaces),
      TEST(respects_the_viewport_and_scissor_box),
      TEST(ignores_and_restores_host_gl_state),
      TEST(ignores_and_restores_host_gl_state_with_post),
      TEST(ignores_and_restores_host_gl_state_with_every_effect),
      TEST(ignores_and_restores_compatibility_profile_state),
      TEST(deletes_its_gl_objects_on_close),
      TEST(does_not_touch_another_context),
      TEST(rejects_unsupported_targets),
      TEST(writes_only_the_first_draw_buffer),
      TEST_ON_ES(depth_tests_against_any_depth_format),
      TEST_ON_ES(blends_and_fades_against_host_geometry),
      TEST_ON_ES(hides_sprites_behind_host_geometry),
      TEST_ON_ES(writes_to_an_srgb_buffer),
      TEST_ON_ES(writes_only_the_first_draw_buffer),
      TEST_ON_ES(respects_the_viewport_and_scissor_box),
      TEST_ON_ES(ignores_and_restores_host_gl_state),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
