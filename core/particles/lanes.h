// Vectors for a block of rows, with an array for each axis.
#pragma once

#include "base/workers.h"
#include "particles/columns.h"

#include <string.h>

typedef struct LepidaLanes {
  float x[LEPIDA_BLOCK], y[LEPIDA_BLOCK], z[LEPIDA_BLOCK];
} LepidaLanes;

// Three columns, from a block's first row.
typedef struct LepidaVectors {
  float *x, *y, *z;
} LepidaVectors;

static inline LepidaVectors lepida_vectors_of(const LepidaColumns *columns, int column,
                                              LepidaBlock block) {
  float *const *lanes = &columns->floats[column];
  return (LepidaVectors){lanes[0] + block.first, lanes[1] + block.first, lanes[2] + block.first};
}

// Lists the rows of a block whose marks are not 0, and returns how many there are. It is quick when
// they are few.
static inline size_t lepida_list_marked(const float *marks, size_t count, uint16_t *listed) {
  enum { RUN = 16 };
  size_t found = 0;
  for (size_t first = 0; first < count; first += RUN) {
    const size_t length = count - first < RUN ? count - first : RUN;
    if (length == RUN) {
      uint64_t pairs[RUN / 2];
      memcpy(pairs, &marks[first], sizeof pairs);
      if (((pairs[0] | pairs[1]) | (pairs[2] | pairs[3]) | (pairs[4] | pairs[5]) |
           (pairs[6] | pairs[7])) == 0) {
        continue;
      }
    }
    for (size_t i = first; i < first + length; i++) {
      uint32_t bits;
      memcpy(&bits, &marks[i], sizeof bits);
      listed[found] = (uint16_t)i;
      found += bits != 0;
    }
  }
  return found;
}

static inline void lepida_lanes_store(LepidaLanes *lanes, size_t i, vec3s vector) {
  lanes->x[i] = vector.x;
  lanes->y[i] = vector.y;
  lanes->z[i] = vector.z;
}

static inline vec3s lepida_lanes_at(const LepidaLanes *lanes, size_t i) {
  return (vec3s){{lanes->x[i], lanes->y[i], lanes->z[i]}};
}
