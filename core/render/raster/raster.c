// A task sets up one block of one swarm for all views. Tasks run in rounds, each of which fits the
// arena: the round's patches are drawn into their bins, and the arena is then used again.
#include "render/raster/raster.h"

enum { CACHE_LINE = 64, ROUND_PATCHES = 1 << 18, MAX_SLOTS = 1 << (32 - LEPIDA_PATCH_BITS) };

typedef struct LepidaRasterTask {
  const LepidaDrawItem *group;
  LepidaBlock block;
  uint32_t capacities[LEPIDA_MAX_VIEWS]; // in patches
  size_t arena_offset;                   // 0 if it starts a round
} Task;

static size_t round_up(size_t size, size_t multiple) {
  return (size + multiple - 1) / multiple * multiple;
}

static void *align_to_line(char *memory) {
  return memory + (-(uintptr_t)memory & (CACHE_LINE - 1));
}

static size_t key_count(const LepidaRasterView *view) {
  return (size_t)lepida_bin_count(view->height) * LEPIDA_SIZE_CLASSES;
}

static bool is_native(const LepidaDrawItem *item, int view, int band) {
  return item->lod_table.bands[band].path == LEPIDA_PATH_NATIVE &&
         item->blend == LEPIDA_BLEND_NONE && item->batches[view][band].count > 0;
}

static bool has_native_batches(const LepidaFrame *frame, const LepidaDrawItem *item) {
  bool draws = false;
  for (int view = 0; view < frame->view_count; view++) {
    for (int band = 0; band < item->lod_table.count; band++) {
      draws |= is_native(item, view, band);
    }
  }
  return draws;
}

// ---- Planning

static bool plan_view(LepidaRaster *raster, const LepidaFrame *frame, int index,
                      LepidaError *error) {
  static const vec2s CENTER = {{0, 0}};
  LepidaRasterView *view = &raster->views[index];
  // The camera's patches are lit with every shadow map.
  if (index >= frame->view_count ||
      !(lepida_raster_draws_in(raster, index) || lepida_raster_draws_in(raster, 0))) {
    view->width = view->height = 0;
    return true;
  }
  const bool is_camera = index == 0;
  view->width = is_camera ? frame->setup.width : frame->lighting.shadows[index - 1].size;
  view->height = is_camera ? frame->setup.height : view->width;
  view->samples = is_camera ? frame->setup.samples : 1;
  view->sample_offsets = view->samples > 1 ? frame->setup.sample_offsets : &CENTER;
  // With an odd number of cache lines in a row, the rows of a block do not evict each other.
  view->stride = round_up((size_t)view->width + 3, 16) | 16;
  view->plane_size = view->stride * round_up((size_t)view->height, LEPIDA_BIN_ROWS);
  const size_t count = view->plane_size * (size_t)view->samples;
  return LEPIDA_RESERVE(view->depths, count, error) &&
         (!is_camera ||
          (LEPIDA_RESERVE(view->ids, count, error) &&
           LEPIDA_RESERVE(raster->pixels, count << lepida_frame_is_hdr(frame), error)));
}

static bool prepare_shadings(LepidaRaster *raster, const LepidaFrame *frame,
                             const LepidaPoseTables *tables, LepidaError *error) {
  bool ok = LEPIDA_RESERVE(raster->shadings, frame->item_count, error);
  for (; ok && raster->shading_count < frame->item_count; raster->shading_count++) {
    raster->shadings[raster->shading_count] = (LepidaShading){0};
  }
  for (size_t i = 0; ok && i < frame->item_count; i++) {
    ok = !has_native_batches(frame, &frame->items[i]) ||
         lepida_shading_prepare(&raster->shadings[i], frame, &frame->items[i], &tables[i], error);
  }
  return ok;
}

// Higher bands are nearer, and come first.
static bool plan_batches(LepidaRaster *raster, const LepidaFrame *frame,
                         const LepidaPoseTables *tables, int view, size_t *slots,
                         LepidaError *error) {
  for (size_t i = 0; view < frame->view_count && i < frame->item_count; i++) {
    const LepidaDrawItem *item = &frame->items[i];
    const LepidaShading *shading = &raster->shadings[i];
    for (int band = item->lod_table.count; band-- > 0;) {
      if (!is_native(item, view, band)) {
        continue;
      }
      if (!LEPIDA_RESERVE(raster->batches, round_up(raster->batch_count + 1, 64), error)) {
        return false;
      }
      const int level = item->lod_table.bands[band].level;
      raster->batches[raster->batch_count++] =
          (LepidaRasterBatch){item,
                              shading,
                              &tables[i],
                              &tables[i].levels[level],
                              &shading->cutouts[level],
                              view,
                              band,
                              lepida_raster_projection(frame, item, view),
                              (uint32_t)*slots};
      *slots += view == 0 ? item->batches[view][band].count : 0;
    }
  }
  raster->view_starts[view + 1] = raster->batch_count;
  return true;
}

// Returns the first of a view's batches whose item is not before this one.
static const LepidaRasterBatch *first_batch(const LepidaRaster *raster, int view,
                                            const LepidaDrawItem *item) {
  size_t low = raster->view_starts[view];
  for (size_t high = raster->view_starts[view + 1]; low < high;) {
    const size_t middle = (low + high) / 2;
    if (raster->batches[middle].item < item) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return &raster->batches[low];
}

// Returns where a block's particles start in a batch. The block may be one past the last.
static uint32_t start_in_batch(const LepidaFrame *frame, const LepidaRasterBatch *batch,
                               size_t block) {
  const LepidaDrawItem *item = batch->item;
  return block < lepida_block_count(item->renderable.swarm->columns.rows)
             ? lepida_frame_block(frame, item, block, batch->view)->starts[batch->band]
             : (uint32_t)item->batches[batch->view][batch->band].count;
}

static uint32_t count_in_batch(const LepidaFrame *frame, const LepidaRasterBatch *batch,
                               size_t block) {
  return start_in_batch(frame, batch, block + 1) - start_in_batch(frame, batch, block);
}

// A list takes its patches, and then their entries, their sorted indices and each key's start.
static size_t entry_capacity(size_t patches) {
  return patches * LEPIDA_MAX_BINS_PER_PATCH + LEPIDA_SPARE_PATCHES;
}

static size_t list_bytes(size_t patches, const LepidaRasterView *view) {
  const size_t words = 2 * entry_capacity(patches) + key_count(view) + 2;
  return round_up((patches + LEPIDA_SPARE_PATCHES) * sizeof(LepidaScreenPatch) +
                      words * sizeof(uint32_t),
                  CACHE_LINE);
}

static bool add_tasks(LepidaRaster *raster, const LepidaFrame *frame, const LepidaDrawItem *group,
                      LepidaError *error) {
  const size_t rows = group->renderable.swarm->columns.rows;
  if (!LEPIDA_RESERVE(raster->tasks, raster->task_count + lepida_block_count(rows), error)) {
    return false;
  }
  for (size_t index = 0; index < lepida_block_count(rows); index++) {
    const size_t first = index * LEPIDA_BLOCK;
    Task task = {group, {index, first, LEPIDA_MIN(rows - first, LEPIDA_BLOCK)}};
    bool has_patches = false;
    for (int view = 0; view < frame->view_count; view++) {
      const LepidaRasterBatch *end = first_batch(raster, view, group + group->group_size);
      for (const LepidaRasterBatch *batch = first_batch(raster, view, group); batch < end;
           batch++) {
        task.capacities[view] += count_in_batch(frame, batch, index) * batch->table->patch_count;
      }
      has_patches |= task.capacities[view] > 0;
    }
    raster->tasks[raster->task_count] = task;
    raster->task_count += has_patches;
  }
  return true;
}

// Sizes that follow the camera are rounded up, so that they rarely grow.
static size_t next_power_of_two(size_t size) {
  size_t power = 1;
  while (power < size) {
    power *= 2;
  }
  return power;
}

// A round has the same number of tasks for every thread. No result depends on where it ends.
static bool plan_rounds(LepidaRaster *raster, const LepidaFrame *frame, LepidaError *error) {
  const size_t threads = (size_t)lepida_workers_threads(frame->setup.workers);
  size_t most_bytes = 0;
  raster->max_round_tasks = 0;
  for (size_t i = 0, tasks = 0, patches = 0, bytes = 0; i < raster->task_count; i++) {
    if (patches >= ROUND_PATCHES && tasks % threads == 0) {
      tasks = patches = bytes = 0;
    }
    Task *task = &raster->tasks[i];
    task->arena_offset = bytes;
    for (int view = 0; view < frame->view_count; view++) {
      patches += task->capacities[view];
      bytes += list_bytes(task->capacities[view], &raster->views[view]);
    }
    tasks++;
    most_bytes = LEPIDA_MAX(most_bytes, bytes);
    raster->max_round_tasks = LEPIDA_MAX(raster->max_round_tasks, tasks);
  }
  const size_t lists = next_power_of_two(raster->max_round_tasks) * LEPIDA_MAX_VIEWS;
  return LEPIDA_RESERVE(raster->arena, next_power_of_two(most_bytes) + CACHE_LINE, error) &&
         LEPIDA_RESERVE(raster->lists, lists, error);
}

bool lepida_raster_plan(LepidaRaster *raster, const LepidaFrame *frame,
                        const LepidaPoseTables *tables, LepidaError *error) {
  raster->batch_count = raster->task_count = 0;
  size_t slots = 0;
  bool ok = prepare_shadings(raster, frame, tables, error);
  for (int view = 0; ok && view < LEPIDA_MAX_VIEWS; view++) {
    ok = plan_batches(raster, frame, tables, view, &slots, error) &&
         plan_view(raster, frame, view, error);
  }
  if (!ok || raster->batch_count == 0) {
    return ok;
  }
  if (slots > MAX_SLOTS) {
    return lepida_fail(error, "%zu small particles are in view, and the rasterizer allows %d",
                       slots, MAX_SLOTS);
  }
  for (size_t i = 0; ok && i < frame->item_count; i++) {
    const LepidaDrawItem *item = &frame->items[i];
    ok = !item->renderable.swarm || item->group_size == 0 || add_tasks(raster, frame, item, error);
  }
  const size_t bytes = next_power_of_two(slots) * sizeof(LepidaRasterParticle) + CACHE_LINE;
  return ok && lepida_shadow_pyramids_reserve(&raster->pyramids, frame, error) &&
         plan_rounds(raster, frame, error) && LEPIDA_RESERVE(raster->particles, bytes, error);
}

// ---- Drawing

typedef struct Round {
  LepidaRaster *raster;
  const LepidaFrame *frame;
  LepidaSimd simd;
  const Task *tasks;
  size_t task_count;
} Round;

// One item's rows of a block in one view, sorted by band. Those of other paths are at the end.
typedef struct SortedRows {
  uint32_t rows[2 * LEPIDA_BLOCK + 8];
} SortedRows;

static void sort_rows(const LepidaFrame *frame, const LepidaRasterBatch *first,
                      const LepidaRasterBatch *end, LepidaBlock block, SortedRows *sorted) {
  uint16_t cursors[LEPIDA_CULLED + 1];
  for (int band = 0; band < first->item->lod_table.count; band++) {
    cursors[band] = LEPIDA_BLOCK + 8;
  }
  cursors[LEPIDA_CULLED] = LEPIDA_BLOCK + 8;
  uint32_t count = 0;
  for (const LepidaRasterBatch *batch = first; batch < end; batch++) {
    cursors[batch->band] = (uint16_t)count;
    count += count_in_batch(frame, batch, block.index);
  }
  const uint8_t *bands = lepida_frame_block(frame, first->item, block.index, first->view)->bands;
  for (uint32_t row = 0; count > 0 && row < block.count; row++) {
    sorted->rows[cursors[bands[row]]++] = row;
  }
  memset(&sorted->rows[count], 0, 8 * sizeof *sorted->rows);
}

// Shading reads them after the last round.
static void keep_particles(LepidaRaster *raster, const LepidaBatchRows *rows) {
  LepidaRasterParticle *kept = align_to_line(raster->particles);
  for (uint32_t i = 0; i < rows->count; i++) {
    kept[rows->first_slot + i] = rows->particles[rows->rows[i]];
    kept[rows->first_slot + i].first_shape = rows->first_shapes[i];
  }
}

// The batches from `first` to `end` are those of one item in one view.
static void set_up_item(const Round *round, const LepidaRasterBatch *first,
                        const LepidaRasterBatch *end, LepidaBlock block,
                        const LepidaRasterParticle *particles, LepidaPatchList *list) {
  SortedRows sorted;
  sort_rows(round->frame, first, end, block, &sorted);
  const uint32_t *entries = first->tables->entries;
  uint32_t first_shapes[LEPIDA_BLOCK + 8];
  LepidaBatchRows rows = {particles, sorted.rows, first_shapes};
  for (const LepidaRasterBatch *batch = first; batch < end; batch++, rows.rows += rows.count) {
    rows.count = count_in_batch(round->frame, batch, block.index);
    if (rows.count == 0) {
      continue;
    }
    rows.first_slot = batch->first_slot + start_in_batch(round->frame, batch, block.index);
    for (uint32_t i = 0; i < rows.count; i++) {
      first_shapes[i] = batch->table->starts[entries ? entries[block.first + rows.rows[i]] : 0];
    }
    memset(&first_shapes[rows.count], 0, 8 * sizeof *first_shapes);
    lepida_setup_kernels(round->simd)
        ->set_up(batch, &rows, &round->raster->views[batch->view], list);
    if (batch->view == 0) {
      keep_particles(round->raster, &rows);
    }
  }
}

static void set_up_view(const Round *round, const Task *task, int view,
                        const LepidaRasterParticle *particles, LepidaPatchList *list) {
  const LepidaRasterBatch *first = first_batch(round->raster, view, task->group);
  for (size_t i = 1; i <= task->group->group_size; i++) {
    const LepidaRasterBatch *end = first_batch(round->raster, view, task->group + i);
    if (end > first) {
      set_up_item(round, first, end, task->block, particles, list);
    }
    first = end;
  }
}

static void run_task(void *context, size_t index) {
  const Round *round = context;
  LepidaRaster *raster = round->raster;
  const Task *task = &round->tasks[index];
  _Alignas(CACHE_LINE) LepidaRasterParticle particles[LEPIDA_BLOCK];
  lepida_raster_particles(round->frame, task->group, task->block, particles);
  char *memory = (char *)align_to_line(raster->arena) + task->arena_offset;
  for (int view = 0; view < round->frame->view_count; view++) {
    const size_t capacity = task->capacities[view];
    LepidaPatchList list = {(LepidaScreenPatch *)memory};
    list.entries = (uint32_t *)(list.patches + capacity + LEPIDA_SPARE_PATCHES);
    set_up_view(round, task, view, particles, &list);
    // What is used is kept together, so that most of the room for entries is never touched.
    uint32_t *starts = list.entries + list.entry_count;
    uint32_t *indices = starts + key_count(&raster->views[view]) + 2;
    lepida_bins_sort(list.entries, list.entry_count, key_count(&raster->views[view]), starts,
                     indices);
    raster->lists[(size_t)view * raster->max_round_tasks + index] =
        (LepidaBinnedPatches){list.patches, starts, indices};
    memory += list_bytes(capacity, &raster->views[view]);
  }
}

static size_t plane_bins(const LepidaRasterView *view) {
  return (size_t)lepida_bin_count(view->height) * (size_t)view->samples;
}

// `index` counts the bins of every plane of every view.
static void fill_bin(void *context, size_t index) {
  const Round *round = context;
  const LepidaRaster *raster = round->raster;
  size_t view_index = 0;
  for (; index >= plane_bins(&raster->views[view_index]); view_index++) {
    index -= plane_bins(&raster->views[view_index]);
  }
  const LepidaRasterView *view = &raster->views[view_index];
  const size_t bin = index / (size_t)view->samples;
  const size_t sample = index % (size_t)view->samples;
  const LepidaFillKernels *kernels = lepida_fill_kernels(round->simd);
  if (round->tasks == raster->tasks &&
      (view_index == 0 || !round->frame->has_instances[view_index])) {
    const size_t count = LEPIDA_BIN_ROWS * view->stride;
    kernels->clear(&view->depths[sample * view->plane_size + bin * count], count,
                   view_index == 0 ? LEPIDA_NO_DEPTH : 1);
  }
  kernels->fill(&raster->lists[view_index * raster->max_round_tasks], round->task_count, view,
                (int)bin, (int)sample);
}

void lepida_raster_draw(LepidaRaster *raster, const LepidaFrame *frame) {
  LepidaWorkers *workers = frame->setup.workers;
  size_t bins = 0;
  size_t samples = 0;
  for (int view = 0; view < frame->view_count; view++) {
    bins += plane_bins(&raster->views[view]);
    samples += (size_t)raster->views[view].width * (size_t)raster->views[view].height;
  }
  const Task *end = raster->tasks + raster->task_count;
  Round round = {raster, frame, lepida_workers_simd(workers), raster->tasks};
  for (; round.tasks < end; round.tasks += round.task_count) {
    size_t patches = 0;
    round.task_count = 0;
    do {
      for (int view = 0; view < frame->view_count; view++) {
        patches += round.tasks[round.task_count].capacities[view];
      }
      round.task_count++;
    } while (round.tasks + round.task_count < end &&
             round.tasks[round.task_count].arena_offset > 0);
    lepida_workers_run_indexed(workers, round.task_count, patches, run_task, &round);
    lepida_workers_run_indexed(workers, bins, patches + samples / 16, fill_bin, &round);
  }
}

static void resolve_bin(void *context, size_t bin) {
  const LepidaResolve *resolve = context;
  lepida_resolve_kernels(lepida_workers_simd(resolve->frame->setup.workers))
      ->resolve(resolve, (int)bin);
}

void lepida_raster_resolve(LepidaRaster *raster, const LepidaFrame *frame) {
  const LepidaRasterView *view = &raster->views[0];
  LepidaResolve resolve = {frame,
                           view,
                           raster->batches,
                           raster->view_starts[1],
                           align_to_line(raster->particles),
                           .pixels = raster->pixels};
  for (int map = 0; map < frame->lighting.shadow_count; map++) {
    const LepidaRasterView *shadow = &raster->views[1 + map];
    resolve.shadows[map] = (LepidaShadowDepths){shadow->depths, shadow->width, (int)shadow->stride};
  }
  lepida_shadow_pyramids_build(&raster->pyramids, frame, resolve.shadows);
  for (size_t i = 0; i < resolve.batch_count; i++) {
    const LepidaRasterTexture *texture = &raster->batches[i].shading->texture;
    resolve.has_gradients |= raster->batches[i].table->colors != NULL;
    resolve.wraps |=
        texture->repeats[0] || texture->repeats[1] || texture->mirrors[0] || texture->mirrors[1];
  }
  lepida_workers_run_indexed(frame->setup.workers, (size_t)lepida_bin_count(view->height),
                             view->plane_size / 4, resolve_bin, &resolve);
}

void lepida_raster_free(LepidaRaster *raster) {
  for (int view = 0; view < LEPIDA_MAX_VIEWS; view++) {
    lepida_free(raster->views[view].depths);
    lepida_free(raster->views[view].ids);
  }
  for (size_t i = 0; i < raster->shading_count; i++) {
    lepida_shading_free(&raster->shadings[i]);
  }
  lepida_free(raster->shadings);
  lepida_shadow_pyramids_free(&raster->pyramids);
  lepida_free(raster->pixels);
  lepida_free(raster->batches);
  lepida_free(raster->tasks);
  lepida_free(raster->lists);
  lepida_free(raster->particles);
  lepida_free(raster->arena);
}
