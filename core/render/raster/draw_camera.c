// Draws the camera's particles from the largest to the smallest, in rounds. Each round skips those
// that the earlier ones hide.
#include "render/raster/draw.h"

#include <stdatomic.h>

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
  const LepidaDrawJob *job;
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
  return (lepida_batch_particle_count(batch) + chunk_size(batch) - 1) / chunk_size(batch);
}

// Returns how many of the particles were hidden.
static uint32_t draw_chunk(const LepidaDrawJob *job, Cursor at, bool is_tested,
                           const LepidaQueues *queues) {
  const LepidaRasterBatch *batch = *at.batch;
  const LepidaRasterView *view = &job->raster->views[0];
  const uint32_t first = at.chunk * chunk_size(batch);
  const uint32_t count = LEPIDA_MIN(lepida_batch_particle_count(batch) - first, chunk_size(batch));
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
  const LepidaDrawJob *job = context;
  lepida_draw_finish_bin(job, 0, (int)bin);
  lepida_occlusion_kernels(job->simd)->update(&job->occlusion, &job->raster->views[0], (int)bin);
}

// The map's steps span the distances of the particles.
static void begin_occlusion(LepidaDrawJob *job) {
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
    const uint32_t count = LEPIDA_MIN(
        lepida_batch_particle_count(batch) - at->chunk * chunk_size(batch), chunk_size(batch));
    const size_t patches = (size_t)count * batch->table->patch_count;
    progress->drawn += patches;
    progress->left -= patches;
    progress->left_to_test -= batch->boxes ? patches : 0;
    *at = at->chunk + 1 < chunk_count(batch) ? (Cursor){at->batch, at->chunk + 1}
                                             : (Cursor){at->batch + 1};
  }
  return chunks;
}

void lepida_draw_camera(LepidaDrawJob *job) {
  const LepidaRaster *raster = job->raster;
  LepidaWorkers *workers = job->frame->setup.workers;
  const size_t samples = raster->views[0].plane_size * (size_t)raster->views[0].samples;
  Progress progress = {0};
  for (size_t i = 0; i < raster->view_starts[1]; i++) {
    const LepidaRasterBatch *batch = &raster->batches[i];
    const size_t patches = (size_t)lepida_batch_particle_count(batch) * batch->table->patch_count;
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
