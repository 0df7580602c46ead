// SIMD kernels for behavior.avoid and behavior.follow, over one block of rows. They are Reynolds's
// flee and arrival: "Steering Behaviors for Autonomous Characters", 1999.
#pragma once

#include "particles/state/vec3_block.h"

typedef struct LepidaTargetBlock {
  size_t count;
  float dt;
  bool has_flight;
  float radius, distance; // the options, in world units
  mat4s from_world;
  float speeds[LEPIDA_BLOCK], strengths[LEPIDA_BLOCK];

  // In world space. A row that has found no target has the radius squared, and no offset.
  LepidaVec3Block positions;
  LepidaVec3Block offsets; // to the nearest target
  float squared[LEPIDA_BLOCK];
} LepidaTargetBlock;

typedef struct LepidaTargetKernels {
  // Fills in the positions, with no target found.
  void (*begin)(LepidaTargetBlock *rows, LepidaVec3Columns positions, mat4s to_world);

  // Tests every row against every point.
  void (*find_nearest)(LepidaTargetBlock *rows, const vec3s *points, size_t count);

  // These steer the `next` velocities. The first also writes how alarmed each row is, from 0 to 1.
  void (*flee)(const LepidaTargetBlock *rows, LepidaVec3Block *next, float *alarms);
  void (*arrive)(const LepidaTargetBlock *rows, LepidaVec3Block *next);
} LepidaTargetKernels;

LEPIDA_DECLARE_KERNELS(LepidaTargetKernels, lepida_target_kernels)
