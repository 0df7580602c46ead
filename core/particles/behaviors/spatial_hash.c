#include "particles/behaviors/spatial_hash.h"

#include "particles/state/vec3_block.h"

enum { MIN_BUCKETS = 4096, PARTITIONS = 64, BATCH = 8 * LEPIDA_BLOCK };

// A swarm too large for the cache has its size estimated, from a sample of its rows.
enum { MAX_CACHED = 16384, SIZE_SAMPLES = 256 };

// The slabs repeat after this many cells.
enum { SLAB_CYCLE = 32 };

// In place of the bucket of a row that is left out.
static const uint32_t ABSENT = UINT32_MAX;

// An entry is a position, the bits of a bucket, and then perhaps a velocity.
enum { BUCKET_WORD = 3, PREFETCH_WORDS = 32 };

typedef float Floats __attribute__((vector_size(16)));
typedef int32_t Ints __attribute__((vector_size(16)));
typedef uint32_t Words __attribute__((vector_size(16)));

typedef struct Builder {
  LepidaSpatialHash *grid;
  const LepidaColumns *columns;
  uint32_t *row_entries;
  LepidaHashOptions options;
  size_t component_count;
  int shift; // from a bucket to its partition
  uint32_t offsets[PARTITIONS + 1];
  uint32_t first; // of the partition that is being gathered by all threads
} Builder;

// The fraction keeps cell boundaries off the origin and the ground, where swarms cluster.
static inline uint32_t cell_of(float coordinate, float inv_cell_size) {
  const float unclamped = coordinate * inv_cell_size + 0.37F;
  const float cells = LEPIDA_CLAMP(unclamped, -0x1p30F, 0x1p30F);
  const int32_t truncated = (int32_t)cells;
  return (uint32_t)(truncated - (cells < (float)truncated));
}

// Estimates the cells along each axis of the swarm's bounding box. Outliers only share buckets.
static void estimate_size(const LepidaColumns *columns, float inv_cell_size, double cells[3]) {
  const size_t stride = columns->rows / SIZE_SAMPLES + 1;
  for (int axis = 0; axis < 3; axis++) {
    int32_t min = INT32_MAX;
    int32_t max = INT32_MIN;
    for (size_t row = 0; row < columns->rows; row += stride) {
      if (lepida_columns_alive(columns, row)) {
        const int32_t cell =
            (int32_t)cell_of(columns->floats[LEPIDA_POSITION + axis][row], inv_cell_size);
        min = LEPIDA_MIN(min, cell);
        max = LEPIDA_MAX(max, cell);
      }
    }
    cells[axis] = fmax((double)max - min, 0) + 4; // with the neighbours at each side
  }
}

// Cells are laid out in rows and layers if they fill the table at most a few times over, which
// keeps neighbours together in cache. Otherwise the strides are powers of the plastic number, whose
// multiples are evenly spread (a low-discrepancy sequence).
static void choose_layout(Builder *builder) {
  LepidaSpatialHash *grid = builder->grid;
  const size_t count = builder->columns->rows - builder->columns->dead;
  double cells[] = {INFINITY, INFINITY, INFINITY};
  if (count > MAX_CACHED) {
    estimate_size(builder->columns, 1 / builder->options.cell_size, cells);
  }
  const double layer = cells[0] * cells[1];
  const double wanted = fmax(fmin(layer * cells[2], (double)count), MIN_BUCKETS);
  size_t buckets = PARTITIONS;
  for (; (double)buckets < wanted; buckets *= 2) {
    builder->shift++;
  }
  const double size = (double)buckets;
  const bool is_compact = 4 * layer <= size && layer * cells[2] <= 4 * size;
  grid->mask = (uint32_t)(buckets - 1);
  grid->strides[0] = is_compact ? (uint32_t)cells[0] : (uint32_t)(0.7548776662 * size) | 1;
  grid->strides[1] = is_compact ? (uint32_t)layer : (uint32_t)(0.5698402910 * size) | 1;
}

// Writes each row's bucket to `row_entries`.
static void find_buckets(const Builder *builder, LepidaBlock block) {
  const LepidaSpatialHash grid = *builder->grid;
  const LepidaVec3Columns p = lepida_vec3_columns(builder->columns, LEPIDA_POSITION, block);
  const LepidaVec3Columns v = lepida_vec3_columns(builder->columns, LEPIDA_VELOCITY, block);
  const float lead = builder->options.lead;
  const float *lifetimes = builder->columns->floats[LEPIDA_LIFETIME] + block.first;
  const float inv_cell_size = 1 / builder->options.cell_size;
  const int32_t thickness = (int32_t)(SLAB_CYCLE / builder->options.period);
  const uint32_t slab_start = builder->options.phase * (uint32_t)thickness;
  uint32_t *buckets = builder->row_entries + block.first;
  LEPIDA_IVDEP
  for (size_t i = 0; i < block.count; i++) {
    const uint32_t z = cell_of(p.z[i] + v.z[i] * lead, inv_cell_size);
    const uint32_t sum = grid.mask / 2 + cell_of(p.x[i] + v.x[i] * lead, inv_cell_size) +
                         cell_of(p.y[i] + v.y[i] * lead, inv_cell_size) * grid.strides[0] +
                         z * grid.strides[1];
    const bool is_outside = (int32_t)((z - slab_start) % SLAB_CYCLE) >= thickness;
    const bool is_far = (int32_t)((z - slab_start + 1) % SLAB_CYCLE) >= thickness + 2;
    buckets[i] = (sum & grid.mask) | (is_outside ? LEPIDA_HASH_OUTSIDE : 0) |
                 ((is_far | (lifetimes[i] == LEPIDA_DEAD)) ? ABSENT : 0);
  }
}

// Lists the rows of a batch that are not left out, and returns how many there are.
static size_t list_present(const uint32_t *buckets, size_t count, uint16_t *indices) {
  size_t found = 0;
  for (size_t i = 0; i < count; i++) {
    indices[found] = (uint16_t)i;
    found += buckets[i] != ABSENT;
  }
  return found;
}

static LepidaBlock rows_of(const Builder *builder, size_t batch) {
  return (LepidaBlock){.first = batch * BATCH,
                       .count = LEPIDA_MIN(BATCH, builder->columns->rows - batch * BATCH)};
}

// Counts a batch's rows by partition, and leaves each row's bucket in `row_entries`.
static void count_batch(void *context, size_t batch) {
  const Builder *builder = context;
  const LepidaBlock rows = rows_of(builder, batch);
  find_buckets(builder, rows);
  const uint32_t *buckets = builder->row_entries + rows.first;
  const uint32_t mask = builder->grid->mask;
  const int shift = builder->shift;
  // Consecutive rows use different counters, so that one need not wait for the last.
  uint32_t counts[4][PARTITIONS] = {0};
#pragma GCC unroll 4
  for (size_t i = 0; i < rows.count; i++) {
    counts[i % 4][(buckets[i] & mask) >> shift] += buckets[i] != ABSENT;
  }
  for (size_t i = 0; i < PARTITIONS; i++) {
    builder->grid->histograms[batch * PARTITIONS + i] =
        counts[0][i] + counts[1][i] + counts[2][i] + counts[3][i];
  }
}

// Replaces each count by the index of that batch's first entry in that partition.
static void prefix_sum(Builder *builder, size_t batches) {
  uint32_t total = 0;
  for (size_t partition = 0; partition < PARTITIONS; partition++) {
    for (size_t batch = 0; batch < batches; batch++) {
      uint32_t *slot = &builder->grid->histograms[batch * PARTITIONS + partition];
      const uint32_t count = *slot;
      *slot = total;
      total += count;
    }
    builder->offsets[partition + 1] = total;
  }
  builder->grid->count = total;
}

static void scatter_batch(void *context, size_t batch) {
  const Builder builder = *(const Builder *)context;
  const LepidaBlock rows = rows_of(&builder, batch);
  const LepidaVec3Columns p = lepida_vec3_columns(builder.columns, LEPIDA_POSITION, rows);
  const LepidaVec3Columns v = lepida_vec3_columns(builder.columns, LEPIDA_VELOCITY, rows);
  const size_t words = builder.component_count + 1;
  const uint32_t mask = builder.grid->mask;
  const float jitter = builder.options.cell_size * 0x1p-42F;
  float *entries = builder.grid->entries;
  uint32_t *row_entries = builder.row_entries + rows.first;
  uint32_t cursors[PARTITIONS];
  memcpy(cursors, &builder.grid->histograms[batch * PARTITIONS], sizeof cursors);
  uint16_t indices[BATCH];
  const size_t count = list_present(row_entries, rows.count, indices);
  for (size_t j = 0; j < count; j++) {
    // NOLINTNEXTLINE(clang-analyzer-core.uninitialized.Assign): `count` are listed
    const size_t i = indices[j];
    const uint32_t bucket = row_entries[i];
    const uint32_t index = cursors[(bucket & mask) >> builder.shift]++;
    row_entries[i] = index | (bucket & LEPIDA_HASH_OUTSIDE);
    float *entry = &entries[index * words];
    __builtin_prefetch(entry + PREFETCH_WORDS, 1);
    const Words noise = (uint32_t)(rows.first + i) * (Words){0xd1b54a33, 0xabc98389, 0x8cb92ba7};
    const Floats velocity = {v.x[i], v.y[i], v.z[i]};
    const Floats position = (Floats){p.x[i], p.y[i], p.z[i]} + velocity * builder.options.lead +
                            jitter * __builtin_convertvector((Ints)noise, Floats);
    memcpy(entry, &position, sizeof position);
    memcpy(&entry[BUCKET_WORD], &bucket, sizeof bucket);
    if (words > 4) {
      memcpy(&entry[4], &velocity, sizeof(vec3s));
    }
  }
}

static uint32_t bucket_of(const float *entry) {
  uint32_t bucket;
  memcpy(&bucket, &entry[BUCKET_WORD], sizeof bucket);
  return bucket;
}

// Copies the components of a range of sorted indices out of their entries.
static void gather(const Builder *builder, size_t first, size_t last) {
  const LepidaSpatialHash grid = *builder->grid;
  const size_t words = builder->component_count + 1;
  for (size_t i = first; i < last; i++) {
    const float *entry = &grid.entries[grid.sorted_entries[i] * words];
    grid.buckets[i] = bucket_of(entry);
    for (size_t component = 0; component < 3; component++) {
      grid.components[component][i] = entry[component];
    }
    for (size_t component = 3; words > 4 && component < 6; component++) {
      grid.components[component][i] = entry[1 + component];
    }
  }
  for (int axis = 0; axis < 3; axis++) {
    float *values = grid.components[axis];
    for (size_t i = first; i < last; i++) {
      values[i] = LEPIDA_CLAMP(values[i], -1e18F, 1e18F);
    }
  }
}

static void gather_block(void *context, LepidaBlock block) {
  const Builder *builder = context;
  gather(builder, builder->first + block.first, builder->first + block.first + block.count);
}

// A partition with so much of the swarm is shared out among the threads, where that is possible.
static bool is_large(const Builder *builder, size_t partition) {
  return builder->offsets[partition + 1] - builder->offsets[partition] > builder->grid->count / 4;
}

// A stable counting sort, so each bucket is in id order.
static void sort_partition(void *context, size_t partition) {
  const Builder *builder = context;
  const LepidaSpatialHash grid = *builder->grid;
  const uint32_t first = builder->offsets[partition];
  const uint32_t last = builder->offsets[partition + 1];
  const size_t words = builder->component_count + 1;
  const size_t width = (size_t)1 << builder->shift;
  uint32_t *starts = grid.starts + 1;
  memset(&starts[partition * width], 0, width * sizeof *starts);
  for (uint32_t index = first; index < last; index++) {
    starts[bucket_of(&grid.entries[index * words]) & grid.mask]++;
  }
  uint32_t end = first;
  for (size_t bucket = partition * width; bucket < (partition + 1) * width; bucket++) {
    starts[bucket] = end += starts[bucket];
  }
  for (uint32_t index = last; index-- > first;) {
    grid.sorted_entries[--starts[bucket_of(&grid.entries[index * words]) & grid.mask]] = index;
  }
  if (!is_large(builder, partition)) {
    gather(builder, first, last);
  }
}

static bool reserve(LepidaSpatialHash *grid, size_t rows, size_t batches, size_t component_count,
                    LepidaError *error) {
  // The table's size and the count vary from step to step, so reserve the most that they can be.
  bool ok = LEPIDA_RESERVE(grid->starts, LEPIDA_MAX(2 * rows, MIN_BUCKETS) + 3, error) &&
            LEPIDA_RESERVE(grid->entries, rows * (component_count + 1) + PREFETCH_WORDS, error) &&
            LEPIDA_RESERVE(grid->histograms, batches * PARTITIONS, error) &&
            LEPIDA_RESERVE(grid->sorted_entries, rows, error) &&
            LEPIDA_RESERVE(grid->buckets, rows, error);
  for (size_t component = 0; ok && component < component_count; component++) {
    ok = LEPIDA_RESERVE(grid->components[component], rows + LEPIDA_HASH_WINDOW, error);
  }
  return ok;
}

bool lepida_spatial_hash_build(LepidaSpatialHash *grid, const LepidaColumns *columns,
                               LepidaHashOptions options, uint32_t *row_entries,
                               LepidaWorkers *workers, LepidaError *error) {
  Builder builder = {grid, columns, row_entries, options, options.with_velocities ? 6 : 3};
  choose_layout(&builder);
  const size_t batches = (columns->rows + BATCH - 1) / BATCH;
  if (!reserve(grid, columns->rows, batches, builder.component_count, error)) {
    return false;
  }
  lepida_workers_run_indexed(workers, batches, columns->rows, count_batch, &builder);
  prefix_sum(&builder, batches);
  lepida_workers_run_indexed(workers, batches, columns->rows, scatter_batch, &builder);
  lepida_workers_run_indexed(workers, PARTITIONS, grid->count, sort_partition, &builder);
  for (size_t partition = 0; partition < PARTITIONS; partition++) {
    if (is_large(&builder, partition)) {
      builder.first = builder.offsets[partition];
      lepida_workers_run(workers, builder.offsets[partition + 1] - builder.first, gather_block,
                         &builder);
    }
  }
  for (size_t component = 0; component < builder.component_count; component++) {
    memset(&grid->components[component][grid->count], 0, LEPIDA_HASH_WINDOW * sizeof(float));
  }
  grid->starts[0] = 0;
  grid->starts[grid->mask + 2] = grid->starts[grid->mask + 3] = (uint32_t)grid->count;
  return true;
}

void lepida_spatial_hash_free(LepidaSpatialHash *grid) {
  lepida_free(grid->starts);
  lepida_free(grid->entries);
  lepida_free(grid->histograms);
  lepida_free(grid->sorted_entries);
  lepida_free(grid->buckets);
  for (size_t component = 0; component < LEPIDA_COUNT(grid->components); component++) {
    lepida_free(grid->components[component]);
  }
}
