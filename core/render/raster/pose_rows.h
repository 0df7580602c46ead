// Gives each of an item's particles its entry in the pose tables, and finds which entries each LOD
// needs. The first entries are the grid's cells. The rest each belong to one particle.
#pragma once

#include "render/plan/input_reader.h"
#include "render/raster/pose_grid.h"

// One component of a field that may differ between particles. A point has a value for each.
typedef struct LepidaPoseInput {
  const LepidaInstanceField *field;
  int component;
} LepidaPoseInput;

// The inputs of an item's effects that may differ between its particles.
typedef struct LepidaPoseInputs {
  LepidaInputReader reader;
  LepidaPoseInput list[4 * LEPIDA_MAX_FIELDS];
  int count;
  bool has_velocity;
} LepidaPoseInputs;

void lepida_pose_inputs_init(LepidaPoseInputs *inputs, const LepidaRenderable *renderable,
                             LepidaSimd simd);

// Writes the points of up to LEPIDA_GRID_SAMPLES live particles, and returns their number.
size_t lepida_pose_inputs_sample(const LepidaPoseInputs *inputs, float *points);

typedef struct LepidaEntryRun {
  uint32_t first, count;
} LepidaEntryRun;

// The memory that `lepida_pose_rows_assign` works in, and its result. Starts zeroed.
typedef struct LepidaPoseRows {
  uint32_t *levels;         // for each entry, a bit for each LOD that needs it
  LepidaEntryRun *own_runs; // for each block, the entries that its particles own
  float *own_points;
  size_t own_count, own_capacity;
  float *columns; // scratch, for each worker
} LepidaPoseRows;

// Writes the entry of each row of the swarm. A particle gets its own if the grid does not hold it,
// or if a view draws it natively in a band from `first_own_band` on. Which of those entries it gets
// depends on the threads, but its pose does not.
bool lepida_pose_rows_assign(LepidaPoseRows *rows, const LepidaFrame *frame,
                             const LepidaDrawItem *item, const LepidaPoseInputs *inputs,
                             const LepidaPoseGrid *grid, int first_own_band, uint32_t *entries,
                             LepidaError *error);

void lepida_pose_rows_free(LepidaPoseRows *rows);
