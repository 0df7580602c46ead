// A scene is its nodes and its time. It holds no GL, so it loads, steps and tests anywhere.
#pragma once

#include "particles/swarm.h"
#include "scene/clocks.h"

enum {
  LEPIDA_SCENE_SEED,
  LEPIDA_SCENE_BACKGROUND,
  LEPIDA_SCENE_AMBIENT,
  LEPIDA_SCENE_AMBIENT_COLOR,
  LEPIDA_SCENE_STEP_RATE,
  LEPIDA_SCENE_COLOR_SPACE,
  LEPIDA_SCENE_CAMERA,
};

enum { LEPIDA_COLOR_SPACE_LINEAR, LEPIDA_COLOR_SPACE_GAMMA };

extern const LepidaSchema lepida_scene_schema;

typedef struct LepidaMember {
  LepidaRecord *node; // a reference
  uint64_t ordinal;   // among the swarms ever added, which gives each its own randomness
  LepidaAnchors anchors;
} LepidaMember;

typedef struct LepidaScene {
  LepidaRecord record;
  LepidaTicks time;
  LepidaMember *members; // in the order that they were added
  size_t member_count;
  uint64_t swarms_added;
} LepidaScene;

// A swarm that joins later than time 0 catches up, as if it had always been there.
bool lepida_scene_add(LepidaScene *scene, LepidaRecord *node, LepidaError *error);
bool lepida_scene_remove(LepidaScene *scene, const LepidaRecord *node, LepidaError *error);

// NULL, with a message, if the node is not in the scene.
LepidaMember *lepida_scene_member(const LepidaScene *scene, const LepidaRecord *node,
                                  LepidaError *error);

// The first node with this name, or NULL.
LepidaRecord *lepida_scene_find(const LepidaScene *scene, const char *name);

// Takes in the edits made since the last call. Whatever reads simulated state calls this first.
bool lepida_scene_settle(LepidaScene *scene, LepidaWorkers *workers, LepidaError *error);

// The same for one swarm, which must be in some scene.
bool lepida_scene_settle_swarm(LepidaSwarm *swarm, LepidaWorkers *workers, LepidaError *error);

// Going back recomputes the scene from 0. After a failure the time is as it was.
bool lepida_scene_seek(LepidaScene *scene, LepidaTicks time, LepidaWorkers *workers,
                       LepidaError *error);

// Digests the time and the particles of a settled scene.
uint64_t lepida_scene_hash(const LepidaScene *scene);

static inline double lepida_scene_time(const LepidaScene *scene) {
  return lepida_seconds(scene->time);
}
