#pragma once

#include "assets/levels.h"
#include "particles/pose_kernels.h"
#include "render/view.h"

// A rung is a way to draw an instance. There is one for each level of the mesh, and below those,
// one for particles a few pixels wide. They take the coarsest level, and are lit at their vertices,
// which are fewer than the pixels that a rasteriser shades for them.
enum { LEPIDA_SMALL_RUNG = 0, LEPIDA_MAX_RUNGS = LEPIDA_MAX_LEVELS + 1, LEPIDA_CULLED = 255 };

static inline int lepida_rung_of_level(int level) {
  return level + 1;
}

static inline int lepida_level_of_rung(int rung) {
  return rung == LEPIDA_SMALL_RUNG ? 0 : rung - 1;
}

// An instance takes the rung `first`, plus one for each limit that its pixels a unit exceed.
typedef struct LepidaLadder {
  int first, limit_count;
  float limits[LEPIDA_MAX_RUNGS];
} LepidaLadder;

typedef struct LepidaCullKernels {
  // Gives each located pose its rung, or LEPIDA_CULLED. `radius` bounds a particle of size 1.
  void (*classify)(const LepidaPoses *poses, size_t count, const LepidaView *view, float radius,
                   const LepidaLadder *ladder, uint8_t *rungs);
} LepidaCullKernels;

LEPIDA_DECLARE_KERNELS(LepidaCullKernels, lepida_cull_kernels)
