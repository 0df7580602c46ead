// How a figure's instances are drawn, by the pixels that a unit of its mesh covers.
#pragma once

#include "assets/levels.h"

typedef enum LepidaWay {
  LEPIDA_AS_TRIANGLES,
  // For particles a few pixels wide. Their vertices are fewer than the pixels that a rasteriser
  // shades for them, so they are lit there; or better, they skip the rasteriser.
  LEPIDA_AS_LIT_VERTICES,
  LEPIDA_AS_SPLATS,
  LEPIDA_WAY_COUNT,
} LepidaWay;

enum {
  LEPIDA_SMALL_SIZES = 9,
  LEPIDA_MAX_RUNGS = LEPIDA_MAX_LEVELS + LEPIDA_SMALL_SIZES,
  LEPIDA_MOST_SPLAT_TRIANGLES = 96, // in a level that is splatted
};

typedef struct LepidaRung {
  int level;
  LepidaWay way;
  float limit; // of pixels a unit, above which the next rung takes over
} LepidaRung;

typedef struct LepidaLadder {
  int count;
  LepidaRung rungs[LEPIDA_MAX_RUNGS]; // the last has no limit
} LepidaLadder;

typedef struct LepidaLadderOptions {
  float edge_length; // infinity if no effect bends the mesh
  float diameter;    // of the mesh
  float coarseness;  // 1, or more to save triangles
  bool can_light_vertices, can_splat;
} LepidaLadderOptions;

LepidaLadder lepida_ladder_build(const LepidaLevels *plan, LepidaLadderOptions options);

// A ladder of one rung.
LepidaLadder lepida_ladder_fixed(int level);

int lepida_ladder_climb(const LepidaLadder *ladder, float pixels_a_unit);
