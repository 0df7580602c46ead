// The arithmetic of pose.h, over one block of rows.
#pragma once

#include "base/workers.h"
#include "particles/columns.h"

typedef struct LepidaPoses {
  float position[3][LEPIDA_BLOCK];
  float velocity[3][LEPIDA_BLOCK];
  float size[LEPIDA_BLOCK]; // LEPIDA_DEAD for the dead
  float rotation[4][LEPIDA_BLOCK];
  float color[4][LEPIDA_BLOCK];
  // Multiplies the size along each of the mesh's axes, by no more than 1, so the size alone still
  // bounds a particle. It is filled in only if `lepida_swarm_has_proportions`.
  float proportions[3][LEPIDA_BLOCK];
} LepidaPoses;

typedef struct LepidaExtent {
  LepidaBox centers;
  float largest; // size
} LepidaExtent;

typedef struct LepidaViewer {
  mat4s pose;
  versors rotation; // the pose's
  bool is_orthographic;
} LepidaViewer;

// A polynomial in (t - start) * per_span, lowest power first.
typedef struct LepidaCubic {
  float start, per_span;
  float terms[4];
} LepidaCubic;

typedef struct LepidaPoseKernels {
  void (*fill)(float *values, size_t count, float value);

  // How far through its life each row is.
  void (*life)(const LepidaColumns *columns, LepidaBlock block, double time, float *life);

  // Replaces the values of the rows whose life has reached the cubic, held from 0 to `most`.
  void (*follow)(LepidaCubic cubic, const float *life, size_t count, float most, float *values);

  // The poses' sizes come in as the factors over life.
  void (*locate)(const LepidaColumns *columns, LepidaBlock block, const float *pace,
                 float remainder, LepidaPoses *poses);

  // These two write the rotations.
  void (*face_velocity)(const LepidaColumns *columns, LepidaBlock block, LepidaPoses *poses);
  void (*face_viewer)(const LepidaViewer *viewer, size_t count, LepidaPoses *poses);

  // Multiplies the rotations and colours by the particles' own.
  void (*personalize)(const LepidaColumns *columns, LepidaBlock block, LepidaPoses *poses);

  // It overwrites the poses.
  LepidaExtent (*measure)(LepidaPoses *poses, size_t count);
} LepidaPoseKernels;

LEPIDA_DECLARE_KERNELS(LepidaPoseKernels, lepida_pose_kernels)
