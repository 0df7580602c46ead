#include "render/raster/pose_rows.h"

#include <stdatomic.h>

// The samples are runs of rows, evenly spaced.
enum { RUN = 4, RUNS = LEPIDA_GRID_SAMPLES / RUN };

// With this many rows for each cell, it is cheaper to fill every cell of the coarsest LOD than to
// find out which are needed.
enum { ROWS_PER_FILLED_CELL = 32 };

// Beside the bits of the LODs.
enum { NEEDS_OWN_ENTRY = 1 << LEPIDA_MAX_LODS };

void lepida_pose_inputs_init(LepidaPoseInputs *inputs, const LepidaRenderable *renderable,
                             LepidaSimd simd) {
  LepidaInputReader *reader = &inputs->reader;
  lepida_input_reader_init(reader, renderable, false, simd);
  inputs->count = 0;
  inputs->has_velocity = false;
  for (int i = 0; i < reader->layout.field_count; i++) {
    const LepidaInstanceField *field = &reader->layout.fields[i];
    for (int k = 0; k < field->width && lepida_input_may_vary(reader, field); k++) {
      inputs->list[inputs->count++] = (LepidaPoseInput){field, k};
    }
    inputs->has_velocity |= field->kind == LEPIDA_FIELD_VELOCITY;
  }
}

// Writes input `n` of row `i` to values[n * per_input + i * per_row].
static void read_inputs(const LepidaPoseInputs *inputs, LepidaBlock rows, const LepidaPoses *poses,
                        float *values, size_t per_input, size_t per_row) {
  for (int n = 0; n < inputs->count; n++) {
    lepida_input_read(&inputs->reader, inputs->list[n].field, inputs->list[n].component, rows,
                      poses, 0, &values[(size_t)n * per_input], per_row);
  }
}

size_t lepida_pose_inputs_sample(const LepidaPoseInputs *inputs, float *points) {
  const LepidaSwarm *swarm = inputs->reader.renderable->swarm;
  const size_t rows = swarm->columns.rows;
  const size_t width = (size_t)inputs->count;
  const size_t spacing = LEPIDA_MAX((rows + RUNS - 1) / RUNS, RUN);
  LepidaPoses poses;
  size_t count = 0;
  for (size_t first = 0; first < rows; first += spacing) {
    const LepidaBlock run = {.first = first, .count = LEPIDA_MIN(RUN, rows - first)};
    if (inputs->has_velocity) {
      lepida_pose_positions(swarm, run, inputs->reader.simd, &poses);
    }
    const float *read = &points[count * width];
    read_inputs(inputs, run, &poses, &points[count * width], 1, width);
    for (size_t i = 0; i < run.count; i++) {
      if (lepida_columns_alive(&swarm->columns, first + i)) {
        memmove(&points[count++ * width], &read[i * width], width * sizeof *points);
      }
    }
  }
  return count;
}

typedef struct Job {
  LepidaPoseRows *rows;
  const LepidaFrame *frame;
  const LepidaDrawItem *item;
  const LepidaPoseInputs *inputs;
  const LepidaPoseGrid *grid;
  int view_count;
  uint32_t needs_of_band[LEPIDA_CULLED + 1];
  uint8_t filled_bands; // in the bands before this, a particle needs no more than its cell
  uint32_t *entries;
  atomic_size_t own_count;
} Job;

// The rows of a block that need their own entries.
typedef struct Owners {
  size_t count;
  uint16_t rows[LEPIDA_BLOCK];
  uint32_t needs[LEPIDA_BLOCK];
} Owners;

static bool has_native_rows(const Job *job, LepidaBlock block, const uint8_t *const *bands) {
  for (int view = 0; view < job->view_count; view++) {
    for (size_t i = 0; i < block.count; i++) {
      if (job->needs_of_band[bands[view][i]]) {
        return true;
      }
    }
  }
  return false;
}

// If the entries do not fit, they are only counted.
static void add_own_entries(Job *job, LepidaBlock block, const Owners *owners, const float *columns,
                            uint32_t *entries) {
  LepidaPoseRows *rows = job->rows;
  const size_t width = (size_t)job->inputs->count;
  const size_t first = atomic_fetch_add(&job->own_count, owners->count);
  rows->own_runs[block.index] =
      (LepidaEntryRun){job->grid->cell_count + (uint32_t)first, (uint32_t)owners->count};
  for (size_t k = 0; first + owners->count <= rows->own_capacity && k < owners->count; k++) {
    const size_t i = owners->rows[k];
    entries[i] = job->grid->cell_count + (uint32_t)(first + k);
    rows->levels[entries[i]] = owners->needs[k];
    for (size_t n = 0; n < width; n++) {
      rows->own_points[(first + k) * width + n] = columns[n * LEPIDA_BLOCK + i];
    }
  }
}

static void assign_block(void *context, LepidaBlock block) {
  Job *job = context;
  uint32_t *entries = &job->entries[block.first];
  const uint8_t *bands[LEPIDA_MAX_VIEWS];
  for (int view = 0; view < job->view_count; view++) {
    bands[view] = lepida_frame_block(job->frame, job->item, block.index, view)->bands;
  }
  if (!has_native_rows(job, block, bands)) {
    memset(entries, 0, block.count * sizeof *entries);
    job->rows->own_runs[block.index] = (LepidaEntryRun){0};
    return;
  }
  LepidaPoses poses;
  if (job->inputs->has_velocity) {
    lepida_pose_cached_positions(job->item->renderable.swarm, block, &poses);
  }
  float *columns = &job->rows->columns[block.worker * (size_t)job->inputs->count * LEPIDA_BLOCK];
  read_inputs(job->inputs, block, &poses, columns, LEPIDA_BLOCK, 1);
  const LepidaGridKernels *kernels = lepida_grid_kernels(job->inputs->reader.simd);
  kernels->find_cells(job->grid, columns, LEPIDA_BLOCK, block.count, entries);
  uint16_t pending[LEPIDA_BLOCK];
  const size_t pending_count = kernels->list_pending(entries, bands, job->view_count,
                                                     job->filled_bands, block.count, pending);
  uint32_t *levels = job->rows->levels;
  Owners owners;
  owners.count = 0;
  for (const uint16_t *row = pending; row < pending + pending_count; row++) {
    const uint32_t cell = entries[*row];
    uint32_t needs = 0;
    for (int view = 0; view < job->view_count; view++) {
      needs |= job->needs_of_band[bands[view][*row]];
    }
    if (cell == LEPIDA_NO_CELL || needs >= NEEDS_OWN_ENTRY) {
      entries[*row] = 0;
      owners.rows[owners.count] = *row;
      owners.needs[owners.count] = needs;
      owners.count += needs != 0;
    } else if (needs & ~__atomic_load_n(&levels[cell], __ATOMIC_RELAXED)) {
      __atomic_fetch_or(&levels[cell], needs, __ATOMIC_RELAXED);
    }
  }
  add_own_entries(job, block, &owners, columns, entries);
}

// Returns the LODs that every cell is filled for.
static uint32_t plan_bands(Job *job, int first_own_band) {
  const LepidaDrawItem *item = job->item;
  const size_t enough = ROWS_PER_FILLED_CELL * (size_t)job->grid->cell_count;
  const int coarsest = item->lod_table.bands[0].level;
  size_t sharers = 0;
  int filled_bands = 0;
  for (int i = 0; i < item->lod_table.count; i++) {
    const LepidaLodBand *band = &item->lod_table.bands[i];
    if (band->path != LEPIDA_PATH_NATIVE) {
      continue;
    }
    job->needs_of_band[i] = 1U << band->level | (i >= first_own_band ? NEEDS_OWN_ENTRY : 0);
    for (int view = 0; view < job->view_count && i < first_own_band && band->level == coarsest;
         view++) {
      sharers += item->batches[view][i].count;
      filled_bands = i + 1;
    }
  }
  job->filled_bands = (uint8_t)(sharers >= enough ? filled_bands : 0);
  return job->filled_bands > 0 ? 1U << coarsest : 0;
}

bool lepida_pose_rows_assign(LepidaPoseRows *rows, const LepidaFrame *frame,
                             const LepidaDrawItem *item, const LepidaPoseInputs *inputs,
                             const LepidaPoseGrid *grid, int first_own_band, uint32_t *entries,
                             LepidaError *error) {
  LepidaWorkers *workers = frame->setup.workers;
  const size_t width = (size_t)inputs->count;
  const size_t threads = (size_t)lepida_workers_threads(workers);
  const size_t row_count = item->renderable.swarm->columns.rows;
  Job job = {rows, frame, item, inputs, grid, item->casts_shadows ? frame->view_count : 1};
  job.entries = entries;
  const uint32_t filled_levels = plan_bands(&job, first_own_band);
  // How many particles need their own entry is known only afterwards, so the first run may
  // overflow.
  for (size_t capacity = LEPIDA_MAX(rows->own_capacity, LEPIDA_BLOCK);;
       capacity = rows->own_count + rows->own_count / 2) {
    if (!LEPIDA_RESERVE(rows->columns, threads * width * LEPIDA_BLOCK, error) ||
        !LEPIDA_RESERVE(rows->own_runs, lepida_block_count(row_count), error) ||
        !LEPIDA_RESERVE_SPARE(rows->levels, grid->cell_count + capacity, error) ||
        !LEPIDA_RESERVE(rows->own_points, capacity * width, error)) {
      return false;
    }
    for (size_t cell = 0, end = grid->cell_count; cell < end; cell++) {
      rows->levels[cell] = filled_levels;
    }
    rows->own_capacity = capacity;
    atomic_store(&job.own_count, 0);
    lepida_workers_run(workers, row_count, assign_block, &job);
    rows->own_count = atomic_load(&job.own_count);
    if (rows->own_count <= capacity) {
      return true;
    }
  }
}

void lepida_pose_rows_free(LepidaPoseRows *rows) {
  lepida_free(rows->levels);
  lepida_free(rows->own_runs);
  lepida_free(rows->own_points);
  lepida_free(rows->columns);
}
