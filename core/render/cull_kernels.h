#pragma once

#include "assets/levels.h"
#include "particles/pose_kernels.h"
#include "render/view.h"

enum { LEPIDA_CULLED = 255 };

// An instance takes the level `first`, plus one for each limit that its pixels a unit exceed.
typedef struct LepidaLadder {
  int first, limit_count;
  float limits[LEPIDA_MAX_LEVELS];
} LepidaLadder;

typedef struct LepidaCullKernels {
  // Gives each located pose its level, or LEPIDA_CULLED. `radius` bounds a particle of size 1.
  void (*classify)(const LepidaPoses *poses, size_t count, const LepidaView *view, float radius,
                   const LepidaLadder *ladder, uint8_t *levels);
} LepidaCullKernels;

LEPIDA_DECLARE_KERNELS(LepidaCullKernels, lepida_cull_kernels)
