// Finds the nearest patch at each sample. Threads set particles up and queue their patches by bin.
// A thread whose queue fills up locks that bin and draws it, so the queues' memory is bounded.
#include "render/raster/draw.h"

// The first thread to draw a bin clears it, unless it holds what GL has drawn.
static void draw_bin(const LepidaDrawJob *job, const LepidaQueues *queues, int bin) {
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
  LepidaDrawJob *job = queues->context;
  LepidaMutex *lock =
      &job->locks[(job->raster->first_bins[queues->view] + (size_t)bin) % LEPIDA_BIN_LOCKS];
  lepida_mutex_lock(lock);
  draw_bin(job, queues, bin);
  lepida_mutex_unlock(lock);
  lepida_queues_empty(queues, &job->raster->views[queues->view], bin);
}

void lepida_draw_finish_bin(const LepidaDrawJob *job, size_t view, int bin) {
  const LepidaRaster *raster = job->raster;
  for (size_t thread = 0; thread < raster->thread_count; thread++) {
    const LepidaQueues *queues = &raster->queues[thread * LEPIDA_MAX_VIEWS + view];
    draw_bin(job, queues, bin);
    lepida_queues_empty(queues, &raster->views[view], bin);
  }
}

// `index` counts the bins of all views.
static void finish_any_bin(void *context, size_t index) {
  const LepidaDrawJob *job = context;
  size_t view = 0;
  while (index >= job->raster->first_bins[view + 1]) {
    view++;
  }
  lepida_draw_finish_bin(job, view, (int)(index - job->raster->first_bins[view]));
}

void lepida_raster_draw(LepidaRaster *raster, const LepidaFrame *frame) {
  LepidaDrawJob job = {raster, frame, lepida_workers_simd(frame->setup.workers)};
  const size_t bins = raster->first_bins[frame->view_count];
  memset(raster->is_bin_started, 0, bins * sizeof *raster->is_bin_started);
  for (size_t i = 0; i < raster->thread_count * LEPIDA_MAX_VIEWS; i++) {
    raster->queues[i].drain = drain;
    raster->queues[i].context = &job;
  }
  for (int i = 0; i < LEPIDA_BIN_LOCKS; i++) {
    lepida_mutex_init(&job.locks[i]);
  }
  for (size_t i = 0; i < frame->item_count; i++) {
    lepida_draw_swarm(&job, &frame->items[i]);
  }
  lepida_draw_camera(&job);
  for (int i = 0; i < LEPIDA_BIN_LOCKS; i++) {
    lepida_mutex_destroy(&job.locks[i]);
  }
  lepida_workers_run_indexed(frame->setup.workers, bins, bins * LEPIDA_BLOCK, finish_any_bin, &job);
}
