// Blends sprites into a bin, with the "over" operator of Porter and Duff, "Compositing Digital
// Images", 1984. Coverage and texels are found with a lane for each sample of a block, which is
// four wide. A sample that is not covered reads the transparent texel, which takes no branch.
#include "render/raster/blend/sprite_kernels.h"
#include "render/raster/quads.h"

enum { BLOCK_COLUMNS = 4, BLOCK_ROWS = LEPIDA_LANES / BLOCK_COLUMNS, PREFETCH_DISTANCE = 16 };

typedef enum Blending {
  ADD,   // see `only_adds`
  OVER,  // any colour
  WEIGH, // and with a soft edge, or as distances
} Blending;

// One bin of one plane.
typedef struct Bin {
  const LepidaSpriteJob *job;
  int bottom, top;
  size_t stride;
  vec2s offset; // of the sample
  const float *depths;
  float (*colors)[4];
} Bin;

// A block's samples.
typedef struct Block {
  size_t rows[2]; // the index of each row's first; both are the same if it has only one
  Floats depth;
  uint32_t texels[LEPIDA_LANES];
} Block;

LEPIDA_INLINE Floats load_block(const float *plane, const Block *block) {
  return load_halves(&plane[block->rows[0]], &plane[block->rows[1]]);
}

// Mirrors `view_depth` in shaders/include/common.glsl.
LEPIDA_INLINE Floats view_depths(const LepidaCameraState *camera, Floats depth) {
  const float near = camera->near;
  const float far = camera->far;
  return camera->ortho_height > 0 ? near + (far - near) * depth
                                  : near * far / (far * (1 - depth) + near * depth);
}

// Mirrors `depth_fade` in shaders/mesh/output.glsl.
LEPIDA_INLINE Floats depth_fades(const LepidaSpriteJob *job, const Block *block, float soft_edge) {
  const LepidaSpriteTarget *target = &job->target;
  const LepidaCameraState *camera = &job->frame->camera;
  Floats farthest = floats_of(0);
  for (int i = 0; i < target->samples; i++) {
    farthest =
        max_floats(load_block(&target->depths[(size_t)i * target->plane_size], block), farthest);
  }
  const Floats gap = view_depths(camera, farthest) - view_depths(camera, block->depth);
  const Floats t = clamp_floats(gap * (1 / LEPIDA_MAX(soft_edge, 1e-6F)), 0, 1);
  return t * t * (3 - 2 * t);
}

// From here on, a vector holds the colours of PIXELS pixels that are side by side.
enum { PIXELS = LEPIDA_LANES / 4 };
#define CHANNEL(colors, i) LEPIDA_SHUFFLE(colors, colors, i, i, i, i)

// Repeats the value of each of the block's lanes from `first` on, once for each channel.
LEPIDA_INLINE Floats spread(Floats values, int first) {
  const Quad low = values[first] - (Quad){0};
  const Quad high = values[first + PIXELS - 1] - (Quad){0};
  return load_halves(&low, &high);
}

// Mirrors the end of `write_blended` in the same file.
LEPIDA_INLINE Floats as_distances(Floats colors, Floats defocus) {
  const Floats light =
      max_floats(max_floats(CHANNEL(colors, 0), CHANNEL(colors, 1)), CHANNEL(colors, 2));
  const Floats weight = min_floats(light + CHANNEL(colors, 3), floats_of(4));
  const Ints channel = lane_indices() % 4;
  const Floats distance = max_floats(select_floats(channel == 0, defocus, -defocus), floats_of(0));
  return select_floats(channel == 3, colors,
                       select_floats(channel == 2, weight, distance * weight));
}

LEPIDA_INLINE void blend_block(const Bin *bin, const LepidaSpriteItem *item, const Block *block,
                               Floats factor, Floats added, Blending blending) {
  const float(*texels)[4] = item->texture.texels;
  const LepidaFrame *frame = bin->job->frame;
  const bool draws_distances = blending == WEIGH && bin->job->draws_distances;
  Floats fades = floats_of(1);
  Floats defocus = floats_of(frame->defocus.inverse_focus - 1);
  if (blending == WEIGH && item->shading.features.SOFT_EDGE) {
    fades = depth_fades(bin->job, block, item->shading.material.soft_edge);
  }
  if (draws_distances && item->projection.is_perspective) {
    defocus = frame->defocus.inverse_focus -
              1 / view_depths(&frame->camera, clamp_floats(block->depth, 0, 1));
  }
  float(*rows[])[4] = {&bin->colors[block->rows[0]], &bin->colors[block->rows[1]]};
#pragma GCC unroll 4
  for (int lane = 0; lane < LEPIDA_LANES; lane += PIXELS) {
    void *pixels = &rows[lane / BLOCK_COLUMNS][lane % BLOCK_COLUMNS];
    const Floats texel =
        load_halves(texels[block->texels[lane]], texels[block->texels[lane + PIXELS - 1]]);
    if (blending == ADD) {
      store_floats(pixels, texel * factor + load_floats(pixels));
      continue;
    }
    Floats colors = texel * factor + CHANNEL(texel, 3) * added;
    colors = blending == WEIGH ? colors * spread(fades, lane) : colors;
    colors = draws_distances ? as_distances(colors, spread(defocus, lane)) : colors;
    store_floats(pixels, colors + load_floats(pixels) * (1 - CHANNEL(colors, 3)));
  }
}

// With several samples, the texture is still read at the pixel's centre, as GL reads it.
LEPIDA_INLINE void fill_sprite(const Bin *bin, const LepidaSprite *from, Blending blending,
                               bool is_multisampled) {
  const LepidaSprite sprite = *from;
  const LepidaSpriteItem *item = &bin->job->items[sprite.item];
  const LepidaSpriteBox box = sprite.box;
  const int top = LEPIDA_MIN(box.y + box.rows, bin->top);
  const float side = sprite.side;
  const Floats factor =
      (Floats)((Ints)load_halves(from->factor, from->factor) & (lane_indices() % 4 < 3));
  const Floats added = load_halves(from->added, from->added);
  const vec2s offset = bin->offset;
  const float s_offset = sprite.s_per_x * offset.x + sprite.s_per_y * offset.y;
  const float t_offset = sprite.t_per_x * offset.x + sprite.t_per_y * offset.y;
  const float depth_offset = sprite.depth_per_x * offset.x + sprite.depth_per_y * offset.y;
  for (int y = LEPIDA_MAX(box.y, bin->bottom); y < top; y += BLOCK_ROWS) {
    const Ints row = y - box.y + lane_indices() / BLOCK_COLUMNS;
    const Floats up = to_floats(row);
    const Ints is_in_bin = row < top - box.y;
    const size_t start = (size_t)y * bin->stride + box.x;
    const size_t next_row = y + 1 < top ? bin->stride : 0;
    for (int x = 0; x < box.columns; x += BLOCK_COLUMNS) {
      const Floats right = to_floats(x + lane_indices() % BLOCK_COLUMNS);
      Floats s = sprite.s + sprite.s_per_y * up + sprite.s_per_x * right;
      Floats t = sprite.t + sprite.t_per_y * up + sprite.t_per_x * right;
      Block block;
      block.rows[0] = start + (size_t)x;
      block.rows[1] = block.rows[0] + next_row;
      block.depth = sprite.depth + sprite.depth_per_y * up + sprite.depth_per_x * right;
      const Floats sample_s = is_multisampled ? s + s_offset : s;
      const Floats sample_t = is_multisampled ? t + t_offset : t;
      const Floats depth = is_multisampled ? block.depth + depth_offset : block.depth;
      const Ints is_covered = is_in_bin & (sample_s >= 0) & (sample_s < side) & (sample_t >= 0) &
                              (sample_t < side) & (depth >= 0) &
                              (depth <= load_block(bin->depths, &block));
      // Most of a long, slanting sprite's box is empty.
      if (box.columns > 2 * BLOCK_COLUMNS && lane_bits(is_covered) == 0) {
        continue;
      }
      s = clamp_floats(s, 0, side - 1);
      t = clamp_floats(t, 0, side - 1);
      const Ints texel = (int32_t)sprite.first_texel + to_ints(t) * sprite.side + to_ints(s);
      store_ints(block.texels, texel & is_covered);
      blend_block(bin, item, &block, factor, added, blending);
    }
  }
}

// Fetches one sprite, and the first samples of a nearer one in the list, which has arrived by now.
LEPIDA_INLINE void fetch_ahead(const Bin *bin, const uint32_t *indices, size_t at, size_t count) {
  const LepidaSprite *sprites = bin->job->sprites;
  const LepidaSprite *far = &sprites[indices[LEPIDA_MIN(at + PREFETCH_DISTANCE, count - 1)]];
  prefetch(far);
  prefetch(&far->added[3]);
  const LepidaSpriteBox box = sprites[indices[LEPIDA_MIN(at + 2, count - 1)]].box;
  const size_t first = box.y * bin->stride + box.x;
  const size_t second = first + (box.rows > 1 ? bin->stride : 0);
  prefetch(&bin->depths[first]);
  prefetch(&bin->depths[second]);
  prefetch(&bin->colors[first]);
  prefetch(&bin->colors[second]);
}

LEPIDA_INLINE void fill_sprites(const Bin *bin, const uint32_t *indices, size_t count,
                                bool is_multisampled) {
  const LepidaSpriteJob *job = bin->job;
  for (size_t i = 0; i < count; i++) {
    fetch_ahead(bin, indices, i, count);
    const LepidaSprite *sprite = &job->sprites[indices[i]];
    const LepidaSpriteItem *item = &job->items[sprite->item];
    if (job->draws_distances || item->shading.features.SOFT_EDGE) {
      fill_sprite(bin, sprite, WEIGH, is_multisampled);
    } else if (item->only_adds) {
      fill_sprite(bin, sprite, ADD, is_multisampled);
    } else {
      fill_sprite(bin, sprite, OVER, is_multisampled);
    }
  }
}

static void fill(const LepidaSpriteJob *job, const uint32_t *indices, size_t count, int index,
                 int sample) {
  const LepidaSpriteTarget *target = &job->target;
  const size_t plane = (size_t)sample * target->plane_size;
  const Bin bin = {job,
                   index * LEPIDA_SPRITE_BIN_ROWS,
                   (index + 1) * LEPIDA_SPRITE_BIN_ROWS,
                   target->stride,
                   target->sample_offsets[sample],
                   &target->depths[plane],
                   &target->colors[plane]};
  if (target->samples > 1) {
    fill_sprites(&bin, indices, count, true);
  } else {
    fill_sprites(&bin, indices, count, false);
  }
}

const LepidaSpriteFillKernels LEPIDA_KERNELS(lepida_sprite_fill_kernels) = {fill};
