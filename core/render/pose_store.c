#include "render/pose_store.h"

// An item's tables may hold this many patches, and this many more for each row of its swarm.
enum { MAX_PATCHES = 1 << 20, MAX_PATCHES_PER_ROW = 3 };

// Probing costs about as much as this many particles for each input. A LOD with fewer has no grid.
enum { PARTICLES_PER_PROBED_INPUT = 192 };

// If it costs little, a smaller particle gets the grid of one this many pixels across, so that its
// light does not change in visible steps as it turns.
static const float SMOOTH_PIXELS = 12;
static const double SMOOTHING_COST_PER_DRAWN_PATCH = 0.01;

// Costs are counted in patches. A grid that costs less than this is as good as free.
static const double FREE_COST = 2048;
static const double COST_OF_EMPTY_CELL = 0.02;

typedef struct LevelPoses {
  LepidaRestPatch *rest;
  uint32_t *starts;
  LepidaCapturedPatches patches;
} LevelPoses;

// The memory of the item that has this index in the frame.
typedef struct LepidaItemPoses {
  uint32_t *entries;
  LepidaCapturedPatches probes[LEPIDA_PROBE_KIND_COUNT];
  LevelPoses levels[LEPIDA_MAX_LODS];
} ItemPoses;

// The work on one item.
typedef struct Filler {
  LepidaPoseStore *store;
  ItemPoses *poses;
  LepidaPoseTables *tables;
  size_t in_band[LEPIDA_MAX_LOD_BANDS]; // particles on the native path, in all views together
  size_t in_level[LEPIDA_MAX_LODS];
  const LepidaCachedLod *lods[LEPIDA_MAX_LODS]; // of the levels that have some
  LepidaPatchCapturer capturer;
  bool deforms;
  size_t probed_patch_count, drawn_patch_count; // of one probe, and of those LODs' particles
  LepidaPoseGrid grid;
  int first_own_band;
} Filler;

// Returns the number of particles on the native path, in all views together.
static size_t count_particles(Filler *filler, const LepidaFrame *frame,
                              const LepidaDrawItem *item) {
  memset(filler->in_band, 0, sizeof filler->in_band);
  memset(filler->in_level, 0, sizeof filler->in_level);
  size_t total = 0;
  for (int i = 0; i < item->lod_table.count; i++) {
    const LepidaLodBand *band = &item->lod_table.bands[i];
    for (int view = 0; band->path == LEPIDA_PATH_NATIVE && view < frame->view_count; view++) {
      filler->in_band[i] += item->batches[view][i].count;
    }
    filler->in_level[band->level] += filler->in_band[i];
    total += filler->in_band[i];
  }
  return total;
}

// ---- Choosing the grid

// In pixels for each unit of the mesh.
static float smooth_pixels(const Filler *filler) {
  return SMOOTH_PIXELS / (2 * lepida_box_radius(filler->capturer.item->renderable.mesh->bounds));
}

static float *reserve_points(void *context, size_t count, LepidaError *error) {
  const Filler *filler = context;
  const size_t floats = count * (size_t)filler->capturer.inputs.count + 1;
  LepidaPoseStore *store = filler->store;
  // It serves probes and LODs of all sizes, so it needs room to spare each time that it grows.
  const size_t capacity = floats > store->point_capacity ? 2 * floats : store->point_capacity;
  if (!LEPIDA_RESERVE(store->points, capacity, error)) {
    return NULL;
  }
  store->point_capacity = capacity;
  return store->points;
}

static bool evaluate(void *context, LepidaProbeKind kind, size_t count, LepidaPosedPatches *posed,
                     LepidaError *error) {
  const Filler *filler = context;
  LepidaCapturedPatches *result = &filler->poses->probes[kind];
  const bool ok = lepida_capture_patches(&filler->capturer, filler->store->probed_patches,
                                         filler->probed_patch_count, filler->store->points, count,
                                         result, error);
  *posed = (LepidaPosedPatches){filler->probed_patch_count, result->shapes,
                                filler->capturer.programs[1] ? result->colors : NULL};
  return ok;
}

// Returns the number of bands, from the first on, whose LODs are worth probing.
static int count_probed_bands(const Filler *filler) {
  const LepidaLodTable *table = &filler->capturer.item->lod_table;
  const size_t enough = PARTICLES_PER_PROBED_INPUT * (size_t)filler->capturer.inputs.count;
  int count = 0;
  for (int i = 0; i < table->count; i++) {
    const LepidaLodBand *band = &table->bands[i];
    count =
        band->path == LEPIDA_PATH_NATIVE && filler->in_level[band->level] >= enough ? i + 1 : count;
  }
  return filler->capturer.inputs.count <= LEPIDA_MAX_GRID_INPUTS ? count : 0;
}

// The patches of all those LODs are probed together.
static bool gather_probed_patches(Filler *filler, int last_level, LepidaError *error) {
  LepidaPoseStore *store = filler->store;
  filler->probed_patch_count = filler->drawn_patch_count = 0;
  for (int level = 0; level <= last_level; level++) {
    const LepidaCachedLod *lod = filler->lods[level];
    if (lod) {
      const size_t first = filler->probed_patch_count;
      filler->probed_patch_count += lod->patch_count;
      filler->drawn_patch_count += lod->patch_count * filler->in_level[level];
      if (!LEPIDA_RESERVE(store->probed_patches, filler->probed_patch_count, error)) {
        return false;
      }
      memcpy(&store->probed_patches[first], lod->patches, lod->patch_count * sizeof *lod->patches);
    }
  }
  return true;
}

// Estimates the cost of the tables, if the bands before `first_own_band` share the grid.
static double estimate_cost(const Filler *filler, int first_own_band) {
  const LepidaLodTable *table = &filler->capturer.item->lod_table;
  const double cells = first_own_band > 0 ? filler->grid.cell_count : 0;
  double owners[LEPIDA_MAX_LODS] = {0};
  for (int band = first_own_band; band < table->count; band++) {
    owners[table->bands[band].level] += (double)filler->in_band[band];
  }
  double shared_cost = 0;
  double own_cost = 0;
  for (int level = 0; level < LEPIDA_MAX_LODS; level++) {
    if (filler->lods[level]) {
      const double patches = (double)filler->lods[level]->patch_count;
      const double sharers = (double)filler->in_level[level] - owners[level];
      // Particles crowd into few of a large grid's cells, and into fewer than this estimate.
      const double used = sharers > 0 ? cells * sharers / (cells + sharers) : 0;
      shared_cost += used * patches + cells * COST_OF_EMPTY_CELL;
      own_cost += owners[level] * patches;
    }
  }
  return fmax(shared_cost, FREE_COST) + own_cost;
}

// A finer grid serves larger particles, and so leaves fewer that need their own entries. Returns
// the number of bands for which it is cheapest. Among equals the finest is best, as it shades most
// smoothly.
static int cheapest_band_count(Filler *filler, int probed_bands) {
  const LepidaLodBand *bands = filler->capturer.item->lod_table.bands;
  int best = 0;
  double least = estimate_cost(filler, 0);
  for (int count = 1; count <= probed_bands; count++) {
    lepida_pose_grid_divide(&filler->grid, bands[count - 1].limit);
    const double cost = filler->grid.cell_count > 0 ? estimate_cost(filler, count) : INFINITY;
    best = cost <= least ? count : best;
    least = fmin(cost, least);
  }
  return best;
}

// Returns the finest grid that is worth its cost, given the coarsest that will do.
static float affordable_pixels(Filler *filler, float needed) {
  lepida_pose_grid_divide(&filler->grid, needed);
  const double most = estimate_cost(filler, filler->first_own_band) +
                      SMOOTHING_COST_PER_DRAWN_PATCH * (double)filler->drawn_patch_count;
  for (int halvings = 0; halvings < 3; halvings++) {
    const float pixels = fmaxf(ldexpf(smooth_pixels(filler), -halvings), needed);
    lepida_pose_grid_divide(&filler->grid, pixels);
    if (filler->grid.cell_count > 0 && estimate_cost(filler, filler->first_own_band) <= most) {
      return pixels;
    }
  }
  return needed;
}

static bool choose_grid(Filler *filler, LepidaError *error) {
  const LepidaPoseInputs *inputs = &filler->capturer.inputs;
  const LepidaLodBand *bands = filler->capturer.item->lod_table.bands;
  const int probed_bands = count_probed_bands(filler);
  LepidaPoseStore *store = filler->store;
  filler->grid.cell_count = 0;
  filler->first_own_band = 0;
  if (probed_bands == 0) {
    return true;
  }
  if (!LEPIDA_RESERVE(store->samples, LEPIDA_GRID_SAMPLES * (size_t)inputs->count, error) ||
      !gather_probed_patches(filler, bands[probed_bands - 1].level, error)) {
    return false;
  }
  const LepidaGridProblem problem = {
      .input_count = inputs->count,
      .samples = store->samples,
      .sample_count = lepida_pose_inputs_sample(inputs, store->samples),
      .particle_count = filler->drawn_patch_count / LEPIDA_MAX(filler->probed_patch_count, 1),
      .max_pixels = fmaxf(bands[probed_bands - 1].limit, smooth_pixels(filler)),
      .reserve_points = reserve_points,
      .evaluate = evaluate,
      .context = filler,
  };
  if (problem.sample_count == 0 || !lepida_pose_grid_measure(&filler->grid, &problem, error)) {
    return problem.sample_count == 0;
  }
  filler->first_own_band = cheapest_band_count(filler, probed_bands);
  if (filler->first_own_band == 0) {
    filler->grid.cell_count = 0;
    return true;
  }
  const float pixels = affordable_pixels(filler, bands[filler->first_own_band - 1].limit);
  lepida_pose_grid_divide(&filler->grid, pixels);
  return lepida_pose_grid_check(&filler->grid, &problem, pixels, error);
}

// ---- Filling the tables

static size_t entry_count(const Filler *filler) {
  return filler->tables->entries ? filler->grid.cell_count + filler->store->rows.own_count : 1;
}

static size_t count_needed(const Filler *filler, int level) {
  if (!filler->tables->entries) {
    return 1;
  }
  const uint32_t *levels = filler->store->rows.levels;
  uint32_t count = 0;
  for (size_t entry = 0, end = entry_count(filler); entry < end; entry++) {
    count += levels[entry] >> level & 1;
  }
  return count;
}

// Writes the start of each entry, and the points of those that the level needs. They are in the
// order of cells and then of rows, whatever the threads did, so an unchanged swarm gives the same.
static void lay_out(const Filler *filler, int level, float *points) {
  const LepidaPoseRows *rows = &filler->store->rows;
  const size_t width = (size_t)filler->capturer.inputs.count;
  const size_t blocks = lepida_block_count(filler->capturer.item->renderable.swarm->columns.rows);
  const uint32_t cells = filler->grid.cell_count;
  const uint32_t patch_count = (uint32_t)filler->lods[level]->patch_count;
  uint32_t *starts = filler->poses->levels[level].starts;
  uint32_t start = 0;
  memset(starts, 0, entry_count(filler) * sizeof *starts);
  for (size_t i = 0; width > 0 && i <= blocks; i++) {
    const LepidaEntryRun run = i == 0 ? (LepidaEntryRun){0, cells} : rows->own_runs[i - 1];
    for (uint32_t entry = run.first; entry < run.first + run.count; entry++) {
      if (!(rows->levels[entry] >> level & 1)) {
        continue;
      }
      if (entry < cells) {
        lepida_pose_grid_point(&filler->grid, entry, points);
      }
      for (size_t n = 0; entry >= cells && n < width; n++) {
        points[n] = rows->own_points[(entry - cells) * width + n];
      }
      starts[entry] = start;
      start += patch_count;
      points += width;
    }
  }
}

static bool copy_rest_shapes(const LepidaCachedLod *lod, LepidaCapturedPatches *patches,
                             LepidaError *error) {
  patches->key = 0;
  if (!LEPIDA_RESERVE(patches->shapes, lod->patch_count, error)) {
    return false;
  }
  for (size_t i = 0; i < lod->patch_count; i++) {
    patches->shapes[i] = lepida_rest_shape(&lod->patches[i]);
  }
  return true;
}

static bool copy_rest_colors(const LepidaCachedLod *lod, size_t entries, bool is_linear,
                             LepidaCapturedPatches *patches, LepidaError *error) {
  const size_t count = lod->patch_count;
  if (!LEPIDA_RESERVE_SPARE(patches->colors, entries * count, error)) {
    return false;
  }
  for (size_t i = 0; i < entries * count; i++) {
    patches->colors[i] =
        i < count ? lepida_rest_colors(&lod->patches[i], is_linear) : patches->colors[i - count];
  }
  return true;
}

static bool fill_level(Filler *filler, int level, size_t needed, LepidaError *error) {
  const LepidaPatchCapturer *capturer = &filler->capturer;
  const LepidaCachedLod *lod = filler->lods[level];
  const LepidaMesh *mesh = capturer->item->renderable.mesh;
  const bool has_colors = (mesh->card ? mesh->card : mesh)->has_colors;
  const bool changes_colors = filler->deforms && capturer->programs[1];
  LevelPoses *poses = &filler->poses->levels[level];
  float *points = reserve_points(filler, needed, error);
  if (!points || !LEPIDA_RESERVE_SPARE(poses->starts, entry_count(filler), error) ||
      !LEPIDA_RESERVE(poses->rest, lod->patch_count, error)) {
    return false;
  }
  lay_out(filler, level, points);
  for (size_t i = 0; i < lod->patch_count; i++) {
    poses->rest[i] = lepida_rest_patch(&lod->patches[i]);
  }
  const bool ok =
      (filler->deforms ? lepida_capture_patches(capturer, lod->patches, lod->patch_count, points,
                                                needed, &poses->patches, error)
                       : copy_rest_shapes(lod, &poses->patches, error)) &&
      (changes_colors || !has_colors ||
       copy_rest_colors(lod, needed, capturer->frame->lighting.is_linear, &poses->patches, error));
  filler->tables->levels[level] =
      (LepidaPoseTable){(uint32_t)lod->patch_count,
                        poses->rest,
                        poses->starts,
                        poses->patches.shapes,
                        has_colors || changes_colors ? poses->patches.colors : NULL,
                        needed * lod->patch_count};
  return ok;
}

static bool assign_entries(Filler *filler, LepidaError *error) {
  const LepidaPatchCapturer *capturer = &filler->capturer;
  const size_t rows = capturer->item->renderable.swarm->columns.rows;
  if (!LEPIDA_RESERVE(filler->poses->entries, rows, error)) {
    return false;
  }
  filler->tables->entries = filler->poses->entries;
  return choose_grid(filler, error) &&
         lepida_pose_rows_assign(&filler->store->rows, capturer->frame, capturer->item,
                                 &capturer->inputs, &filler->grid, filler->first_own_band,
                                 filler->poses->entries, error);
}

static bool fill_item(Filler *filler, LepidaDrawItem *item, LepidaError *error) {
  LepidaPatchCapturer *capturer = &filler->capturer;
  capturer->item = item;
  capturer->inputs.count = 0;
  filler->deforms = lepida_stack_has_hook(&item->renderable.stack, LEPIDA_HOOK_VERTEX);
  if (!lepida_item_resources(capturer->frame, item, &capturer->resources, error) ||
      (filler->deforms && !lepida_patch_capturer_init(capturer, error))) {
    return false;
  }
  memset(filler->lods, 0, sizeof filler->lods);
  for (int band = 0; band < item->lod_table.count; band++) {
    if (filler->in_band[band] > 0) {
      filler->lods[item->lod_table.bands[band].level] = capturer->resources.lods[band];
    }
  }
  if (capturer->inputs.count > 0 && !assign_entries(filler, error)) {
    return false;
  }
  size_t needed[LEPIDA_MAX_LODS];
  uint64_t patches = 0;
  for (int level = 0; level < LEPIDA_MAX_LODS; level++) {
    needed[level] = filler->lods[level] ? count_needed(filler, level) : 0;
    patches += needed[level] > 0 ? (uint64_t)needed[level] * filler->lods[level]->patch_count : 0;
  }
  const uint64_t rows = item->renderable.swarm->columns.rows;
  item->is_too_varied = patches > MAX_PATCHES + MAX_PATCHES_PER_ROW * rows;
  bool ok = true;
  for (int level = 0; ok && !item->is_too_varied && level < LEPIDA_MAX_LODS; level++) {
    ok = needed[level] == 0 || fill_level(filler, level, needed[level], error);
  }
  return ok;
}

static bool reserve_items(LepidaPoseStore *store, size_t count, LepidaError *error) {
  if (!LEPIDA_RESERVE(store->tables, count, error) || !LEPIDA_RESERVE(store->items, count, error)) {
    return false;
  }
  while (store->item_count < count) {
    store->items[store->item_count++] = (ItemPoses){0};
  }
  return true;
}

bool lepida_pose_store_fill(LepidaPoseStore *store, LepidaResources *resources, LepidaFrame *frame,
                            bool *fits, LepidaError *error) {
  *fits = true;
  bool ok = reserve_items(store, frame->item_count, error);
  resources->pose_tables = store->tables;
  Filler filler = {store, .capturer = {&store->buffers, frame}};
  bool is_bound = false;
  for (size_t i = 0; ok && *fits && i < frame->item_count; i++) {
    LepidaDrawItem *item = &frame->items[i];
    store->tables[i] = (LepidaPoseTables){0};
    if (count_particles(&filler, frame, item) == 0) {
      continue;
    }
    if (!is_bound) {
      lepida_upload_uniforms(resources, frame);
      lepida_gpu_framebuffer_bind(&resources->target.opaque);
      is_bound = true;
    }
    filler.poses = &store->items[i];
    filler.tables = &store->tables[i];
    ok = fill_item(&filler, item, error);
    *fits = !item->is_too_varied;
  }
  return ok;
}

static void free_captured(LepidaCapturedPatches *patches) {
  lepida_free(patches->shapes);
  lepida_free(patches->colors);
}

void lepida_pose_store_free(LepidaPoseStore *store, bool delete_gpu_objects) {
  for (size_t i = 0; i < store->item_count; i++) {
    ItemPoses *poses = &store->items[i];
    for (int kind = 0; kind < LEPIDA_PROBE_KIND_COUNT; kind++) {
      free_captured(&poses->probes[kind]);
    }
    for (int level = 0; level < LEPIDA_MAX_LODS; level++) {
      lepida_free(poses->levels[level].rest);
      lepida_free(poses->levels[level].starts);
      free_captured(&poses->levels[level].patches);
    }
    lepida_free(poses->entries);
  }
  lepida_capture_buffers_free(&store->buffers, delete_gpu_objects);
  lepida_pose_rows_free(&store->rows);
  lepida_free(store->tables);
  lepida_free(store->items);
  lepida_free(store->probed_patches);
  lepida_free(store->samples);
  lepida_free(store->points);
}
