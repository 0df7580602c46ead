// A force evaluated for one step, in the terms that the kernels take.
#pragma once

#include "particles/forces/path.h"
#include "particles/shapes/sdf.h"

enum { LEPIDA_MAX_OCTAVES = 4, LEPIDA_WAVES_PER_OCTAVE = 4 };

// amplitude * sin(2 pi (wave . position + phase)). If the amplitude is perpendicular to the wave
// vector, the field is divergence-free, so it stirs particles without bunching them.
typedef struct LepidaWave {
  vec3s wave, amplitude;
  float phase;
} LepidaWave;

typedef struct LepidaOctave {
  LepidaWave waves[LEPIDA_WAVES_PER_OCTAVE];
} LepidaOctave;

// Pulls towards a line through `position`, and swirls around it. A zero axis makes it a point.
typedef struct LepidaVortex {
  vec3s position, axis;
  float swirl, pull, radius;
} LepidaVortex;

// A steering force runs one of these kernels on the velocity that the accelerations have produced.
typedef enum LepidaSteeringKind {
  LEPIDA_STEER_NONE,
  LEPIDA_STEER_ORBIT,
  LEPIDA_STEER_PATH,
  LEPIDA_STEER_SPEED_LIMIT, // runs after all the others
  LEPIDA_STEER_COUNT,
} LepidaSteeringKind;

typedef struct LepidaSteering {
  LepidaSteeringKind kind;
  float dt;
  float decay;          // the fraction of other motion that remains after a step
  vec3s position, axis; // of an orbit
  float radial;
  const LepidaPath *path;
  bool is_transformed; // the path is in another space than the swarm's
  mat4s to_swarm;
  float pull; // speed towards the path, per unit of distance from it
} LepidaSteering;

// Terms that a force does not use are zero.
typedef struct LepidaForce {
  const LepidaRecord *record;
  int influence, speed, offset; // indices of the properties that are sampled for each particle
  int travel_column; // what edits of its speed have added to each distance along a path, or 0
  int stream;        // the first of its random streams
  bool has_region, is_weighted; // weighted: by a region, or by an influence other than 1
  LepidaSdf region;
  float falloff;

  // The acceleration is the sum of these terms, minus drag * velocity.
  vec3s uniform;
  int octave_count;
  LepidaOctave octaves[LEPIDA_MAX_OCTAVES];
  LepidaVortex vortex; // used if its radius is positive
  double drag;

  LepidaSteering steering;
} LepidaForce;
