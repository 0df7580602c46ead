#include "render/plan/cull_kernels.h"

#include "base/kernel_math.h"
#include "render/raster/lanes.h"

// The rows of this many vectors are tested together, so that each plane and limit is loaded once.
enum { GROUP = 4 };

typedef uint8_t Bytes __attribute__((vector_size(sizeof(Floats))));

LEPIDA_INLINE Floats plane_distance(vec4s plane, const LepidaPoses *poses, size_t i) {
  return plane.x * load_floats(&poses->position[0][i]) +
         plane.y * load_floats(&poses->position[1][i]) +
         plane.z * load_floats(&poses->position[2][i]) + plane.w;
}

LEPIDA_INLINE void classify_group(const LepidaPoses *poses, size_t first, const LepidaView *view,
                                  float radius, const LepidaLodTable *table, int32_t *bands) {
  Floats scale[GROUP]; // pixels per unit of the mesh
  Floats reach[GROUP];
  Ints is_visible[GROUP];
  Ints band[GROUP] = {0};
  for (size_t v = 0, i = first; v < GROUP; v++, i += LEPIDA_LANES) {
    const Floats bound = load_floats(&poses->bound[i]);
    const Floats distance = abs_floats(plane_distance(view->depth, poses, i));
    scale[v] = view->pixels * bound / max_floats(distance, floats_of(view->nearest));
    reach[v] = -radius * bound;
    is_visible[v] = scale[v] > 0;
  }
  for (int p = 0; p < view->plane_count; p++) {
    for (size_t v = 0; v < GROUP; v++) {
      is_visible[v] &= plane_distance(view->planes[p], poses, first + v * LEPIDA_LANES) >= reach[v];
    }
  }
  Floats largest = floats_of(0);
  for (size_t v = 0; v < GROUP; v++) {
    largest = max_floats((Floats)((Ints)scale[v] & is_visible[v]), largest);
  }
  for (int k = 0; k < table->count - 1 && lane_bits(largest > table->bands[k].limit); k++) {
    for (size_t v = 0; v < GROUP; v++) {
      band[v] -= scale[v] > table->bands[k].limit;
    }
  }
  for (size_t v = 0; v < GROUP; v++) {
    store_ints(&bands[first + v * LEPIDA_LANES], band[v] | ~is_visible[v]);
  }
}

static void classify(const LepidaPoses *poses, size_t count, const LepidaView *view, float radius,
                     const LepidaLodTable *table, uint8_t *bands) {
  _Static_assert(LEPIDA_CULLED == (uint8_t)-1, "a culled row has all its bits set");
  int32_t wide[LEPIDA_BLOCK];
  for (size_t first = 0; first < count; first += (size_t)GROUP * LEPIDA_LANES) {
    classify_group(poses, first, view, radius, table, wide);
  }
  for (size_t i = 0; i < count; i++) {
    bands[i] = (uint8_t)wide[i]; // NOLINT(clang-analyzer-core.uninitialized.Assign): all are set
  }
}

static void flag_bands(const uint8_t *bands, size_t count, uint8_t first, uint8_t last,
                       uint8_t bits, uint8_t *flags) {
  LEPIDA_IVDEP
  for (size_t i = 0; i < count; i++) {
    flags[i] |= (uint8_t)(bands[i] - first) <= (uint8_t)(last - first) ? bits : 0;
  }
}

// Each lane counts in a byte, which a block cannot overflow.
static uint32_t count_equal(const uint8_t *bytes, size_t count, uint8_t value) {
  _Static_assert(LEPIDA_BLOCK / sizeof(Bytes) <= UINT8_MAX, "a lane would overflow");
  Bytes in_lane = {0};
  size_t i = 0;
  for (; i + sizeof(Bytes) <= count; i += sizeof(Bytes)) {
    in_lane -= (Bytes)((Bytes)load_ints(&bytes[i]) == value);
  }
  uint32_t matches = 0;
  for (size_t lane = 0; lane < sizeof(Bytes); lane++) {
    matches += in_lane[lane];
  }
  for (; i < count; i++) {
    matches += bytes[i] == value;
  }
  return matches;
}

// Returns a bit for each of 64 bytes that has a value.
LEPIDA_INLINE uint64_t find_equal(const uint8_t *bytes, uint8_t value) {
  uint64_t bits = 0;
#pragma GCC unroll 4
  for (size_t i = 0; i < 64; i += sizeof(Bytes)) {
    bits |= (uint64_t)byte_bits((Ints)((Bytes)load_ints(&bytes[i]) == value)) << i;
  }
  return bits;
}

static void list_band(const uint8_t bands[LEPIDA_BLOCK], uint8_t band, uint32_t matches,
                      uint32_t *rows) {
  const uint32_t *end = rows + matches;
  for (uint32_t first = 0; rows < end; first += 64) {
    uint64_t bits = find_equal(&bands[first], band);
    if (matches > LEPIDA_BLOCK / 6) {
      rows += list_bits(rows, first, bits, 64);
      continue;
    }
    for (; bits; bits &= bits - 1) {
      *rows++ = first + (uint32_t)__builtin_ctzll(bits);
    }
  }
}

const LepidaCullKernels LEPIDA_KERNELS(lepida_cull_kernels) = {classify, flag_bands, count_equal,
                                                               list_band};
