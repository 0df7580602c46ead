// What the last frame drew, and what it cost.
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { LEPIDA_MAX_LEVEL_STATS = 64 };

// The objects and particles that were drawn with meshes of one size, in one way.
typedef struct LepidaLevelStats {
  uint64_t triangles; // in each
  bool is_computed;   // they were splatted
  uint64_t drawn, shadows;
} LepidaLevelStats;

// Times are in seconds.
typedef struct LepidaStats {
  uint64_t triangles, shadow_triangles; // the first counts all passes
  uint64_t draw_calls;
  uint64_t drawn, culled; // objects and particles, in the colour pass
  double cull_time, shadow_time, color_time;
  int level_count;
  LepidaLevelStats levels[LEPIDA_MAX_LEVEL_STATS]; // coarsest first
} LepidaStats;

struct LepidaFrame;

// Fills in `drawn`, `culled` and the levels. Past their limit, a level counts with a near one.
void lepida_stats_count(LepidaStats *stats, const struct LepidaFrame *frame);
