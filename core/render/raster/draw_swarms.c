// Computes the poses of a swarm a block at a time. Casters are drawn at once, and the camera's
// particles are kept for draw_camera.c.
#include "render/raster/draw.h"

#include <stdatomic.h>

typedef struct GroupJob {
  const LepidaDrawJob *job;
  const LepidaDrawItem *group;
  atomic_size_t next_block;
} GroupJob;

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
             : lepida_batch_particle_count(batch);
}

static uint32_t count_in_batch(const LepidaFrame *frame, const LepidaRasterBatch *batch,
                               size_t block) {
  return start_in_batch(frame, batch, block + 1) - start_in_batch(frame, batch, block);
}

static void draw_or_keep(const LepidaDrawJob *job, const LepidaRasterBatch *batch,
                         LepidaBlock block, const LepidaRasterParticle *particles, uint32_t count,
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

static void prefetch_lines(const void *first, size_t bytes) {
  for (size_t at = 0; at < bytes; at += sizeof(LepidaRasterParticle)) {
    __builtin_prefetch((const char *)first + at);
    __asm__ volatile(""); // or GCC removes the loop
  }
}

// These are read in no order, so the CPU would not fetch them ahead.
static void prefetch_rows(const LepidaDrawJob *job, const LepidaRasterBatch *batch,
                          LepidaBlock block) {
  prefetch_lines(lepida_frame_block(job->frame, batch->item, block.index, batch->view)->bands,
                 block.count);
  if (batch->tables->entries) {
    prefetch_lines(&batch->tables->entries[block.first], block.count * sizeof(uint32_t));
  }
}

static void draw_block(const LepidaDrawJob *job, const LepidaDrawItem *group, LepidaBlock block,
                       const LepidaQueues *queues) {
  _Alignas(sizeof(LepidaRasterParticle)) LepidaRasterParticle particles[LEPIDA_BLOCK];
  bool has_particles = false;
  for (int view = 0; view < job->frame->view_count; view++) {
    const LepidaRasterBatch *end = first_batch(job->raster, view, group + group->group_size);
    for (const LepidaRasterBatch *batch = first_batch(job->raster, view, group); batch < end;
         batch++) {
      const uint32_t count = count_in_batch(job->frame, batch, block.index);
      if (count > 0 && !has_particles) {
        prefetch_rows(job, batch, block);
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

void lepida_draw_swarm(const LepidaDrawJob *job, const LepidaDrawItem *group) {
  size_t work = 0;
  for (int view = 0; view < job->frame->view_count; view++) {
    const LepidaRasterBatch *end = first_batch(job->raster, view, group + group->group_size);
    for (const LepidaRasterBatch *batch = first_batch(job->raster, view, group); batch < end;
         batch++) {
      work +=
          (size_t)lepida_batch_particle_count(batch) * (view == 0 ? 1 : batch->table->patch_count);
    }
  }
  if (work > 0) {
    lepida_workers_run_indexed(job->frame->setup.workers, job->raster->thread_count, work,
                               draw_blocks, &(GroupJob){job, group});
  }
}
