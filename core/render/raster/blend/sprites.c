// Each bin has a bit for each sprite of a layer, so it meets its sprites in the layer's order,
// whichever threads set the bits.
#include "render/raster/blend/sprites.h"

#include "render/raster/bins.h"

// A chunk is a block of a layer's sprites.
enum { CHUNK_WORDS = LEPIDA_BLOCK / 64, FILL_BATCH = 2 * LEPIDA_BLOCK };

// A box has 16 bits for a row.
enum { MAX_BINS = (UINT16_MAX + 1) / LEPIDA_SPRITE_BIN_ROWS };

// All that binning reads of a sprite.
typedef struct LepidaSpriteSlot {
  LepidaSpriteBox box;
  uint32_t index; // in the job's `sprites`
} Slot;

static const LepidaRegion EMPTY_REGION = {INT32_MAX, INT32_MAX, 0, 0};

static size_t bin_count(const LepidaFrame *frame) {
  return (size_t)(frame->setup.height + LEPIDA_SPRITE_BIN_ROWS - 1) / LEPIDA_SPRITE_BIN_ROWS;
}

// ---- Preparing

static bool prepare_item(LepidaSpriteItem *own, const LepidaFrame *frame,
                         const LepidaDrawItem *item, const LepidaPoseTables *tables,
                         LepidaError *error) {
  own->quad = &tables->levels[item->lod_table.bands[LEPIDA_SPRITE_BAND].level];
  own->projection = lepida_raster_projection(frame, item, 0);
  memcpy(own->to_world, glms_mat4_transpose(item->renderable.transform).col, sizeof own->to_world);
  if (!lepida_shading_prepare(&own->shading, frame, item, tables, error)) {
    return false;
  }
  const LepidaFeatures *features = &own->shading.features;
  own->only_adds = features->ADDITIVE && features->UNLIT && !features->EMISSIVE;
  return lepida_sprite_texture(frame, item, own->quad->rest, &own->texture, error);
}

static bool prepare_items(LepidaSprites *sprites, const LepidaFrame *frame,
                          const LepidaPoseTables *tables, LepidaError *error) {
  bool ok = LEPIDA_RESERVE(sprites->items, frame->item_count, error);
  for (; ok && sprites->item_count < frame->item_count; sprites->item_count++) {
    sprites->items[sprites->item_count] = (LepidaSpriteItem){0};
  }
  sprites->job.items = sprites->items;
  sprites->needs_shadows = false;
  for (size_t i = 0; ok && i < frame->item_count; i++) {
    if (lepida_item_has_sprites(&frame->items[i])) {
      ok = prepare_item(&sprites->items[i], frame, &frame->items[i], &tables[i], error);
      sprites->needs_shadows |= sprites->items[i].shading.features.SHADOW_MAPS > 0;
    }
  }
  return ok;
}

static bool prepare_shadows(LepidaSprites *sprites, const LepidaFrame *frame, LepidaError *error) {
  bool ok = lepida_shadow_pyramids_reserve(&sprites->pyramids, frame, error);
  for (int map = 0; ok && map < frame->lighting.shadow_count; map++) {
    const int size = frame->lighting.shadows[map].size;
    const int stride = (size + 16) & ~1;
    ok = LEPIDA_RESERVE(sprites->shadow_depths[map], (size_t)size * (size_t)stride, error);
    sprites->job.shadows[map] = (LepidaShadowDepths){sprites->shadow_depths[map], size, stride};
  }
  return ok;
}

static bool prepare_target(LepidaSpriteTarget *target, const LepidaFrameSetup *setup,
                           LepidaError *error) {
  static const vec2s CENTER = {{0, 0}};
  target->samples = setup->samples;
  target->sample_offsets = setup->samples > 1 ? setup->sample_offsets : &CENTER;
  // With an odd number of cache lines in a row, the rows of a block do not evict each other.
  target->stride = ((size_t)setup->width + 3 + 7) / 8 * 8 + 4;
  target->plane_size = target->stride * (size_t)setup->height;
  const size_t count = target->plane_size * (size_t)target->samples;
  return LEPIDA_RESERVE(target->depths, count, error) &&
         LEPIDA_RESERVE(target->colors, count, error);
}

bool lepida_sprites_prepare(LepidaSprites *sprites, const LepidaFrame *frame,
                            const LepidaPoseTables *tables, LepidaError *error) {
  LepidaSpriteJob *job = &sprites->job;
  job->frame = frame;
  // The count follows the camera, so it is rounded up, and the arrays rarely grow.
  size_t slots = LEPIDA_BLOCK;
  while (slots <= frame->sprites.slot_count) {
    slots += slots / 4;
  }
  const size_t chunks = lepida_block_count(slots);
  return prepare_items(sprites, frame, tables, error) &&
         (!sprites->needs_shadows || prepare_shadows(sprites, frame, error)) &&
         prepare_target(&job->target, &frame->setup, error) &&
         LEPIDA_RESERVE(job->sprites, slots, error) &&
         LEPIDA_RESERVE(sprites->slots, slots, error) &&
         LEPIDA_RESERVE(sprites->regions, chunks, error) &&
         LEPIDA_RESERVE(sprites->bits, chunks * bin_count(frame) * CHUNK_WORDS, error);
}

// ---- Setting up

typedef struct ItemJob {
  const LepidaSprites *sprites;
  size_t item, first_index;
} ItemJob;

// Stores a block's sprites by their first bins, whatever their slots. Each bin then reads a few
// long stretches of memory, which takes half the time of reading from all over it.
static void store_sprites(const LepidaSprites *sprites, const LepidaSprite *block,
                          const uint32_t *slots, size_t count, size_t first_index) {
  const uint32_t bins = (uint32_t)bin_count(sprites->job.frame);
  uint32_t entries[LEPIDA_BLOCK];
  for (uint32_t i = 0; i < count; i++) {
    const LepidaSpriteBox box = block[i].box;
    entries[i] = lepida_bin_entry(box.rows > 0 ? box.y / LEPIDA_SPRITE_BIN_ROWS : bins, i);
  }
  uint32_t starts[MAX_BINS + 3];
  uint32_t order[LEPIDA_BLOCK];
  lepida_bins_sort(entries, count, bins + 1, starts, order);
  for (size_t i = 0; i < starts[bins]; i++) {
    sprites->job.sprites[first_index + i] = block[order[i]];
  }
  for (size_t i = 0; i < count; i++) {
    __builtin_prefetch(&sprites->slots[slots[order[LEPIDA_MIN(i + 16, count - 1)]]], 1);
    sprites->slots[slots[order[i]]] = (Slot){block[order[i]].box, (uint32_t)(first_index + i)};
  }
}

static void set_up_block(void *context, LepidaBlock block) {
  const ItemJob *task = context;
  const LepidaSpriteJob *job = &task->sprites->job;
  const LepidaFrame *frame = job->frame;
  const LepidaDrawItem *item = &frame->items[task->item];
  const LepidaCulledBlock *culled = lepida_frame_block(frame, item, block.index, 0);
  const uint32_t *row_slots = &frame->sprites.slots[frame->sprites.items[task->item].first];
  uint32_t rows[LEPIDA_BLOCK + 8];
  uint32_t slots[LEPIDA_BLOCK];
  size_t count = 0;
  for (uint32_t row = 0; row < block.count; row++) {
    rows[count] = row;
    slots[count] = row_slots[block.first + row];
    count += culled->bands[row] == LEPIDA_SPRITE_BAND;
  }
  if (count == 0) {
    return;
  }
  for (size_t i = count; i < count + 8; i++) {
    rows[i] = rows[0];
  }
  _Alignas(64) LepidaRasterParticle particles[LEPIDA_BLOCK];
  _Alignas(64) LepidaSprite sprites[LEPIDA_BLOCK];
  lepida_raster_particles(frame, item, block, particles);
  lepida_sprite_setup_kernels(lepida_workers_simd(frame->setup.workers))
      ->set_up(job, &(LepidaSpriteBlock){task->item, count, particles, rows}, sprites);
  store_sprites(task->sprites, sprites, slots, count,
                task->first_index + culled->starts[LEPIDA_SPRITE_BAND]);
}

void lepida_sprites_set_up(LepidaSprites *sprites) {
  const LepidaFrame *frame = sprites->job.frame;
  if (sprites->needs_shadows) {
    lepida_shadow_pyramids_build(&sprites->pyramids, frame, sprites->job.shadows);
  }
  for (ItemJob task = {sprites}; task.item < frame->item_count; task.item++) {
    const LepidaDrawItem *item = &frame->items[task.item];
    if (lepida_item_has_sprites(item)) {
      lepida_workers_run(frame->setup.workers, item->renderable.swarm->columns.rows, set_up_block,
                         &task);
      task.first_index += item->batches[0][LEPIDA_SPRITE_BAND].count;
    }
  }
}

// ---- Binning and filling

typedef struct LayerJob {
  const LepidaSprites *sprites;
  const LepidaSpriteLayer *layer;
  LepidaRegion region;
} LayerJob;

static LepidaRegion region_union(LepidaRegion a, LepidaRegion b) {
  return (LepidaRegion){LEPIDA_MIN(a.left, b.left), LEPIDA_MIN(a.bottom, b.bottom),
                        LEPIDA_MAX(a.right, b.right), LEPIDA_MAX(a.top, b.top)};
}

static uint64_t *bits_of(const LepidaSprites *sprites, size_t chunk, size_t bin) {
  return &sprites->bits[(chunk * bin_count(sprites->job.frame) + bin) * CHUNK_WORDS];
}

static void bin_chunk(void *context, LepidaBlock chunk) {
  const LayerJob *task = context;
  const LepidaSprites *sprites = task->sprites;
  const Slot *slots = &sprites->slots[task->layer->first_slot + chunk.first];
  uint64_t *bits = bits_of(sprites, chunk.index, 0);
  memset(bits, 0, bin_count(sprites->job.frame) * CHUNK_WORDS * sizeof *bits);
  uint16_t drawn[LEPIDA_BLOCK];
  size_t count = 0;
  for (size_t i = 0; i < chunk.count; i++) {
    drawn[count] = (uint16_t)i;
    count += slots[i].box.rows > 0;
  }
  LepidaRegion region = EMPTY_REGION;
  for (size_t at = 0; at < count; at++) {
    // NOLINTNEXTLINE(clang-analyzer-core.uninitialized.Assign): `count` are listed
    const size_t i = drawn[at];
    const LepidaSpriteBox box = slots[i].box;
    const size_t first = box.y / LEPIDA_SPRITE_BIN_ROWS;
    const size_t last = (size_t)(box.y + box.rows - 1) / LEPIDA_SPRITE_BIN_ROWS;
    const uint64_t bit = (uint64_t)1 << i % 64;
    // Most touch one bin or two, and take no branch.
    bits[first * CHUNK_WORDS + i / 64] |= bit;
    bits[last * CHUNK_WORDS + i / 64] |= bit;
    for (size_t bin = first + 1; bin < last; bin++) {
      bits[bin * CHUNK_WORDS + i / 64] |= bit;
    }
    region =
        region_union(region, (LepidaRegion){box.x, box.y, box.x + box.columns, box.y + box.rows});
  }
  sprites->regions[chunk.index] = region;
}

LepidaRegion lepida_sprites_bin(LepidaSprites *sprites, const LepidaSpriteLayer *layer) {
  lepida_workers_run(sprites->job.frame->setup.workers, layer->count, bin_chunk,
                     &(LayerJob){sprites, layer});
  LepidaRegion region = EMPTY_REGION;
  for (size_t i = 0; i < lepida_block_count(layer->count); i++) {
    region = region_union(region, sprites->regions[i]);
  }
  return region;
}

// A block may reach three pixels past the region.
static void clear_bin(const LepidaSpriteTarget *target, LepidaRegion region, int bin, int sample) {
  const int top = LEPIDA_MIN((bin + 1) * LEPIDA_SPRITE_BIN_ROWS, region.top);
  for (int y = LEPIDA_MAX(bin * LEPIDA_SPRITE_BIN_ROWS, region.bottom); y < top; y++) {
    const size_t row = (size_t)sample * target->plane_size + (size_t)y * target->stride;
    memset(&target->colors[row + (size_t)region.left], 0,
           (size_t)(region.right + 3 - region.left) * sizeof *target->colors);
  }
}

// `index` counts the samples of each bin of the region.
static void fill_bin(void *context, size_t index) {
  const LayerJob *task = context;
  const LepidaSpriteJob *job = &task->sprites->job;
  const LepidaSpriteFillKernels *kernels =
      lepida_sprite_fill_kernels(lepida_workers_simd(job->frame->setup.workers));
  const int bin = task->region.bottom / LEPIDA_SPRITE_BIN_ROWS + (int)index / job->target.samples;
  const int sample = (int)index % job->target.samples;
  clear_bin(&job->target, task->region, bin, sample);
  uint32_t batch[FILL_BATCH]; // slots, and then the indices of their sprites
  size_t count = 0;
  const size_t chunks = lepida_block_count(task->layer->count);
  for (size_t chunk = 0; chunk < chunks; chunk++) {
    const uint64_t *bits = bits_of(task->sprites, chunk, (size_t)bin);
    const uint64_t *ahead = bits_of(task->sprites, LEPIDA_MIN(chunk + 2, chunks - 1), (size_t)bin);
    __builtin_prefetch(ahead);
    __builtin_prefetch(&ahead[CHUNK_WORDS / 2]);
    __builtin_prefetch(&ahead[CHUNK_WORDS - 1]);
    const size_t first = task->layer->first_slot + chunk * LEPIDA_BLOCK;
    for (size_t word = 0; word < CHUNK_WORDS; word++) {
      for (uint64_t left = bits[word]; left; left &= left - 1) {
        const size_t slot = first + 64 * word + (size_t)__builtin_ctzll(left);
        __builtin_prefetch(&task->sprites->slots[slot].index);
        batch[count++] = (uint32_t)slot;
      }
    }
    if (count > FILL_BATCH - LEPIDA_BLOCK || chunk + 1 == chunks) {
      for (size_t i = 0; i < count; i++) {
        batch[i] = task->sprites->slots[batch[i]].index;
      }
      kernels->fill(job, batch, count, bin, sample);
      count = 0;
    }
  }
}

void lepida_sprites_fill(LepidaSprites *sprites, const LepidaSpriteLayer *layer,
                         LepidaRegion region, bool draws_distances) {
  LepidaSpriteJob *job = &sprites->job;
  job->draws_distances = draws_distances;
  const int bins =
      (region.top - 1) / LEPIDA_SPRITE_BIN_ROWS - region.bottom / LEPIDA_SPRITE_BIN_ROWS + 1;
  lepida_workers_run_indexed(job->frame->setup.workers, (size_t)bins * (size_t)job->target.samples,
                             layer->count, fill_bin, &(LayerJob){sprites, layer, region});
}

void lepida_sprites_free(LepidaSprites *sprites) {
  for (size_t i = 0; i < sprites->item_count; i++) {
    lepida_shading_free(&sprites->items[i].shading);
  }
  for (int map = 0; map < LEPIDA_MAX_SHADOW_MAPS; map++) {
    lepida_free(sprites->shadow_depths[map]);
  }
  lepida_shadow_pyramids_free(&sprites->pyramids);
  lepida_free(sprites->items);
  lepida_free(sprites->regions);
  lepida_free(sprites->bits);
  lepida_free(sprites->job.sprites);
  lepida_free(sprites->slots);
  lepida_free(sprites->job.target.depths);
  lepida_free(sprites->job.target.colors);
}
