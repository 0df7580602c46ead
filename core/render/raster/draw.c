// Finds the nearest patch at each sample. Threads set particles up and queue their patches by bin.
// A thread whose queue fills up locks that bin and draws it, so the queues' memory is bounded.
#include "render/raster/raster.h"

#include <stdatomic.h>

enum { LOCK_COUNT = 64 };

typedef struct Job {
  LepidaRaster *raster;
  const LepidaFrame *frame;
  LepidaSimd simd;
  LepidaMutex locks[LOCK_COUNT]; // each guards several bins
  LepidaOcclusionMap occlusion;
} Job;

// ---- Bins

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

// Draws what every thread has left in a bin.
static void finish_bin(const Job *job, size_t view, int bin) {
  const LepidaRaster *raster = job->raster;
  for (size_t thread = 0; thread < raster->thread_count; thread++) {
    const LepidaQueues *queues = &raster->queues[thread * LEPIDA_MAX_VIEWS + view];
    draw_bin(job, queues, bin);
    lepida_queues_empty(queues, &raster->views[view], bin);
  }
}

// `index` counts the bins of all views.
static void finish_any_bin(void *context, size_t index) {
  const Job *job = context;
  size_t view = 0;
  while (index >= job->raster->first_bins[view + 1]) {
    view++;
  }
  finish_bin(job, view, (int)(index - job->raster->first_bins[view]));
}

// ---- The swarms' blocks, which are drawn into the shadow maps and kept for the camera

typedef struct GroupJob {
  const Job *job;
  const LepidaDrawItem *group;
  atomic_size_t next_block;
} GroupJob;

static uint32_t particle_count(const LepidaRasterBatch *batch) {
  return (uint32_t)batch->item->batches[batch->view][batch->band].count;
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
             : particle_count(batch);
}

static uint32_t count_in_batch(const LepidaFrame *frame, const LepidaRasterBatch *batch,
                               size_t block) {
  return start_in_batch(frame, batch, block + 1) - start_in_batch(frame, batch, block);
}

static void draw_or_keep(const Job *job, const LepidaRasterBatch *batch, LepidaBlock block,
                         const LepidaRasterParticle *particles, uint32_t count,
                         const LepidaQueues *queues) {
  const LepidaSetupKernels *kernels = lepida_setup_kernels(job->simd);
  const uint8_t *bands =
      lepida_frame_block(job->frame, batch->item, block.index, batch->view)->bands;
  const uint32_t *entries = batch->tables->entries;
  uint32_t indices[LEPIDA_BLOCK + 8];
  lepida_cull_kernels(job->simd)->list_band(bands, (uint8_t)batch->band, count, indices);
  memset(&indices[count], 0, 8 * sizeof *indices);
  LepidaBatchRows rows = {particles, indices, entries ? &entries[block.first] : NULL, count};
  if (batch->view == 0) {
    const size_t slot = batch->first_slot + start_in_batch(job->frame, batch, block.index);
    kernels->keep(batch->table, &rows, &job->raster->kept[slot]);
    return;
  }
  const LepidaRasterView *view = &job->raster->views[batch->view];
  uint32_t others[LEPIDA_BLOCK + 8];
  if (batch->has_silhouettes) {
    rows.count = lepida_silhouette_kernels(job->simd)->set_up(batch, &rows, view,
                                                              &queues[batch->view], others);
    rows.rows = others;
    memset(&others[rows.count], 0, 8 * sizeof *others);
  }
  if (rows.count > 0) {
    kernels->set_up(batch, &rows, view, &queues[batch->view]);
  }
}

static void draw_block(const Job *job, const LepidaDrawItem *group, LepidaBlock block,
                       const LepidaQueues *queues) {
  _Alignas(sizeof(LepidaRasterParticle)) LepidaRasterParticle particles[LEPIDA_BLOCK];
  bool has_particles = false;
  for (int view = 0; view < job->frame->view_count; view++) {
    const LepidaRasterBatch *end = first_batch(job->raster, view, group + group->group_size);
    for (const LepidaRasterBatch *batch = first_batch(job->raster, view, group); batch < end;
         batch++) {
      const uint32_t count = count_in_batch(job->frame, batch, block.index);
      if (count > 0 && !has_particles) {
        lepida_raster_particles(job->frame, group, block, particles);
        has_particles = true;
      }
      if (count > 0) {
        draw_or_keep(job, batch, block, particles, count, queues);
      }
    }
  }
}

static void draw_blocks(void *context, size_t thread) {
  GroupJob *task = context;
  const size_t rows = task->group->renderable.swarm->columns.rows;
  for (size_t index; (index = atomic_fetch_add(&task->next_block, 1)) < lepida_block_count(rows);) {
    const size_t first = index * LEPIDA_BLOCK;
    draw_block(task->job, task->group,
               (LepidaBlock){index, first, LEPIDA_MIN(rows - first, LEPIDA_BLOCK)},
               &task->job->raster->queues[thread * LEPIDA_MAX_VIEWS]);
  }
}

static void draw_group(const Job *job, const LepidaDrawItem *group) {
  size_t work = 0;
  for (int view = 0; view < job->frame->view_count; view++) {
    const LepidaRasterBatch *end = first_batch(job->raster, view, group + group->group_size);
    for (const LepidaRasterBatch *batch = first_batch(job->raster, view, group); batch < end;
         batch++) {
      work += (size_t)particle_count(batch) * (view == 0 ? 1 : batch->table->patch_count);
    }
  }
  if (work > 0) {
    lepida_workers_run_indexed(job->frame->setup.workers, job->raster->thread_count, work,
                               draw_blocks, &(GroupJob){job, group});
  }
}

// ---- The camera's particles, which are drawn from the largest to the smallest

// A thread takes about this many patches at a time.
enum { PATCHES_PER_CHUNK = 2048 };

// A round has a patch for at most this many of the view's samples, to pay for updating the
// occlusion map. Rounds grow longer while under one particle is hidden for PATCHES_PER_HIDDEN.
enum { SAMPLES_PER_ROUND_PATCH = 4, PATCHES_PER_HIDDEN = 64 };

// Testing a chunk pays if it hides one particle in this many. If not, the next few are not tested.
enum { PARTICLES_PER_HIDDEN = 8, UNTESTED_CHUNKS = 7 };

// A place in the batches, in their order of drawing.
typedef struct Cursor {
  LepidaRasterBatch **batch;
  uint32_t chunk;
} Cursor;

// The chunks that are drawn between two updates of the occlusion map.
typedef struct Round {
  const Job *job;
  Cursor first;
  size_t chunk_count;
  bool is_tested;
  atomic_size_t next_chunk, hidden_count;
} Round;

static uint32_t chunk_size(const LepidaRasterBatch *batch) {
  const uint32_t vectors = PATCHES_PER_CHUNK / 8 / LEPIDA_MAX(batch->table->patch_count, 1);
  return 8 * LEPIDA_CLAMP(vectors, 1, LEPIDA_BLOCK / 8);
}

static uint32_t chunk_count(const LepidaRasterBatch *batch) {
  return (particle_count(batch) + chunk_size(batch) - 1) / chunk_size(batch);
}

// Returns how many of the particles were hidden.
static uint32_t draw_chunk(const Job *job, Cursor at, bool is_tested, const LepidaQueues *queues) {
  const LepidaRasterBatch *batch = *at.batch;
  const LepidaRasterView *view = &job->raster->views[0];
  const uint32_t first = at.chunk * chunk_size(batch);
  const uint32_t count = LEPIDA_MIN(particle_count(batch) - first, chunk_size(batch));
  uint32_t indices[LEPIDA_BLOCK + 8];
  LepidaBatchRows rows = {&job->raster->kept[batch->first_slot + first], indices, NULL, count,
                          first};
  if (is_tested && batch->boxes) {
    rows.count = lepida_occlusion_kernels(job->simd)->list_visible(&job->occlusion, view, batch,
                                                                   rows.particles, count, indices);
  } else {
    rows.are_uncached = true;
    for (uint32_t i = 0; i < count; i++) {
      indices[i] = i;
    }
  }
  memset(&indices[rows.count], 0, 8 * sizeof *indices);
  lepida_setup_kernels(job->simd)->set_up(batch, &rows, view, queues);
  return count - rows.count;
}

static void draw_chunks(void *context, size_t thread) {
  Round *round = context;
  const LepidaQueues *queues = &round->job->raster->queues[thread * LEPIDA_MAX_VIEWS];
  Cursor at = round->first;
  int untested = 0;
  for (size_t last = 0, next; (next = atomic_fetch_add(&round->next_chunk, 1)) < round->chunk_count;
       last = next) {
    for (at.chunk += (uint32_t)(next - last); at.chunk >= chunk_count(*at.batch); at.batch++) {
      at.chunk -= chunk_count(*at.batch);
    }
    const uint32_t hidden = draw_chunk(round->job, at, round->is_tested && untested == 0, queues);
    const bool pays = hidden * PARTICLES_PER_HIDDEN >= chunk_size(*at.batch);
    untested = untested > 0 ? untested - 1 : pays ? 0 : UNTESTED_CHUNKS;
    round->hidden_count += hidden;
  }
}

static void update_occlusion(void *context, size_t bin) {
  const Job *job = context;
  finish_bin(job, 0, (int)bin);
  lepida_occlusion_kernels(job->simd)->update(&job->occlusion, &job->raster->views[0], (int)bin);
}

// The map's steps span the distances of the particles.
static void begin_occlusion(Job *job) {
  LepidaRaster *raster = job->raster;
  const LepidaProjection *projection = &raster->batches[0].projection;
  float nearest = INFINITY;
  float farthest = -INFINITY;
  for (LepidaRasterBatch *batch = raster->batches; batch < &raster->batches[raster->view_starts[1]];
       batch++) {
    const LepidaBox box = batch->item->renderable.extent.centers;
    const vec4s row = batch->projection.rows[2];
    const vec3s a = glms_vec3_mul(glms_vec3(row), box.min);
    const vec3s b = glms_vec3_mul(glms_vec3(row), box.max);
    nearest = fminf(nearest, glms_vec3_hadd(glms_vec3_minv(a, b)) + row.w);
    farthest = fmaxf(farthest, glms_vec3_hadd(glms_vec3_maxv(a, b)) + row.w);
    if (batch->boxes && (batch == raster->batches || batch->boxes != batch[-1].boxes)) {
      lepida_occlusion_kernels(job->simd)->measure(batch);
    }
  }
  nearest = fmaxf(nearest, projection->near);
  const float range = fminf(farthest, projection->far) - nearest;
  job->occlusion =
      (LepidaOcclusionMap){raster->occlusion_steps, raster->views[0].stride / 2, nearest,
                           range > 0 ? UINT8_MAX / range : 0, projection->is_perspective};
}

// Numbers of patches.
typedef struct Progress {
  size_t drawn, left;
  size_t left_to_test; // in the batches that have boxes
} Progress;

// Moves past a round of at least `least` patches. It ends with a batch, unless that is far longer,
// and takes all the rest if too few are left to test. Returns its number of chunks.
static size_t plan_round(Cursor *at, size_t least, Progress *progress) {
  const size_t start = progress->drawn;
  size_t chunks = 0;
  for (; progress->left > 0; chunks++) {
    const LepidaRasterBatch *batch = *at->batch;
    if (progress->drawn - start >= (at->chunk == 0 ? least : 4 * least) && batch->boxes &&
        progress->left_to_test >= least) {
      break;
    }
    const uint32_t count =
        LEPIDA_MIN(particle_count(batch) - at->chunk * chunk_size(batch), chunk_size(batch));
    const size_t patches = (size_t)count * batch->table->patch_count;
    progress->drawn += patches;
    progress->left -= patches;
    progress->left_to_test -= batch->boxes ? patches : 0;
    *at = at->chunk + 1 < chunk_count(batch) ? (Cursor){at->batch, at->chunk + 1}
                                             : (Cursor){at->batch + 1};
  }
  return chunks;
}

static void draw_camera(Job *job) {
  const LepidaRaster *raster = job->raster;
  LepidaWorkers *workers = job->frame->setup.workers;
  const size_t samples = raster->views[0].plane_size * (size_t)raster->views[0].samples;
  Progress progress = {0};
  for (size_t i = 0; i < raster->view_starts[1]; i++) {
    const LepidaRasterBatch *batch = &raster->batches[i];
    const size_t patches = (size_t)particle_count(batch) * batch->table->patch_count;
    progress.left += patches;
    progress.left_to_test += batch->boxes ? patches : 0;
  }
  size_t least = samples / SAMPLES_PER_ROUND_PATCH;
  Cursor at = {raster->largest_first};
  for (int number = 0; progress.left > 0; number++) {
    if (number == 1) {
      begin_occlusion(job);
    }
    if (number > 0) {
      lepida_workers_run_indexed(workers, raster->first_bins[1], samples, update_occlusion, job);
    }
    Round round = {job, at, .is_tested = number > 0};
    const size_t start = progress.drawn;
    round.chunk_count = plan_round(&at, least, &progress);
    lepida_workers_run_indexed(workers, raster->thread_count, progress.drawn - start, draw_chunks,
                               &round);
    // The map changes little until the patches so far have grown by a good share.
    const bool has_paid = number == 0 || round.hidden_count >= least / PATCHES_PER_HIDDEN;
    least = LEPIDA_MAX(least, has_paid ? progress.drawn / 8 : progress.drawn);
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
    draw_group(&job, &frame->items[i]);
  }
  draw_camera(&job);
  for (int i = 0; i < LOCK_COUNT; i++) {
    lepida_mutex_destroy(&job.locks[i]);
  }
  lepida_workers_run_indexed(frame->setup.workers, bins, bins * LEPIDA_BLOCK, finish_any_bin, &job);
}
