// The kernels that turn the camera's ids into pixels. Only the patches that show are shaded, and
// the texture is read once a sample: Burns and Hunt, "The Visibility Buffer", 2013.
#pragma once

#include "render/plan/screen_tiles.h"
#include "render/raster/floor.h"
#include "render/raster/setup.h"

enum { LEPIDA_TILE_SIZE = 32, LEPIDA_TILED_SAMPLES = 4 };
enum { LEPIDA_TILE_SAMPLES = LEPIDA_TILE_SIZE * LEPIDA_TILE_SIZE * LEPIDA_TILED_SAMPLES };

// An 8-bit image with four samples, laid out for shaders/post/native_resolve.frag.glsl, which reads
// a pixel's four as one texel. A tile's pixels are in blocks of 4 by 4, within blocks of 16 by 16.
// A tile with surfaces at any depth has its samples' colours, and then their depths. A colour is 0
// where there is no patch, and otherwise has an alpha that makes it a normal float. In any other
// tile a pixel is four floats: the sum of the patches' light, and a bit for each of their samples.
typedef struct LepidaTiledImage {
  LepidaScreenTiles tiles; // one with a patch behind its plane becomes LEPIDA_TILE_ANY_DEPTH
  uint32_t *words;         // 2 * LEPIDA_TILE_SAMPLES for each tile
} LepidaTiledImage;

// One of its tiles, as it is being resolved.
typedef struct LepidaTile {
  int x, y, columns, rows;
  size_t first_word;
  // A bit for each column that shows a patch.
  uint32_t covered[LEPIDA_TILE_SIZE][LEPIDA_TILED_SAMPLES];
} LepidaTile;

// What all the bins share.
typedef struct LepidaResolve {
  const LepidaFrame *frame;
  const LepidaRasterView *view;
  const LepidaRasterBatch *batches; // the camera's, in the order of their ids
  size_t batch_count;
  const LepidaRasterParticle *particles; // by slot
  LepidaShadowDepths shadows[LEPIDA_MAX_SHADOW_MAPS];
  bool has_gradients, wraps;     // some batch has vertex colours; some texture repeats
  uint32_t *pixels;              // laid out as the view is: RGBA8, or in an HDR frame RGBA16F
  const LepidaTiledImage *tiled; // in place of those, or NULL
  const LepidaFloor *floor;      // or NULL
} LepidaResolve;

// A shaded patch, as its samples need it. Texture coordinates are in texels of its mip level.
typedef struct LepidaSurface {
  float x, y, u, v; // at its centre
  float u_per_x, v_per_x, u_per_y, v_per_y;
  float least_u, least_v, greatest_u, greatest_v;
  float width, height, periods[2];        // of the texture; a period includes any mirror image
  float factor[4], added[4];              // the light is `factor` times the texel, plus `added`
  float factor_per_x[4], factor_per_y[4]; // only with gradients
  float unreflected[4], ambient_share[4]; // only with ambient occlusion
  _Alignas(16) const uint32_t *texels;
} LepidaSurface;

enum { LEPIDA_MAX_SURFACES = 512 };

typedef struct LepidaSurfaceKernels {
  void (*shade)(const LepidaResolve *resolve, const uint32_t *ids, size_t count,
                LepidaSurface surfaces[LEPIDA_MAX_SURFACES]);
} LepidaSurfaceKernels;

typedef struct LepidaResolveKernels {
  // Writes every pixel of a bin, with the background where there is no patch, and converts its
  // depths to window space.
  void (*resolve)(const LepidaResolve *resolve, int bin);
} LepidaResolveKernels;

typedef struct LepidaFloorKernels {
  // Adds the floor to a bin of the planes, once that is resolved.
  void (*draw_bin)(const LepidaResolve *resolve, int bin);
  // Adds it to a tile that has its depths, unless it has `sums`, but no colours yet. The samples
  // that it hides are no longer covered.
  void (*draw_tile)(const LepidaResolve *resolve, LepidaTile *tile, bool sums);
} LepidaFloorKernels;

LEPIDA_DECLARE_KERNELS(LepidaSurfaceKernels, lepida_surface_kernels)
LEPIDA_DECLARE_KERNELS(LepidaResolveKernels, lepida_resolve_kernels)
LEPIDA_DECLARE_KERNELS(LepidaResolveKernels, lepida_resolve_tile_kernels) // to a tiled image
LEPIDA_DECLARE_KERNELS(LepidaFloorKernels, lepida_floor_kernels)
