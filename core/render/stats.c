#include "render/stats.h"

static uint64_t rank_of(uint64_t triangles, LepidaDrawPath path) {
  return LEPIDA_PATH_COUNT * triangles + (LEPIDA_PATH_COUNT - 1 - path);
}

static LepidaLevelStats *find_level(LepidaStats *stats, uint64_t triangles, LepidaDrawPath path) {
  const uint64_t rank = rank_of(triangles, path);
  LepidaLevelStats *level = stats->levels;
  LepidaLevelStats *end = level + stats->level_count;
  while (level < end && rank_of(level->triangles, level->path) < rank) {
    level++;
  }
  if (stats->level_count == LEPIDA_MAX_LEVEL_STATS) {
    return level < end ? level : end - 1;
  }
  if (level == end || rank_of(level->triangles, level->path) != rank) {
    memmove(level + 1, level, (size_t)(end - level) * sizeof *level);
    *level = (LepidaLevelStats){.triangles = triangles, .path = path};
    stats->level_count++;
  }
  return level;
}

void lepida_stats_count(LepidaStats *stats, const LepidaFrame *frame,
                        const LepidaItemResources *resources) {
  for (size_t i = 0; i < frame->item_count; i++) {
    const LepidaDrawItem *item = &frame->items[i];
    if (item->renderable.is_trail) {
      continue;
    }
    if (item->renderable.variant == 0) {
      stats->culled += item->renderable.swarm ? lepida_swarm_count(item->renderable.swarm) : 1;
    }
    for (int view = 0; view < frame->view_count; view++) {
      for (int band = 0; band < item->lod_table.count; band++) {
        const LepidaDrawPath path = item->lod_table.bands[band].path;
        const size_t count = item->batches[view][band].count;
        if (count > 0) {
          const uint64_t triangles = resources[i].lods[band]->index_count / 3;
          LepidaLevelStats *level = find_level(
              stats, triangles, lepida_path_is_splatted(path) ? path : LEPIDA_PATH_TRIANGLES);
          *(view == 0 ? &level->drawn : &level->shadows) += count;
          stats->drawn += view == 0 ? count : 0;
        }
      }
    }
  }
  stats->culled -= stats->drawn;
}
