// The arithmetic of a step, over one block of rows.
#pragma once

#include "base/workers.h"
#include "particles/columns.h"
#include "particles/forces.h"

typedef struct LepidaMotionKernels {
  // Moves by the stored velocity times `pace`, for `dt` seconds.
  void (*move)(LepidaColumns *columns, LepidaBlock block, const float *pace, float dt);

  // Lets the field act on the velocities for `dt` seconds.
  void (*accelerate)(LepidaColumns *columns, LepidaBlock block, const LepidaField *field,
                     double dt);

  // The same for rows born during the step that ends at `time`: each for as long as it has lived.
  void (*accelerate_newborn)(LepidaColumns *columns, LepidaBlock block, const LepidaField *field,
                             double time);

  // Marks the rows whose lives have ended by `time`, and returns how many there were.
  size_t (*reap)(LepidaColumns *columns, LepidaBlock block, double time);
} LepidaMotionKernels;

LEPIDA_DECLARE_KERNELS(LepidaMotionKernels, lepida_motion_kernels)
