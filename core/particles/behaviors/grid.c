#include "particles/behaviors/grid.h"

#include "base/kernel_math.h"

enum { FEWEST_BUCKETS = 1024 };

typedef struct Building {
  LepidaGrid *grid;
  const LepidaColumns *columns;
  float side;
  int lane_count;
} Building;

// It is offset by an odd amount, so that a swarm about the origin or on the ground is not cut up.
static uint32_t cell_of(float coordinate, float per_side) {
  const double cells = coordinate * per_side + 0x1p24 + 0.37;
  return cells > 0 && cells < 0x1p30 ? (uint32_t)(int32_t)cells : 0;
}

static void find_buckets(void *context, LepidaBlock block) {
  const Building *building = context;
  const LepidaGrid *grid = building->grid;
  float *const *position = &building->columns->floats[LEPIDA_POSITION];
  const float per_side = 1 / building->side;
  for (size_t row = block.first; row < block.first + block.count; row++) {
    const uint32_t sum = grid->mask / 2 + cell_of(position[0][row], per_side) +
                         cell_of(position[1][row], per_side) * grid->strides[0] +
                         cell_of(position[2][row], per_side) * grid->strides[1];
    grid->places[row] = sum & grid->mask;
  }
}

// A counting sort, which leaves each bucket in order of id.
static void sort(LepidaGrid *grid, const LepidaColumns *columns) {
  const size_t buckets = (size_t)grid->mask + 1;
  uint32_t *ends = grid->starts + 2;
  memset(grid->starts, 0, (buckets + 3) * sizeof *grid->starts);
  for (size_t row = 0; row < columns->rows; row++) {
    ends[grid->places[row] + 1] += lepida_columns_alive(columns, row);
  }
  for (size_t bucket = 0; bucket < buckets; bucket++) {
    ends[bucket + 1] += ends[bucket];
  }
  for (size_t row = 0; row < columns->rows; row++) {
    if (lepida_columns_alive(columns, row)) {
      const uint32_t bucket = grid->places[row];
      const uint32_t place = ends[bucket]++;
      grid->rows[place] = (uint32_t)row;
      grid->buckets[place] = bucket;
      grid->places[row] = place;
    }
  }
}

// A column at a time, of which more fits in the cache than of all.
static void copy_lane(void *context, size_t lane) {
  const Building *building = context;
  const LepidaGrid *grid = building->grid;
  const float *column = building->columns->floats[LEPIDA_POSITION + lane];
  const uint32_t scrambler = (const uint32_t[]){0xd1b54a33, 0xabc98389, 0x8cb92ba7}[lane % 3];
  const float trace = lane < 3 ? building->side * 0x1p-39F : 0;
  for (size_t place = 0; place < grid->count; place++) {
    const uint32_t row = grid->rows[place];
    grid->lanes[lane][place] = column[row] + trace * (float)(int32_t)(row * scrambler);
  }
  memset(&grid->lanes[lane][grid->count], 0, LEPIDA_GRID_WINDOW * sizeof(float));
}

bool lepida_grid_build(LepidaGrid *grid, const LepidaColumns *columns, float side,
                       bool with_velocities, LepidaWorkers *workers, LepidaError *error) {
  Building building = {grid, columns, side, with_velocities ? 6 : 3};
  grid->count = columns->rows - columns->dead;
  size_t buckets = FEWEST_BUCKETS;
  while (buckets < grid->count) {
    buckets *= 2;
  }
  grid->mask = (uint32_t)(buckets - 1);
  // Multiples of these two fractions, which are powers of the plastic number, keep far apart.
  grid->strides[0] = (uint32_t)(0.7548776662 * (double)buckets) | 1;
  grid->strides[1] = (uint32_t)(0.5698402910 * (double)buckets) | 1;
  bool ok = LEPIDA_RESERVE(grid->starts, buckets + 3, error) &&
            LEPIDA_RESERVE(grid->places, columns->rows, error) &&
            LEPIDA_RESERVE(grid->rows, grid->count, error) &&
            LEPIDA_RESERVE(grid->buckets, grid->count, error);
  for (int lane = 0; ok && lane < building.lane_count; lane++) {
    ok = LEPIDA_RESERVE(grid->lanes[lane], grid->count + LEPIDA_GRID_WINDOW, error);
  }
  if (ok) {
    lepida_workers_run(workers, columns->rows, find_buckets, &building);
    sort(grid, columns);
    lepida_workers_share(workers, (size_t)building.lane_count, grid->count, copy_lane, &building);
  }
  return ok;
}

void lepida_grid_free(LepidaGrid *grid) {
  lepida_free(grid->starts);
  lepida_free(grid->places);
  lepida_free(grid->rows);
  lepida_free(grid->buckets);
  for (size_t lane = 0; lane < LEPIDA_COUNT(grid->lanes); lane++) {
    lepida_free(grid->lanes[lane]);
  }
  *grid = (LepidaGrid){0};
}
