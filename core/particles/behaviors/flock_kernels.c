#include "particles/behaviors/flock_kernels.h"

#include "base/kernel_math.h"

// One SIMD lane for each neighbour in a window. Its fixed width gives the same sum on every CPU.
// Conditions are sign bits, as compilers split a wide shift in halves, but not a wide comparison.
typedef float Wide __attribute__((vector_size(LEPIDA_HASH_WINDOW * sizeof(float))));
typedef int32_t Mask __attribute__((vector_size(sizeof(Wide))));
typedef float Half __attribute__((vector_size(sizeof(Wide) / 2)));

#define IS_NEGATIVE(value) ((Mask)(value) >> 31)
#define WHERE(condition, value) ((Wide)((condition) & (Mask)(value)))

// Up to GROUP particles in one bucket share a sample of neighbours.
enum { ROWS = 9, GROUP = 32 };

typedef struct Sample {
  size_t end; // of the group
  int row_count;
  uint32_t firsts[ROWS];
  int32_t counts[ROWS]; // particles in each row of cells, which may exceed the window
  float weights[ROWS];  // how many particles each lane represents
} Sample;

// Is negative in the lanes of a window that hold a neighbour.
#define IN_USE(sample, row) ((Mask){0, 1, 2, 3, 4, 5, 6, 7} - (sample)->counts[row])

static inline uint32_t bucket_beside(const LepidaSpatialHash *grid, uint32_t bucket, uint32_t row) {
  return (bucket + (row % 3 - 1) * grid->strides[0] + (row / 3 - 1) * grid->strides[1]) &
         grid->mask;
}

// The hardware prefetcher cannot follow so many streams, so this prefetches one row's.
__attribute__((always_inline)) static inline void prefetch_row(const LepidaSpatialHash *grid,
                                                               size_t index, int component_count) {
  const uint32_t bucket = bucket_beside(grid, grid->buckets[index], (uint32_t)index % ROWS);
  const size_t ahead = LEPIDA_MIN((size_t)grid->starts[bucket + 3] + 48, grid->count);
  __builtin_prefetch(&grid->starts[(bucket + 64) & grid->mask]);
  for (int component = 0; component < component_count; component++) {
    __builtin_prefetch(&grid->components[component][ahead]);
  }
}

__attribute__((always_inline)) static inline void sample_neighbors(const LepidaSpatialHash *grid,
                                                                   LepidaKey step_key, size_t index,
                                                                   size_t end, Sample *sample) {
  const uint32_t bucket = grid->buckets[index];
  sample->end = LEPIDA_MIN(LEPIDA_MIN(end, index + GROUP), grid->starts[bucket + 2]);
  sample->row_count = ROWS;
  int32_t overflow = 0;
#pragma GCC unroll 9
  for (int row = 0; row < ROWS; row++) {
    const uint32_t *starts = &grid->starts[bucket_beside(grid, bucket, (uint32_t)row)];
    sample->firsts[row] = starts[0];
    sample->counts[row] = (int32_t)(starts[3] - starts[0]);
    sample->weights[row] = 1;
    overflow |= LEPIDA_HASH_WINDOW - sample->counts[row];
  }
  if (overflow >= 0) {
    return;
  }
  // A crowd is often smaller than the nine rows, so the empty ones are dropped.
  const float random = lepida_random_float(step_key, index);
  sample->row_count = 0;
#pragma GCC unroll 9
  for (int row = 0; row < ROWS; row++) {
    const int32_t count = sample->counts[row];
    const float excess = (float)(LEPIDA_MAX(count, LEPIDA_HASH_WINDOW) - LEPIDA_HASH_WINDOW);
    const float skipped = (excess + 1) * random;
    const int kept = sample->row_count;
    sample->firsts[kept] = sample->firsts[row] + (uint32_t)(int32_t)LEPIDA_MIN(skipped, excess);
    sample->counts[kept] = count;
    sample->weights[kept] = 1 + excess * (1.0F / LEPIDA_HASH_WINDOW);
    sample->row_count += count > 0;
  }
}

static inline void read_window(const LepidaSpatialHash *grid, int component, uint32_t first,
                               Wide values[3]) {
#pragma GCC unroll 3
  for (int axis = 0; axis < 3; axis++) {
    memcpy(&values[axis], &grid->components[component + axis][first], sizeof(Wide));
  }
}

// Adds up the lanes of each of four vectors.
static inline Half lane_sums(const Wide wides[4]) {
  Half h[4];
#pragma GCC unroll 4
  for (int i = 0; i < 4; i++) {
    h[i] = __builtin_shufflevector(wides[i], wides[i], 0, 1, 2, 3) +
           __builtin_shufflevector(wides[i], wides[i], 4, 5, 6, 7);
  }
  const Half a = __builtin_shufflevector(h[0], h[1], 0, 4, 1, 5) +
                 __builtin_shufflevector(h[0], h[1], 2, 6, 3, 7);
  const Half b = __builtin_shufflevector(h[2], h[3], 0, 4, 1, 5) +
                 __builtin_shufflevector(h[2], h[3], 2, 6, 3, 7);
  return __builtin_shufflevector(a, b, 0, 1, 4, 5) + __builtin_shufflevector(a, b, 2, 3, 6, 7);
}

// Stores the forces of a block. Doing it afterwards keeps cache misses out of the main loops.
static inline void store_forces(const LepidaFlockPass *pass, LepidaBlock block,
                                const Half *forces) {
  const uint32_t *entries = pass->grid->sorted_entries + block.first;
  for (size_t i = 0; i < block.count; i++) {
    memcpy(&pass->forces[entries[i]], &forces[i], sizeof(vec3s));
  }
}

// Each neighbour repels by radius / distance, minus a term that makes it 0 at the radius.
static inline Half separation_at(const LepidaSpatialHash *grid, const Sample *sample, size_t index,
                                 float radius) {
  const float own[] = {grid->components[0][index], grid->components[1][index],
                       grid->components[2][index]};
  const float edge = 1 / radius;
  Wide sums[4] = {0};
  for (int i = 0; i < sample->row_count; i++) {
    Wide other[3];
    read_window(grid, 0, sample->firsts[i], other);
    const Wide from[] = {own[0] - other[0], own[1] - other[1], own[2] - other[2]};
    const Wide squares = from[0] * from[0] + from[1] * from[1] + from[2] * from[2];
    const Mask is_near = IS_NEGATIVE((Mask)(squares - radius * radius) & IN_USE(sample, i));
    const Wide repulsion =
        WHERE(is_near, sample->weights[i] * (radius / (squares + 1e-9F * radius * radius) - edge));
    sums[0] += from[0] * repulsion;
    sums[1] += from[1] * repulsion;
    sums[2] += from[2] * repulsion;
  }
  return lane_sums(sums);
}

static void separate(void *context, LepidaBlock block) {
  const LepidaFlockPass pass = *(const LepidaFlockPass *)context;
  const LepidaSpatialHash grid = *pass.grid;
  Half forces[LEPIDA_BLOCK];
  for (size_t index = block.first, end = block.first + block.count; index < end;) {
    if (grid.buckets[index] & LEPIDA_HASH_OUTSIDE) {
      forces[index++ - block.first] = (Half){0};
      continue;
    }
    Sample sample;
    sample_neighbors(&grid, pass.step_key, index, end, &sample);
    prefetch_row(&grid, index, 3);
    for (; index < sample.end; index++) {
      __builtin_prefetch(&pass.forces[grid.sorted_entries[index]], 1);
      forces[index - block.first] = separation_at(&grid, &sample, index, pass.radius);
    }
  }
  for (size_t i = 0; i < block.count; i++) {
    const Half squares = forces[i] * forces[i];
    const float length = sqrtf(squares[0] + squares[1] + squares[2]);
    forces[i] *= pass.separation / LEPIDA_MAX(length, 1);
  }
  store_forces(&pass, block, forces);
}

// Cohesion and alignment both steer to a neighbourhood mean, so they share one `goal`: a weighted
// sum of position and velocity. Positions are relative to the group's first, for precision.
typedef struct Neighbors {
  Wide positions[ROWS][3], goals[ROWS][3], weights[ROWS];
} Neighbors;

static inline Half attraction_at(const Neighbors *neighbors, int row_count, Half position,
                                 Half goal, float radius) {
  Wide sums[4] = {0};
  for (int i = 0; i < row_count; i++) {
    const Wide *other = neighbors->positions[i];
    const Wide to[] = {other[0] - position[0], other[1] - position[1], other[2] - position[2]};
    const Wide squares = to[0] * to[0] + to[1] * to[1] + to[2] * to[2];
    const Mask is_near = IS_NEGATIVE((Mask)(squares - radius * radius) & -(Mask)squares); // not 0
    sums[0] += WHERE(is_near, neighbors->goals[i][0]);
    sums[1] += WHERE(is_near, neighbors->goals[i][1]);
    sums[2] += WHERE(is_near, neighbors->goals[i][2]);
    sums[3] += WHERE(is_near, neighbors->weights[i]);
  }
  const Half sum = lane_sums(sums);
  const float count = sum[3];
  return (sum - count * goal) * (1 / LEPIDA_MAX(count, 1));
}

static inline Half vector_at(const LepidaSpatialHash *grid, int component, size_t index) {
  float *const *xyz = &grid->components[component];
  return (Half){xyz[0][index], xyz[1][index], xyz[2][index]};
}

static void attract(void *context, LepidaBlock block) {
  const LepidaFlockPass pass = *(const LepidaFlockPass *)context;
  const LepidaSpatialHash grid = *pass.grid;
  Half forces[LEPIDA_BLOCK];
  for (size_t index = block.first, end = block.first + block.count; index < end;) {
    if (grid.buckets[index] & LEPIDA_HASH_OUTSIDE) {
      forces[index++ - block.first] = (Half){0};
      continue;
    }
    const Half origin = vector_at(&grid, 0, index);
    Sample sample;
    Neighbors neighbors;
    sample_neighbors(&grid, pass.step_key, index, end, &sample);
    for (int i = 0; i < sample.row_count; i++) {
      Wide velocities[3];
      neighbors.weights[i] = WHERE(IS_NEGATIVE(IN_USE(&sample, i)), sample.weights[i] - (Wide){0});
      read_window(&grid, 0, sample.firsts[i], neighbors.positions[i]);
      read_window(&grid, 3, sample.firsts[i], velocities);
#pragma GCC unroll 3
      for (int axis = 0; axis < 3; axis++) {
        neighbors.goals[i][axis] =
            neighbors.weights[i] * ((neighbors.positions[i][axis] - origin[axis]) * pass.cohesion +
                                    velocities[axis] * pass.alignment);
      }
    }
    for (; index < sample.end; index++) {
      prefetch_row(&grid, index, 6);
      __builtin_prefetch(&pass.forces[grid.sorted_entries[index]], 1);
      const Half position = vector_at(&grid, 0, index);
      const Half goal =
          (position - origin) * pass.cohesion + vector_at(&grid, 3, index) * pass.alignment;
      forces[index - block.first] =
          attraction_at(&neighbors, sample.row_count, position, goal, pass.radius);
    }
  }
  store_forces(&pass, block, forces);
}

const LepidaFlockKernels LEPIDA_KERNELS(lepida_flock_kernels) = {separate, attract};
