// Tests every particle of a swarm, at the position where it is drawn, against a sphere or a ray.
// All particles move at every frame, so one pass is cheaper than building any index.
#pragma once

#include "scene/query/deformer.h"

typedef struct LepidaCandidate {
  float distance; // see search_kernels.h; for LEPIDA_SEARCH_WITHIN it may be an estimate
  uint32_t row;
} LepidaCandidate;

// A mesh as picking tests it, and what it was built from.
typedef struct LepidaPickMesh {
  uint64_t source_serial;
  LepidaCreases creases;
  bool is_refined;
  LepidaLod level;
  LepidaMesh *mesh; // owned, or NULL
} LepidaPickMesh;

// What a swarm keeps from one query to the next, to avoid allocating it again.
typedef struct LepidaQueryCache {
  LepidaResource resource;
  LepidaCandidate *candidates;
  size_t count;
  size_t *block_counts;
  uint64_t *ids;
  vec3s *positions;               // of one mesh's vertices
  LepidaDeformedVertex *deformed; // the same vertices, if the driver deforms them
  LepidaPickMesh meshes[LEPIDA_MAX_ASSET_CHOICES];
} LepidaQueryCache;

typedef enum LepidaSearchKind {
  LEPIDA_SEARCH_WITHIN,  // those within `radius` of the origin
  LEPIDA_SEARCH_NEAREST, // a few of each block, which include its nearest to the origin
  LEPIDA_SEARCH_RAY,     // those that the +Z axis passes within `radius` times their size
} LepidaSearchKind;

typedef struct LepidaSearch {
  LepidaSearchKind kind;
  mat4s frame; // from the swarm's space to that of the test
  float radius;
} LepidaSearch;

// A query's result. `id` is 0 if there is none.
typedef struct LepidaMatch {
  uint64_t id;
  double distance;
} LepidaMatch;

LepidaQueryCache *lepida_query_cache_new(LepidaError *error);

// Returns the swarm's cache, or NULL.
LepidaQueryCache *lepida_swarm_query_cache(LepidaSwarm *swarm, LepidaError *error);

// Returns the swarm's cache, with the candidates in order of id; or NULL.
LepidaQueryCache *lepida_swarm_search(LepidaSwarm *swarm, LepidaSearch search,
                                      LepidaWorkers *workers, LepidaError *error);
