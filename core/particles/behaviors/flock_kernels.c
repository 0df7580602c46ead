#include "particles/behaviors/flock_kernels.h"

#include "base/kernel_math.h"

// The neighbours of one window go side by side. It is the same sum at every SIMD level.
typedef float Wide __attribute__((vector_size(LEPIDA_GRID_WINDOW * sizeof(float))));
typedef int32_t Mask __attribute__((vector_size(sizeof(Wide))));

#define WHERE(condition, value) ((Wide)((condition) & (Mask)(value)))

typedef struct Window {
  uint32_t first;
  float count; // of all that it stands for, which may be more or fewer than it holds
} Window;

static inline Window window_of(const LepidaGrid *grid, size_t place, int row, uint32_t luck) {
  const uint32_t bucket = (grid->buckets[place] + (uint32_t)(row % 3 - 1) * grid->strides[0] +
                           (uint32_t)(row / 3 - 1) * grid->strides[1]) &
                          grid->mask;
  const uint32_t first = grid->starts[bucket];
  const int32_t count = (int32_t)(grid->starts[bucket + 3] - first);
  const uint64_t choices = (uint64_t)LEPIDA_MAX(count - LEPIDA_GRID_WINDOW + 1, 0);
  return (Window){first + (uint32_t)(choices * luck >> 32), (float)count};
}

// How much each of a window's lanes counts for.
static inline void weigh(Window window, Wide *weights) {
  const Wide lanes = {0, 1, 2, 3, 4, 5, 6, 7};
  const float each = LEPIDA_MAX(window.count * (1.0F / LEPIDA_GRID_WINDOW), 1);
  *weights = WHERE(lanes < window.count, (Wide){0} + each);
}

static inline void read_offsets(const LepidaGrid *grid, int lane, Window window, size_t place,
                                Wide offsets[3]) {
#pragma GCC unroll 3
  for (int axis = 0; axis < 3; axis++) {
    memcpy(&offsets[axis], &grid->lanes[lane + axis][window.first], sizeof(Wide));
    offsets[axis] -= grid->lanes[lane + axis][place];
  }
}

static inline float total(const Wide *wide) {
  const Wide w = *wide;
  return ((w[0] + w[4]) + (w[2] + w[6])) + ((w[1] + w[5]) + (w[3] + w[7]));
}

static void separate(void *context, LepidaBlock block) {
  const LepidaNeighborhood *around = context;
  const LepidaGrid grid = *around->grid;
  const float radius = around->radius;
  const float edge = 1 / radius;
  for (size_t place = block.first; place < block.first + block.count; place++) {
    const uint32_t luck = (uint32_t)lepida_key(around->moment, place);
    Wide sums[3] = {0};
#pragma GCC unroll 9
    for (int row = 0; row < 9; row++) {
      const Window window = window_of(&grid, place, row, luck);
      Wide to[3];
      Wide weights;
      read_offsets(&grid, 0, window, place, to);
      weigh(window, &weights);
      // A neighbour pushes with radius / distance, less what makes that 0 at the edge.
      const Wide squares = to[0] * to[0] + to[1] * to[1] + to[2] * to[2];
      const Mask is_near = squares < radius * radius;
      const Wide pushes = weights * (radius / (squares + 1e-9F * radius * radius) - edge);
      sums[0] -= WHERE(is_near, to[0] * pushes);
      sums[1] -= WHERE(is_near, to[1] * pushes);
      sums[2] -= WHERE(is_near, to[2] * pushes);
    }
    const float sum[] = {total(&sums[0]), total(&sums[1]), total(&sums[2])};
    const float length = sqrtf(sum[0] * sum[0] + sum[1] * sum[1] + sum[2] * sum[2]);
    const float scale = around->separation / LEPIDA_MAX(length, 1);
    around->pushes[place] = (vec3s){{sum[0] * scale, sum[1] * scale, sum[2] * scale}};
  }
}

static void follow(void *context, LepidaBlock block) {
  const LepidaNeighborhood *around = context;
  const LepidaGrid grid = *around->grid;
  const float reach = around->radius * around->radius;
  const float pull = around->cohesion / around->radius;
  const float alignment = around->alignment;
  for (size_t place = block.first; place < block.first + block.count; place++) {
    const uint32_t luck = (uint32_t)lepida_key(around->moment, place);
    Wide sums[4] = {0};
#pragma GCC unroll 9
    for (int row = 0; row < 9; row++) {
      const Window window = window_of(&grid, place, row, luck);
      Wide to[3];
      Wide faster[3];
      Wide weights;
      read_offsets(&grid, 0, window, place, to);
      read_offsets(&grid, 3, window, place, faster);
      weigh(window, &weights);
      const Wide squares = to[0] * to[0] + to[1] * to[1] + to[2] * to[2];
      const Mask is_near = (squares < reach) & (squares > 0);
      sums[0] += WHERE(is_near, weights * (to[0] * pull + faster[0] * alignment));
      sums[1] += WHERE(is_near, weights * (to[1] * pull + faster[1] * alignment));
      sums[2] += WHERE(is_near, weights * (to[2] * pull + faster[2] * alignment));
      sums[3] += WHERE(is_near, weights);
    }
    const float neighbors = total(&sums[3]);
    const float each = 1 / LEPIDA_MAX(neighbors, 1);
    around->pushes[place] =
        (vec3s){{total(&sums[0]) * each, total(&sums[1]) * each, total(&sums[2]) * each}};
  }
}

const LepidaFlockKernels LEPIDA_KERNELS(lepida_flock_kernels) = {separate, follow};
