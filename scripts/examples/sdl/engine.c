#include "engine.h"

#include <GL/glcorearb.h>
#include <math.h>
#include <stddef.h>

const Pillar PILLARS[PILLAR_COUNT] = {
    {1.15F, 3.9F, 0.27F, 3.4F}, {2.9F, 1.2F, 0.3F, 0.7F},    {3.1F, -1.3F, 0.27F, 3.4F},
    {1.5F, -3.1F, 0.27F, 2.1F}, {-0.9F, -3.3F, 0.27F, 3.4F}, {-2.9F, -1.8F, 0.27F, 3.4F},
    {-3.2F, 0.7F, 0.27F, 1.7F}, {-1.3F, 2.7F, 0.36F, 0.55F}, {-0.1F, 0, 0.5F, 0.9F},
};
const float SUNLIGHT[3] = {0.62F, -0.56F, -0.55F};

// clang-format off
#define GL_FUNCTIONS(X)                                                                            \
  X(ATTACHSHADER, AttachShader) X(BINDVERTEXARRAY, BindVertexArray)                                \
  X(CLEAR, Clear) X(COMPILESHADER, CompileShader)                                                  \
  X(CREATEPROGRAM, CreateProgram) X(CREATESHADER, CreateShader)                                    \
  X(DRAWARRAYS, DrawArrays) X(ENABLE, Enable)                                                      \
  X(GENVERTEXARRAYS, GenVertexArrays) X(GETPROGRAMIV, GetProgramiv)                                \
  X(GETUNIFORMLOCATION, GetUniformLocation) X(LINKPROGRAM, LinkProgram)                            \
  X(READPIXELS, ReadPixels) X(SHADERSOURCE, ShaderSource)                                          \
  X(UNIFORM3FV, Uniform3fv) X(UNIFORM4FV, Uniform4fv)                                              \
  X(UNIFORMMATRIX4FV, UniformMatrix4fv) X(USEPROGRAM, UseProgram)                                  \
  X(VIEWPORT, Viewport)
// clang-format on
#define DECLARE(upper, name) PFNGL##upper##PROC name;
#define LOAD(upper, name) gl.name = (PFNGL##upper##PROC)SDL_GL_GetProcAddress("gl" #name);

static struct { GL_FUNCTIONS(DECLARE) } gl;
static GLuint program;

// The shader makes every vertex from its index. Each shape is a profile turned about the Y axis:
// the pillars, and last the ground, which curves up into the sky.
enum { SIDES = 32, BANDS = 8, VERTEX_COUNT = (PILLAR_COUNT + 1) * SIDES * BANDS * 6 };

static const char VERTEX_SHADER[] =
    "uniform mat4 view, projection;\n"
    "uniform vec4 pillars[9];\n"
    "out vec3 position, normal;\n"
    "flat out int shape;\n"
    "vec2 profile(int i, vec4 p) {\n"
    "  float r = p.z, h = p.w;\n"
    "  return shape == 9 ? vec2(i == 0 || i > 2 ? 0.0 : 60.0, i < 2 ? 0.0 : 60.0)\n"
    "    : vec2[](vec2(r + 0.12, 0.0), vec2(r + 0.12, 0.12), vec2(r, 0.2), vec2(r * 0.92, h - "
    "0.2),\n"
    "      vec2(r + 0.02, h - 0.16), vec2(r + 0.08, h - 0.09), vec2(r + 0.08, h - 0.02),\n"
    "      vec2(r + 0.06, h), vec2(0.0, h))[i];\n"
    "}\n"
    "void main() {\n"
    "  int quad = gl_VertexID / 6, corner = int[](0, 1, 2, 2, 1, 3)[gl_VertexID % 6];\n"
    "  int band = quad / 32 % 8;\n"
    "  shape = quad / 256;\n"
    "  vec4 p = shape < 9 ? pillars[shape] : vec4(0.0);\n"
    "  float angle = float((quad + corner % 2) % 32) * 6.2831853 / 32.0;\n"
    "  vec2 point = profile(band + corner / 2, p), along = profile(band + 1, p) - profile(band, "
    "p);\n"
    "  vec3 outward = vec3(cos(angle), 0.0, sin(angle));\n"
    "  position = vec3(p.x, point.y, p.y) + outward * point.x;\n"
    "  normal = outward * along.y - vec3(0.0, along.x, 0.0);\n"
    "  gl_Position = projection * view * vec4(position, 1.0);\n"
    "}\n";

static const char FRAGMENT_SHADER[] =
    "uniform vec4 pillars[9];\n"
    "uniform vec3 sunlight, eye;\n"
    "in vec3 position, normal;\n"
    "flat in int shape;\n"
    "out vec4 color;\n"
    "float hash(vec2 p) { return fract(sin(dot(p, vec2(12.99, 78.23))) * 4375.85); }\n"
    "float noise(vec2 p) {\n"
    "  vec2 i = floor(p), f = smoothstep(0.0, 1.0, p - i), d = vec2(0.0, 1.0);\n"
    "  return mix(mix(hash(i), hash(i + d.yx), f.x), mix(hash(i + d), hash(i + 1.0), f.x), f.y);\n"
    "}\n"
    "void main() {\n"
    "  vec3 n = shape == 9 ? vec3(0.0, 1.0, 0.0) : normalize(normal), ray = position - eye;\n"
    "  float sun = 1.0, open = 1.0, radius = length(position.xz);\n"
    "  for (int i = 0; i < 9; i++) {\n"
    "    vec2 offset = position.xz - pillars[i].xy;\n"
    "    float t = max(dot(offset, sunlight.xz) / dot(sunlight.xz, sunlight.xz), 0.0);\n"
    "    float miss = max(length(offset - t * sunlight.xz) - pillars[i].z,\n"
    "      position.y - t * sunlight.y - pillars[i].w);\n"
    "    sun *= i == shape ? 1.0 : smoothstep(-0.02, 0.02 + 0.02 * t, miss);\n"
    "    open *= shape < 9 ? 1.0 : 1.0 - 0.5 * exp(3.0 * (pillars[i].z - length(offset)));\n"
    "  }\n"
    "  vec3 albedo = vec3(0.62, 0.53, 0.42);\n"
    "  if (shape == 9) {\n"
    "    float row = floor(radius * 1.6), turn = atan(position.z, position.x) * 0.63662 * (row + "
    "1.0);\n"
    "    vec2 edge = 0.5 - abs(fract(vec2(radius * 1.6, turn)) - 0.5);\n"
    "    albedo *= (0.5 + 0.2 * hash(vec2(row, floor(turn))))\n"
    "      * mix(0.5, 1.0, smoothstep(0.005, 0.03, min(edge.x, edge.y)));\n"
    "    vec3 grass = mix(vec3(0.07, 0.14, 0.025), vec3(0.17, 0.22, 0.05), noise(position.xz * "
    "0.7));\n"
    "    albedo = mix(albedo, grass, smoothstep(4.3, 4.5, radius + 0.5 * noise(position.xz * 3.0) "
    "- 0.5));\n"
    "    albedo *= 0.9 + 0.2 * noise(position.xz * 14.0);\n"
    "  } else {\n"
    "    float turn = atan(position.z - pillars[shape].y, position.x - pillars[shape].x);\n"
    "    bool is_shaft = position.y > 0.2 && position.y < pillars[shape].w - 0.2;\n"
    "    n = is_shaft ? normalize(n + 0.35 * sin(turn * 16.0) * vec3(n.z, 0.0, -n.x)) : n;\n"
    "    albedo *= 0.85 + 0.2 * noise(vec2(position.x + position.z, position.y * 0.5) * 11.0);\n"
    "  }\n"
    "  vec3 light = vec3(1.35, 1.12, 0.82) * sun * max(-dot(n, sunlight), 0.0)\n"
    "    + mix(vec3(0.2, 0.17, 0.12), vec3(0.26, 0.33, 0.45), 0.5 + 0.5 * n.y) * open;\n"
    "  float height = max(normalize(ray).y, 0.0);\n"
    "  vec3 sky = mix(vec3(0.8, 0.74, 0.64), vec3(0.14, 0.32, 0.68), 1.0 - exp(-6.0 * height));\n"
    "  float haze = 1.0 - exp(-pow(length(ray) / 32.0, 3.0));\n"
    "  color = vec4(pow(mix(albedo * light, sky, haze), vec3(1.0 / 2.2)), 1.0);\n"
    "}\n";

static void attach(GLenum stage, const char *source, bool is_es) {
  const char *lines[] = {is_es ? "#version 300 es\nprecision highp float;\nprecision highp int;\n"
                               : "#version 330 core\n",
                         source};
  const GLuint shader = gl.CreateShader(stage);
  gl.ShaderSource(shader, 2, lines, NULL);
  gl.CompileShader(shader);
  gl.AttachShader(program, shader);
}

SDL_Window *engine_open(int width, int height, bool is_es) {
  if (SDL_Init(SDL_INIT_VIDEO) != 0) {
    return NULL;
  }
  SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK,
                      is_es ? SDL_GL_CONTEXT_PROFILE_ES : SDL_GL_CONTEXT_PROFILE_CORE);
  SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
  SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, is_es ? 0 : 3);
  SDL_GL_SetAttribute(SDL_GL_DEPTH_SIZE, 24);
  SDL_Window *window = NULL;
  for (int samples = 4; !window && samples >= 0; samples -= 4) {
    SDL_GL_SetAttribute(SDL_GL_MULTISAMPLEBUFFERS, samples > 0);
    SDL_GL_SetAttribute(SDL_GL_MULTISAMPLESAMPLES, samples);
    window = SDL_CreateWindow("Butterflies", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, width,
                              height, SDL_WINDOW_OPENGL | SDL_WINDOW_RESIZABLE);
  }
  if (!window || !SDL_GL_CreateContext(window)) {
    return NULL;
  }
  SDL_GL_SetSwapInterval(1);
  GL_FUNCTIONS(LOAD)
  program = gl.CreateProgram();
  attach(GL_VERTEX_SHADER, VERTEX_SHADER, is_es);
  attach(GL_FRAGMENT_SHADER, FRAGMENT_SHADER, is_es);
  gl.LinkProgram(program);
  GLint is_linked;
  gl.GetProgramiv(program, GL_LINK_STATUS, &is_linked);
  if (!is_linked) {
    SDL_SetError("the shaders do not compile");
    return NULL;
  }
  // This state is set once, as Lepida leaves it as it is.
  GLuint vertex_array;
  gl.GenVertexArrays(1, &vertex_array);
  gl.BindVertexArray(vertex_array);
  gl.UseProgram(program);
  gl.Enable(GL_DEPTH_TEST);
  gl.Uniform4fv(gl.GetUniformLocation(program, "pillars"), PILLAR_COUNT, &PILLARS[0].x);
  gl.Uniform3fv(gl.GetUniformLocation(program, "sunlight"), 1, SUNLIGHT);
  return window;
}

Camera engine_draw(SDL_Window *window, float angle) {
  int width;
  int height;
  SDL_GL_GetDrawableSize(window, &width, &height);
  const float distance = 7;
  const float altitude = 2.9F;
  const float zoom = 2.4F;
  const float near_plane = 0.1F;
  const float far_plane = 200;
  const float c = cosf(angle);
  const float s = sinf(angle);
  const float eye[3] = {distance * s, altitude, distance * c};
  const Camera camera = {
      {c, 0, s, 0, 0, 1, 0, 0, -s, 0, c, 0, 0, -altitude, -distance, 1},
      {[0] = zoom * (float)height / (float)width,
       [5] = zoom,
       [9] = -0.62F, // a lens shift, which looks down and keeps the pillars upright
       [11] = -1,
       [10] = (far_plane + near_plane) / (near_plane - far_plane),
       [14] = 2 * far_plane * near_plane / (near_plane - far_plane)}};
  gl.Viewport(0, 0, width, height);
  gl.Clear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
  gl.Uniform3fv(gl.GetUniformLocation(program, "eye"), 1, eye);
  gl.UniformMatrix4fv(gl.GetUniformLocation(program, "view"), 1, GL_FALSE, camera.view);
  gl.UniformMatrix4fv(gl.GetUniformLocation(program, "projection"), 1, GL_FALSE, camera.projection);
  gl.DrawArrays(GL_TRIANGLES, 0, VERTEX_COUNT);
  return camera;
}

bool engine_screenshot(SDL_Window *window, const char *path) {
  int width;
  int height;
  SDL_GL_GetDrawableSize(window, &width, &height);
  SDL_Surface *image = SDL_CreateRGBSurfaceWithFormat(0, width, height, 32, SDL_PIXELFORMAT_BGR888);
  for (int y = 0; image && y < height; y++) {
    gl.ReadPixels(0, height - 1 - y, width, 1, GL_RGBA, GL_UNSIGNED_BYTE,
                  (char *)image->pixels + (ptrdiff_t)y * image->pitch);
  }
  const bool ok = image && SDL_SaveBMP(image, path) == 0;
  SDL_FreeSurface(image);
  return ok;
}
