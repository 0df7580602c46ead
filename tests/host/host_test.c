// Lepida inside a program that has its own GL context and its own Lua states.
#define GL_GLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/glcorearb.h>
#include <dirent.h>
#include <lauxlib.h>
#include <lualib.h>
#include <pthread.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

enum { SIDE = 64 };

// The eye is at z = 5 and sees from -1 to 1, between 0 and 10 away. So z = 0 has a depth of 0.5.
static const char PRELUDE[] =
    "lepida = require 'lepida'\n"
    "eye = { view = { 1,0,0,0, 0,1,0,0, 0,0,1,0, 0,0,-5,1 },\n"
    "  projection = { 1,0,0,0, 0,1,0,0, 0,0,-0.2,0, 0,0,-1,1 } }\n"
    "function square(z, material)\n"
    "  material.shading = 'unlit'\n"
    "  return lepida.object { mesh = lepida.mesh.plane(), rotation = { 90, 0, 0 },\n"
    "    position = { 0, 0, z }, material = lepida.material(material) }\n"
    "end\n"
    "function show(node)\n"
    "  local scene = lepida.scene { background = '#ffffff', sky = lepida.sky() }\n"
    "  scene:add(node)\n"
    "  renderer = renderer or lepida.renderer { context = 'host' }\n"
    "  renderer:draw(scene, eye)\n"
    "end\n"
    // It has shadows, splats, textures, tessellation, blending and a soft edge.
    "function show_everything()\n"
    "  local scene = lepida.scene {}\n"
    "  scene:add(lepida.light.sun { shadows = true, shadow_size = 64 })\n"
    "  scene:add(require 'lepida.presets'.butterflies { count = 500, size = 0.05 })\n"
    "  local ball = scene:add(lepida.object { mesh = lepida.mesh.sphere { radius = 0.3 },\n"
    "    position = { 0.5, 0, 0 }, detail = 'tessellate' })\n"
    "  scene:add(square(0.1, { blend = 'alpha', soft_edge = 1, color = '#ff000080' }))\n"
    "  renderer = renderer or lepida.renderer { context = 'host' }\n"
    "  scene.camera = lepida.camera { position = { 0, 0, 3 } }\n"
    "  renderer:draw(scene)\n"
    "  assert(#renderer:vertices(scene, ball) > 0 and renderer:stats().drawn > 100)\n"
    "end\n";

static void run(lua_State *L, const char *script) {
  if (luaL_dostring(L, script) != LUA_OK) {
    fail_msg("%s", lua_tostring(L, -1));
  }
}

static void refuse(lua_State *L, const char *script, const char *words) {
  assert_int_not_equal(luaL_dostring(L, script), LUA_OK);
  if (!strstr(lua_tostring(L, -1), words)) {
    fail_msg("%s", lua_tostring(L, -1));
  }
}

static lua_State *open_lua(void) {
  lua_State *L = luaL_newstate();
  luaL_openlibs(L);
  run(L, PRELUDE);
  return L;
}

static EGLDisplay display;

static EGLContext open_context(EGLint profile) {
  const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION,
                            4,
                            EGL_CONTEXT_MINOR_VERSION,
                            1,
                            EGL_CONTEXT_OPENGL_PROFILE_MASK,
                            profile,
                            EGL_NONE};
  display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, NULL);
  assert_true(eglInitialize(display, NULL, NULL) && eglBindAPI(EGL_OPENGL_API));
  EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, version);
  assert_true(eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context));
  return context;
}

static void close_context(void) {
  EGLContext context = eglGetCurrentContext();
  eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
  eglDestroyContext(display, context);
}

static int set_up(void **state) {
  open_context(EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT);
  *state = open_lua();
  return 0;
}

static int tear_down(void **state) {
  lua_close(*state);
  const GLenum error = glGetError();
  close_context();
  return (int)error;
}

typedef struct Canvas {
  GLuint framebuffer;
  GLenum color, depth;
} Canvas;

static void attach(GLenum attachment, GLenum format, int samples) {
  GLuint buffer;
  glGenRenderbuffers(1, &buffer);
  glBindRenderbuffer(GL_RENDERBUFFER, buffer);
  glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples, format, SIDE, SIDE);
  glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, buffer);
}

// It is blue, and its left half has a wall at z = 0.
static Canvas new_canvas(GLenum color, GLenum depth, int samples) {
  Canvas canvas = {0, color, depth};
  glGenFramebuffers(1, &canvas.framebuffer);
  glBindFramebuffer(GL_FRAMEBUFFER, canvas.framebuffer);
  attach(GL_COLOR_ATTACHMENT0, color, samples);
  if (depth) {
    attach(GL_DEPTH_ATTACHMENT, depth, samples);
  }
  glViewport(0, 0, SIDE, SIDE);
  glClearBufferfv(GL_COLOR, 0, (float[]){0, 0, 1, 1});
  glClearBufferfv(GL_DEPTH, 0, (float[]){1});
  glEnable(GL_SCISSOR_TEST);
  glScissor(0, 0, SIDE / 2, SIDE);
  glClearBufferfv(GL_DEPTH, 0, (float[]){0.5F});
  glDisable(GL_SCISSOR_TEST);
  return canvas;
}

// `wanted` is red, green, blue and depth.
static void expect_pixel(Canvas canvas, int x, int y, const float wanted[4]) {
  new_canvas(canvas.color, canvas.depth, 0);
  glBindFramebuffer(GL_READ_FRAMEBUFFER, canvas.framebuffer);
  glBlitFramebuffer(0, 0, SIDE, SIDE, 0, 0, SIDE, SIDE, GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT,
                    GL_NEAREST);
  GLint copy;
  glGetIntegerv(GL_DRAW_FRAMEBUFFER_BINDING, &copy);
  glBindFramebuffer(GL_READ_FRAMEBUFFER, copy);
  float found[4];
  glReadPixels(x, y, 1, 1, GL_RGB, GL_FLOAT, found);
  if (canvas.depth) {
    glReadPixels(x, y, 1, 1, GL_DEPTH_COMPONENT, GL_FLOAT, &found[3]);
  }
  for (int i = 0; i < (canvas.depth ? 4 : 3); i++) {
    assert_float_equal(found[i], wanted[i], i < 3 ? 0.005F : 0.0001F);
  }
  glBindFramebuffer(GL_FRAMEBUFFER, canvas.framebuffer);
}

static void draws_against_depths_of_any_format(void **state) {
  static const GLenum formats[] = {GL_DEPTH_COMPONENT16, GL_DEPTH_COMPONENT24, GL_DEPTH24_STENCIL8,
                                   GL_DEPTH_COMPONENT32F, GL_DEPTH32F_STENCIL8};
  for (size_t i = 0; i < 2 * sizeof formats / sizeof *formats; i++) {
    const Canvas canvas = new_canvas(GL_RGBA8, formats[i / 2], i % 2 ? 4 : 0);
    run(*state, "show(square(-1, { color = '#ff8000' }))");
    expect_pixel(canvas, 24, 32, (float[]){0, 0, 1, 0.5F});
    expect_pixel(canvas, 40, 32, (float[]){1, 128 / 255.0F, 0, 0.6F});
    expect_pixel(canvas, 56, 32, (float[]){0, 0, 1, 1});
    run(*state, "show(square(1, { color = '#00ff00' }))");
    expect_pixel(canvas, 24, 32, (float[]){0, 1, 0, 0.4F});
  }
}

static void draws_without_depths(void **state) {
  const Canvas canvas = new_canvas(GL_RGBA8, GL_NONE, 0);
  run(*state, "show(square(-1, { color = '#ff0000' }))");
  expect_pixel(canvas, 24, 32, (float[]){1, 0, 0, 0});
}

static void blends_and_fades_before_the_hosts_surfaces(void **state) {
  const Canvas canvas = new_canvas(GL_RGBA8, GL_DEPTH_COMPONENT24, 4);
  run(*state, "show(square(1, { color = '#ff0000', blend = 'alpha', soft_edge = 2 }))");
  expect_pixel(canvas, 24, 32, (float[]){0.5F, 0, 0.5F, 0.5F});
  expect_pixel(canvas, 40, 32, (float[]){1, 0, 0, 1});
  run(*state, "show(square(-1, { color = '#008000', blend = 'additive' }))");
  expect_pixel(canvas, 24, 32, (float[]){0.5F, 0, 0.5F, 0.5F});
  expect_pixel(canvas, 40, 32, (float[]){1, 128 / 255.0F, 0, 1});
}

static void gives_light_to_a_host_that_holds_light(void **state) {
  Canvas canvas = new_canvas(GL_RGBA16F, GL_DEPTH_COMPONENT24, 0);
  run(*state, "show(square(1, { color = '#808080' }))");
  expect_pixel(canvas, 40, 32, (float[]){0.2159F, 0.2159F, 0.2159F, 0.4F});
  canvas = new_canvas(GL_SRGB8_ALPHA8, GL_DEPTH_COMPONENT24, 0);
  glEnable(GL_FRAMEBUFFER_SRGB);
  run(*state, "show(square(1, { color = { 1, 0, 0, 0.5 }, blend = 'alpha' }))");
  glDisable(GL_FRAMEBUFFER_SRGB);
  expect_pixel(canvas, 40, 32, (float[]){0.7354F, 0, 0.7354F, 1});
}

static void keeps_within_the_viewport_and_the_scissors(void **state) {
  const Canvas canvas = new_canvas(GL_RGBA8, GL_DEPTH_COMPONENT24, 0);
  glViewport(16, 32, 48, 32);
  glScissor(0, 0, SIDE, 48);
  glEnable(GL_SCISSOR_TEST);
  run(*state, "show(square(-1, { color = '#ff0000' }))\n"
              "assert(renderer.width == 48 and renderer.height == 32 and renderer.samples == 1)");
  glDisable(GL_SCISSOR_TEST);
  expect_pixel(canvas, 44, 44, (float[]){1, 0, 0, 0.6F});
  expect_pixel(canvas, 30, 44, (float[]){0, 0, 1, 0.5F});
  expect_pixel(canvas, 44, 38, (float[]){0, 0, 1, 1});
  expect_pixel(canvas, 44, 52, (float[]){0, 0, 1, 1});
}

// Sets all that could trip a guest up. The buffer is bound everywhere.
static void make_a_mess(void) {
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
}

// Whatever GL answers for each number in the range of its core names, plain and with the first two
// indices, and for each texture unit. So it owes nothing to the list that Lepida goes by.
enum { NAMES = 0x9400, UNITS = 20, ANSWER = 128 };
static uint64_t answers[2][NAMES];

static void mix_in(uint64_t *digest, const GLint64 *answer) {
  for (int i = 0; i < ANSWER; i++) {
    *digest = *digest * 1000003 + (uint64_t)answer[i];
  }
}

static void ask_everything(uint64_t *digests) {
  GLint active;
  glGetIntegerv(GL_ACTIVE_TEXTURE, &active);
  for (GLenum name = 1; name < NAMES; name++) {
    GLint64 answer[ANSWER] = {0};
    digests[name] = 0;
    glGetInteger64v(name, answer);
    mix_in(&digests[name], answer);
    const bool may_be_of_unit = glGetError() == GL_NO_ERROR && name != GL_ACTIVE_TEXTURE;
    for (GLuint i = 0; may_be_of_unit && i < UNITS; i++) {
      glActiveTexture(GL_TEXTURE0 + i);
      glGetInteger64v(name, answer);
      mix_in(&digests[name], answer);
    }
    glActiveTexture(active);
    for (GLuint i = 0; i < 2; i++) {
      glGetInteger64i_v(name, i, answer);
      mix_in(&digests[name], answer);
    }
    glGetError();
  }
  digests[GL_TIMESTAMP] = 0;
}

static void read_all(GLuint framebuffer, uint8_t *pixels) {
  glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
  glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer);
  glReadPixels(0, 0, SIDE, SIDE, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
}

static void neither_heeds_nor_changes_the_hosts_state(void **state) {
  static uint8_t pictures[3][SIDE * SIDE * 4];
  const Canvas tidy = new_canvas(GL_RGBA8, GL_DEPTH_COMPONENT24, 0);
  read_all(tidy.framebuffer, pictures[0]);
  run(*state, "show_everything() renderer:close() renderer = nil");
  read_all(tidy.framebuffer, pictures[1]);
  const Canvas messy = new_canvas(GL_RGBA8, GL_DEPTH_COMPONENT24, 0);
  glBindFramebuffer(GL_READ_FRAMEBUFFER, tidy.framebuffer);
  make_a_mess();
  assert_int_equal(glGetError(), GL_NO_ERROR);
  ask_everything(answers[0]);
  run(*state, "show_everything()");
  refuse(*state,
         "show(square(0, { effects = { lepida.effect.define { name = 'bad',\n"
         "  vertex = 'void deform(inout Vertex v) { nonsense; }' } {} } }))",
         "nonsense");
  run(*state, "renderer:close()");
  assert_int_equal(glGetError(), GL_NO_ERROR);
  ask_everything(answers[1]);
  for (int name = 1; name < NAMES; name++) {
    if (answers[0][name] != answers[1][name]) {
      fail_msg("the state 0x%x has changed", name);
    }
  }
  read_all(messy.framebuffer, pictures[2]);
  assert_memory_not_equal(pictures[0], pictures[1], sizeof *pictures);
  assert_memory_equal(pictures[1], pictures[2], sizeof *pictures);
}

static void does_the_same_in_a_compatibility_profile(void **state) {
  enum { POLYGON_STIPPLE = 0x0B42, ALPHA_TEST = 0x0BC0 };
  close_context();
  open_context(EGL_CONTEXT_OPENGL_COMPATIBILITY_PROFILE_BIT);
  const Canvas canvas = new_canvas(GL_RGBA8, GL_DEPTH_COMPONENT24, 0);
  ((void (*)(GLenum, GLfloat))eglGetProcAddress("glAlphaFunc"))(GL_GREATER, 0.5F);
  glEnable(ALPHA_TEST);
  glEnable(POLYGON_STIPPLE);
  glPolygonMode(GL_BACK, GL_LINE);
  run(*state, "show(square(1, { color = '#00ff00', blend = 'additive' }))");
  GLint modes[2];
  glGetIntegerv(GL_POLYGON_MODE, modes);
  assert_true(glIsEnabled(ALPHA_TEST) && glIsEnabled(POLYGON_STIPPLE) && modes[1] == GL_LINE);
  expect_pixel(canvas, 40, 32, (float[]){0, 1, 1, 1});
}

static int count_gl_objects(void) {
  int count = 0;
  for (GLuint name = 1; name < 1000; name++) {
    // Mesa holds on to a program or two after they are deleted.
    GLint is_deleted = GL_TRUE;
    if (glIsProgram(name) || glIsShader(name)) {
      (glIsProgram(name) ? glGetProgramiv : glGetShaderiv)(name, GL_DELETE_STATUS, &is_deleted);
    }
    count += !is_deleted + glIsBuffer(name) + glIsTexture(name) + glIsFramebuffer(name) +
             glIsVertexArray(name) + glIsQuery(name);
  }
  return count;
}

static void takes_its_objects_away_when_closed(void **state) {
  new_canvas(GL_RGBA8, GL_DEPTH_COMPONENT24, 4);
  const int before = count_gl_objects();
  run(*state, "show_everything()");
  assert_true(count_gl_objects() > before + 20);
  run(*state, "renderer:close()");
  assert_int_equal(count_gl_objects(), before);
}

static void leaves_another_context_alone(void **state) {
  new_canvas(GL_RGBA8, GL_DEPTH_COMPONENT24, 0);
  run(*state, "show(square(0, {})) first, renderer = renderer, nil");
  close_context();
  refuse(*state, "show(square(0, {}))", "needs a GL context to be current");
  refuse(*state, "first:finish()", "is not current");
  open_context(EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT);
  refuse(*state, "show(square(0, {}))", "no complete framebuffer");
  new_canvas(GL_RGBA8, GL_DEPTH_COMPONENT24, 0);
  run(*state, "show(square(0, {}))");
  const int before = count_gl_objects();
  refuse(*state, "first:draw(lepida.scene())", "is not current");
  run(*state, "first:close()");
  assert_int_equal(count_gl_objects(), before);
}

static void refuses_what_it_cannot_draw_into(void **state) {
  new_canvas(GL_RGBA8, GL_DEPTH_COMPONENT24, 0);
  glDepthRange(1, 0);
  refuse(*state, "show(square(0, {}))", "glDepthRange");
  glViewport(0, 0, 0, 0);
  refuse(*state, "show(square(0, {}))", "viewport is empty");
  refuse(*state, "renderer:read()", "host's framebuffer");
  refuse(*state, "lepida.renderer { context = 'host', window = true }", "both");
}

static const char SWARM[] =
    "lepida.configure { threads = 3 }\n"
    "scene = lepida.scene {}\n"
    "scene:add(lepida.particles { bursts = { { count = 20000 } }, shape = lepida.shape.sphere(),\n"
    "  start = { size = 0.01 }, custom = { phase = function(id) return id end },\n"
    "  material = lepida.material { effects = { lepida.effect.flap() } },\n"
    "  forces = { lepida.force.noise() } })\n"
    "scene:on_step(function() end)\n";

static const char *digest_of(lua_State *L) {
  run(L, "scene:step(0.1)\n"
         "own = own or lepida.renderer { width = 16, height = 16, samples = 1 }\n"
         "own:draw(scene)\n"
         "return scene:hash() .. own:read():bytes():gsub('%z', ' ')");
  return lua_tostring(L, -1);
}

static void two_states_share_nothing(void **state) {
  lua_State *other = open_lua();
  run(*state, SWARM);
  run(other, SWARM);
  EGLContext own = eglGetCurrentContext();
  const char *first = digest_of(*state);
  const char *second = digest_of(*state);
  assert_string_not_equal(first, second);
  assert_string_equal(first, digest_of(other));
  assert_string_equal(second, digest_of(other));
  lua_close(other);
  assert_string_not_equal(second, digest_of(*state));
  assert_ptr_equal(own, eglGetCurrentContext());
}

static void *simulate(void *state) {
  const bool ok = luaL_dostring(state, SWARM) == LUA_OK &&
                  luaL_dostring(state, "scene:seek(1) return scene:hash()") == LUA_OK;
  return ok ? (void *)lua_tostring(state, -1) : NULL;
}

static void two_states_run_on_two_threads(void **state) {
  lua_State *other = open_lua();
  pthread_t thread;
  void *theirs;
  pthread_create(&thread, NULL, simulate, other);
  const char *ours = simulate(*state);
  pthread_join(thread, &theirs);
  assert_true(ours && theirs);
  assert_string_equal(ours, theirs);
  lua_close(other);
}

static int count_entries(const char *path) {
  DIR *folder = opendir(path);
  int count = 0;
  while (folder && readdir(folder)) {
    count++;
  }
  assert_non_null(folder);
  closedir(folder); // NOLINT(clang-analyzer-core.NonNullParamChecker): the assertion jumps
  return count;
}

static lua_Integer memory_held(lua_State *L) {
  run(L, "return lepida.info().memory");
  return lua_tointeger(L, -1);
}

static void a_state_opens_and_closes_100_times(void **state) {
  new_canvas(GL_RGBA8, GL_DEPTH_COMPONENT24, 0);
  const lua_Integer memory = memory_held(*state);
  const int objects = count_gl_objects();
  int threads = 0;
  int files = 0;
  for (int i = 0; i < 100; i++) {
    lua_State *L = open_lua();
    run(L, SWARM);
    run(L, i % 10 ? "scene:step(0.02) show(square(0, {}))" : "lepida.renderer():draw(scene)");
    lua_close(L);
    // The driver keeps some of each from its first use.
    threads = i == 1 ? count_entries("/proc/self/task") : threads;
    files = i == 1 ? count_entries("/proc/self/fd") : files;
  }
  assert_int_equal(memory_held(*state), memory);
  assert_int_equal(count_gl_objects(), objects);
  assert_true(count_entries("/proc/self/task") <
              threads + 10); // some may still be on their way out
  assert_int_equal(count_entries("/proc/self/fd"), files);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(draws_against_depths_of_any_format),
      TEST(draws_without_depths),
      TEST(blends_and_fades_before_the_hosts_surfaces),
      TEST(gives_light_to_a_host_that_holds_light),
      TEST(keeps_within_the_viewport_and_the_scissors),
      TEST(neither_heeds_nor_changes_the_hosts_state),
      TEST(does_the_same_in_a_compatibility_profile),
      TEST(takes_its_objects_away_when_closed),
      TEST(leaves_another_context_alone),
      TEST(refuses_what_it_cannot_draw_into),
      TEST(two_states_share_nothing),
      TEST(two_states_run_on_two_threads),
      TEST(a_state_opens_and_closes_100_times),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
