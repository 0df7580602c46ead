// A point or a direction in each lane. Only `*_kernels.c` files include this.
#pragma once

#include "render/raster/lanes.h"

typedef struct Vectors {
  Floats x, y, z;
} Vectors;

LEPIDA_INLINE Vectors broadcast_vector(const float *v) {
  return (Vectors){floats_of(v[0]), floats_of(v[1]), floats_of(v[2])};
}

LEPIDA_INLINE Vectors add_vectors(Vectors a, Vectors b) {
  return (Vectors){a.x + b.x, a.y + b.y, a.z + b.z};
}

LEPIDA_INLINE Vectors subtract_vectors(Vectors a, Vectors b) {
  return (Vectors){a.x - b.x, a.y - b.y, a.z - b.z};
}

LEPIDA_INLINE Vectors multiply_vectors(Vectors a, Vectors b) {
  return (Vectors){a.x * b.x, a.y * b.y, a.z * b.z};
}

LEPIDA_INLINE Vectors scale_vectors(Vectors v, Floats factor) {
  return (Vectors){v.x * factor, v.y * factor, v.z * factor};
}

LEPIDA_INLINE Vectors select_vectors(Ints mask, Vectors yes, Vectors no) {
  return (Vectors){select_floats(mask, yes.x, no.x), select_floats(mask, yes.y, no.y),
                   select_floats(mask, yes.z, no.z)};
}

LEPIDA_INLINE Floats dot_vectors(Vectors a, Vectors b) {
  return a.x * b.x + a.y * b.y + a.z * b.z;
}

LEPIDA_INLINE Floats squared_lengths(Vectors v) {
  return dot_vectors(v, v);
}

LEPIDA_INLINE Vectors cross_vectors(Vectors a, Vectors b) {
  return (Vectors){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
