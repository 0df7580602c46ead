// Sorts the patches of one block of particles by the bins that they touch. A bin is a band of rows
// that one thread fills: "sort-middle" in Molnar et al., "A Sorting Classification of Parallel
// Rendering", 1994. Walking the blocks in order then gives each bin a fixed order of patches.
#pragma once

#include <stddef.h>
#include <stdint.h>

enum { LEPIDA_BIN_ROWS = 32, LEPIDA_BIN_INDEX_BITS = 17 };

// A key is a bin's number, or that with finer divisions. The index is of a patch of the block.
static inline uint32_t lepida_bin_entry(uint32_t key, uint32_t index) {
  return key << LEPIDA_BIN_INDEX_BITS | index;
}

static inline uint32_t lepida_bin_index(uint32_t entry) {
  return entry & ((1U << LEPIDA_BIN_INDEX_BITS) - 1);
}

static inline int lepida_bin_count(int rows) {
  return (rows + LEPIDA_BIN_ROWS - 1) / LEPIDA_BIN_ROWS;
}

// A stable counting sort. The indices with key k end up in `indices`, from starts[k] up to
// starts[k + 1]. `starts` needs room for key_count + 2 numbers.
void lepida_bins_sort(const uint32_t *entries, size_t count, size_t key_count, uint32_t *starts,
                      uint32_t *indices);
