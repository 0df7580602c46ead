// A spatial hash: the live particles, sorted by the grid cell that they are in.
//
// The grid is unbounded, so cells share buckets and a reader must test distances. The hash is
// linear in the cell's coordinates. Three cells along X are thus three consecutive buckets, and
// visiting the particles in sorted order reads their neighbours as nine sequential streams.
//
// A million particles do not fit in cache, so the sort has two passes: particles are scattered into
// a few partitions by the high bits of their bucket, and each partition is then counting-sorted.
#pragma once

#include "particles/state/columns.h"

// A kernel may read this many elements past any sorted index.
enum { LEPIDA_HASH_WINDOW = 8 };

// Marks the bucket or the entry of a particle that is outside the selected slabs.
#define LEPIDA_HASH_OUTSIDE 0x80000000U

// Space is cut along Z into slabs, and every `period`th is selected. The hash holds the particles
// in those and in the cells next to them.
typedef struct LepidaHashOptions {
  float cell_size;
  bool with_velocities;
  uint32_t period; // 1, 2 or 4
  uint32_t phase;  // which slabs; `period` consecutive phases select all of space
  float lead;      // seconds for which each particle is moved on at its velocity
} LepidaHashOptions;

// Starts zeroed.
typedef struct LepidaSpatialHash {
  size_t count;
  uint32_t mask;       // the number of buckets, minus 1
  uint32_t strides[2]; // from a cell's bucket to that of the next cell along Y, and along Z
  uint32_t *starts;    // bucket b has the sorted indices from starts[b + 1] up to starts[b + 2]

  float *entries;       // each particle's bucket, as bits, and components; grouped by partition
  uint32_t *histograms; // for each batch of rows, a count for each partition

  // These are in sorted order.
  uint32_t *sorted_entries, *buckets;
  float *components[6]; // position, then velocity if it was requested
} LepidaSpatialHash;

// Sorts the particles, and writes each row's entry to `row_entries`. A dead row is marked outside.
// - Positions are jittered by a tiny fraction of a cell, so that no two coincide.
// - Positions are clamped, so that every squared distance is finite.
bool lepida_spatial_hash_build(LepidaSpatialHash *grid, const LepidaColumns *columns,
                               LepidaHashOptions options, uint32_t *row_entries,
                               LepidaWorkers *workers, LepidaError *error);

void lepida_spatial_hash_free(LepidaSpatialHash *grid);
