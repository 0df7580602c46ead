#include "render/raster/pose_grid.h"

// Adding this leaves the nearest whole number in a float's low bits, for magnitudes up to 2^22.
static const float ROUNDER = 0x1.8p23F;

static inline uint32_t bits_of(float value) {
  uint32_t bits;
  memcpy(&bits, &value, sizeof bits);
  return bits;
}

static void add_axis(const LepidaPoseGrid *grid, int axis, const float *inputs, size_t stride,
                     size_t count, uint32_t *restrict cells) {
  const float *values = &inputs[(size_t)axis * stride];
  float sums[LEPIDA_BLOCK];
  for (int n = 0; n < grid->input_count; n++) {
    if (n != axis && grid->inputs[n].axis == axis) {
      for (size_t i = 0; i < count; i++) {
        sums[i] = values[i] + inputs[(size_t)n * stride + i];
      }
      values = sums;
    }
  }
  const LepidaGridInput input = grid->inputs[axis];
  const uint32_t origin = bits_of(ROUNDER) + (uint32_t)input.first_step;
  const uint32_t mask = input.is_periodic ? input.step_count - 1 : UINT32_MAX;
  for (size_t i = 0; i < count; i++) {
    const uint32_t step = (bits_of(values[i] * input.steps_per_unit + ROUNDER) - origin) & mask;
    cells[i] = cells[i] * input.step_count + step;
  }
}

// NaN is outside too.
static void mark_outside(LepidaGridInput input, const float *values, size_t count,
                         uint32_t *restrict cells) {
  for (size_t i = 0; i < count; i++) {
    cells[i] |= (uint32_t)((values[i] >= input.low) & (values[i] <= input.high)) - 1;
  }
  for (size_t i = 0; input.is_whole && i < count; i++) {
    cells[i] |= (uint32_t)(values[i] + ROUNDER - ROUNDER == values[i]) - 1;
  }
}

static void find_cells(const LepidaPoseGrid *grid, const float *inputs, size_t stride, size_t count,
                       uint32_t *cells) {
  memset(cells, grid->cell_count > 0 ? 0 : 0xff, count * sizeof *cells);
  if (grid->cell_count == 0) {
    return;
  }
  for (int n = 0; n < grid->input_count; n++) {
    if (grid->inputs[n].step_count > 1) {
      add_axis(grid, n, inputs, stride, count, cells);
    }
  }
  for (int n = 0; n < grid->input_count; n++) {
    mark_outside(grid->inputs[n], &inputs[(size_t)n * stride], count, cells);
  }
}

static size_t list_pending(const uint32_t *cells, const uint8_t *const *bands, int view_count,
                           uint8_t first_band, size_t count, uint16_t *pending) {
  uint8_t is_pending[LEPIDA_BLOCK] = {0};
  for (size_t i = 0; i < count; i++) {
    is_pending[i] = cells[i] == LEPIDA_NO_CELL;
  }
  for (int view = 0; view < view_count; view++) {
    const uint8_t *in_view = bands[view];
    for (size_t i = 0; i < count; i++) {
      is_pending[i] |= (in_view[i] >= first_band) & (in_view[i] != LEPIDA_CULLED);
    }
  }
  // Usually few are, so eight are skipped at a time.
  size_t listed = 0;
  for (size_t first = 0; first < count; first += 8) {
    uint64_t eight;
    memcpy(&eight, &is_pending[first], sizeof eight);
    for (size_t i = first; eight != 0 && i < first + 8; i++) {
      pending[listed] = (uint16_t)i;
      listed += is_pending[i];
    }
  }
  return listed;
}

const LepidaGridKernels LEPIDA_KERNELS(lepida_grid_kernels) = {find_cells, list_pending};
