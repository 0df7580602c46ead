#include "render/raster/bins.h"

#include <string.h>

void lepida_bins_sort(const uint32_t *entries, size_t count, size_t key_count, uint32_t *starts,
                      uint32_t *indices) {
  memset(starts, 0, (key_count + 2) * sizeof *starts);
  for (size_t i = 0; i < count; i++) {
    starts[(entries[i] >> LEPIDA_BIN_INDEX_BITS) + 2]++;
  }
  for (size_t key = 2; key < key_count + 2; key++) {
    starts[key] += starts[key - 1];
  }
  // Each key's cursor ends at the start of the next.
  for (size_t i = 0; i < count; i++) {
    indices[starts[(entries[i] >> LEPIDA_BIN_INDEX_BITS) + 1]++] = lepida_bin_index(entries[i]);
  }
}
