#include "particles/lanes.h"

#include "base/kernel_math.h"

enum { RUN = 16 };

size_t lepida_list_marked(const float *marks, size_t count, uint16_t *listed) {
  size_t found = 0;
  for (size_t first = 0; first < count; first += RUN) {
    uint64_t bits = first + RUN > count;
    for (size_t i = 0; first + RUN <= count && i < RUN; i += 2) {
      uint64_t pair;
      memcpy(&pair, &marks[first + i], sizeof pair);
      bits |= pair;
    }
    for (size_t i = first; bits != 0 && i < LEPIDA_MIN(first + RUN, count); i++) {
      listed[found] = (uint16_t)i;
      found += marks[i] != 0;
    }
  }
  return found;
}
