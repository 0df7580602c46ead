// lepida.h: vertex animation and particle swarms for C99 and C++11, in any OpenGL engine.
//
// Build with `pkg-config --cflags --libs lepida`, or in CMake with `find_package(Lepida)` and the
// target `Lepida::lepida`. This header is the manual of the functions. The types and their options
// have the same names as in Lua. In Lepida's source, docs/reference/api.md lists them, and
// docs/guide/behaviors.md those of the preset. share/lepida/types/lepida.lua is an installed list.
//
// BUTTERFLIES IN YOUR GAME
//
//   LepContext *lep = lep_open();
//   LepHandle renderer, scene, swarm;   // with your GL context current:
//   lep_new(lep, "renderer", LEP_OPTIONS({"context", lep_string("host")}), &renderer);
//   lep_new(lep, "scene", LEP_OPTIONS({"live", lep_boolean(true)}), &scene);
//   lep_new(lep, "presets.butterflies", LEP_OPTIONS({"count", lep_number(300)}), &swarm);
//   lep_scene_add(lep, scene, swarm);
//
//   // In each frame, after your opaque geometry:
//   LepView camera = {view, projection};
//   lep_scene_step(lep, scene, dt);
//   lep_renderer_draw(lep, renderer, scene, &camera);
//
//   lep_close(lep);
//
// ERRORS
//
// A function that fails returns a code other than LEP_OK, and lep_message says why. It has then
// changed nothing, and a handle that it was to give is zero. That holds for a NULL pointer, for a
// handle that is zero, released, of the wrong type or of another context, and for any bad name or
// value. The exception is a step of a live scene, which is never undone.
//
// The library never prints or exits. To log errors and warnings in one place, use lep_on_message.
//
// OWNERSHIP
//
// Everything is a handle. Each time that a function gives you one, including lep_get, release it
// once with lep_release, or leave it to lep_close. A thing lives while you or another thing refer
// to it, so you may release a material once it is assigned, or a node once it is added. Only you
// can keep a scene alive: its swarms lose their particles when you release it. Nor does a
// behaviour's `target` keep a swarm alive.
//
// The library copies every string and array that you pass in. Each function that gives out a
// pointer says how long it lasts, and you never free one.
//
// THREADS
//
// Use a context and its handles from one thread at a time. Different contexts share nothing, and
// may run at once. A context has worker threads of its own, but calls your functions only on your
// thread, during one of your calls. Your functions must not throw or longjmp.
//
// Units are seconds and degrees, +Y is up, and colours are sRGB from 0 to 1. The same calls with
// the same seed give the same particles as in Lua, with any number of threads.
#ifndef LEPIDA_H
#define LEPIDA_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifndef LEP_API
#ifdef __GNUC__
#define LEP_API __attribute__((visibility("default")))
#else
#define LEP_API
#endif
#endif

#ifdef __cplusplus
#include <initializer_list>
extern "C" {
#endif

// ---- Contexts and errors ------------------------------------------------------------------------

typedef struct LepContext LepContext;

// Handles of one thing have the same id. An id is never 0, and never reused.
typedef struct LepHandle {
  uint64_t id;
} LepHandle;

typedef enum LepResult {
  LEP_OK,
  LEP_ERROR_FAILED,      // a file, GL, or the state of the scene does not allow it
  LEP_ERROR_ARGUMENT,    // a pointer is NULL, or an array is too small
  LEP_ERROR_HANDLE,      // a handle is not valid, or is of the wrong type
  LEP_ERROR_NAME,        // an unknown type, option or attribute; the message suggests another
  LEP_ERROR_VALUE,       // a value is of the wrong kind or out of range, or conflicts with another
  LEP_ERROR_IN_CALLBACK, // the call is not allowed inside this callback
  LEP_ERROR_OUT_OF_MEMORY,
  LEP_WARNING // no function returns this: see lep_on_message
} LepResult;

// Returns the library's version, such as "0.1.0". The string is static.
LEP_API const char *lep_version(void);

// Returns a new context, or NULL if memory has run out. It needs no GL.
LEP_API LepContext *lep_open(void);

// Releases all the handles, and frees the context. See "Drawing" about a renderer's GL objects.
LEP_API LepResult lep_close(LepContext *context);

// Returns the message of the last call that failed, or "". It lasts until the next one fails.
LEP_API const char *lep_message(const LepContext *context);

// Calls `handler` for every call that fails, and once for each warning, such as a model's missing
// texture. `message` lasts until it returns. It may not call the library. NULL removes it.
typedef void LepMessageHandler(void *data, LepResult code, const char *message);
LEP_API LepResult lep_on_message(LepContext *context, LepMessageHandler *handler, void *data);

// ---- Values -------------------------------------------------------------------------------------
//
// A LepValue is plain data that only points to its strings, items and options. Make one with the
// functions and macros below, which need no context and cannot fail:
//
//   lep_new(lep, "particles", LEP_OPTIONS(
//       {"rate", lep_number(200)},
//       {"align", lep_string("camera")},
//       {"start.size", lep_range(0.02, 0.05)},
//       {"start.color", lep_string("#ffb040")},
//       {"material", lep_handle(glow)},
//       {"forces", LEP_LIST(lep_make("force.gravity", NULL))},
//       {"bursts", LEP_LIST(LEP_TABLE({"count", lep_number(50)}))}), &sparks);

typedef enum LepKind {
  LEP_KIND_NIL,     // unsets an option, or removes an item
  LEP_KIND_BOOLEAN, // numbers[0] is 0 or 1
  LEP_KIND_NUMBER,  // numbers[0]; INFINITY stands for Lua's math.huge
  LEP_KIND_VECTOR,  // `count` numbers, from 2 to 4
  LEP_KIND_COLOR,   // 4 numbers
  LEP_KIND_STRING,  // `string`: a name, one of an option's choices, or a colour such as "#ff8000"
  LEP_KIND_HANDLE,  // `handle`
  LEP_KIND_LIST,    // `count` of `items`
  LEP_KIND_TABLE,   // `options`: a group such as `start`, or named values such as `custom`
  LEP_KIND_RANGE,   // for each particle, a random number from numbers[0] to numbers[1]
  LEP_KIND_MAKE     // what lep_new would make of the type `string` and `options`, with no handle
} LepKind;

typedef struct LepOption LepOption;
typedef struct LepValue LepValue;

struct LepValue {
  LepKind kind;
  size_t count;
  double numbers[4];
  const char *string;
  LepHandle handle;
  const LepValue *items;
  const LepOption *options;
};

// An array of options ends with a NULL name, and a NULL array has none. Their order does not
// matter. A name such as "start.size" is short for an option in a nested table.
struct LepOption {
  const char *name;
  LepValue value;
};

// clang-format off
static inline LepValue lep_numbers(LepKind kind, size_t count, double x, double y, double z,
                                   double w) {
  const LepValue value = {kind, count, {x, y, z, w}, NULL, {0}, NULL, NULL};
  return value;
}
static inline LepValue lep_nil(void) { return lep_numbers(LEP_KIND_NIL, 0, 0, 0, 0, 0); }
static inline LepValue lep_boolean(bool b) { return lep_numbers(LEP_KIND_BOOLEAN, 1, b, 0, 0, 0); }
static inline LepValue lep_number(double n) { return lep_numbers(LEP_KIND_NUMBER, 1, n, 0, 0, 0); }
static inline LepValue lep_vec2(double x, double y) {
  return lep_numbers(LEP_KIND_VECTOR, 2, x, y, 0, 0);
}
static inline LepValue lep_vec3(double x, double y, double z) {
  return lep_numbers(LEP_KIND_VECTOR, 3, x, y, z, 0);
}
static inline LepValue lep_vec4(double x, double y, double z, double w) {
  return lep_numbers(LEP_KIND_VECTOR, 4, x, y, z, w);
}
static inline LepValue lep_color(double r, double g, double b, double a) {
  return lep_numbers(LEP_KIND_COLOR, 4, r, g, b, a);
}
static inline LepValue lep_range(double from, double to) {
  return lep_numbers(LEP_KIND_RANGE, 2, from, to, 0, 0);
}
static inline LepValue lep_string(const char *string) {
  const LepValue value = {LEP_KIND_STRING, 0, {0}, string, {0}, NULL, NULL};
  return value;
}
static inline LepValue lep_handle(LepHandle handle) {
  const LepValue value = {LEP_KIND_HANDLE, 0, {0}, NULL, {handle.id}, NULL, NULL};
  return value;
}
static inline LepValue lep_list(const LepValue *items, size_t count) {
  const LepValue value = {LEP_KIND_LIST, count, {0}, NULL, {0}, items, NULL};
  return value;
}
static inline LepValue lep_table(const LepOption *options) {
  const LepValue value = {LEP_KIND_TABLE, 0, {0}, NULL, {0}, NULL, options};
  return value;
}
static inline LepValue lep_make(const char *type, const LepOption *options) {
  const LepValue value = {LEP_KIND_MAKE, 0, {0}, type, {0}, NULL, options};
  return value;
}

// Arrays written in place. Use them within a call: in C++ they last only to the statement's end.
#ifdef __cplusplus
static inline LepValue lep_list_of(std::initializer_list<LepValue> items) {
  return lep_list(items.begin(), items.size());
}
#define LEP_OPTIONS(...) (std::initializer_list<LepOption>{__VA_ARGS__, {}}.begin())
#define LEP_LIST(...) lep_list_of({__VA_ARGS__})
#else
#define LEP_OPTIONS(...) ((const LepOption[]){__VA_ARGS__, {0}})
#define LEP_LIST(...) \
  lep_list((const LepValue[]){__VA_ARGS__}, sizeof((LepValue[]){__VA_ARGS__}) / sizeof(LepValue))
#endif
#define LEP_TABLE(...) lep_table(LEP_OPTIONS(__VA_ARGS__))
// clang-format on

// ---- Making things, and their options -----------------------------------------------------------

// Makes what Lua's `lepida.TYPE { options }` makes. The types are:
//
//   scene  camera  object  particles  material  sky  fog  post  renderer  presets.butterflies
//   light.*  shape.*  force.*  behavior.*  collider.*  effect.*  as in "force.gravity"
//   mesh.*  texture.*   the generators, such as "mesh.sphere" and "texture.glow"
//   range               `values`, a list of two: vectors, colours or curves, say
//   choice              `values`, and optionally `weights` and `link`
//   curve  gradient     `keys`, and optionally `interpolation` and `wrap`. A key is
//                       lep_vec2(time, number), or a list: time, value[, in_slope, out_slope]
//   effect.define       a definition of your own GLSL effect, for lep_effect_new
LEP_API LepResult lep_new(LepContext *context, const char *type, const LepOption *options,
                          LepHandle *result);

// Releasing a zero handle does nothing.
LEP_API LepResult lep_release(LepContext *context, LepHandle handle);

// Sets an option. A number, a vector or a colour allocates nothing, unless it is a list's item.
// - `path` is written as in Lua, so lists count from 1: "rate", "start.size", "custom.phase",
//   "material.effects[1].amount". "forces[]" appends to a list.
LEP_API LepResult lep_set(LepContext *context, LepHandle handle, const char *path, LepValue value);

// Gets an option as it was set. Strings last until the next function that gives a LepValue.
// - A curve, range, choice or group comes as a handle, which you release.
// - A list or a table of named values has only its `count`. Get its items by their paths.
// - These can only be read:
//     scene      time  nodes  bounds (a list of two corners, or nil)
//     particles  count  born  playing
//     mesh       vertex_count  triangle_count  bounds
//     texture    width  height
//     renderer   driver
//     curve      keys  interpolation  wrap
//     range      values; a choice also has weights and link
//     model      parts, each with name, mesh and material
LEP_API LepResult lep_get(LepContext *context, LepHandle handle, const char *path, LepValue *value);

// Sets `threads` and `simd`. By default a context has a thread for each core.
LEP_API LepResult lep_configure(LepContext *context, const LepOption *options);

// Makes an effect from a definition. The options are its uniforms.
LEP_API LepResult lep_effect_new(LepContext *context, LepHandle definition,
                                 const LepOption *options, LepHandle *effect);

// Makes a value for a swarm's `custom`, which calls `function` for each particle as it spawns.
// `random` is from 0 to 1, and depends on the seed and the particle. The function returns a number,
// a vector or a colour, and may not call the library. `data` must outlive the swarm.
typedef LepValue LepBirthFunction(void *data, uint64_t id, const double random[4]);
LEP_API LepResult lep_birth_function_new(LepContext *context, LepBirthFunction *function,
                                         void *data, LepHandle *result);

// ---- Meshes and textures, which are immutable ---------------------------------------------------

// Loads a file as a "texture", as one "mesh", or as a "model" of parts with materials. The last two
// take the option `origin`.
LEP_API LepResult lep_load(LepContext *context, const char *type, const char *path,
                           const LepOption *options, LepHandle *result);

typedef struct LepMeshData {
  size_t vertex_count;
  const float *positions; // 3 for each vertex
  const float *normals;   // 3 each, or NULL to compute them
  const float *uvs;       // 2 each, with v = 0 at the bottom of the image; or NULL
  const float *colors;    // 4 each, or NULL
  size_t index_count;
  const uint32_t *indices; // from 0, anticlockwise; or NULL if every 3 vertices are a triangle
} LepMeshData;

LEP_API LepResult lep_mesh_new(LepContext *context, const LepMeshData *data, LepHandle *mesh);

// Makes a copy with a `position`, `rotation` and `scale` applied.
LEP_API LepResult lep_mesh_transformed(LepContext *context, LepHandle mesh,
                                       const LepOption *options, LepHandle *result);

// Pixels are 4 bytes of RGBA with straight alpha, top row first. `size` is in bytes.
LEP_API LepResult lep_texture_new(LepContext *context, int width, int height, const void *pixels,
                                  size_t size, LepHandle *texture);

// Decodes an image file that is in memory, such as a PNG.
LEP_API LepResult lep_texture_decode(LepContext *context, const void *bytes, size_t size,
                                     LepHandle *texture);

// The pixels last as long as your handle. `width` and `height` may be NULL.
LEP_API LepResult lep_texture_pixels(LepContext *context, LepHandle texture, const uint8_t **pixels,
                                     int *width, int *height);

// Writes a PNG.
LEP_API LepResult lep_texture_save(LepContext *context, LepHandle texture, const char *path);

// ---- Scenes -------------------------------------------------------------------------------------
//
// A game makes its scene with `live`: time only goes forward, and what is added begins then. Any
// other scene can also seek back, by simulating again, callbacks included.

// Nodes are cameras, lights, objects and swarms. A swarm that is removed loses its particles.
LEP_API LepResult lep_scene_add(LepContext *context, LepHandle scene, LepHandle node);
LEP_API LepResult lep_scene_remove(LepContext *context, LepHandle scene, LepHandle node);

// Gives the first node with this `name`, or a zero handle.
LEP_API LepResult lep_scene_find(LepContext *context, LepHandle scene, const char *name,
                                 LepHandle *node);

LEP_API LepResult lep_scene_step(LepContext *context, LepHandle scene, double dt);
LEP_API LepResult lep_scene_seek(LepContext *context, LepHandle scene, double time);

// Simulates again from 0 to the current time, with all edits applied.
LEP_API LepResult lep_scene_replay(LepContext *context, LepHandle scene);

// Like lep_get, but a curve is evaluated at the scene's time.
LEP_API LepResult lep_scene_value(LepContext *context, LepHandle scene, LepHandle owner,
                                  const char *path, LepValue *value);

// Hashes the time and the particles. Hashes are comparable within one release.
LEP_API LepResult lep_scene_hash(LepContext *context, LepHandle scene, uint64_t *hash);

// Gives all the scene's state as bytes, which are the same on every platform. They last until the
// context's next save.
LEP_API LepResult lep_scene_save(LepContext *context, LepHandle scene, const void **bytes,
                                 size_t *size);

// Takes such bytes in a scene that the same calls built. A mesh or texture that the game had added
// since must have a handle now. Damaged bytes, or another scene's, are LEP_ERROR_FAILED.
LEP_API LepResult lep_scene_restore(LepContext *context, LepHandle scene, const void *bytes,
                                    size_t size);

// ---- Swarms -------------------------------------------------------------------------------------
//
// A swarm must be in a scene to have particles. Their ids count from 1. Positions are in world
// space, except those of lep_swarm_emit and lep_swarm_teleport.
//
// A function that fills an array sets `*count` to the number of items that there are. If the array
// is NULL it does no more, and if `capacity` is too small it fails with LEP_ERROR_ARGUMENT.

// Spawns particles now, with options such as `count`, `position` and `velocity`. `first_id` may be
// NULL, and gets 0 if none was spawned.
LEP_API LepResult lep_swarm_emit(LepContext *context, LepHandle swarm, const LepOption *options,
                                 uint64_t *first_id);

// Killing a dead particle does nothing. Clearing kills them all.
LEP_API LepResult lep_swarm_kill(LepContext *context, LepHandle swarm, uint64_t id);
LEP_API LepResult lep_swarm_clear(LepContext *context, LepHandle swarm);

// These restart and stop the emitter.
LEP_API LepResult lep_swarm_play(LepContext *context, LepHandle swarm);
LEP_API LepResult lep_swarm_stop(LepContext *context, LepHandle swarm);

// Sets `position`, unless it is NULL, so that no particles spawn along the way.
LEP_API LepResult lep_swarm_teleport(LepContext *context, LepHandle swarm, const float position[3]);

// Makes butterflies take off and scatter: in a wave or, with the option `id`, only one.
LEP_API LepResult lep_swarm_startle(LepContext *context, LepHandle swarm, const LepOption *options);

// Gets an attribute of one particle, such as "position", "state" or "custom.phase", or nil if the
// particle is dead.
LEP_API LepResult lep_swarm_get(LepContext *context, LepHandle swarm, uint64_t id,
                                const char *attribute, LepValue *value);

// Sets attributes of one live particle.
LEP_API LepResult lep_swarm_set(LepContext *context, LepHandle swarm, uint64_t id,
                                const LepOption *attributes);

// Lists the live particles. The next two functions use the same order.
LEP_API LepResult lep_swarm_ids(LepContext *context, LepHandle swarm, uint64_t *ids,
                                size_t capacity, size_t *count);

// Read and write one attribute of all the particles, with 3 numbers for a vector and 4 for a
// colour. "state" reads 0 for flying, 1 for gliding, 2 for landing and 3 for resting.
LEP_API LepResult lep_swarm_read(LepContext *context, LepHandle swarm, const char *attribute,
                                 double *numbers, size_t capacity, size_t *count);
LEP_API LepResult lep_swarm_write(LepContext *context, LepHandle swarm, const char *attribute,
                                  const double *numbers, size_t count);

// Gives all the particles one value, or a range or choice.
LEP_API LepResult lep_swarm_fill(LepContext *context, LepHandle swarm, const char *attribute,
                                 LepValue value);

// Lists the particles whose centres are within a distance, in order of id.
LEP_API LepResult lep_swarm_within(LepContext *context, LepHandle swarm, const float center[3],
                                   double radius, uint64_t *ids, size_t capacity, size_t *count);

typedef struct LepMatch {
  uint64_t id; // 0 if there is no such particle
  double distance;
} LepMatch;

typedef struct LepRay {
  float origin[3], direction[3];
} LepRay;

// Find the particle with the nearest centre, and the first whose mesh, as it is drawn, a ray hits.
// Picking runs your own vertex effects in a headless GL context, and fails if none can be made.
LEP_API LepResult lep_swarm_nearest(LepContext *context, LepHandle swarm, const float point[3],
                                    LepMatch *match);
LEP_API LepResult lep_swarm_pick(LepContext *context, LepHandle swarm, const LepRay *ray,
                                 LepMatch *match);

// ---- Callbacks and events -----------------------------------------------------------------------
//
// A callback runs inside a call that advances its scene. It may make, read, change and release
// things, and emit or kill. It gets LEP_ERROR_IN_CALLBACK if it steps, seeks, replays, saves,
// restores, configures or closes the context.
//
// `cue` may be NULL, or gets a handle for lep_cancel. Releasing that does not cancel the callback,
// and until you release it, a seek back or a restore can undo a cancellation. You may free `data`
// once you have released the scene, or have called lep_cancel and released the cue.

// Called at the first step boundary at or after `time`, or before every step.
typedef void LepCallback(void *data, double time, double dt);
LEP_API LepResult lep_scene_at(LepContext *context, LepHandle scene, double time,
                               LepCallback *callback, void *data, LepHandle *cue);
LEP_API LepResult lep_scene_on_step(LepContext *context, LepHandle scene, LepCallback *callback,
                                    void *data, LepHandle *cue);

typedef struct LepEvent {
  const char *kind; // "birth", "collision", "death", "landing" or "takeoff"; a static string
  uint64_t id;
  double time;
  float position[3], velocity[3];
  float color[4], size;
  LepHandle collider, perch;   // zero, or ids to compare with your handles; a perch is an object
  float normal[3], rebound[3]; // with those: the surface's normal, and the velocity afterwards
} LepEvent;

// Called after each step that has events of this kind: with NULL, births, collisions and deaths.
// The events last until it returns. The swarm must be in a scene, and removing it from a live one
// ends the calls.
typedef void LepEventHandler(void *data, const LepEvent *events, size_t count);
LEP_API LepResult lep_swarm_on_events(LepContext *context, LepHandle swarm, const char *kind,
                                      LepEventHandler *handler, void *data, LepHandle *cue);

LEP_API LepResult lep_cancel(LepContext *context, LepHandle cue);

// ---- Drawing ------------------------------------------------------------------------------------
//
// A "renderer" with `context` set to "host" draws in your GL context, which must be current when
// you make, use and release it. That may be OpenGL 3.3 or ES 3.0, or later, made through EGL or GLX
// by any library. Lepida finds GL's functions by itself.
//
// It draws into the bound framebuffer and viewport, over what is there. It tests against your depth
// buffer and writes to it, and it restores your GL state. If it is released while your context is
// not current, its GL objects stay in that context. docs/guide/embedding.md has the details.
//
// Any other renderer is headless: it has a GL context of its own, and an image of `width` by
// `height` for lep_renderer_read. It cannot have a `window`.

// The point of view: either both matrices, in any convention, or a camera node. A NULL view is the
// scene's camera.
typedef struct LepView {
  const float *view, *projection; // 16 each, column-major, as your own shaders get them
  LepHandle camera;
} LepView;

LEP_API LepResult lep_renderer_draw(LepContext *context, LepHandle renderer, LepHandle scene,
                                    const LepView *view);

// Gives the last frame of a headless renderer as a texture.
LEP_API LepResult lep_renderer_read(LepContext *context, LepHandle renderer, LepHandle *texture);

// Gives the ray through a point of the last frame, in pixels from its top left, for lep_swarm_pick.
LEP_API LepResult lep_renderer_ray(LepContext *context, LepHandle renderer, LepHandle scene,
                                   const LepView *view, double x, double y, LepRay *ray);

typedef struct LepStats {
  uint64_t drawn, culled; // objects and particles
  uint64_t triangles, draw_calls;
  double cpu_time, shadow_time, color_time;
} LepStats;

// Describes the last frame. Without `wait`, it is the last that the GPU has finished.
LEP_API LepResult lep_renderer_stats(LepContext *context, LepHandle renderer, bool wait,
                                     LepStats *stats);

#ifdef __cplusplus
}
#endif

#endif
