// The plan of a frame: what is drawn, in which views, at which LOD and in what order. It refers to
// no GPU object. Its arrays are reused, so a steady scene allocates nothing.
#pragma once

#include "base/kernel_math.h"
#include "render/cache.h"
#include "render/plan/cull_kernels.h"
#include "render/plan/lens.h"
#include "render/plan/lighting.h"
#include "render/plan/sprite_plan.h"
#include "scene/post.h"
#include "scene/renderable.h"

// View 0 is the camera's, and view 1 + n is that of shadow map n.
enum { LEPIDA_MAX_VIEWS = 1 + LEPIDA_MAX_SHADOW_MAPS };

// What draws splats.
typedef enum LepidaRasterizer {
  LEPIDA_RASTERIZER_AUTO,
  LEPIDA_RASTERIZER_CPU,
  LEPIDA_RASTERIZER_COMPUTE,
} LepidaRasterizer;

typedef struct LepidaRenderOptions {
  double triangle_budget; // may be infinity
  bool compute, transparent;
  LepidaRasterizer rasterizer;
  bool wireframe, lod_colors; // debug views, in which everything is opaque
  bool flips_x, flips_y;      // the finished image, as it is read, shown or given to a host
  // For motion blur, a frame is drawn as several sub-frames, and is finished by the last.
  int subframe, subframes;
  bool jitters; // each sub-frame has its own point of the aperture, the pixel and the suns
} LepidaRenderOptions;

// The renderer's options and limits.
typedef struct LepidaFrameSetup {
  LepidaRenderOptions options;
  int width, height, samples;
  bool has_host;         // the image goes to a host's framebuffer
  bool has_float_output; // a host takes the light unclipped
  bool has_host_depth;   // the scene is drawn against a host's depth buffer
  const vec2s *sample_offsets;
  size_t max_instance_texels;
  size_t max_splat_words; // in one view; 0 without compute shaders
  bool has_tessellation;
  bool is_software; // the GL driver runs on the CPU
  bool is_webgl;
  bool is_llvmpipe;
  LepidaWorkers *workers;
  LepidaCache *cache;
} LepidaFrameSetup;

// A mesh's LOD chain under one set of creases.
typedef struct LepidaMeshLods {
  LepidaCacheEntry entry;
  LepidaCreases creases;
  LepidaLodChain chain;
  bool is_curved; // its normals differ
  bool magnifies; // some of it has too little UV area to use a prefiltered texture
} LepidaMeshLods;

// The instances of one item in one LOD band and one view. The camera's are contiguous, and are
// measured in texels. A shadow map's are listed, a word each, so that no particle is uploaded
// twice. Those on LEPIDA_PATH_NATIVE are counted, but are not in the instance buffer.
typedef struct LepidaBatch {
  size_t first, count, stride;
} LepidaBatch;

// A renderable, and how it is drawn.
typedef struct LepidaDrawItem {
  LepidaRenderable renderable;
  const LepidaMeshLods *lods;
  // A swarm's meshes are consecutive items, whose particles are processed together. The first of
  // them has their number here, and the others 0. Any other item has 1.
  size_t group_size;
  bool casts_shadows, allows_path[LEPIDA_PATH_COUNT];
  int blend, sort;
  bool has_soft_edge;
  bool replaces_tessellation; // by subdivided LODs, as the API has none
  bool is_too_varied;         // its pose tables were found to be too large
  bool splats_prefiltered;    // its splats can use a prefiltered texture

  const LepidaRecord *flipbook; // or NULL
  bool is_scaled, has_texture_array, has_extra_texel;
  int trail_points, instance_texels;

  // Culling fills these in.
  LepidaLodTable lod_table;
  LepidaBatch batches[LEPIDA_MAX_VIEWS][LEPIDA_MAX_LOD_BANDS];
  size_t first_block; // of a swarm, in the frame's `blocks`
  size_t first_rank;  // of a sorted swarm, in the frame's `ranks`
} LepidaDrawItem;

// The result of culling one block of one item's particles in one view.
typedef struct LepidaCulledBlock {
  uint8_t bands[LEPIDA_BLOCK];    // each row's, or LEPIDA_CULLED
  uint8_t variants[LEPIDA_BLOCK]; // each row's mesh; only in a group's first item and view 0
  // Where the block's rows begin in each batch. During culling, their counts.
  uint32_t starts[LEPIDA_MAX_LOD_BANDS];
} LepidaCulledBlock;

typedef struct LepidaFrame {
  LepidaFrameSetup setup;
  LepidaCameraState camera;
  LepidaDefocus defocus;
  LepidaLighting lighting;
  LepidaPost post;
  vec4s background;
  bool can_splat, can_splat_natively;
  int view_count;
  LepidaView views[LEPIDA_MAX_VIEWS];
  bool has_splats[LEPIDA_MAX_VIEWS], has_native_splats[LEPIDA_MAX_VIEWS];
  bool has_instances[LEPIDA_MAX_VIEWS]; // GL draws something, as triangles or as splats

  LepidaDrawItem *items;
  size_t item_count;
  LepidaCulledBlock *blocks;
  size_t block_count;
  size_t texel_count; // of the shadow maps' lists and the camera's instances

  LepidaBlendedRun *blended; // back to front
  size_t blended_count;
  bool has_soft_edges; // among those
  uint32_t *ranks;     // for each row of a sorted swarm: its sort key, then its index in the batch
  size_t rank_count;
  LepidaSorter sorter;
  LepidaSpritePlan sprites;
} LepidaFrame;

static inline bool lepida_frame_is_blurred(const LepidaFrame *frame) {
  return frame->setup.options.subframes > 1;
}

// A frame without sub-frames is its own last.
static inline bool lepida_frame_is_last_subframe(const LepidaFrame *frame) {
  return frame->setup.options.subframe + 1 >= frame->setup.options.subframes;
}

static inline bool lepida_frame_has_dof(const LepidaFrame *frame) {
  return frame->defocus.scale > 0;
}

// Returns whether the image is made from the resolved light, and not from the samples.
static inline bool lepida_frame_is_filtered(const LepidaFrame *frame) {
  return lepida_frame_is_blurred(frame) || lepida_frame_has_dof(frame);
}

// Returns whether light is kept in floats, unclipped, until the image is finished.
static inline bool lepida_frame_is_hdr(const LepidaFrame *frame) {
  return frame->post.is_on || frame->setup.has_float_output || lepida_frame_is_filtered(frame);
}

// Such a frame is HDR. Its opaque samples keep their shares of ambient light: see
// shaders/occlusion/share.glsl.
static inline bool lepida_frame_has_occlusion(const LepidaFrame *frame) {
  return frame->post.occlusion > 0;
}

// The number of words for each sample of the camera's splats: see shaders/splat/buffer.glsl.
static inline int lepida_frame_splat_words(const LepidaFrame *frame) {
  return 2 + lepida_frame_is_hdr(frame) + lepida_frame_has_occlusion(frame);
}

static inline LepidaCulledBlock *
lepida_frame_block(const LepidaFrame *frame, const LepidaDrawItem *item, size_t block, int view) {
  return &frame->blocks[item->first_block + block * (size_t)frame->view_count + (size_t)view];
}

// Fills in each item's renderable. The frame must have its setup.
bool lepida_frame_gather(LepidaFrame *frame, const LepidaScene *scene, LepidaError *error);
// Then gathers the lights, fits the shadow maps, culls and sorts. `camera` is NULL for the scene's
// own.
bool lepida_frame_plan(LepidaFrame *frame, const LepidaScene *scene,
                       const LepidaCameraState *camera, LepidaError *error);
void lepida_frame_free(LepidaFrame *frame);

// The steps of planning, in order. The first sets the camera's view, the lights and the uniforms.
bool lepida_frame_set_camera(LepidaFrame *frame, const LepidaScene *scene, LepidaCameraState camera,
                             LepidaError *error);
// Fills in an item that has its renderable, up to the fields that culling fills in.
bool lepida_draw_item_plan(LepidaDrawItem *item, const LepidaFrame *frame, LepidaError *error);
// Fills in each item's LOD table and batches, and lays the batches out in the instance buffer.
// LODs are lowered as far as it takes to keep within the triangle budget.
bool lepida_cull(LepidaFrame *frame, LepidaError *error);
// The last step of that, to be taken again if the batches change.
void lepida_batches_lay_out(LepidaFrame *frame);
// Before culling, finds what the sort keys depend on, and which additive swarms need them.
void lepida_sort_begin(LepidaFrame *frame);
// During culling, writes the sort keys of a block of a sorted swarm. The lowest is drawn first.
void lepida_sort_keys(const LepidaFrame *frame, const LepidaDrawItem *item, LepidaBlock block,
                      const LepidaPoses *poses);
// Lists the blended runs, and replaces the keys of visible particles by their ranks.
bool lepida_sort(LepidaFrame *frame, LepidaError *error);
void lepida_sort_free(LepidaFrame *frame);
