// Builds a mesh's LODs and uploads them, each when it is first drawn.
#pragma once

#include "assets/mesh/patches.h"
#include "gpu/gpu.h"
#include "render/plan/frame.h"

typedef struct LepidaCachedLod {
  LepidaCacheEntry entry;
  LepidaGpuMesh mesh;
  size_t vertex_count, index_count,
      copies;           // the counts are of one copy: see shaders/mesh/attributes.glsl
  LepidaPatch *patches; // if it is coarse enough to be splatted
  size_t patch_count;
} LepidaCachedLod;

const LepidaCachedLod *lepida_cached_lod(LepidaCache *cache, const LepidaMeshLods *lods, int level,
                                         LepidaError *error);
// The same, with each triangle as three lines.
const LepidaCachedLod *lepida_cached_edges(LepidaCache *cache, const LepidaMeshLods *lods,
                                           int level, LepidaError *error);
