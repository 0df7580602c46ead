#include "render/plan/lod_table.h"

// A LOD is used until its longest edge, a grid cell's diagonal, is this many times `edge_length`,
// or until its geometric error is this many pixels.
static const float MAX_EDGE = 2;
static const float MAX_ERROR_PIXELS = 0.25F;

// A particle counts as small up to these sizes, if no edge is too long to be lit at its ends alone.
// The LOD bias scales them, up to a limit.
static const float SPLAT_PIXELS = 40;
static const float NATIVE_SPLAT_PIXELS = 80;
static const float LIT_VERTEX_PIXELS = 20;
static const float SMALL_EDGE_PIXELS = 20.1F;
static const float MAX_SMALL_BIAS = 4;

static float splat_pixels(LepidaLodTableOptions options) {
  return options.is_native ? NATIVE_SPLAT_PIXELS : SPLAT_PIXELS;
}

static bool can_splat_level(const LepidaLodChain *chain, int index, LepidaLodTableOptions options) {
  size_t total = 0;
  for (int i = 0; i <= index; i++) {
    total += chain->levels[i].triangle_count;
  }
  return options.can_splat && (options.splats_fine_lods ? total <= LEPIDA_MAX_NATIVE_TRIANGLES
                                                        : chain->levels[index].triangle_count <=
                                                              LEPIDA_MAX_SPLAT_TRIANGLES);
}

static LepidaDrawPath choose_path(const LepidaLodChain *chain, int index, float scale,
                                  LepidaLodTableOptions options) {
  const LepidaLod *level = &chain->levels[index];
  const float pixels = scale * options.diameter * 0.999F;
  if (!(scale * level->edge <= SMALL_EDGE_PIXELS)) {
    return LEPIDA_PATH_TRIANGLES;
  }
  if (pixels <= splat_pixels(options) && can_splat_level(chain, index, options)) {
    return options.is_native ? LEPIDA_PATH_NATIVE : LEPIDA_PATH_SPLATS;
  }
  return options.can_light_vertices && pixels <= LIT_VERTEX_PIXELS ? LEPIDA_PATH_VERTEX_LIT
                                                                   : LEPIDA_PATH_TRIANGLES;
}

static float limit_of(const LepidaLodChain *chain, int index, LepidaLodTableOptions options) {
  const LepidaLod *level = &chain->levels[index];
  float by_edge = MAX_EDGE * options.edge_length / level->edge;
  // A splat is fitted through a bend, and a triangle joins its ends, so a splat has half the error.
  if (options.can_splat && level->triangle_count <= LEPIDA_MAX_SPLAT_TRIANGLES) {
    by_edge = fmaxf(by_edge, fminf(sqrtf(2) * by_edge, splat_pixels(options) / options.diameter));
  }
  const float limit = options.lod_bias * fminf(by_edge, MAX_ERROR_PIXELS / level->geometric_error);
  return index + 1 == chain->count ? INFINITY : limit;
}

// The compute shader's bands also end at each half octave of size. Grouping similar sizes
// matters because the threads of a group all take as long as the one with the largest splat.
LepidaLodTable lepida_lod_table_build(const LepidaLodChain *chain, LepidaLodTableOptions options) {
  const float small_bias = fminf(fminf(options.lod_bias, MAX_SMALL_BIAS),
                                 options.can_splat ? options.max_splat_bias : INFINITY);
  const float largest = splat_pixels(options) * small_bias / options.diameter;
  const int sizes = LEPIDA_SMALL_SIZES - (options.is_native ? 0 : 2);
  int size = options.can_splat || options.can_light_vertices ? sizes - 1 : -1;
  LepidaLodTable table = {0};
  for (int level = 0; table.count == 0 || table.bands[table.count - 1].limit < INFINITY;) {
    const float small_limit = size >= 0 ? largest * exp2f(-0.5F * (float)size) : INFINITY;
    const float level_limit = limit_of(chain, level, options);
    const float limit = fminf(small_limit, level_limit);
    // Above this size, whatever the bias, flat shading would show a fine LOD as facets.
    options.splats_fine_lods &= limit * options.diameter * 0.999F <= SPLAT_PIXELS;
    const LepidaDrawPath path = choose_path(chain, level, limit / small_bias, options);
    LepidaLodBand *last = table.count > 0 ? &table.bands[table.count - 1] : NULL;
    // A card's shadow may be too large to splat, and the model would shade the card. No size falls
    // in this band, but culling gives it to those shadows.
    if (last && lepida_path_is_splatted(last->path) && chain->levels[level].model_level > 0 &&
        limit > last->limit) {
      table.bands[table.count++] = (LepidaLodBand){last->level, LEPIDA_PATH_TRIANGLES, last->limit};
    }
    if (last && last->level == level && last->path == path && !lepida_path_is_splatted(path)) {
      last->limit = limit;
    } else if (!last || limit > last->limit) {
      table.bands[table.count++] = (LepidaLodBand){level, path, limit};
    }
    size -= small_limit <= level_limit;
    level += level_limit <= small_limit;
  }
  return table;
}

LepidaLodTable lepida_lod_table_fixed(int level) {
  return (LepidaLodTable){1, {{.level = level, .path = LEPIDA_PATH_TRIANGLES, .limit = INFINITY}}};
}

int lepida_lod_table_find(const LepidaLodTable *table, float pixels_per_unit) {
  int band = 0;
  while (pixels_per_unit > table->bands[band].limit) {
    band++;
  }
  return band;
}
