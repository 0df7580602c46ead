#include "render/raster/queues.h"

void lepida_queue_patch(const LepidaQueues *queues, const LepidaScreenPatch *patch) {
  const int last = (patch->y + patch->rows - 1) / LEPIDA_BIN_ROWS;
  for (int bin = patch->y / LEPIDA_BIN_ROWS; bin <= last; bin++) {
    const uint32_t end = ++queues->patch_ends[bin];
    queues->patches[end - 1] = *patch;
    __builtin_prefetch(&queues->patches[end], 1);
    if ((end & (queues->patch_capacity - 1)) == 0) {
      queues->drain(queues, bin);
    }
  }
}

// Returns the bits of up to 64 samples, from `first` on.
static uint64_t covered_bits(const LepidaTestedSamples *tested, size_t first) {
  _Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "the first byte has the low bits");
  uint64_t bits;
  memcpy(&bits, &tested->covered[first / 8], sizeof bits);
  return bits & UINT64_MAX >> (64 - LEPIDA_MIN(tested->count - first, 64));
}

void lepida_queue_fragments(const LepidaQueues *queues, const LepidaRasterView *view,
                            LepidaTestedSamples *tested) {
  // Granlund and Montgomery: a multiplication and a shift divide a 31-bit place by a bin's size.
  const uint32_t bin_size = LEPIDA_BIN_ROWS * (uint32_t)view->stride;
  const int shift = 63 - __builtin_clz(bin_size);
  const uint64_t reciprocal = (UINT64_C(1) << shift) / bin_size + 1;
  LepidaFragment *fragments = queues->fragments;
  uint32_t *ends = queues->fragment_ends;
  const uint32_t last = queues->fragment_capacity - 1;
  for (size_t first = 0; first < tested->count; first += 64) {
    for (uint64_t bits = covered_bits(tested, first); bits; bits &= bits - 1) {
      const size_t i = first + (size_t)__builtin_ctzll(bits);
      const size_t queue = tested->places[i] * reciprocal >> shift;
      const uint32_t at = ends[queue]++;
      fragments[at] = (LepidaFragment){tested->places[i], tested->depths[i], tested->ids[i]};
      __builtin_prefetch(&fragments[at] + 8, 1);
      if ((at & last) == last) {
        queues->drain(queues, (int)queue % lepida_bin_count(view->height));
      }
    }
  }
  tested->count = 0;
}

void lepida_queues_empty(const LepidaQueues *queues, const LepidaRasterView *view, int bin) {
  queues->patch_ends[bin] = (uint32_t)bin * queues->patch_capacity;
  for (int sample = 0; sample < view->samples; sample++) {
    const uint32_t queue = (uint32_t)(sample * lepida_bin_count(view->height) + bin);
    queues->fragment_ends[queue] = queue * queues->fragment_capacity;
  }
}
