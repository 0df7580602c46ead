#include "particles/state/custom_data_kernels.h"

#include "base/kernel_math.h"

static inline double integral(LepidaRateRows rows, size_t i, double default_value, double time) {
  const double sum = rows.drifts[i] + (rows.numbers[i] - default_value) * time;
  return isnan(sum) ? 0 : sum;
}

static void add_integrals(LepidaRateRows rows, double default_value, double now,
                          double *restrict sums) {
  for (size_t i = 0; rows.births && i < rows.count; i++) {
    sums[i] += integral(rows, i, default_value, now - rows.births[i]);
  }
  for (size_t i = 0; !rows.births && i < rows.count; i++) {
    sums[i] += integral(rows, i, default_value, now);
  }
}

static void wrap_angles(const double *angles, size_t count, float *target, size_t stride) {
  for (size_t i = 0; i < count; i++) {
    target[i * stride] = (float)lepida_wrap_angle(angles[i]);
  }
}

const LepidaCustomKernels LEPIDA_KERNELS(lepida_custom_kernels) = {add_integrals, wrap_angles};
