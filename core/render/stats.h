// What the last frame drew, and what it cost.
#pragma once

#include "render/resources/item_resources.h"

enum { LEPIDA_MAX_LEVEL_STATS = 64 };

// The objects and particles that were drawn with LODs of one size, as triangles or as splats.
typedef struct LepidaLevelStats {
  uint64_t triangles;  // in each
  LepidaDrawPath path; // LEPIDA_PATH_TRIANGLES for vertex-lit ones too
  uint64_t drawn, shadows;
} LepidaLevelStats;

typedef struct LepidaStats {
  uint64_t triangles, shadow_triangles; // `triangles` includes the shadows
  uint64_t draw_calls;
  uint64_t drawn, culled;                    // objects and particles, in the camera's view
  double cull_time, shadow_time, color_time; // in seconds
  double cpu_time;                           // of the whole call that drew it
  uint64_t uploaded_bytes;
  int level_count;
  LepidaLevelStats levels[LEPIDA_MAX_LEVEL_STATS]; // coarsest first
} LepidaStats;

// Fills in `drawn`, `culled` and the levels. Once those are full, a LOD counts as a similar one.
void lepida_stats_count(LepidaStats *stats, const LepidaFrame *frame,
                        const LepidaItemResources *resources);
