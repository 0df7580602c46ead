#include "base/kernel_math.h"
#include "render/resources/depth_transfer.h"

#include <string.h>

// A depth of 1 wraps round to 0, and the subtraction makes it all ones.
static void to_fixed_point(const float *depths, size_t count, uint32_t *fixed) {
  LEPIDA_IVDEP
  for (size_t i = 0; i < count; i++) {
    const float depth = LEPIDA_MIN(depths[i], 1.0F);
    const uint32_t scaled = (uint32_t)(int32_t)(LEPIDA_MAX(depth, 0.0F) * 0x1p30F);
    fixed[i] = (scaled << 2) - (scaled >> 30);
  }
}

static void from_fixed_point(float *depths, size_t count) {
  for (size_t i = 0; i < count; i++) {
    uint32_t fixed;
    memcpy(&fixed, &depths[i], sizeof fixed);
    depths[i] = (float)(int32_t)(fixed >> 1) * 0x1p-31F;
  }
}

const LepidaDepthKernels LEPIDA_KERNELS(lepida_depth_kernels) = {to_fixed_point, from_fixed_point};
