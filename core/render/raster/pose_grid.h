// Rounds the per-particle inputs of any stack of effects to a grid, so that particles with nearly
// equal inputs can share a pose. The grid is found by evaluating the effects at probes. It depends
// only on what it is given, and its steps are powers of two that count from zero, so a pose does
// not move when the inputs' ranges change.
#pragma once

#include "render/raster/pose_table.h"

enum { LEPIDA_MAX_GRID_INPUTS = 24, LEPIDA_GRID_SAMPLES = 256, LEPIDA_MAX_GRID_CELLS = 1 << 21 };

// The cell of a particle that the grid does not hold.
#define LEPIDA_NO_CELL UINT32_MAX

// The patches for each of a list of points. A point has a value for each input.
typedef struct LepidaPosedPatches {
  size_t patch_count; // for each point
  const LepidaPatchShape *shapes;
  const LepidaPatchColors *colors; // NULL if the effects do not change them
} LepidaPosedPatches;

// The kinds of probe, in order. Each is evaluated at most once for a grid, all points together.
typedef enum LepidaProbeKind {
  LEPIDA_PROBE_PERIODS,
  LEPIDA_PROBE_SLOPES,
  LEPIDA_PROBE_FINE_SLOPES, // only if a pose seemed to jump
  LEPIDA_PROBE_ERRORS,
  LEPIDA_PROBE_KIND_COUNT,
} LepidaProbeKind;

// What a grid is made for.
typedef struct LepidaGridProblem {
  int input_count;
  const float *samples;  // the points of some of the particles
  size_t sample_count;   // from 1 to LEPIDA_GRID_SAMPLES
  size_t particle_count; // more of them pay for more probes
  float max_pixels;      // for each unit of the mesh, that the grid may be asked to serve
  float *(*reserve_points)(void *context, size_t count, LepidaError *error);
  // Evaluates the effects at the points that were last reserved.
  bool (*evaluate)(void *context, LepidaProbeKind kind, size_t count, LepidaPosedPatches *posed,
                   LepidaError *error);
  void *context;
} LepidaGridProblem;

// The largest difference between the components of two poses.
typedef struct LepidaPoseChange {
  float position, color;
} LepidaPoseChange;

typedef struct LepidaGridInput {
  float low, high; // a particle outside this range has no cell
  bool is_whole;   // nor has one that is not a whole number
  bool is_periodic;
  int axis; // the input whose axis this one is added to; usually itself
  // Of an axis:
  LepidaPoseChange slope; // for a unit of the input
  LepidaPoseChange jump;  // the largest change that the slopes around it do not explain
  float steps_per_unit;
  int32_t first_step;
  uint32_t step_count;
} LepidaGridInput;

typedef struct LepidaPoseGrid {
  int input_count;
  LepidaGridInput inputs[LEPIDA_MAX_GRID_INPUTS];
  uint32_t cell_count; // 0 if it holds no particle
} LepidaPoseGrid;

// Finds the inputs' ranges, which of them are periodic or act only as a sum, and how fast each
// changes the pose.
bool lepida_pose_grid_measure(LepidaPoseGrid *grid, const LepidaGridProblem *problem,
                              LepidaError *error);

// Then sets the steps, for particles of up to `pixels` for each unit of the mesh. It leaves no
// cells if the pose jumps, or if they would be too many.
void lepida_pose_grid_divide(LepidaPoseGrid *grid, float pixels);

// Then compares the samples' cells with their exact poses. If they differ too much, it makes the
// steps smaller, or leaves no cells.
bool lepida_pose_grid_check(LepidaPoseGrid *grid, const LepidaGridProblem *problem, float pixels,
                            LepidaError *error);

// Writes the point at which a cell's pose is evaluated.
void lepida_pose_grid_point(const LepidaPoseGrid *grid, uint32_t cell, float *point);

typedef struct LepidaGridKernels {
  // Writes the cell of each of up to LEPIDA_BLOCK particles, or LEPIDA_NO_CELL. Input `n` of
  // particle `i` is inputs[n * stride + i].
  void (*find_cells)(const LepidaPoseGrid *grid, const float *inputs, size_t stride, size_t count,
                     uint32_t *cells);
  // Lists the particles that have no cell, or that some view draws in a band from `first_band` on.
  // Returns their number.
  size_t (*list_pending)(const uint32_t *cells, const uint8_t *const *bands, int view_count,
                         uint8_t first_band, size_t count, uint16_t *pending);
} LepidaGridKernels;

LEPIDA_DECLARE_KERNELS(LepidaGridKernels, lepida_grid_kernels)
