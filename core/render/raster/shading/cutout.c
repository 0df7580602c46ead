// A cell's alpha is found by histogram matching: the cells are ranked by their mean alpha, and take
// the quantiles of the alphas of the whole patch. That is done once. A mask is then a comparison.
#include "render/raster/shading/cutout.h"

#include "particles/appearance/flipbook.h"
#include "render/plan/item_features.h"
#include "render/raster/particles.h"

#include <stdlib.h>

enum { SIZE = LEPIDA_MASK_SIZE, CELLS = LEPIDA_MASK_CELLS };
// The most pictures that have masks, counting each frame of each texture.
enum { MAX_PICTURES = 256 };
// The patches of a LOD share a number of samples, within limits for each cell.
enum { SAMPLE_BUDGET = 1 << 19, MIN_SAMPLES = 4, MAX_SAMPLES = 64 };

LepidaSheet lepida_item_sheet(const LepidaDrawItem *item) {
  return item->flipbook
             ? (LepidaSheet){lepida_record_integer(item->flipbook, LEPIDA_FLIPBOOK_COLUMNS),
                             lepida_record_integer(item->flipbook, LEPIDA_FLIPBOOK_ROWS),
                             lepida_flipbook_frame_count(item->flipbook)}
             : (LepidaSheet){1, 1, 1};
}

static size_t picture_count(const LepidaDrawItem *item) {
  return lepida_value_asset_count(&item->renderable.textures) *
         (size_t)lepida_item_sheet(item).frames;
}

bool lepida_shading_can_hold(const LepidaDrawItem *item) {
  return !lepida_record_has(item->renderable.material, LEPIDA_MATERIAL_CUTOFF) ||
         picture_count(item) <= MAX_PICTURES;
}

// One frame of one texture. Each pair is for u and v.
typedef struct Picture {
  const LepidaTexture *image;
  LepidaSampler sampler;
  float corner[2], size[2]; // in texels, from the bottom left
} Picture;

// The two texels that a filter reads along one axis, and the weight of the second.
typedef struct Taps {
  int first, second;
  float weight;
} Taps;

static Taps find_taps(const Picture *picture, int axis, float coordinate) {
  const LepidaTextureWrap wrap = picture->sampler.wrap[axis];
  const int side = axis == 0 ? picture->image->width : picture->image->height;
  const bool repeats = wrap == LEPIDA_TEXTURE_WRAP_REPEAT || wrap == LEPIDA_TEXTURE_WRAP_AUTO;
  if (wrap != LEPIDA_TEXTURE_WRAP_CLAMP && !(coordinate >= 0 && coordinate <= 1)) {
    coordinate =
        repeats ? coordinate - floorf(coordinate) : fabsf(coordinate - 2 * roundf(coordinate / 2));
  }
  const float margin = repeats ? 0 : 0.5F;
  const float size = picture->size[axis];
  const float texel =
      picture->corner[axis] + LEPIDA_CLAMP(coordinate * size, margin, size - margin);
  const int next = (int)(texel + 0.5F);
  const float weight = texel + 0.5F - (float)next;
  return (Taps){next > 0 ? next - 1 : side - 1, next < side ? next : 0,
                picture->sampler.is_nearest ? (float)(weight >= 0.5F) : weight};
}

static int alpha_at(const Picture *picture, float u, float v) {
  const LepidaTexture *image = picture->image;
  const Taps across = find_taps(picture, 0, u);
  const Taps up = find_taps(picture, 1, v);
  float rows[2];
  for (int i = 0; i < 2; i++) {
    const int y = image->height - 1 - (i ? up.second : up.first);
    const float left = lepida_texture_texel(image, across.first, y)[3];
    const float right = lepida_texture_texel(image, across.second, y)[3];
    rows[i] = left + (right - left) * across.weight;
  }
  return (int)(rows[0] + (rows[1] - rows[0]) * up.weight + 0.5F);
}

// A fraction from the R2 sequence, as a regular grid would alias with a regular pattern.
static float sequence(uint32_t index, int axis) {
  return (float)((index * (axis ? 2447445414U : 3242174889U) + (1U << 31)) >> 8) * 0x1p-24F;
}

typedef struct Patch {
  const LepidaRestPatch *rest;
  float enlargement;
  int samples; // in each cell
} Patch;

// Counts a cell's samples in the histogram, and returns its rank. Where the holes are finer than a
// cell, the rank is dithered, or the denser of two patterns would take all the covered cells.
static uint32_t sample_cell(const Picture *picture, Patch patch, int x, int y,
                            uint32_t histogram[256]) {
  const float(*uv)[2] = patch.rest->uv;
  int sum = 0;
  int least = 255;
  int greatest = 0;
  for (int i = 0; i < patch.samples; i++) {
    const uint32_t index = (uint32_t)((y * SIZE + x) * patch.samples + i);
    const float s = (((float)x + sequence(index, 0)) / SIZE - 0.5F) * patch.enlargement;
    const float t = (((float)y + sequence(index, 1)) / SIZE - 0.5F) * patch.enlargement;
    // The samples beyond a triangle's long side are mirrored into it.
    const float beyond = patch.rest->is_triangle ? LEPIDA_MAX(s + t, 0) : 0;
    const int alpha =
        alpha_at(picture, uv[0][0] + uv[1][0] * (s - beyond) + uv[2][0] * (t - beyond),
                 uv[0][1] + uv[1][1] * (s - beyond) + uv[2][1] * (t - beyond));
    histogram[alpha]++;
    sum += alpha;
    least = LEPIDA_MIN(least, alpha);
    greatest = LEPIDA_MAX(greatest, alpha);
  }
  const float dither = sequence((uint32_t)x, 0) + sequence((uint32_t)y, 1);
  const float offset = 0.9F * (dither - (float)(int)dither - 0.5F) * (float)(greatest - least);
  const float rank = (float)sum / (float)patch.samples + offset;
  // A cell that is partly covered stays between those that are empty and those that are full.
  return (uint32_t)(256 * LEPIDA_CLAMP(rank, (float)least + 0.5F * (float)(greatest > least),
                                       (float)greatest - 0.5F * (float)(greatest > least)));
}

static int compare_words(const void *a, const void *b) {
  return (*(const uint32_t *)a > *(const uint32_t *)b) -
         (*(const uint32_t *)a < *(const uint32_t *)b);
}

static void match_histogram(const Picture *picture, Patch patch, LepidaCellAlphas *alphas) {
  uint32_t histogram[256] = {0};
  uint32_t ranked[CELLS]; // each is a rank, above its cell
  uint32_t count = 0;
  for (int cell = 0; cell < CELLS; cell++) {
    if (!patch.rest->is_triangle || cell % SIZE + cell / SIZE < SIZE) {
      ranked[count++] =
          sample_cell(picture, patch, cell % SIZE, cell / SIZE, histogram) * CELLS + (uint32_t)cell;
    }
  }
  qsort(ranked, count, sizeof *ranked, compare_words);
  int alpha = 0;
  uint32_t below = 0; // the samples with a lower alpha
  for (uint32_t i = 0; i < count; i++) {
    while (below + histogram[alpha] <= (2 * i + 1) * (uint32_t)patch.samples / 2) {
      below += histogram[alpha++];
    }
    alphas->of[ranked[i] % CELLS] = (uint8_t)alpha;
  }
}

typedef struct Sampling {
  const LepidaDrawItem *item;
  const LepidaPoseTable *table;
  LepidaSampler sampler;
  int samples;
  LepidaCellAlphas *alphas;
} Sampling;

static void sample_patch(void *context, size_t index) {
  const Sampling *job = context;
  const LepidaSheet sheet = lepida_item_sheet(job->item);
  const int number = (int)(index / job->table->patch_count);
  const int frame = number % sheet.frames;
  const int row = sheet.rows - 1 - frame / sheet.columns;
  const LepidaTexture *image =
      lepida_value_asset(&job->item->renderable.textures, (size_t)(number / sheet.frames));
  const float width = (float)image->width / (float)sheet.columns;
  const float height = (float)image->height / (float)sheet.rows;
  const Picture picture = {image,
                           job->sampler,
                           {width * (float)(frame % sheet.columns), height * (float)row},
                           {width, height}};
  const LepidaRestPatch *rest = &job->table->rest[index % job->table->patch_count];
  const Patch patch = {
      rest, rest->is_triangle ? 1 : lepida_patch_enlargement(job->item, job->table), job->samples};
  match_histogram(&picture, patch, &job->alphas[index]);
}

// Returns an entry whose memory is the LepidaCellAlphas of each mask.
static const LepidaCacheEntry *cached_alphas(const LepidaFrame *frame, const LepidaDrawItem *item,
                                             int level, const LepidaPoseTable *table,
                                             LepidaError *error) {
  const LepidaSheet sheet = lepida_item_sheet(item);
  LepidaSampler sampler = lepida_item_texture_use(frame, item).sampler;
  if (item->flipbook) {
    sampler.wrap[0] = sampler.wrap[1] = LEPIDA_TEXTURE_WRAP_CLAMP;
  }
  const int variant[] = {level,           sheet.columns,   sheet.rows,        sheet.frames,
                         sampler.wrap[0], sampler.wrap[1], sampler.is_nearest};
  LepidaCacheEntry entry = lepida_cache_describe("cell alphas", variant, sizeof variant);
  entry.key = lepida_key(entry.key, item->lods->entry.key);
  lepida_cache_add_source(&entry, item->renderable.mesh);
  lepida_cache_add_source(&entry, item->renderable.maps.of[LEPIDA_MAP_COLOR]);
  const LepidaCacheEntry *found = lepida_cache_find(frame->setup.cache, &entry);
  const size_t count = picture_count(item) * table->patch_count;
  if (found || !(entry.memory = lepida_allocate(count, sizeof(LepidaCellAlphas), error))) {
    return found;
  }
  const int samples = (int)(SAMPLE_BUDGET / CELLS / count);
  Sampling job = {item, table, sampler, LEPIDA_CLAMP(samples, MIN_SAMPLES, MAX_SAMPLES),
                  entry.memory};
  lepida_workers_run_indexed(frame->setup.workers, count, (size_t)CELLS * job.samples, sample_patch,
                             &job);
  return lepida_cache_add(frame->setup.cache, &entry, sizeof entry, error);
}

// Compares eight cells at a time, as the bytes of a word.
static LepidaCutoutMask cells_at_least(const LepidaCellAlphas *alphas, uint32_t least) {
  const uint64_t ones = 0x0101010101010101U;
  const uint64_t high = ones << 7;
  LepidaCutoutMask mask = {0};
  for (int i = 0; least < 256 && i < CELLS / 8; i++) {
    uint64_t eight;
    memcpy(&eight, &alphas->of[8 * i], sizeof eight);
    const uint64_t low_bits_pass = (eight | high) - (least & 127) * ones;
    const uint64_t passes = (least < 128 ? eight | low_bits_pass : eight & low_bits_pass) & high;
    // The product moves the top bit of each byte into the top byte.
    mask.words[i / 4] |= (uint32_t)((passes >> 7) * 0x0102040810204080U >> 56) << 8 * (i % 4);
  }
  return mask;
}

static LepidaMaskMoments moments_of(const LepidaCutoutMask *mask) {
  // The cells that have each bit of their column set.
  static const uint32_t columns[] = {0xaaaaaaaa, 0xcccccccc, 0xf0f0f0f0, 0xff00ff00};
  int count = 0;
  int x = 0;
  int y = 0;
  for (int i = 0; i < CELLS / 32; i++) {
    const uint32_t word = mask->words[i];
    count += __builtin_popcount(word);
    y += 2 * i * __builtin_popcount(word) + __builtin_popcount(word >> SIZE);
    for (int bit = 0; bit < 4; bit++) {
      x += __builtin_popcount(word & columns[bit]) << bit;
    }
  }
  const float cells = (float)LEPIDA_MAX(count, 1);
  return (LepidaMaskMoments){(float)count / CELLS, ((float)x / cells + 0.5F) / SIZE - 0.5F,
                             ((float)y / cells + 0.5F) / SIZE - 0.5F};
}

static void fill_masks(LepidaCutoutMasks *cutout, const LepidaCellAlphas *alphas, size_t count) {
  for (int step = 0; step < LEPIDA_OPACITY_STEPS; step++) {
    const float least = 255 * cutout->threshold * LEPIDA_OPACITY_STEPS / (float)(step + 1);
    const uint32_t least_alpha = (uint32_t)ceilf(LEPIDA_CLAMP(least - 1e-3F, 1, 256));
    for (size_t i = 0; i < count; i++) {
      const size_t at = i * LEPIDA_OPACITY_STEPS + (size_t)step;
      cutout->memory[at] = cells_at_least(&alphas[i], least_alpha);
      cutout->moments[at] = moments_of(&cutout->memory[at]);
    }
  }
}

bool lepida_cutout_masks_update(LepidaShading *shading, const LepidaFrame *frame,
                                const LepidaDrawItem *item, int level, const LepidaPoseTable *table,
                                LepidaError *error) {
  LepidaCutoutMasks *cutout = &shading->cutouts[level];
  cutout->masks = NULL;
  if (!(shading->cutoff > 0) || !item->renderable.maps.of[LEPIDA_MAP_COLOR] ||
      table->patch_count == 0) {
    return true;
  }
  const size_t count = picture_count(item) * table->patch_count;
  const LepidaCacheEntry *alphas = cached_alphas(frame, item, level, table, error);
  if (!alphas || !LEPIDA_RESERVE(cutout->memory, count * LEPIDA_OPACITY_STEPS, error) ||
      !LEPIDA_RESERVE(cutout->moments, count * LEPIDA_OPACITY_STEPS, error)) {
    return false;
  }
  cutout->masks = cutout->memory;
  cutout->frame_count = (uint32_t)lepida_item_sheet(item).frames;
  cutout->max_opacity = fmaxf(shading->color.w + (shading->adds_tint ? 1.F : 0.F), 1e-6F);
  const float threshold = shading->cutoff / cutout->max_opacity;
  if (cutout->source != alphas->key || cutout->threshold != threshold) {
    cutout->source = alphas->key;
    cutout->threshold = threshold;
    fill_masks(cutout, alphas->memory, count);
  }
  return true;
}
