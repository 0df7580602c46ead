// The LOD chain of a mesh. All levels are planned up front, and each mesh is built on demand.
#pragma once

#include "assets/lod/simplify.h"

enum { LEPIDA_MAX_LODS = 24 };

// One level: its measurements, and how to build it. A primitive is regenerated with another grid.
// A butterfly is regenerated too, and its coarsest levels are those of its card.
// Any other mesh is subdivided for finer levels and simplified for coarser ones.
typedef struct LepidaLod {
  size_t triangle_count; // after splitting at creases; an upper bound for a primitive
  float edge;            // length of the longest edge, in the mesh's units
  float geometric_error; // greatest distance from the exact surface
  int segments[2];       // of a primitive's grid
  int model_level;       // of a butterfly; 0 if the level is a grid of its card
  int subdivisions;      // 0 unless the level is finer than the base mesh
  struct {
    size_t target; // triangle count; 0 unless the level is coarser than the base mesh
    LepidaSimplifyMode mode;
    float scale; // about the centre of the bounds, to keep the base mesh's silhouette area
  } simplified;
} LepidaLod;

typedef struct LepidaLodChain {
  int count;
  int base;                          // index of the level that is the original mesh
  LepidaLod levels[LEPIDA_MAX_LODS]; // coarsest first
} LepidaLodChain;

// Plans the levels. If `with_lods` is false, the base mesh is the only level.
bool lepida_lod_chain_plan(const LepidaMesh *mesh, const LepidaCreases *creases, bool with_lods,
                           LepidaLodChain *chain, LepidaError *error);

// Returns a new reference to the mesh split at the creases, which `detail = "full"` draws.
LepidaMesh *lepida_lod_base_mesh(const LepidaMesh *mesh, const LepidaCreases *creases,
                                 LepidaError *error);

// Returns a new reference to the mesh of a level, split at the creases.
LepidaMesh *lepida_lod_build(const LepidaMesh *mesh, const LepidaLod *level,
                             const LepidaCreases *creases, LepidaError *error);
