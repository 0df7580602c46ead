// Vectors for a block of rows, with an array for each axis.
#pragma once

#include "base/workers.h"
#include "particles/columns.h"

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
size_t lepida_list_marked(const float *marks, size_t count, uint16_t *listed);

static inline vec3s lepida_lanes_at(const LepidaLanes *lanes, size_t i) {
  return (vec3s){{lanes->x[i], lanes->y[i], lanes->z[i]}};
}
