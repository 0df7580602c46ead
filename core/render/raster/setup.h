// The kernels that turn particles into what the queues hold.
#pragma once

#include "render/raster/particles.h"
#include "render/raster/queues.h"

// The depth of a sample at which the camera sees no patch.
#define LEPIDA_NO_DEPTH INFINITY

// The box around an entry of a pose table. Each word has the upper halves of two floats: half the
// box's size along an axis, and below that its centre.
typedef struct LepidaPoseBox {
  uint32_t axes[4];
} LepidaPoseBox;

// The particles of one item that have one LOD band in one view.
typedef struct LepidaRasterBatch {
  const LepidaDrawItem *item;
  const LepidaShading *shading;
  const LepidaPoseTables *tables;
  const LepidaPoseTable *table;
  const LepidaCutoutMasks *cutout;
  int view, band;
  LepidaProjection projection;
  bool has_silhouettes; // they are casters, most of which fit one
  // Only for the camera. A particle's slot is its index among those that are kept. The id of patch
  // p of the batch's particle n is first_id + (n << patch_bits) + p.
  uint32_t first_slot, first_id;
  int patch_bits;
  LepidaPoseBox *boxes; // of its table's entries; NULL if it is not tested for occlusion
} LepidaRasterBatch;

// How far ahead the kernels prefetch the camera's particles.
enum { LEPIDA_PREFETCHED_PARTICLES = 32 };

// Some of a batch's particles.
typedef struct LepidaBatchRows {
  const LepidaRasterParticle *particles;
  const uint32_t *rows;    // indices of those; they go on with valid ones up to a multiple of 8
  const uint32_t *entries; // of each, in the pose tables; NULL if they have their first shapes
  uint32_t count;
  uint32_t first;    // for the camera, the index in the batch of `particles[0]`
  bool are_uncached; // the particles are consecutive, and are to be prefetched
} LepidaBatchRows;

typedef struct LepidaSetupKernels {
  void (*set_up)(const LepidaRasterBatch *batch, const LepidaBatchRows *rows,
                 const LepidaRasterView *view, const LepidaQueues *queues);
  // Copies the particles one after another, with their first shapes.
  void (*keep)(const LepidaPoseTable *table, const LepidaBatchRows *rows,
               LepidaRasterParticle *kept);
} LepidaSetupKernels;

LEPIDA_DECLARE_KERNELS(LepidaSetupKernels, lepida_setup_kernels)

// A caster that is a few texels across is drawn whole, at one depth. Its LOD has at most this many
// patches.
enum { LEPIDA_MAX_SILHOUETTE_PATCHES = 8 };

typedef struct LepidaSilhouetteKernels {
  // Queues the casters that fit a silhouette. Lists the rows of the others, and returns their
  // number.
  uint32_t (*set_up)(const LepidaRasterBatch *batch, const LepidaBatchRows *rows,
                     const LepidaRasterView *view, const LepidaQueues *queues, uint32_t *others);
} LepidaSilhouetteKernels;

LEPIDA_DECLARE_KERNELS(LepidaSilhouetteKernels, lepida_silhouette_kernels)
