// A scene: its options, nodes and time. It holds no GL objects, so it runs without a GPU.
#pragma once

#include "nodes/camera.h"
#include "scene/node_list.h"
#include "scene/save/pins.h"
#include "scene/timeline/callbacks.h"
#include "scene/timeline/checkpoints.h"
#include "scene/timeline/command_history.h"
#include "scene/timeline/undo_log.h"

enum {
  LEPIDA_SCENE_SEED,
  LEPIDA_SCENE_BACKGROUND,
  LEPIDA_SCENE_AMBIENT,
  LEPIDA_SCENE_AMBIENT_COLOR,
  LEPIDA_SCENE_SKY,
  LEPIDA_SCENE_FOG,
  LEPIDA_SCENE_POST,
  LEPIDA_SCENE_STEP_RATE,
  LEPIDA_SCENE_LOOP,
  LEPIDA_SCENE_COLOR_SPACE,
  LEPIDA_SCENE_CAMERA,
  LEPIDA_SCENE_CHECKPOINT_MEGABYTES,
  LEPIDA_SCENE_LIVE,
  LEPIDA_SCENE_MAX_DELTA_TIME,
};

enum { LEPIDA_COLOR_SPACE_LINEAR, LEPIDA_COLOR_SPACE_GAMMA };

extern const LepidaSchema lepida_scene_schema;

typedef struct LepidaScene {
  LepidaRecord record;
  LepidaTicks time;
  LepidaNodeList nodes;

  // Timeline state: see timeline/timeline.h.
  LepidaCallbacks callbacks;
  LepidaUndoLog undo_log;
  LepidaCommandHistory commands;
  LepidaCheckpoints checkpoints;
  LepidaSnapshot snapshot;       // what a failed seek returns to
  LepidaKey edit_hash;           // of the edits applied so far
  uint64_t work;                 // particle steps since the last checkpoint
  LepidaTicks callback_step_end; // the end of the last step in which a callback ran, or 0
  LepidaTicks edit_time;         // of the last edit that a replay would apply earlier, or 0
  bool in_callback;
  bool has_run_callback; // since time 0
  bool needs_replay;     // the state does not match `time`, and must be recomputed
  // What a live scene began to run with, and so must keep. `step_rate` is 0 until then.
  struct {
    double seed, step_rate;
  } fixed;
  LepidaPins pins;
  // The camera or matrices that a renderer last drew it or cast a ray with, for picking billboards.
  struct {
    bool is_set; // false if that was the scene's own view
    mat4s pose;
    float ortho_height;
  } last_view;
} LepidaScene;

// Hashes the time and the particles of a synced scene.
uint64_t lepida_scene_hash(const LepidaScene *scene);

// `camera` may be NULL, for the scene's own view.
static inline void lepida_scene_set_last_view(LepidaScene *scene, const LepidaCameraState *camera) {
  scene->last_view.is_set = camera != NULL;
  if (camera) {
    scene->last_view.pose = camera->pose;
    scene->last_view.ortho_height = camera->ortho_height;
  }
}

// Returns the settings that all its swarms share.
LepidaStepConfig lepida_scene_step_config(const LepidaScene *scene);

// A save holds every option of every record, but for how much memory the machine can spare.
static inline bool lepida_scene_saves_option(const LepidaRecord *record, int index) {
  return lepida_record_schema(record) != &lepida_scene_schema ||
         index != LEPIDA_SCENE_CHECKPOINT_MEGABYTES;
}

// A live scene has no past: it keeps no checkpoints, commands or undo log, and never re-simulates.
static inline bool lepida_scene_is_live(const LepidaScene *scene) {
  return lepida_record_flag(&scene->record, LEPIDA_SCENE_LIVE);
}

// True until the scene first advances or runs a callback. Until then, its script is building it.
static inline bool lepida_scene_is_being_built(const LepidaScene *scene) {
  return scene->time == 0 && !scene->has_run_callback;
}

static inline LepidaTicks lepida_scene_step_ticks(const LepidaScene *scene) {
  return lepida_ticks(1 / lepida_record_number(&scene->record, LEPIDA_SCENE_STEP_RATE, 0));
}

// Returns the length of the loop, which is a multiple of the step, or 0 if there is no loop.
static inline LepidaTicks lepida_scene_loop(const LepidaScene *scene) {
  const double seconds = lepida_record_number(&scene->record, LEPIDA_SCENE_LOOP, 0);
  const LepidaTicks step = lepida_scene_step_ticks(scene);
  return step * llround(seconds / lepida_seconds(step));
}

static inline double lepida_scene_time(const LepidaScene *scene) {
  return lepida_seconds(scene->time);
}
