// Lights the patches of small particles on the CPU, as shaders/include/small_particle.glsl and
// shaders/splat/color.comp.glsl do, and holds their textures in the form that the rasteriser reads.
#pragma once

#include "assets/image/mipmaps.h"
#include "render/plan/material_values.h"
#include "render/raster/pose_table.h"
#include "render/shading/shader_source.h"

enum { LEPIDA_PATCH_BATCH = 128 }; // a multiple of every SIMD width

// Patches of one item, in world space: `SmallPatch` in the GLSL. The arrays are filled with valid
// patches up to the next multiple of 8.
typedef struct LepidaPatchBatch {
  size_t count;
  float position[3][LEPIDA_PATCH_BATCH];
  float normal[3][LEPIDA_PATCH_BATCH]; // of the front, of unit length or zero
  float variance[LEPIDA_PATCH_BATCH];
  int32_t is_back[LEPIDA_PATCH_BATCH]; // 0 or -1
  float tint[3][LEPIDA_PATCH_BATCH];
  float uv[2][LEPIDA_PATCH_BATCH], uv_extent[LEPIDA_PATCH_BATCH];
  int32_t layer[LEPIDA_PATCH_BATCH]; // the item of the choices
  float size[LEPIDA_PATCH_BATCH];    // of the particle
  // Only if the shading `needs_rest_positions`, and `needs_tangents`.
  float rest_position[3][LEPIDA_PATCH_BATCH];
  float along_u[3][LEPIDA_PATCH_BATCH], along_v[3][LEPIDA_PATCH_BATCH];
} LepidaPatchBatch;

// A sample's light is texel * tint * `diffuse` + `added`, with emission and fog.
typedef struct LepidaPatchLight {
  float diffuse[3][LEPIDA_PATCH_BATCH], added[3][LEPIDA_PATCH_BATCH];
  // Only in a frame with ambient occlusion: `unreflected` and `patch_ambient_share` in the GLSL.
  float unreflected[3][LEPIDA_PATCH_BATCH], ambient_share[3][LEPIDA_PATCH_BATCH];
} LepidaPatchLight;

// The least depths of ever larger cells of a shadow map: see shaders/include/shadow_pyramid.glsl.
typedef struct LepidaShadowPyramid {
  const float *levels;
  int cells; // on each side of the finest level
  vec3s map_scale;
  vec2s ground_slope; // per texel
} LepidaShadowPyramid;

// A complete shadow map: window-space depths, with the bottom row first.
typedef struct LepidaShadowDepths {
  const float *depths;
  int size, stride;
  LepidaShadowPyramid pyramid; // only for soft shadows
} LepidaShadowDepths;

// The memory of a frame's pyramids. Starts zeroed.
typedef struct LepidaShadowPyramids {
  float *levels;
} LepidaShadowPyramids;

bool lepida_shadow_pyramids_reserve(LepidaShadowPyramids *pyramids, const LepidaFrame *frame,
                                    LepidaError *error);
// Then gives each of the frame's shadow maps its pyramid, if the shadows are soft.
void lepida_shadow_pyramids_build(const LepidaShadowPyramids *pyramids, const LepidaFrame *frame,
                                  LepidaShadowDepths *shadows);
void lepida_shadow_pyramids_free(LepidaShadowPyramids *pyramids);

// A texture for nearest-texel look-ups. A texel is RGBA8, with red in the low byte. If the frame is
// lit in linear light, its colour is the square root of that. The texel at (u, v) is
// texels[layer * layer_stride + offsets[level] + y * widths[level] + x], in which x is u * width,
// rounded down and wrapped, and y likewise. Layers are as `layer_of_side` in the GLSL has them.
typedef struct LepidaRasterTexture {
  const uint32_t *texels; // NULL if the item has no texture
  int32_t level_count, layer_stride;
  int32_t offsets[LEPIDA_MAX_MIPMAPS], widths[LEPIDA_MAX_MIPMAPS], heights[LEPIDA_MAX_MIPMAPS];
  float level_bias; // added to log2 of the level-0 texels in a sample, before rounding to nearest
  bool repeats[2], mirrors[2]; // in u and v; otherwise it clamps
} LepidaRasterTexture;

enum { LEPIDA_MASK_SIZE = 16, LEPIDA_OPACITY_STEPS = 16 };

// Which cells of a patch pass the alpha test. Cell (x, y) is bit 16 * (y % 2) + x of words[y / 2];
// x runs along the patch's first side, and y along its second.
typedef struct LepidaCutoutMask {
  uint32_t words[8];
} LepidaCutoutMask;

// The share of a mask's cells that pass, and their mean offset from the patch's centre, in sides.
typedef struct LepidaMaskMoments {
  float share, along_a, along_b, unused;
} LepidaMaskMoments;

// The masks of one LOD. That of a patch is at
// ((layer * frame_count + frame) * patch_count + patch) * LEPIDA_OPACITY_STEPS + step,
// in which `layer` is the item of the choices, and `frame` is the flipbook's. Both sides share it.
typedef struct LepidaCutoutMasks {
  const LepidaCutoutMask *masks; // NULL without both a cutoff and a texture
  uint32_t frame_count;
  // Step s is for a tint whose alpha is max_opacity * (s + 1) / LEPIDA_OPACITY_STEPS.
  float max_opacity;
  // The masks are kept from frame to frame, and remade when what they were made from changes.
  LepidaCutoutMask *memory;
  LepidaMaskMoments *moments; // of each
  LepidaKey source;
  float threshold;
} LepidaCutoutMasks;

// What one item's patches share in one frame. Starts zeroed, and is reused for later frames.
typedef struct LepidaShading {
  vec4s color;  // the material's, in the space that the scene is lit in
  float cutoff; // 0 without one
  bool adds_tint, is_two_sided, has_back_texture, has_deformed_normals;
  bool needs_rest_positions, needs_tangents;
  bool is_per_pixel; // its patches are adjacent pixels, whose shadows are filtered as GL's are
  LepidaRasterTexture texture;
  LepidaCutoutMasks cutouts[LEPIDA_MAX_LODS]; // of the levels that have a pose table
  LepidaFeatures features;
  LepidaMaterialUniforms material;
  LepidaRasterTexture patch_maps; // see assets/image/patch_maps.h
  LepidaSimd simd;
} LepidaShading;

void lepida_shading_free(LepidaShading *shading);

// Returns whether the item's cutout can be held in masks. It is asked while its paths are planned.
bool lepida_shading_can_hold(const LepidaDrawItem *item);

bool lepida_shading_prepare(LepidaShading *shading, const LepidaFrame *frame,
                            const LepidaDrawItem *item, const LepidaPoseTables *tables,
                            LepidaError *error);

// `shadows` has an item for each of the frame's shadow maps. Any thread may call it.
void lepida_shade_patches(const LepidaShading *shading, const LepidaFrame *frame,
                          const LepidaShadowDepths *shadows, const LepidaPatchBatch *patches,
                          LepidaPatchLight *light);

typedef struct LepidaShadingKernels {
  void (*shade)(const LepidaShading *shading, const LepidaFrame *frame,
                const LepidaShadowDepths *shadows, const LepidaPatchBatch *patches,
                LepidaPatchLight *light);
} LepidaShadingKernels;

LEPIDA_DECLARE_KERNELS(LepidaShadingKernels, lepida_shading_kernels)
