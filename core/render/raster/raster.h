// The native rasteriser, which draws opaque splats on the CPU and calls no GL. See
// docs/internals/rasterizer.md.
#pragma once

#include "render/raster/occlusion.h"
#include "render/raster/resolve.h"

// After the camera's last particle, so that whole vectors can be read, and read ahead.
enum { LEPIDA_SPARE_SLOTS = 8 + LEPIDA_PREFETCHED_PARTICLES };

// Starts zeroed. Its arrays are reused, so a steady scene allocates nothing.
typedef struct LepidaRaster {
  LepidaShading *shadings; // one for each draw item
  size_t shading_count;
  LepidaShadowPyramids pyramids;
  // Only the views that the frame uses have samples; the others have a width of 0.
  LepidaRasterView views[LEPIDA_MAX_VIEWS];
  uint32_t *pixels; // see LepidaResolve

  LepidaRasterBatch *batches; // by view, item and band
  size_t batch_count, view_starts[LEPIDA_MAX_VIEWS + 1];
  size_t thread_count;
  LepidaQueues *queues; // by thread, and then by view
  size_t first_bins[LEPIDA_MAX_VIEWS + 1];
  bool *is_bin_started;
  LepidaRasterBatch **largest_first; // the camera's batches, by band
  LepidaRasterParticle *kept;        // the camera's particles, by slot; it is in `particles`
  LepidaPoseBox *boxes;
  uint8_t *occlusion_steps;
  char *particles, *queued; // memory that is used from its first whole cache line
} LepidaRaster;

// Plans the work and allocates all that it needs. `tables` has an item for each draw item.
bool lepida_raster_plan(LepidaRaster *raster, const LepidaFrame *frame,
                        const LepidaPoseTables *tables, LepidaError *error);

static inline bool lepida_raster_draws_in(const LepidaRaster *raster, int view) {
  return raster->view_starts[view + 1] > raster->view_starts[view];
}

// Finds the nearest patch at each sample of every view. A shadow map in which the frame has
// instances must already hold their depths.
void lepida_raster_draw(LepidaRaster *raster, const LepidaFrame *frame);

// Then writes the camera's pixels and window-space depths, which are 1 where there is no patch.
// If there is a `tiled` image, they go there instead. `floor` may be NULL too.
void lepida_raster_resolve(LepidaRaster *raster, const LepidaFrame *frame,
                           const LepidaTiledImage *tiled, const LepidaFloor *floor);

void lepida_raster_free(LepidaRaster *raster);
