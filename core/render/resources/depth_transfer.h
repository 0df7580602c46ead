// Copies depths between the CPU's floats and the target's depth textures.
//
// Mesa clamps and stores float depths one at a time, but copies 32-bit fixed-point ones whole. So
// on llvmpipe, which takes depths from the CPU in every frame, the textures have that format.
#pragma once

#include "base/simd.h"
#include "gpu/gpu.h"

// `depths` are floats, whatever the texture's `format`. They are clamped to between 0 and 1.
void lepida_depths_upload(LepidaGpuTexture texture, LepidaGpuFormat format, int layer,
                          LepidaGpuPixels depths, LepidaSimd simd);
void lepida_depths_read(const LepidaGpuFramebuffer *framebuffer, LepidaGpuFormat format,
                        LepidaGpuPixels depths, LepidaSimd simd);

typedef struct LepidaDepthKernels {
  void (*to_fixed_point)(const float *depths, size_t count, uint32_t *fixed);
  void (*from_fixed_point)(float *depths, size_t count); // in place
} LepidaDepthKernels;

LEPIDA_DECLARE_KERNELS(LepidaDepthKernels, lepida_depth_kernels)
