// Lights the patches of small particles on the CPU, as shaders/include/small_particle.glsl and
// shaders/splat/color.comp.glsl do, and holds their textures in the form that the rasteriser reads.
#pragma once

#include "assets/image/mipmaps.h"
#include "render/raster/pose_table.h"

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

// A complete shadow map: window-space depths, with the bottom row first.
typedef struct LepidaShadowDepths {
  const float *depths;
  int size, stride;
} LepidaShadowDepths;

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

// The masks of one LOD. That of a patch is at
// ((layer * frame_count + frame) * patch_count + patch) * LEPIDA_OPACITY_STEPS + step,
// in which `layer` is as in the texture, and `frame` is the flipbook's.
typedef struct LepidaCutoutMasks {
  const LepidaCutoutMask *masks; // NULL without both a cutoff and a texture
  uint32_t frame_count;
  // Step s is for a tint whose alpha is max_opacity * (s + 1) / LEPIDA_OPACITY_STEPS.
  float max_opacity;
} LepidaCutoutMasks;

// What one item's patches share in one frame. Starts zeroed, and owns nothing.
typedef struct LepidaShading {
  vec4s color; // the material's, in the space that the scene is lit in
  float cutoff; // 0 without one
  bool adds_tint, is_two_sided, has_back_texture, has_deformed_normals;
  bool needs_rest_positions, needs_tangents;
  LepidaRasterTexture texture;
  LepidaCutoutMasks cutouts[LEPIDA_MAX_LODS]; // of the levels that have a pose table
} LepidaShading;

bool lepida_shading_prepare(LepidaShading *shading, const LepidaFrame *frame,
                            const LepidaDrawItem *item, const LepidaPoseTables *tables,
                            LepidaError *error);

// `shadows` has an item for each of the frame's shadow maps. Any thread may call it.
void lepida_shade_patches(const LepidaShading *shading, const LepidaFrame *frame,
                          const LepidaShadowDepths *shadows, const LepidaPatchBatch *patches,
                          LepidaPatchLight *light);
