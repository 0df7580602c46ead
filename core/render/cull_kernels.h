#pragma once

#include "particles/pose_kernels.h"
#include "render/ladder.h"
#include "render/view.h"

enum { LEPIDA_CULLED = 255 };

typedef struct LepidaCullKernels {
  // Gives each located pose its rung, or LEPIDA_CULLED. `radius` bounds a particle of size 1.
  void (*classify)(const LepidaPoses *poses, size_t count, const LepidaView *view, float radius,
                   const LepidaLadder *ladder, uint8_t *rungs);
} LepidaCullKernels;

LEPIDA_DECLARE_KERNELS(LepidaCullKernels, lepida_cull_kernels)
