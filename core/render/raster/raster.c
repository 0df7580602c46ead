// Plans the rasteriser's work and memory. draw.h finds what is visible.
#include "render/raster/raster.h"

#include "os/pages.h"

enum { CACHE_LINE = 64 };

// A bin's samples are read from memory each time that it is drawn, so its queues are long. They are
// shortened if there are too many.
enum { MAX_QUEUED_PATCHES = 4096, MIN_QUEUED_PATCHES = 16 };
enum { MAX_QUEUE_BYTES = 96 << 20 };

// Most particles of a larger band would not fit a silhouette, or the occlusion test.
static const float MAX_SILHOUETTE_PIXELS = 6;
static const float MAX_OCCLUDED_PIXELS = 11;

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
  return LEPIDA_RESERVE_HUGE(view->depths, count, error) &&
         (!is_camera ||
          (LEPIDA_RESERVE_HUGE(view->ids, count, error) &&
           LEPIDA_RESERVE_HUGE(raster->pixels, count << lepida_frame_is_hdr(frame), error)));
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

// Returns the diagonal of the box around the mesh, for the largest particles of a batch.
static float pixels_across(const LepidaRasterBatch *batch) {
  const LepidaMesh *mesh = batch->item->renderable.mesh;
  return batch->item->lod_table.bands[batch->band].limit * 2 *
         lepida_box_radius((mesh->card ? mesh->card : mesh)->bounds);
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
      batch->has_silhouettes = view > 0 && batch->table->patch_count > 0 &&
                               batch->table->patch_count <= LEPIDA_MAX_SILHOUETTE_PATCHES &&
                               pixels_across(batch) <= MAX_SILHOUETTE_PIXELS;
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

// Sizes that follow the camera are rounded up, so that they rarely grow.
static size_t next_power_of_two(size_t size) {
  size_t power = 1;
  while (power < size) {
    power *= 2;
  }
  return power;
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
      bytes += threads * lepida_queues_size(&raster->views[view], capacity);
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
      *queues = lepida_queues_place(&raster->views[view], capacity, memory);
      queues->view = view;
      memory += lepida_queues_size(&raster->views[view], capacity);
    }
  }
  return true;
}

// Gives boxes to the batches that may be tested for occlusion, from `boxes` on. Returns their
// number. Without any, it only counts them.
static size_t place_boxes(LepidaRaster *raster, LepidaPoseBox *boxes) {
  const LepidaPoseTable *table = NULL; // that has the last boxes
  size_t first = 0;
  size_t end = 0;
  for (size_t i = 0; i < raster->view_starts[1]; i++) {
    LepidaRasterBatch *batch = &raster->batches[i];
    // A table with an entry for most particles would take too long to measure.
    if (pixels_across(batch) > MAX_OCCLUDED_PIXELS || batch->table->patch_count == 0 ||
        batch->table->shape_count > batch->item->batches[0][batch->band].count) {
      continue;
    }
    if (batch->table != table) {
      table = batch->table;
      first = end;
      end += (table->shape_count >> lepida_box_shift(table)) + 1;
    }
    batch->boxes = boxes ? &boxes[first] : NULL;
  }
  return end;
}

static bool plan_camera(LepidaRaster *raster, size_t slots, LepidaError *error) {
  const size_t box_count = place_boxes(raster, NULL);
  const size_t bytes =
      (next_power_of_two(slots) + LEPIDA_SPARE_SLOTS) * sizeof(LepidaRasterParticle) + CACHE_LINE;
  if (!LEPIDA_RESERVE_HUGE(raster->particles, bytes, error) ||
      !LEPIDA_RESERVE_SPARE(raster->boxes, box_count, error) ||
      !LEPIDA_RESERVE(raster->largest_first, round_up(raster->view_starts[1] + 1, 64), error) ||
      !LEPIDA_RESERVE(raster->occlusion_steps, lepida_occlusion_map_size(&raster->views[0]),
                      error)) {
    return false;
  }
  place_boxes(raster, raster->boxes);
  raster->kept = align_to_line(raster->particles);
  memset(&raster->kept[slots], 0, LEPIDA_SPARE_SLOTS * sizeof *raster->kept);
  LepidaRasterBatch **next = raster->largest_first;
  for (int band = LEPIDA_MAX_LOD_BANDS; band-- > 0;) {
    for (size_t i = 0; i < raster->view_starts[1]; i++) {
      if (raster->batches[i].band == band) {
        *next++ = &raster->batches[i];
      }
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
  return lepida_shadow_pyramids_reserve(&raster->pyramids, frame, error) &&
         plan_queues(raster, frame, error) && plan_camera(raster, totals.slots, error);
}

// ---- Resolving

static void resolve_bin(void *context, size_t bin) {
  const LepidaResolve *resolve = context;
  const LepidaSimd simd = lepida_workers_simd(resolve->frame->setup.workers);
  (resolve->tiled ? lepida_resolve_tile_kernels(simd) : lepida_resolve_kernels(simd))
      ->resolve(resolve, (int)bin);
  if (resolve->floor && !resolve->tiled) {
    lepida_floor_kernels(simd)->draw_bin(resolve, (int)bin);
  }
}

void lepida_raster_resolve(LepidaRaster *raster, const LepidaFrame *frame,
                           const LepidaTiledImage *tiled, const LepidaFloor *floor) {
  const LepidaRasterView *view = &raster->views[0];
  LepidaResolve resolve = {
      frame, view, raster->batches, raster->view_starts[1], raster->kept, .pixels = raster->pixels};
  for (int map = 0; map < frame->lighting.shadow_count; map++) {
    const LepidaRasterView *shadow = &raster->views[1 + map];
    resolve.shadows[map] = (LepidaShadowDepths){shadow->depths, shadow->width, (int)shadow->stride};
  }
  resolve.tiled = tiled;
  resolve.floor = floor;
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
  lepida_free(raster->largest_first);
  lepida_free(raster->boxes);
  lepida_free(raster->occlusion_steps);
}
