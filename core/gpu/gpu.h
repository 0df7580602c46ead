// The graphics API that the renderer uses. This folder implements it on OpenGL 3.3 and later and on
// OpenGL ES 3.0, and is the only one that calls GL. On ES it keeps to what WebGL 2 allows. Every
// function needs a current context. Every object starts zeroed, and may be deleted in that state.
#pragma once

#include "base/error.h"
#include "base/geometry.h"
#include "base/text.h"

#include <stdint.h>

// ---- Device

// OpenGL ES 3.0 guarantees 32 units, and a stage can use sixteen of them at once. The last is kept
// for editing textures.
enum { LEPIDA_GPU_TEXTURE_UNITS = 32, LEPIDA_GPU_EDITING_UNIT = LEPIDA_GPU_TEXTURE_UNITS - 1 };

// Which kind of context to create. "Auto" is OpenGL, or else OpenGL ES.
typedef enum LepidaGpuApi {
  LEPIDA_GPU_API_AUTO,
  LEPIDA_GPU_API_GL,
  LEPIDA_GPU_API_ES
} LepidaGpuApi;

// A context's driver and capabilities. Every later version of ES is used as 3.0.
typedef struct LepidaGpuInfo {
  const char *name, *version;
  bool is_es;
  bool is_webgl;      // it is ES too; renderers share it, and each query waits for another process
  int losses;         // how many times it had been lost
  int version_number; // such as 43
  bool is_llvmpipe;   // llvmpipe needs some workarounds
  bool is_software;   // it draws on the CPU
  bool has_tessellation, has_indexed_state, has_queries;
  bool has_multisample_textures; // and gl_SampleMask; otherwise see LepidaGpuFramebuffer
  bool has_buffer_textures;      // which can be mapped
  bool has_border_colors, has_depth_clamp, has_polygon_mode;
  bool has_fixed_depth32, reads_depths;
  bool converts_numbers; // its GLSL has all of version 4's implicit conversions
  bool has_float_targets;
  bool blends_floats, filters_floats; // of 32 bits
  int max_samples;
  int max_varyings; // in vectors
  size_t max_buffer_texels;
  size_t max_storage_bytes; // 0 without compute shaders
} LepidaGpuInfo;

// Loads the functions of the current context's API, and selects that context. Returns whether a
// context is current.
bool lepida_gpu_load(void (*(*get_proc_address)(const char *name))(void));
// Returns what `lepida_gpu_load` found out about the context that this thread has selected.
LepidaGpuInfo lepida_gpu_info(void);
// Selects a context again, which must be done whenever it is made current.
void lepida_gpu_select(LepidaGpuInfo info);
// Fails if the selected context is older than OpenGL 3.3 or OpenGL ES 3.0.
bool lepida_gpu_check_version(LepidaError *error);

// A browser can take a context away, and later restore it without any of its objects.
typedef enum LepidaGpuStatus {
  LEPIDA_GPU_INTACT,
  LEPIDA_GPU_LOST,
  LEPIDA_GPU_RESTORED // since `lepida_gpu_load` described it
} LepidaGpuStatus;
LepidaGpuStatus lepida_gpu_status(void);
#define LEPIDA_GPU_LOST_MESSAGE "the browser has taken the WebGL context away"
// For WebGL, `get_proc_address` must know this name: an `int (void)` that returns how many times
// the current context has been lost, or -1 while it is.
#define LEPIDA_GPU_LOSSES_FUNCTION "lepidaCountLosses"

// Fails if the driver has reported an error since the last check. WebGL is asked only if memory has
// been requested since then.
bool lepida_gpu_check(LepidaError *error);

// `flush` starts the commands given so far, and `finish` also waits for them.
void lepida_gpu_flush(void);
void lepida_gpu_finish(void);

// A query counts the triangles drawn between `begin` and `end`, or records a time in nanoseconds.
// Without `has_queries` these do nothing, and every result is 0.
typedef unsigned LepidaGpuQuery;
void lepida_gpu_query_begin(LepidaGpuQuery *query);
void lepida_gpu_query_end(void);
void lepida_gpu_query_time(LepidaGpuQuery *query);     // when the commands so far have finished
int64_t lepida_gpu_query_result(LepidaGpuQuery query); // waits for it
bool lepida_gpu_query_is_ready(LepidaGpuQuery query);
void lepida_gpu_query_delete(LepidaGpuQuery query);
int64_t lepida_gpu_time(void);

// Returns the total that this thread has written to buffers and textures.
uint64_t lepida_gpu_uploaded_bytes(void);

// ---- Buffers

typedef enum LepidaGpuBufferKind {
  LEPIDA_GPU_VERTICES,
  LEPIDA_GPU_INDICES,  // see `lepida_gpu_mesh_write_indices`
  LEPIDA_GPU_UNIFORMS, // bound as uniform block 0
  LEPIDA_GPU_TEXELS,   // bound to texture unit 0, for `instance_texel` in shaders/include/portable
  LEPIDA_GPU_STORAGE,  // bound as storage block 0
} LepidaGpuBufferKind;

typedef struct LepidaGpuBuffer {
  unsigned name, texture;
  LepidaGpuBufferKind kind;
  size_t capacity;
} LepidaGpuBuffer;

// Binds the first `size` bytes. A buffer that is too small is reallocated, and loses its contents.
void lepida_gpu_buffer_bind(LepidaGpuBuffer *buffer, LepidaGpuBufferKind kind, size_t size);
void lepida_gpu_buffer_delete(const LepidaGpuBuffer *buffer);

// These replace the first `size` bytes of a bound buffer. `map` needs `has_buffer_textures`, and
// returns NULL if memory has run out.
void lepida_gpu_buffer_write(const LepidaGpuBuffer *buffer, const void *bytes, size_t size);
void lepida_gpu_buffer_fill(const LepidaGpuBuffer *buffer, uint32_t word, size_t size);
void *lepida_gpu_buffer_map(LepidaGpuBuffer *buffer, size_t size);
void lepida_gpu_buffer_unmap(const LepidaGpuBuffer *buffer);

typedef struct LepidaGpuAttribute {
  int components;
  size_t offset;
  bool is_integer; // or else float
} LepidaGpuAttribute;

typedef struct LepidaGpuMesh {
  unsigned vertex_array;
  LepidaGpuBuffer vertices, indices; // indices have 32 bits
  bool has_lines;                    // they come in pairs, and not in threes
} LepidaGpuMesh;

// Makes a mesh drawable, once its vertices are written. An attribute's index is its location.
// A mesh without buffers or attributes is for vertex shaders that use gl_VertexID.
void lepida_gpu_mesh_link(LepidaGpuMesh *mesh, const LepidaGpuAttribute *attributes, size_t count,
                          size_t stride);
// Replaces the indices of a linked mesh.
void lepida_gpu_mesh_write_indices(LepidaGpuMesh *mesh, const uint32_t *indices, size_t count);
void lepida_gpu_mesh_delete(const LepidaGpuMesh *mesh);

// ---- Textures and framebuffers

typedef enum LepidaGpuFormat {
  LEPIDA_GPU_NO_FORMAT,
  LEPIDA_GPU_RGBA8,
  LEPIDA_GPU_SRGB8_ALPHA8,
  LEPIDA_GPU_RGBA16F,
  LEPIDA_GPU_RGBA32F,
  LEPIDA_GPU_R32F,
  LEPIDA_GPU_DEPTH16,
  LEPIDA_GPU_DEPTH24,
  LEPIDA_GPU_DEPTH32, // needs `has_fixed_depth32`
  LEPIDA_GPU_DEPTH32F,
  LEPIDA_GPU_DEPTH24_STENCIL8,
  LEPIDA_GPU_DEPTH32F_STENCIL8,
} LepidaGpuFormat;

typedef enum LepidaGpuFilter {
  LEPIDA_GPU_TRILINEAR, // or nearest, if the format cannot be filtered
  LEPIDA_GPU_NEAREST,
  LEPIDA_GPU_COMPARE, // for sampler2DShadow; with `has_border_colors`, the depth outside is 1
} LepidaGpuFilter;

typedef enum LepidaGpuWrap { LEPIDA_GPU_CLAMP, LEPIDA_GPU_REPEAT, LEPIDA_GPU_MIRROR } LepidaGpuWrap;

typedef struct LepidaGpuTextureDesc {
  int width, height, levels;
  int layers;  // 0 unless it is an array texture
  int samples; // above 1 for a multisample texture
  LepidaGpuFormat format;
  LepidaGpuFilter filter;
  LepidaGpuWrap wrap[2]; // along u and v
  float lod_bias;        // not on OpenGL ES
} LepidaGpuTextureDesc;

typedef struct LepidaGpuTexture {
  unsigned name, target;
} LepidaGpuTexture;

LepidaGpuTexture lepida_gpu_texture_new(LepidaGpuTextureDesc desc);
void lepida_gpu_texture_delete(LepidaGpuTexture texture);
// Does nothing with a zeroed texture.
void lepida_gpu_texture_bind(LepidaGpuTexture texture, int unit);
// Fills one mip level of one layer with RGBA8 pixels, bottom row first.
void lepida_gpu_texture_write(LepidaGpuTexture texture, int level, int layer, int width, int height,
                              const uint8_t *pixels);
// Fills the rows from `y` on, in one mip level of a float texture.
void lepida_gpu_texture_write_floats(LepidaGpuTexture texture, int level, int y, int width,
                                     int rows, const vec4s *pixels);
// Rows of pixels in the CPU's memory, bottom row first. RGBA16F has half floats, and DEPTH32 has
// unsigned integers.
typedef struct LepidaGpuPixels {
  void *first;
  LepidaGpuFormat format;
  int width, height, stride; // in pixels; the stride is even
  int x, y;                  // where the first one is in the texture or the framebuffer
} LepidaGpuPixels;
// Copies pixels to a texture's first level. They must have its format.
void lepida_gpu_texture_upload(LepidaGpuTexture texture, int layer, LepidaGpuPixels pixels);
// Makes shaders sample only the first mip levels.
void lepida_gpu_texture_limit_levels(LepidaGpuTexture texture, int levels);
// Switches a LEPIDA_GPU_COMPARE texture between comparing depths and giving them to texelFetch.
void lepida_gpu_texture_compare(LepidaGpuTexture texture, bool compares);
// Fills a square in a layer of a depth texture from a buffer of floats. Hardware drivers may do
// this on the CPU.
void lepida_gpu_texture_copy(LepidaGpuTexture texture, int layer, int size,
                             const LepidaGpuBuffer *depths);

typedef struct LepidaGpuFramebufferDesc {
  int width, height, samples;
  LepidaGpuFormat color, depth;
  LepidaGpuTexture shared_depth; // one that it does not own, in place of `depth`
  int shared_layer;              // if that is an array texture, and there is one sample
} LepidaGpuFramebufferDesc;

enum { LEPIDA_GPU_MAX_SAMPLE_LAYERS = 4 };

// A framebuffer and the rectangle of it that is used. The one with name 0 is the window's.
// Without multisample textures, each sample is a layer of array textures, and is drawn separately.
typedef struct LepidaGpuFramebuffer {
  unsigned name;
  int x, y, width, height;
  bool is_scissored;
  LepidaGpuTexture color, depth;                      // owned
  int sample_layers;                                  // 0 unless it has them
  unsigned layer_names[LEPIDA_GPU_MAX_SAMPLE_LAYERS]; // the first is `name`
} LepidaGpuFramebuffer;

// Returns how many times something must be drawn to reach every sample.
static inline int lepida_gpu_layer_count(const LepidaGpuFramebuffer *framebuffer) {
  return framebuffer->sample_layers > 0 ? framebuffer->sample_layers : 1;
}

// Returns the framebuffer for one of those times, which owns nothing.
LepidaGpuFramebuffer lepida_gpu_layer(const LepidaGpuFramebuffer *framebuffer, int layer);

// Creates and binds it, with its colour cleared to zero. After a failure it is zeroed.
bool lepida_gpu_framebuffer_init(LepidaGpuFramebuffer *framebuffer, LepidaGpuFramebufferDesc desc,
                                 LepidaError *error);
void lepida_gpu_framebuffer_delete(const LepidaGpuFramebuffer *framebuffer);
void lepida_gpu_framebuffer_bind(const LepidaGpuFramebuffer *framebuffer);
// Binds it, and returns its sample count and each sample's offset from its pixel's centre.
int lepida_gpu_sample_offsets(const LepidaGpuFramebuffer *framebuffer, vec2s *offsets);

enum { LEPIDA_GPU_COLOR = 1, LEPIDA_GPU_DEPTH = 2 };
// Binds a framebuffer and clears those parts of it, the depth to 1.
void lepida_gpu_clear(const LepidaGpuFramebuffer *framebuffer, int parts, vec4s color);
// Copies parts of one rectangle to another, and leaves `to` bound. A negative height flips.
// Each layer gets the same layer of `from`, or else its first.
void lepida_gpu_blit(const LepidaGpuFramebuffer *from, const LepidaGpuFramebuffer *to, int parts);
// Reads RGBA8 pixels, bottom row first.
void lepida_gpu_read(const LepidaGpuFramebuffer *framebuffer, uint8_t *pixels);
// Reads colours as LEPIDA_GPU_RGBA8 or, given `reads_depths`, depths as DEPTH32 or DEPTH32F.
void lepida_gpu_read_pixels(const LepidaGpuFramebuffer *framebuffer, LepidaGpuPixels pixels);

// ---- Programs and drawing

typedef enum LepidaGpuStage {
  LEPIDA_GPU_VERTEX,
  LEPIDA_GPU_TESS_CONTROL,
  LEPIDA_GPU_TESS_EVALUATION,
  LEPIDA_GPU_FRAGMENT,
  LEPIDA_GPU_COMPUTE,
  LEPIDA_GPU_STAGE_COUNT,
} LepidaGpuStage;

typedef unsigned LepidaGpuProgram;

// Appends what a shader must start with: its version and precisions, and a macro for each
// capability that shaders ask about.
void lepida_gpu_glsl_header(bool has_storage_buffers, LepidaText *glsl);

// Compiles and links the stages that have a source. `captured` names up to two outputs
// that `lepida_gpu_capture` reads back. On failure, returns 0 with the driver's log as the message.
LepidaGpuProgram lepida_gpu_program_new(const char *const sources[LEPIDA_GPU_STAGE_COUNT],
                                        const char *const captured[2], LepidaError *log);
void lepida_gpu_program_delete(LepidaGpuProgram program);
void lepida_gpu_program_use(LepidaGpuProgram program);
// Returns a uniform's location. If the program has no such uniform, setting it does nothing.
int lepida_gpu_uniform_find(LepidaGpuProgram program, const char *name);

// Each sets a uniform of the program in use: an array of `count` vectors or matrices, or a scalar.
void lepida_gpu_set_floats(int location, int components, int count, const float *values);
void lepida_gpu_set_ints(int location, int components, const int *values);
void lepida_gpu_set_matrices(int location, int columns, int rows, int count, const float *values);
void lepida_gpu_set_float(int location, float value);
void lepida_gpu_set_int(int location, int value);

// The fixed-function state of a draw. A zeroed one just writes every fragment's colour.
typedef struct LepidaGpuState {
  enum {
    LEPIDA_GPU_DEPTH_OFF,
    LEPIDA_GPU_DEPTH_WRITE,         // passes if nearer
    LEPIDA_GPU_DEPTH_READ,          // passes if nearer or equal
    LEPIDA_GPU_DEPTH_WRITE_GREATER, // for a host's reversed depth
  } depth;
  bool blends; // with premultiplied alpha
  bool adds;   // all four channels, in place of blending
  bool culls_back, front_is_clockwise;
  bool clamps_depth, wireframe; // ignored without `has_depth_clamp` and `has_polygon_mode`
  bool encodes_srgb;            // OpenGL ES always does, if the framebuffer is sRGB
  uint32_t sample_mask;         // 0 for all; ignored without `has_multisample_textures`
} LepidaGpuState;

void lepida_gpu_set_state(LepidaGpuState state);

// Draws triangles or lines, or patches for tessellation. `count` is of indices, or else of
// vertices.
void lepida_gpu_draw(const LepidaGpuMesh *mesh, size_t count, size_t instances, bool as_patches);
// Runs the vertex stage alone, and reads `size` bytes of its captured outputs back.
void lepida_gpu_capture(const LepidaGpuMesh *mesh, size_t vertex_count, size_t instances,
                        void *outputs, size_t size);
void lepida_gpu_dispatch(size_t groups);
// Makes what dispatches have written to the storage buffer visible to later commands.
void lepida_gpu_storage_barrier(void);
