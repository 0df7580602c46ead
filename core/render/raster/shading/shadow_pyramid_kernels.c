// Mirrors shaders/shadow/pyramid.frag.glsl.
#include "render/raster/shading/shadow_pyramid.h"

enum { SIDE = LEPIDA_SHADOW_PYRAMID_CELL, CHUNK = 64 };
_Static_assert(SIDE == 4, "each level reduces four columns");

static const float NO_CASTER = 1e9F;

static inline float lesser(float a, float b) {
  return a < b ? a : b;
}

static inline float levelled(const LepidaShadowDepths *map, const float *row, int x, int y) {
  const vec2s ground = map->pyramid.ground_slope;
  const float depth = row[x] - (ground.x * ((float)x + 0.5F) + ground.y * ((float)y + 0.5F));
  return row[x] < 1 ? depth : NO_CASTER;
}

// Finds the least depth in each column of a chunk of cells, and then in each cell.
static void reduce_map(const LepidaShadowDepths *map, int row, float *least) {
  const int cells = map->pyramid.cells;
  for (int first = 0; first < cells; first += CHUNK) {
    const int width = LEPIDA_MIN(map->size - SIDE * first, SIDE * CHUNK);
    float columns[SIDE * CHUNK];
    for (int i = 0; i < SIDE * CHUNK; i++) {
      columns[i] = NO_CASTER;
    }
    for (int y = SIDE * row; y < LEPIDA_MIN(SIDE * (row + 1), map->size); y++) {
      const float *depths = &map->depths[(size_t)y * (size_t)map->stride];
      for (int i = 0; i < width; i++) {
        const float depth = levelled(map, depths, SIDE * first + i, y);
        columns[i] = lesser(depth, columns[i]);
      }
    }
    for (int i = 0; i < LEPIDA_MIN(cells - first, CHUNK); i++) {
      const float *cell = &columns[SIDE * i];
      least[first + i] = lesser(lesser(cell[0], cell[1]), lesser(cell[2], cell[3]));
    }
  }
}

static void reduce_level(const float *finer, int cells, int row, float *least) {
  const int width = 2 * cells;
  const float *rows[4];
  for (int i = 0; i < 4; i++) {
    rows[i] = &finer[(size_t)LEPIDA_CLAMP(2 * row - 1 + i, 0, width - 1) * (size_t)width];
  }
  for (int first = 0; first < cells; first += CHUNK) {
    const int count = LEPIDA_MIN(cells - first, CHUNK);
    // The chunk's columns, with one more at each end.
    float columns[2 * CHUNK + 2];
    columns[0] = columns[2 * count + 1] = NO_CASTER;
    for (int x = LEPIDA_MAX(2 * first - 1, 0); x < LEPIDA_MIN(2 * (first + count) + 1, width);
         x++) {
      columns[x + 1 - 2 * first] =
          lesser(lesser(rows[0][x], rows[1][x]), lesser(rows[2][x], rows[3][x]));
    }
    for (int i = 0; i < count; i++) {
      const float *cell = &columns[2 * i];
      least[first + i] = lesser(lesser(cell[0], cell[1]), lesser(cell[2], cell[3]));
    }
  }
}

const LepidaPyramidKernels LEPIDA_KERNELS(lepida_pyramid_kernels) = {reduce_map, reduce_level};
