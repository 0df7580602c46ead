// A mesh's ladder of detail. The rungs are described at once, and built only when asked for.
#pragma once

#include "assets/mesh.h"

enum { LEPIDA_MAX_LEVELS = 24, LEPIDA_MAX_CREASES = 8 };

typedef struct LepidaCreases {
  int count;
  float u[LEPIDA_MAX_CREASES];
} LepidaCreases;

typedef struct LepidaLevel {
  size_t triangle_count; // before any crease is cut
  float edge;            // the longest, in the mesh's units
  float deviation;       // from the true surface
  int segments[2];       // for a primitive
  int subdivisions;      // for any other mesh
} LepidaLevel;

typedef struct LepidaLevels {
  int count;
  int given;                             // the one that is the mesh itself
  LepidaLevel levels[LEPIDA_MAX_LEVELS]; // coarsest first
} LepidaLevels;

LepidaLevels lepida_levels_plan(const LepidaMesh *mesh, const LepidaCreases *creases);

// Returns a reference to the level's mesh, cut at the creases.
LepidaMesh *lepida_level_build(const LepidaMesh *mesh, const LepidaLevel *level,
                               const LepidaCreases *creases, LepidaError *error);
