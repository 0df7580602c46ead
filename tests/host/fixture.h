// The mock host that the host tests share: an EGL context, a framebuffer and a Lua state.
#pragma once

#define GL_GLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/glcorearb.h>
#include <lauxlib.h>
#include <lualib.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>

#include <cmocka.h>

enum { SIDE = 64 };

// Lua helpers for the tests. `eye` is an orthographic camera at z = 5 that covers -1 to 1, with its
// near plane at 0 and its far plane at 10, so z = 0 has a depth of 0.5. Scenes take the global
// `post`, and `show_everything` also `sky`, `angle` and `f_stop`.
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
    "  local scene = lepida.scene { background = '#ffffff', sky = lepida.sky(), post = post }\n"
    "  scene:add(node)\n"
    "  renderer = renderer or lepida.renderer { context = 'host' }\n"
    "  renderer:draw(scene, eye)\n"
    "end\n"
    // Uses shadows, splats, textures, tessellation, blending and a soft edge.
    "function show_everything()\n"
    "  local scene = lepida.scene { post = post, sky = sky }\n"
    "  scene:add(lepida.light.sun { shadows = true, shadow_size = 64, angle = angle })\n"
    "  scene:add(require 'lepida.presets'.butterflies { count = 500, size = 0.05 })\n"
    "  local ball = scene:add(lepida.object { mesh = lepida.mesh.sphere { radius = 0.3 },\n"
    "    position = { 0.5, 0, 0 }, detail = 'tessellate' })\n"
    "  scene:add(square(0.1, { blend = 'alpha', soft_edge = 1, color = '#ff000080' }))\n"
    "  renderer = renderer or lepida.renderer { context = 'host' }\n"
    "  scene.camera = lepida.camera { position = { 0, 0, 3 }, f_stop = f_stop }\n"
    "  renderer:draw(scene)\n"
    "  assert(#renderer:vertices(scene, ball) > 0 and renderer:stats().drawn > 100)\n"
    "end\n";

static inline void run(lua_State *L, const char *script) {
  if (luaL_dostring(L, script) != LUA_OK) {
    fail_msg("%s", lua_tostring(L, -1));
  }
}

static inline lua_State *open_lua(void) {
  lua_State *L = luaL_newstate();
  luaL_openlibs(L);
  run(L, PRELUDE);
  return L;
}

static EGLDisplay display;

static inline EGLContext open_context(EGLint profile) {
  const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION,
                            3,
                            EGL_CONTEXT_MINOR_VERSION,
                            3,
                            EGL_CONTEXT_OPENGL_PROFILE_MASK,
                            profile,
                            EGL_NONE};
  display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, NULL);
  assert_true(eglInitialize(display, NULL, NULL) && eglBindAPI(EGL_OPENGL_API));
  EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, version);
  assert_true(eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context));
  return context;
}

static inline void open_es_context(void) {
  const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_NONE};
  display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, NULL);
  assert_true(eglInitialize(display, NULL, NULL) && eglBindAPI(EGL_OPENGL_ES_API));
  EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, version);
  assert_true(eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context));
}

static inline bool is_es(void) {
  return eglQueryAPI() == EGL_OPENGL_ES_API;
}

static inline void close_context(void) {
  EGLContext context = eglGetCurrentContext();
  eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
  eglDestroyContext(display, context);
}

static inline int set_up(void **state) {
  open_context(EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT);
  *state = open_lua();
  return 0;
}

static inline int set_up_es(void **state) {
  open_es_context();
  *state = open_lua();
  return 0;
}

static inline int tear_down(void **state) {
  lua_close(*state);
  const GLenum error = glGetError();
  close_context();
  return (int)error;
}

typedef struct Target {
  GLuint framebuffer;
  GLenum color, depth;
} Target;

static inline void attach(GLenum attachment, GLenum format, int samples) {
  GLuint buffer;
  glGenRenderbuffers(1, &buffer);
  glBindRenderbuffer(GL_RENDERBUFFER, buffer);
  glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples, format, SIDE, SIDE);
  glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, buffer);
}

// Creates and binds a blue framebuffer. Its left half has the depth of a wall at z = 0.
static inline Target new_target(GLenum color, GLenum depth, int samples) {
  Target target = {0, color, depth};
  glGenFramebuffers(1, &target.framebuffer);
  glBindFramebuffer(GL_FRAMEBUFFER, target.framebuffer);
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
  return target;
}

// Takes a vertex shader and a fragment shader.
static inline GLuint use_new_program(const char *const sources[2]) {
  const GLuint program = glCreateProgram();
  for (int i = 0; i < 2; i++) {
    const GLuint shader = glCreateShader(i ? GL_FRAGMENT_SHADER : GL_VERTEX_SHADER);
    glShaderSource(shader, 1, &sources[i], NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
  }
  glLinkProgram(program);
  glUseProgram(program);
  return program;
}

static inline int count_gl_objects(void) {
  int count = 0;
  for (GLuint name = 1; name < 1000; name++) {
    // Mesa keeps a few programs alive after they are deleted.
    GLint is_deleted = GL_TRUE;
    if (glIsProgram(name) || glIsShader(name)) {
      (glIsProgram(name) ? glGetProgramiv : glGetShaderiv)(name, GL_DELETE_STATUS, &is_deleted);
    }
    count += !is_deleted + glIsBuffer(name) + glIsTexture(name) + glIsFramebuffer(name) +
             glIsVertexArray(name) + glIsQuery(name);
  }
  return count;
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)
#define TEST_ON_ES(name)                                                                           \
  { #name " on OpenGL ES", name, set_up_es, tear_down, NULL }
