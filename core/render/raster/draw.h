// The steps of `lepida_raster_draw`.
#pragma once

#include "render/raster/raster.h"

enum { LEPIDA_BIN_LOCKS = 64 };

typedef struct LepidaDrawJob {
  LepidaRaster *raster;
  const LepidaFrame *frame;
  LepidaSimd simd;
  LepidaMutex locks[LEPIDA_BIN_LOCKS]; // each guards several bins
  LepidaOcclusionMap occlusion;
} LepidaDrawJob;

static inline uint32_t lepida_batch_particle_count(const LepidaRasterBatch *batch) {
  return (uint32_t)batch->item->batches[batch->view][batch->band].count;
}

// Sets up the casters of a swarm's items, and keeps its particles for the camera. It does nothing
// for an item that is not the first of its group.
void lepida_draw_swarm(const LepidaDrawJob *job, const LepidaDrawItem *group);

// Then sets up all that were kept.
void lepida_draw_camera(LepidaDrawJob *job);

// Draws what every thread has left in a bin. No thread may be setting up.
void lepida_draw_finish_bin(const LepidaDrawJob *job, size_t view, int bin);
