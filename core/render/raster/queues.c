#include "render/raster/queues.h"

enum { CACHE_LINE = 64 };

// A queue's length, for each patch in that of the patches.
enum { STAMPS_PER_PATCH = 2, SILHOUETTES_PER_PATCH = 4 };

// ---- Memory

static size_t whole_lines(size_t bytes) {
  return (bytes + CACHE_LINE - 1) / CACHE_LINE * CACHE_LINE;
}

enum { PATCHES, STAMPS, SILHOUETTES, KINDS };

typedef struct Layout {
  uint32_t capacity;
  size_t end_bytes, item_bytes; // of all the queues of the kind
} Layout;

static Layout layout_of(const LepidaRasterView *view, uint32_t patch_capacity, int kind) {
  const size_t count =
      (size_t)lepida_bin_count(view->height) * (kind == STAMPS ? (size_t)view->samples : 1);
  const uint32_t lengths[KINDS] = {1, STAMPS_PER_PATCH, view->ids ? 0 : SILHOUETTES_PER_PATCH};
  const size_t sizes[KINDS] = {sizeof(LepidaScreenPatch), lepida_stamp_size(view->ids),
                               sizeof(LepidaSilhouette)};
  const uint32_t capacity = patch_capacity * lengths[kind];
  return (Layout){capacity, whole_lines(count * sizeof(uint32_t)),
                  whole_lines(count * capacity * sizes[kind])};
}

size_t lepida_queues_size(const LepidaRasterView *view, uint32_t capacity) {
  size_t size = 0;
  for (int kind = 0; kind < KINDS; kind++) {
    const Layout layout = layout_of(view, capacity, kind);
    size += layout.end_bytes + layout.item_bytes;
  }
  return size;
}

LepidaQueues lepida_queues_place(const LepidaRasterView *view, uint32_t capacity, char *memory) {
  LepidaBinQueues kinds[KINDS];
  for (int kind = 0; kind < KINDS; kind++) {
    const Layout layout = layout_of(view, capacity, kind);
    kinds[kind] = (LepidaBinQueues){memory + layout.end_bytes, (uint32_t *)memory, layout.capacity};
    memory += layout.end_bytes + layout.item_bytes;
  }
  const LepidaQueues queues = {kinds[PATCHES], kinds[STAMPS], kinds[SILHOUETTES]};
  for (int bin = 0; bin < lepida_bin_count(view->height); bin++) {
    lepida_queues_empty(&queues, view, bin);
  }
  return queues;
}

static void empty(const LepidaBinQueues *queues, int queue) {
  queues->ends[queue] = (uint32_t)queue * queues->capacity;
}

void lepida_queues_empty(const LepidaQueues *queues, const LepidaRasterView *view, int bin) {
  empty(&queues->patches, bin);
  empty(&queues->silhouettes, bin);
  for (int sample = 0; sample < view->samples; sample++) {
    empty(&queues->stamps, sample * lepida_bin_count(view->height) + bin);
  }
}

// ---- Adding

// Returns where a new item goes. The queues are passed by value, or each store to an item would
// load their fields again.
static inline char *append(LepidaBinQueues queues, uint32_t queue, size_t item_size) {
  char *item = &queues.items[queues.ends[queue]++ * item_size];
  __builtin_prefetch(item + 2 * (size_t)CACHE_LINE, 1);
  return item;
}

// Call it after `append`.
static inline bool is_full(LepidaBinQueues queues, uint32_t end) {
  return __builtin_expect((end & (queues.capacity - 1)) == 0, false);
}

void lepida_queue_patch(const LepidaQueues *queues, const LepidaScreenPatch *patch) {
  const int last = (patch->y + patch->rows - 1) / LEPIDA_BIN_ROWS;
  for (int bin = patch->y / LEPIDA_BIN_ROWS; bin <= last; bin++) {
    memcpy(append(queues->patches, (uint32_t)bin, sizeof *patch), patch, sizeof *patch);
    if (is_full(queues->patches, queues->patches.ends[bin])) {
      queues->drain(queues, bin);
    }
  }
}

// Returns the bits of up to 64 items, from `first` on.
static uint64_t covering_bits(const LepidaPending *pending, size_t first) {
  _Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "the first byte has the low bits");
  uint64_t bits;
  memcpy(&bits, &pending->covers[first / 8], sizeof bits);
  return bits & UINT64_MAX >> (64 - LEPIDA_MIN(pending->count - first, 64));
}

static inline void queue_stamp(const LepidaQueues *queues, LepidaBinQueues stamps,
                               const LepidaRasterView *view, uint32_t queue, const void *head,
                               int32_t id, bool has_id) {
  char *stamp = append(stamps, queue, lepida_stamp_size(has_id));
  const uint32_t end = stamps.ends[queue];
  memcpy(stamp, head, offsetof(LepidaStamp, id));
  if (has_id) {
    memcpy(stamp + offsetof(LepidaStamp, id), &id, sizeof id);
  }
  if (is_full(stamps, end)) {
    queues->drain(queues, (int)queue % lepida_bin_count(view->height));
  }
}

// A stamp on a bin's last row becomes one that ends there, and one that starts the next bin.
static void queue_split_stamp(const LepidaQueues *queues, const LepidaRasterView *view,
                              const LepidaPending *pending, size_t index) {
  const uint32_t row = (uint32_t)view->stride << LEPIDA_STAMP_BITS;
  LepidaStamp whole = {0};
  memcpy(&whole, pending->stamps[index], sizeof pending->stamps[index]);
  const uint32_t corner = whole.place & ~255U;
  LepidaStamp halves[] = {whole, whole};
  halves[0].place = (corner - row) | (whole.place << 4 & 255);
  halves[0].depth -= whole.depth_per_y;
  halves[1].place = (corner - (LEPIDA_BIN_ROWS - 1) * row) | (whole.place >> 4 & 15);
  halves[1].depth += whole.depth_per_y;
  for (uint32_t i = 0; i < 2; i++) {
    if (halves[i].place & 255) {
      queue_stamp(queues, queues->stamps, view, pending->queues[index] + i, &halves[i],
                  pending->ids[index], view->ids);
    }
  }
}

static inline void queue_stamps(const LepidaQueues *queues, const LepidaRasterView *view,
                                const LepidaPending *pending, bool has_ids) {
  const uint32_t last_row = (LEPIDA_BIN_ROWS - 1) * (uint32_t)view->stride << LEPIDA_STAMP_BITS;
  const LepidaBinQueues stamps = queues->stamps;
  for (size_t first = 0; first < pending->count; first += 64) {
    for (uint64_t bits = covering_bits(pending, first); bits; bits &= bits - 1) {
      const size_t i = first + (size_t)__builtin_ctzll(bits);
      uint32_t place;
      memcpy(&place, pending->stamps[i], sizeof place);
      if (__builtin_expect(place < last_row, true)) {
        queue_stamp(queues, stamps, view, pending->queues[i], pending->stamps[i], pending->ids[i],
                    has_ids);
      } else {
        queue_split_stamp(queues, view, pending, i);
      }
    }
  }
}

void lepida_queue_stamps(const LepidaQueues *queues, const LepidaRasterView *view,
                         LepidaPending *pending) {
  if (view->ids) {
    queue_stamps(queues, view, pending, true);
  } else {
    queue_stamps(queues, view, pending, false);
  }
  pending->count = 0;
}

void lepida_queue_silhouettes(const LepidaQueues *queues, LepidaPending *pending) {
  const LepidaBinQueues silhouettes = queues->silhouettes;
  for (size_t first = 0; first < pending->count; first += 64) {
    for (uint64_t bits = covering_bits(pending, first); bits; bits &= bits - 1) {
      const size_t i = first + (size_t)__builtin_ctzll(bits);
      const uint32_t bin = pending->queues[i];
      char *silhouette = append(silhouettes, bin, sizeof(LepidaSilhouette));
      const uint32_t end = silhouettes.ends[bin];
      memcpy(silhouette, &pending->silhouettes[i], sizeof(LepidaSilhouette));
      if (is_full(silhouettes, end)) {
        queues->drain(queues, (int)bin);
      }
    }
  }
  pending->count = 0;
}
