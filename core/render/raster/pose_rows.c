#include "render/raster/pose_rows.h"

// The samples are runs of rows, evenly spaced.
enum { RUN = 4, RUNS = LEPIDA_GRID_SAMPLES / RUN };

// Beside the bits of the LODs.
enum { NEEDS_OWN_ENTRY = 1 << LEPIDA_MAX_LODS };

void lepida_pose_inputs_init(LepidaPoseInputs *inputs, const LepidaRenderable *renderable) {
  LepidaInputReader *reader = &inputs->reader;
  lepida_input_reader_init(reader, renderable, false);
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

size_t lepida_pose_inputs_sample(const LepidaPoseInputs *inputs, LepidaSimd simd, float *points) {
  const LepidaSwarm *swarm = inputs->reader.renderable->swarm;
  const size_t rows = swarm->columns.rows;
  const size_t width = (size_t)inputs->count;
  const size_t spacing = LEPIDA_MAX((rows + RUNS - 1) / RUNS, RUN);
  LepidaPoses poses;
  size_t count = 0;
  for (size_t first = 0; first < rows; first += spacing) {
    const LepidaBlock run = {.first = first, .count = LEPIDA_MIN(RUN, rows - first)};
    if (inputs->has_velocity) {
      lepida_pose_positions(swarm, run, simd, &poses);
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
  uint32_t needs_of_band[LEPIDA_CULLED + 1];
  uint32_t *entries;
  atomic_size_t own_count;
} Job;

// Writes what each row needs in all views together, and returns whether any needs something.
static bool find_needs(const Job *job, LepidaBlock block, uint32_t *needs) {
  memset(needs, 0, block.count * sizeof *needs);
  uint32_t any = 0;
  for (int view = 0; view < (job->item->casts_shadows ? job->frame->view_count : 1); view++) {
    const uint8_t *bands = lepida_frame_block(job->frame, job->item, block.index, view)->bands;
    for (size_t i = 0; i < block.count; i++) {
      needs[i] |= job->needs_of_band[bands[i]];
      any |= needs[i];
    }
  }
  return any != 0;
}

// If the entries do not fit, they are only counted.
static void add_own_entries(Job *job, const uint16_t *owners, size_t count, const uint32_t *needs,
                            const float *columns, uint32_t *entries) {
  LepidaPoseRows *rows = job->rows;
  const size_t width = (size_t)job->inputs->count;
  const size_t first = atomic_fetch_add(&job->own_count, count);
  for (size_t k = 0, own = first; first + count <= rows->own_capacity && k < count; k++, own++) {
    const size_t i = owners[k];
    entries[i] = job->grid->cell_count + (uint32_t)own;
    rows->own_levels[own] = needs[i];
    for (size_t n = 0; n < width; n++) {
      rows->own_points[own * width + n] = columns[n * LEPIDA_BLOCK + i];
    }
  }
}

static void assign_block(void *context, LepidaBlock block) {
  Job *job = context;
  uint32_t *entries = &job->entries[block.first];
  uint32_t needs[LEPIDA_BLOCK];
  if (!find_needs(job, block, needs)) {
    memset(entries, 0, block.count * sizeof *entries);
    return;
  }
  LepidaPoses poses;
  if (job->inputs->has_velocity) {
    lepida_pose_cached_positions(job->item->renderable.swarm, block, &poses);
  }
  float *columns = &job->rows->columns[block.worker * (size_t)job->inputs->count * LEPIDA_BLOCK];
  read_inputs(job->inputs, block, &poses, columns, LEPIDA_BLOCK, 1);
  if (job->grid->cell_count > 0) {
    lepida_grid_kernels(lepida_workers_simd(job->frame->setup.workers))
        ->find_cells(job->grid, columns, LEPIDA_BLOCK, block.count, entries);
  } else {
    memset(entries, 0xff, block.count * sizeof *entries);
  }
  _Atomic uint32_t *cell_levels = job->rows->cell_levels;
  uint16_t owners[LEPIDA_BLOCK];
  size_t owner_count = 0;
  for (size_t i = 0; i < block.count; i++) {
    const uint32_t cell = entries[i];
    if (cell == LEPIDA_NO_CELL || needs[i] >= NEEDS_OWN_ENTRY) {
      entries[i] = 0;
      owners[owner_count] = (uint16_t)i;
      owner_count += needs[i] != 0;
    } else if (needs[i] & ~atomic_load_explicit(&cell_levels[cell], memory_order_relaxed)) {
      atomic_fetch_or_explicit(&cell_levels[cell], needs[i], memory_order_relaxed);
    }
  }
  add_own_entries(job, owners, owner_count, needs, columns, entries);
}

bool lepida_pose_rows_assign(LepidaPoseRows *rows, const LepidaFrame *frame,
                             const LepidaDrawItem *item, const LepidaPoseInputs *inputs,
                             const LepidaPoseGrid *grid, int first_own_band, uint32_t *entries,
                             LepidaError *error) {
  LepidaWorkers *workers = frame->setup.workers;
  const size_t width = (size_t)inputs->count;
  if (!LEPIDA_RESERVE(rows->cell_levels, grid->cell_count + 1, error) ||
      !LEPIDA_RESERVE(rows->columns, (size_t)lepida_workers_threads(workers) * width * LEPIDA_BLOCK,
                      error)) {
    return false;
  }
  memset((void *)rows->cell_levels, 0, grid->cell_count * sizeof *rows->cell_levels);
  Job job = {rows, frame, item, inputs, grid, .entries = entries};
  for (int i = 0; i < item->lod_table.count; i++) {
    const LepidaLodBand *band = &item->lod_table.bands[i];
    if (band->path == LEPIDA_PATH_NATIVE) {
      job.needs_of_band[i] = 1U << band->level | (i >= first_own_band ? NEEDS_OWN_ENTRY : 0);
    }
  }
  // How many particles need their own entry is known only afterwards, so the first run may
  // overflow.
  for (size_t capacity = LEPIDA_MAX(rows->own_capacity, LEPIDA_BLOCK);;
       capacity = rows->own_count + rows->own_count / 4) {
    if (!LEPIDA_RESERVE(rows->own_levels, capacity, error) ||
        !LEPIDA_RESERVE(rows->own_points, capacity * width, error)) {
      return false;
    }
    rows->own_capacity = capacity;
    atomic_store(&job.own_count, 0);
    lepida_workers_run(workers, item->renderable.swarm->columns.rows, assign_block, &job);
    rows->own_count = atomic_load(&job.own_count);
    if (rows->own_count <= capacity) {
      return true;
    }
  }
}

void lepida_pose_rows_free(LepidaPoseRows *rows) {
  lepida_free((void *)rows->cell_levels);
  lepida_free(rows->own_levels);
  lepida_free(rows->own_points);
  lepida_free(rows->columns);
}
