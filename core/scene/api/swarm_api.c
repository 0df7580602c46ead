#include "scene/api/swarm_api.h"

#include "particles/emit/emission.h"
#include "particles/lifecycle.h"
#include "scene/timeline/timeline.h"

const LepidaProperty lepida_id_property = {LEPIDA_IS_OPTIONAL_NUMBER(0, 0x1p53),
                                           .flags = LEPIDA_INTEGER};

bool lepida_swarm_sync(LepidaSwarm *swarm, LepidaWorkers *workers, LepidaError *error) {
  return !swarm->scene || lepida_scene_sync(swarm->scene, workers, error);
}

static bool execute(LepidaSwarm *swarm, LepidaCommand command, LepidaWorkers *workers,
                    LepidaError *error) {
  LepidaScene *scene = swarm->scene;
  size_t row;
  if (command.kind == LEPIDA_COMMAND_KILL &&
      !lepida_columns_find(&swarm->columns, command.id, &row)) {
    return true;
  }
  if (!swarm->start.is_done) {
    return lepida_fail(error, "add the swarm to a scene first");
  }
  if (scene->time == 0 && lepida_scene_loop(scene) > 0) {
    return lepida_fail(error, "the scene has a loop, and this would be done only once; use bursts");
  }
  return lepida_scene_command(scene, swarm, command, workers, error);
}

bool lepida_swarm_command(LepidaSwarm *swarm, LepidaCommand command, LepidaWorkers *workers,
                          LepidaError *error) {
  return lepida_swarm_sync(swarm, workers, error) && execute(swarm, command, workers, error);
}

bool lepida_swarm_emit(LepidaSwarm *swarm, LepidaRecord *options, LepidaWorkers *workers,
                       uint64_t *first_id, LepidaError *error) {
  // After an edit at time 0, syncing restarts the swarm and replays its command log. That is left
  // to the next reader, or a script that edits between its emits would take quadratic time.
  const bool can_defer_sync = lepida_swarm_can_emit_immediately(swarm) && swarm->scene->time == 0 &&
                              !swarm->scene->has_run_callback;
  if (!can_defer_sync && !lepida_swarm_sync(swarm, workers, error)) {
    return false;
  }
  const uint64_t last_id = swarm->spawned.last_id;
  const bool ok =
      execute(swarm, (LepidaCommand){LEPIDA_COMMAND_EMIT, .options = options}, workers, error);
  *first_id = swarm->spawned.last_id > last_id ? last_id + 1 : 0;
  return ok;
}

bool lepida_swarm_is_teleport_timed(const LepidaSwarm *swarm) {
  const LepidaScene *scene = swarm->scene;
  LepidaError ignored;
  return scene && scene->time > 0 && !scene->in_callback && !lepida_scene_is_live(scene) &&
         lepida_node_list_entry(&scene->nodes, &swarm->record, &ignored);
}

void lepida_swarm_mark_teleported(LepidaSwarm *swarm) {
  if (swarm->start.is_done) {
    lepida_emission_teleport(swarm);
  }
}
