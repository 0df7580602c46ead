// A scene's motion, recorded frame by frame for another program to play. The shapes come from the
// renderer's own vertex stage, so any effect can be baked.
#pragma once

#include "bake/part.h"
#include "render/renderer.h"

enum {
  LEPIDA_MAX_TRACKS = 10000,
  LEPIDA_MAX_KEYFRAMES = 1 << 22,
  LEPIDA_MAX_WEIGHTS = 1 << 27,
};

typedef struct LepidaBake {
  LepidaResource resource;
  size_t most_targets; // of a part
  size_t frame_count;
  LepidaPart *parts;
  size_t part_count;
  size_t track_count, key_count, weight_count; // of all the parts
  bool is_finished;
  LepidaMorphVertex *shapes; // scratch
} LepidaBake;

LepidaBake *lepida_bake_new(size_t most_targets, LepidaError *error);

// Adds all that is visible in a settled scene as the next frame, less trails and shadow catchers.
// The renderer's context must be current. After a failure the bake can only be released.
bool lepida_bake_record(LepidaBake *bake, const LepidaScene *scene, LepidaRenderer *renderer,
                        LepidaWorkers *workers, LepidaError *error);

void lepida_bake_finish(LepidaBake *bake);
