// The loops that turn custom data into clocks: see custom_data.h.
#pragma once

#include "base/simd.h"

#include <stddef.h>

// A run of rows of a slot that holds numbers.
typedef struct LepidaRateRows {
  const float *numbers, *drifts;
  const double *births; // NULL unless time counts from them
  size_t count;
} LepidaRateRows;

typedef struct LepidaCustomKernels {
  // Adds drift + (number - default) * time to the sum of each row that has a number.
  void (*add_integrals)(LepidaRateRows rows, double default_value, double now, double *sums);
  // Writes each angle, wrapped, to every `stride`th float of `target`.
  void (*wrap_angles)(const double *angles, size_t count, float *target, size_t stride);
} LepidaCustomKernels;

LEPIDA_DECLARE_KERNELS(LepidaCustomKernels, lepida_custom_kernels)
