// Threads take blocks of particles, set them up for all views, and queue their patches by bin. A
// thread whose queue fills up locks that bin and draws it, so the queues' memory is bounded.
#include "render/raster/raster.h"

#include <stdatomic.h>

enum { CACHE_LINE = 64, LOCK_COUNT = 64 };

// A bin's samples are read from memory each time that it is drawn, so its queues are long. They are
// shortened if there are too many.
enum { MAX_QUEUED_PATCHES = 4096, MIN_QUEUED_PATCHES = 16, FRAGMENTS_PER_PATCH = 8 };
enum { MAX_QUEUE_BYTES = 96 << 20 };

static size_t round_up(size_t size, size_t multiple) {
  return (size + multiple - 1) / multiple * multiple;
}

static void *align_to_line(char *memory) {
  return memory + (-(uintptr_t)memory & (CACHE_LINE - 1));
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

// Of the camera's batches so far.
typedef struct Totals {
  size_t slots;
  uint64_t ids;
} Totals;

static bool plan_batches(LepidaRaster *raster, const LepidaFrame *frame,
                         const LepidaPoseTables *tables, int view, Totals *totals,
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
      LepidaRasterBatch *batch = &raster->batches[raster->batch_count++];
      *batch = (LepidaRasterBatch){
          .item = item,
          .shading = shading,
          .tables = &tables[i],
          .table = &tables[i].levels[level],
          .cutout = &shading->cutouts[level],
          .view = view,
          .band = band,
          .projection = lepida_raster_projection(frame, item, view),
          .first_slot = (uint32_t)totals->slots,
          .first_id = (uint32_t)totals->ids,
      };
      while (batch->table->patch_count > 1U << batch->patch_bits) {
        batch->patch_bits++;
      }
      const size_t count = view == 0 ? item->batches[view][band].count : 0;
      totals->slots += count;
      totals->ids += (uint64_t)count << batch->patch_bits;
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

// Sizes that follow the camera are rounded up, so that they rarely grow.
static size_t next_power_of_two(size_t size) {
  size_t power = 1;
  while (power < size) {
    power *= 2;
  }
  return power;
}

static size_t count_patches(const LepidaRasterBatch *first, const LepidaRasterBatch *end) {
  size_t count = 0;
  for (const LepidaRasterBatch *batch = first; batch < end; batch++) {
    count += batch->item->batches[batch->view][batch->band].count * batch->table->patch_count;
  }
  return count;
}

// No two threads write to one cache line.
static size_t queue_bytes(const LepidaRasterView *view, size_t capacity) {
  const size_t bins = (size_t)lepida_bin_count(view->height);
  const size_t of_fragments =
      capacity * FRAGMENTS_PER_PATCH * sizeof(LepidaFragment) + sizeof(uint32_t);
  const size_t of_patches = capacity * sizeof(LepidaScreenPatch) + sizeof(uint32_t);
  return round_up(bins * (of_patches + (size_t)view->samples * of_fragments), CACHE_LINE) +
         2 * CACHE_LINE;
}

static LepidaQueues place_queues(const LepidaRasterView *view, uint32_t capacity, void *memory) {
  const size_t bins = (size_t)lepida_bin_count(view->height);
  LepidaQueues queues = {memory, .patch_capacity = capacity,
                         .fragment_capacity = capacity * FRAGMENTS_PER_PATCH};
  queues.fragments = (LepidaFragment *)(queues.patches + bins * capacity);
  queues.patch_ends =
      (uint32_t *)(queues.fragments + bins * (size_t)view->samples * queues.fragment_capacity);
  queues.fragment_ends = queues.patch_ends + bins;
  for (size_t bin = 0; bin < bins; bin++) {
    lepida_queues_empty(&queues, view, (int)bin);
  }
  return queues;
}

static bool plan_queues(LepidaRaster *raster, const LepidaFrame *frame, LepidaError *error) {
  const size_t threads = raster->thread_count =
      (size_t)lepida_workers_threads(frame->setup.workers);
  uint32_t capacity = 2 * MAX_QUEUED_PATCHES;
  size_t bytes;
  do {
    capacity /= 2;
    bytes = 0;
    for (int view = 0; view < frame->view_count; view++) {
      bytes += threads * queue_bytes(&raster->views[view], capacity);
      raster->first_bins[view + 1] =
          raster->first_bins[view] + (size_t)lepida_bin_count(raster->views[view].height);
    }
  } while (bytes > MAX_QUEUE_BYTES && capacity > MIN_QUEUED_PATCHES);
  if (!LEPIDA_RESERVE(raster->queued, bytes + CACHE_LINE, error) ||
      !LEPIDA_RESERVE(raster->queues, threads * LEPIDA_MAX_VIEWS, error) ||
      !LEPIDA_RESERVE(raster->is_bin_started, raster->first_bins[frame->view_count], error)) {
    return false;
  }
  char *memory = align_to_line(raster->queued);
  for (size_t thread = 0; thread < threads; thread++) {
    for (int view = 0; view < frame->view_count; view++) {
      LepidaQueues *queues = &raster->queues[thread * LEPIDA_MAX_VIEWS + (size_t)view];
      *queues = place_queues(&raster->views[view], capacity, memory);
      queues->view = view;
      memory += queue_bytes(&raster->views[view], capacity);
    }
  }
  return true;
}

bool lepida_raster_plan(LepidaRaster *raster, const LepidaFrame *frame,
                        const LepidaPoseTables *tables, LepidaError *error) {
  raster->batch_count = 0;
  Totals totals = {0};
  bool ok = prepare_shadings(raster, frame, tables, error);
  for (int view = 0; ok && view < LEPIDA_MAX_VIEWS; view++) {
    ok = plan_batches(raster, frame, tables, view, &totals, error) &&
         plan_view(raster, frame, view, error);
  }
  if (!ok || raster->batch_count == 0) {
    return ok;
  }
  if (totals.ids > UINT32_MAX) {
    return lepida_fail(error, "the %zu small particles in view have too many triangles to draw",
                       totals.slots);
  }
  const size_t bytes = next_power_of_two(totals.slots) * sizeof(LepidaRasterParticle) + CACHE_LINE;
  return lepida_shadow_pyramids_reserve(&raster->pyramids, frame, error) &&
         plan_queues(raster, frame, error) && LEPIDA_RESERVE(raster->particles, bytes, error);
}

// ---- Drawing

typedef struct Job {
  LepidaRaster *raster;
  const LepidaFrame *frame;
  LepidaSimd simd;
  const LepidaDrawItem *group; // that is being set up
  atomic_size_t next_block;
  LepidaMutex locks[LOCK_COUNT]; // each guards several bins
} Job;

// The first thread to draw a bin clears it, unless it holds what GL has drawn.
static void draw_bin(const Job *job, const LepidaQueues *queues, int bin) {
  const LepidaRasterView *view = &job->raster->views[queues->view];
  const LepidaFillKernels *kernels = lepida_fill_kernels(job->simd);
  bool *is_started =
      &job->raster->is_bin_started[job->raster->first_bins[queues->view] + (size_t)bin];
  if (!*is_started && (queues->view == 0 || !job->frame->has_instances[queues->view])) {
    kernels->clear(view, bin, queues->view == 0 ? LEPIDA_NO_DEPTH : 1);
  }
  *is_started = true;
  kernels->fill(view, bin, queues);
}

static void drain(const LepidaQueues *queues, int bin) {
  Job *job = queues->context;
  LepidaMutex *lock =
      &job->locks[(job->raster->first_bins[queues->view] + (size_t)bin) % LOCK_COUNT];
  lepida_mutex_lock(lock);
  draw_bin(job, queues, bin);
  lepida_mutex_unlock(lock);
  lepida_queues_empty(queues, &job->raster->views[queues->view], bin);
}

// One item's rows of a block in one view, sorted by band. Those of other paths are at the end.
typedef struct SortedRows {
  uint32_t rows[2 * LEPIDA_BLOCK + 8];
} SortedRows;

// Returns the number that the batches have.
static uint32_t sort_rows(const LepidaFrame *frame, const LepidaRasterBatch *first,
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
  return count;
}

// The batches from `first` to `end` are those of one item in one view.
static void set_up_item(const Job *job, const LepidaRasterBatch *first,
                        const LepidaRasterBatch *end, LepidaBlock block, LepidaBatchRows rows,
                        const LepidaQueues *queues) {
  const uint32_t *entries = first->tables->entries;
  uint32_t first_shapes[LEPIDA_BLOCK + 8];
  rows.first_shapes = first_shapes;
  for (const LepidaRasterBatch *batch = first; batch < end; batch++, rows.rows += rows.count) {
    rows.count = count_in_batch(job->frame, batch, block.index);
    if (rows.count == 0) {
      continue;
    }
    rows.first = start_in_batch(job->frame, batch, block.index);
    LepidaRasterParticle *kept = align_to_line(job->raster->particles);
    rows.kept = batch->view == 0 ? &kept[batch->first_slot + rows.first] : NULL;
    for (uint32_t i = 0; i < rows.count; i++) {
      first_shapes[i] = batch->table->starts[entries ? entries[block.first + rows.rows[i]] : 0];
    }
    memset(&first_shapes[rows.count], 0, 8 * sizeof *first_shapes);
    lepida_setup_kernels(job->simd)->set_up(batch, &rows, &job->raster->views[batch->view], queues);
  }
}

static void set_up_block(const Job *job, LepidaBlock block, const LepidaQueues *queues) {
  _Alignas(CACHE_LINE) LepidaRasterParticle particles[LEPIDA_BLOCK];
  bool has_particles = false;
  for (int view = 0; view < job->frame->view_count; view++) {
    const LepidaRasterBatch *first = first_batch(job->raster, view, job->group);
    for (size_t i = 1; i <= job->group->group_size; i++) {
      const LepidaRasterBatch *end = first_batch(job->raster, view, job->group + i);
      SortedRows sorted;
      if (end > first && sort_rows(job->frame, first, end, block, &sorted) > 0) {
        if (!has_particles) {
          lepida_raster_particles(job->frame, job->group, block, particles);
          has_particles = true;
        }
        set_up_item(job, first, end, block, (LepidaBatchRows){particles, sorted.rows},
                    &queues[view]);
      }
      first = end;
    }
  }
}

static void set_up_blocks(void *context, size_t thread) {
  Job *job = context;
  const size_t rows = job->group->renderable.swarm->columns.rows;
  for (size_t index; (index = atomic_fetch_add(&job->next_block, 1)) < lepida_block_count(rows);) {
    const size_t first = index * LEPIDA_BLOCK;
    set_up_block(job, (LepidaBlock){index, first, LEPIDA_MIN(rows - first, LEPIDA_BLOCK)},
                 &job->raster->queues[thread * LEPIDA_MAX_VIEWS]);
  }
}

// Draws what every thread has left in a bin. `index` counts the bins of all views.
static void finish_bin(void *context, size_t index) {
  const Job *job = context;
  const LepidaRaster *raster = job->raster;
  size_t view = 0;
  while (index >= raster->first_bins[view + 1]) {
    view++;
  }
  for (size_t thread = 0; thread < raster->thread_count; thread++) {
    draw_bin(job, &raster->queues[thread * LEPIDA_MAX_VIEWS + view],
             (int)(index - raster->first_bins[view]));
  }
}

static void set_up_group(Job *job, const LepidaDrawItem *group) {
  size_t patches = 0;
  for (int view = 0; view < job->frame->view_count; view++) {
    patches += count_patches(first_batch(job->raster, view, group),
                             first_batch(job->raster, view, group + group->group_size));
  }
  if (patches > 0) {
    job->group = group;
    job->next_block = 0;
    lepida_workers_run_indexed(job->frame->setup.workers, job->raster->thread_count, patches,
                               set_up_blocks, job);
  }
}

void lepida_raster_draw(LepidaRaster *raster, const LepidaFrame *frame) {
  Job job = {raster, frame, lepida_workers_simd(frame->setup.workers)};
  const size_t bins = raster->first_bins[frame->view_count];
  memset(raster->is_bin_started, 0, bins * sizeof *raster->is_bin_started);
  for (size_t i = 0; i < raster->thread_count * LEPIDA_MAX_VIEWS; i++) {
    raster->queues[i].drain = drain;
    raster->queues[i].context = &job;
  }
  for (int i = 0; i < LOCK_COUNT; i++) {
    lepida_mutex_init(&job.locks[i]);
  }
  for (size_t i = 0; i < frame->item_count; i++) {
    set_up_group(&job, &frame->items[i]);
  }
  for (int i = 0; i < LOCK_COUNT; i++) {
    lepida_mutex_destroy(&job.locks[i]);
  }
  lepida_workers_run_indexed(frame->setup.workers, bins, bins * LEPIDA_BLOCK, finish_bin, &job);
}

static void resolve_bin(void *context, size_t bin) {
  const LepidaResolve *resolve = context;
  lepida_resolve_kernels(lepida_workers_simd(resolve->frame->setup.workers))
      ->resolve(resolve, (int)bin);
}

void lepida_raster_resolve(LepidaRaster *raster, const LepidaFrame *frame,
                           const LepidaTiledImage *tiled) {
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
  resolve.tiled = tiled;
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
  lepida_free(raster->queues);
  lepida_free(raster->is_bin_started);
  lepida_free(raster->particles);
  lepida_free(raster->queued);
}
