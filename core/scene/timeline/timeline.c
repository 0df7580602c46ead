#include "scene/timeline/timeline.h"

#include "base/interrupt.h"
#include "base/kernel_math.h"
#include "particles/commands.h"
#include "particles/lifecycle.h"
#include "particles/scripted_moves.h"
#include "properties/references.h"
#include "scene/emitter_graph.h"
#include "scene/timeline/loop.h"
#include "scene/timeline/scene_state.h"
#include "scene/timeline/seek_budget.h"

enum {
  // A long seek runs in segments of at most this, to take checkpoints and notice interrupts.
  MAX_SEGMENT = LEPIDA_TICKS_PER_SECOND / 4,
  // In particle steps. Less work than this is quicker to recompute than to save.
  MIN_CHECKPOINT_WORK = 1 << 20,
  // No checkpoint is taken for this long after an edit, so that a short seek back shows the edit
  // as a replay would, and a script that edits at every frame saves nothing in vain.
  EDIT_CHECKPOINT_DELAY = 3 * LEPIDA_TICKS_PER_SECOND,
  // Commands may use a quarter as much memory as checkpoints, and at least this many bytes.
  MIN_COMMAND_MEMORY = 16000000,
};

static void note_edit(LepidaScene *scene) {
  lepida_checkpoints_drop_after(&scene->checkpoints, -1);
  scene->edit_time = scene->time;
  // At time 0 an edit is part of the script, and so comes before any callback.
  scene->needs_replay |= scene->time == 0 && scene->has_run_callback;
}

void lepida_scene_mark_edited(LepidaScene *scene) {
  if (!scene->in_callback && !lepida_scene_is_live(scene)) {
    lepida_snapshot_drop(&scene->snapshot);
    note_edit(scene);
  }
}

// Returns a hash that changes whenever an input of the simulation is edited. Without callbacks the
// inputs are the swarms, excluding their materials. A callback may read anything.
static LepidaKey edit_hash(LepidaScene *scene) {
  const bool has_callbacks = scene->callbacks.count > 0;
  uint64_t latest = has_callbacks ? lepida_record_revision(&scene->record, true) : 0;
  const uint64_t logged = lepida_undo_log_revision(&scene->undo_log);
  latest = LEPIDA_MAX(latest, logged);
  for (size_t i = 0; i < scene->nodes.total; i++) {
    const LepidaRecord *node = scene->nodes.entries[i].node;
    if (has_callbacks || lepida_as_swarm(node)) {
      const uint64_t revision = lepida_record_revision(node, has_callbacks);
      latest = LEPIDA_MAX(latest, revision);
    }
  }
  const LepidaStepConfig config = lepida_scene_step_config(scene);
  const LepidaKey key = lepida_key(config.scene_key, (uint64_t)config.step_ticks);
  return lepida_key(lepida_key(key, (uint64_t)config.loop), latest);
}

static void update_budget(LepidaScene *scene) {
  const double megabytes =
      lepida_record_number(&scene->record, LEPIDA_SCENE_CHECKPOINT_MEGABYTES, 0);
  lepida_checkpoints_set_budget(&scene->checkpoints, (size_t)(megabytes * 1e6));
}

static bool apply_edits(LepidaScene *scene, LepidaError *error) {
  if (!lepida_undo_log_apply_edits(&scene->undo_log, error)) {
    return false;
  }
  if (scene->undo_log.was_edited || edit_hash(scene) != scene->edit_hash) {
    // Restoring a snapshot would undo an edit of the undo log, but no other assignment.
    if (scene->undo_log.was_edited || !lepida_scene_snapshot_outlasts_edit(scene)) {
      lepida_snapshot_drop(&scene->snapshot);
    }
    scene->undo_log.was_edited = false;
    note_edit(scene);
  }
  update_budget(scene);
  return true;
}

// Returns the last checkpoint at or before `time` from which no command is missing.
static LepidaCheckpoint *find_checkpoint(const LepidaScene *scene, LepidaTicks time) {
  LepidaCheckpoint *found = lepida_checkpoints_find(&scene->checkpoints, time);
  const LepidaTicks last_missing = scene->commands.discarded.last;
  return found && (last_missing == 0 || found->time > last_missing) ? found : NULL;
}

static bool check_commands_are_kept(const LepidaScene *scene, LepidaTicks time, bool replays,
                                    LepidaError *error) {
  const LepidaTicks first = scene->commands.discarded.first;
  return first == 0 || time < first || (!replays && find_checkpoint(scene, time)) ||
         lepida_fail(error,
                     "cannot re-simulate to %g s: the commands given from %g s to %g s were "
                     "discarded to save memory; raise checkpoint_megabytes, or seek to 0",
                     lepida_seconds(time), lepida_seconds(first),
                     lepida_seconds(scene->commands.discarded.last));
}

// Restores the best checkpoint for `target`, or rewinds to 0. A forward jump skips no callback.
static void jump_to_checkpoint(LepidaScene *scene, LepidaTicks target) {
  const bool goes_back = target < scene->time || scene->needs_replay;
  if (!goes_back &&
      (target - scene->time <= MAX_SEGMENT || lepida_callbacks_has_on_step(&scene->callbacks) ||
       lepida_callbacks_listened(&scene->callbacks, NULL) != 0)) {
    return;
  }
  const LepidaTicks next_due = goes_back ? LEPIDA_NEVER : lepida_callbacks_next(&scene->callbacks);
  LepidaCheckpoint *checkpoint = find_checkpoint(scene, LEPIDA_MIN(target, next_due - 1));
  if (checkpoint && (goes_back || checkpoint->time > scene->time)) {
    lepida_scene_restore_checkpoint(scene, checkpoint);
  } else if (goes_back) {
    lepida_scene_restart(scene);
  }
}

// In a live scene, a swarm begins when it is first advanced.
static void begin_live(LepidaScene *scene) {
  scene->fixed.seed = lepida_record_number(&scene->record, LEPIDA_SCENE_SEED, 0);
  scene->fixed.step_rate = lepida_record_number(&scene->record, LEPIDA_SCENE_STEP_RATE, 0);
  for (size_t i = 0; i < scene->nodes.count; i++) {
    const LepidaSwarm *swarm = lepida_as_swarm(scene->nodes.entries[i].node);
    if (swarm && !swarm->start.is_done) {
      scene->nodes.entries[i].addition.time = scene->time;
    }
  }
}

void lepida_scene_mark_restored(LepidaScene *scene) {
  if (lepida_scene_is_live(scene)) {
    begin_live(scene);
    return;
  }
  lepida_snapshot_drop(&scene->snapshot);
  note_edit(scene);
  scene->needs_replay = scene->undo_log.was_edited = false;
  scene->work = 0;
  scene->edit_hash = edit_hash(scene);
  update_budget(scene);
  if (scene->time > 0) {
    lepida_scene_take_checkpoint(scene);
  }
}

static bool advance_nodes(LepidaScene *scene, LepidaTicks time, LepidaWorkers *workers,
                          LepidaError *error) {
  const LepidaStepConfig config = lepida_scene_step_config(scene);
  if (config.is_live) {
    begin_live(scene);
  }
  if (!lepida_emitter_graph_build(&scene->nodes, config, error)) {
    return false;
  }
  for (size_t i = 0; i < scene->nodes.count; i++) {
    LepidaNodeEntry *entry = &scene->nodes.entries[i];
    if (lepida_node_is_drawn(entry->node) &&
        !lepida_clock_offsets_update(&entry->clock_offsets, entry->node, lepida_scene_time(scene),
                                     config.loop, config.is_live, error)) {
      return false;
    }
    LepidaSwarm *swarm = lepida_as_swarm(entry->node);
    // An edit would have forced a replay, so this is a callback's change: it restarts nothing.
    if (swarm && scene->has_run_callback && swarm->clock.now == 0) {
      swarm->start.revision = lepida_record_revision(entry->node, false);
      swarm->start.parent_count = swarm->graph.parent_count;
    }
    if (swarm) {
      swarm->events.callback_kinds = lepida_callbacks_listened(&scene->callbacks, swarm);
    }
  }
  for (size_t i = 0; i < scene->nodes.count; i++) {
    LepidaSwarm *swarm = lepida_as_swarm(scene->nodes.entries[i].node);
    if (swarm && swarm->graph.head == swarm &&
        !lepida_emitter_graph_advance(swarm, time, &scene->work, workers, error) &&
        !lepida_error_defer(scene->callbacks.deferred, error)) {
      return false;
    }
  }
  scene->time = time;
  return true;
}

// A callback may behave differently from its last run, so later checkpoints are dropped.
static bool run_callbacks(LepidaScene *scene, LepidaTriggerKind kind, LepidaError *error) {
  const LepidaTicks step = lepida_scene_step_ticks(scene);
  lepida_checkpoints_drop_after(&scene->checkpoints, scene->time);
  scene->in_callback = scene->has_run_callback = true;
  scene->callback_step_end = (scene->time / step + 1) * step;
  const bool ok =
      lepida_callbacks_fire(&scene->callbacks, kind, scene->time / step * step, step, error);
  scene->in_callback = false;
  return ok;
}

static bool deliver_events(LepidaScene *scene, LepidaWorkers *workers, LepidaError *error) {
  bool has_events = false;
  for (size_t i = 0; i < scene->nodes.count; i++) {
    LepidaSwarm *swarm = lepida_as_swarm(scene->nodes.entries[i].node);
    if (swarm && swarm->events.is_pending && swarm->events.callback_kinds != 0 &&
        lepida_events_count(&swarm->events, swarm->events.callback_kinds) > 0) {
      lepida_events_sort(&swarm->events);
      lepida_value_assign(&swarm->events.colliders, swarm->record.values[LEPIDA_SWARM_COLLIDERS]);
      has_events = true;
    }
  }
  const bool ok = !has_events || (run_callbacks(scene, LEPIDA_TRIGGER_EVENTS, error) &&
                                  advance_nodes(scene, scene->time, workers, error));
  for (size_t i = 0; i < scene->nodes.count; i++) {
    LepidaSwarm *swarm = lepida_as_swarm(scene->nodes.entries[i].node);
    if (swarm) {
      swarm->events.is_pending = false;
      lepida_value_assign(&swarm->events.colliders, (LepidaValue){0});
    }
  }
  return ok;
}

// Makes the next segment one step long, as it is after a callback: see segment_end.
static void note_teleport(LepidaScene *scene, const LepidaCommand *command) {
  if (command->position.kind != LEPIDA_VALUE_NONE) {
    const LepidaTicks step = lepida_scene_step_ticks(scene);
    scene->callback_step_end = (scene->time / step + 1) * step;
  }
}

static bool run_due_commands(LepidaScene *scene, LepidaWorkers *workers, LepidaError *error) {
  const LepidaTimedCommand *next;
  while ((next = lepida_command_history_next(&scene->commands)) && next->time <= scene->time) {
    note_teleport(scene, &next->command);
    scene->work += next->size;
    if (!lepida_command_history_run_next(&scene->commands, &scene->undo_log, &scene->nodes, workers,
                                         error)) {
      return false;
    }
  }
  return true;
}

// Advances the nodes, delivers the last step's events, fires the `at` callbacks that are due, then
// replays the commands of this time, which a script can only have given after all of that.
// An `at` is due at the first step boundary at or after its time.
static bool advance_to(LepidaScene *scene, LepidaTicks time, LepidaWorkers *workers,
                       LepidaError *error) {
  const LepidaTicks step = lepida_scene_step_ticks(scene);
  if (!advance_nodes(scene, time, workers, error) || !deliver_events(scene, workers, error)) {
    return false;
  }
  if (lepida_callbacks_next(&scene->callbacks) <= time / step * step &&
      !(run_callbacks(scene, LEPIDA_TRIGGER_TIME, error) &&
        advance_nodes(scene, time, workers, error))) {
    return false;
  }
  if (!run_due_commands(scene, workers, error)) {
    return false;
  }
  if ((scene->edit_time == 0 || time >= scene->edit_time + EDIT_CHECKPOINT_DELAY) &&
      scene->work >= MIN_CHECKPOINT_WORK && lepida_checkpoints_are_due(&scene->checkpoints, time)) {
    lepida_scene_take_checkpoint(scene);
    scene->work = 0;
  }
  return true;
}

static bool has_busy_swarm(const LepidaScene *scene) {
  for (size_t i = 0; i < scene->nodes.count; i++) {
    const LepidaSwarm *swarm = lepida_as_swarm(scene->nodes.entries[i].node);
    if (swarm && !(swarm->start.is_done && lepida_swarm_is_idle(swarm))) {
      return true;
    }
  }
  return false;
}

// Returns how far the scene can advance without running a callback or a command. A moved emitter is
// interpolated over one segment, so the segment after a callback is one step long. Otherwise the
// interpolation would depend on the frame rate.
static LepidaTicks segment_end(const LepidaScene *scene, LepidaTicks target) {
  const LepidaTimedCommand *command = lepida_command_history_next(&scene->commands);
  target = command ? LEPIDA_MIN(target, command->time) : target;
  const LepidaTicks step = lepida_scene_step_ticks(scene);
  const LepidaTicks next_step = (scene->time / step + 1) * step;
  const bool is_busy = has_busy_swarm(scene);
  const bool is_stepwise = scene->time < scene->callback_step_end ||
                           lepida_callbacks_has_on_step(&scene->callbacks) ||
                           (is_busy && lepida_callbacks_listened(&scene->callbacks, NULL) != 0);
  const LepidaTicks callback = is_stepwise ? next_step : lepida_callbacks_next(&scene->callbacks);
  const LepidaTicks end =
      callback < target ? LEPIDA_MAX((callback + step - 1) / step * step, next_step) : target;
  const LepidaTicks limit = is_busy ? LEPIDA_MIN(scene->time + MAX_SEGMENT, target) : target;
  return LEPIDA_MIN(end, limit);
}

// `on_step` callbacks fire as the scene leaves a step boundary.
static bool run_segment(LepidaScene *scene, LepidaTicks target, LepidaSeekBudget *spent,
                        LepidaWorkers *workers, LepidaError *error) {
  if (scene->time % lepida_scene_step_ticks(scene) == 0 &&
      lepida_callbacks_has_on_step(&scene->callbacks) &&
      !run_callbacks(scene, LEPIDA_TRIGGER_STEP, error)) {
    return false;
  }
  const LepidaTicks end = segment_end(scene, target);
  lepida_seek_budget_spend(spent, scene, end);
  return advance_to(scene, end, workers, error);
}

// An edit can restart a swarm, which then catches up by itself and so misses its commands.
static bool replay_if_restarted(LepidaScene *scene, LepidaWorkers *workers, LepidaError *error) {
  if (scene->commands.done == 0 || scene->edit_time != scene->time || scene->needs_replay) {
    return true;
  }
  if (!advance_nodes(scene, scene->time, workers, error)) {
    return false;
  }
  for (size_t i = 0; i < scene->nodes.count; i++) {
    const LepidaSwarm *swarm = lepida_as_swarm(scene->nodes.entries[i].node);
    scene->needs_replay |= swarm && swarm->graph.is_starting && swarm->commands.has_history;
  }
  return true;
}

static bool may_go_on(const LepidaScene *scene, LepidaError *error) {
  const LepidaDeferredError *deferred = scene->callbacks.deferred;
  if (deferred && deferred->is_set && deferred->error.code == LEPIDA_ERROR_INTERRUPTED) {
    *error = deferred->error;
    return false;
  }
  return lepida_interrupt_check(error);
}

// Returns whether the scene is consistent. It may have stopped short of `time`, with an error.
static bool run_until(LepidaScene *scene, LepidaTicks time, LepidaWorkers *workers,
                      LepidaError *error) {
  const LepidaTicks from = scene->time;
  for (size_t i = 0; i < scene->nodes.count; i++) {
    LepidaSwarm *swarm = lepida_as_swarm(scene->nodes.entries[i].node);
    if (swarm) {
      lepida_moves_begin_frame(swarm, time);
    }
  }
  if (time >= from && !replay_if_restarted(scene, workers, error)) {
    return false;
  }
  jump_to_checkpoint(scene, time);
  bool ok = advance_to(scene, scene->time, workers, error);
  for (LepidaSeekBudget spent = {0}; ok && scene->time < time && may_go_on(scene, error);) {
    if (!lepida_seek_budget_check(spent, scene, time, error)) {
      return scene->time == from; // if it has not moved, there is nothing to undo
    }
    ok = run_segment(scene, time, &spent, workers, error);
  }
  return ok;
}

// Returns the scene to `time`, where a failed seek began. The snapshot of a heavy scene can be some
// steps older. Those are taken again, except after an interrupt, as a callback might hang again.
static void undo_failure(LepidaScene *scene, LepidaTicks time, bool was_interrupted,
                         LepidaWorkers *workers) {
  LepidaError ignored;
  bool ok = lepida_scene_restore_snapshot(scene);
  if (ok && scene->time < time && !was_interrupted && !run_until(scene, time, workers, &ignored)) {
    ok = lepida_scene_restore_snapshot(scene);
  }
  if (!ok) {
    scene->time = time;
    scene->needs_replay = true;
  }
}

// The checkpoints of a live scene have no budget and its history has no commands, so it runs as any
// other does.
static bool seek_live(LepidaScene *scene, LepidaTicks time, bool replays, LepidaWorkers *workers,
                      LepidaError *error) {
  if (replays) {
    return lepida_fail(error, "a live scene cannot replay: it keeps no past");
  }
  if (time < scene->time) {
    return lepida_fail(error,
                       "a live scene cannot go back from %.10g s to %.10g s: it keeps no past; "
                       "use save and restore",
                       lepida_scene_time(scene), lepida_seconds(time));
  }
  LepidaDeferredError deferred; // too large to zero at every call
  deferred.is_set = false;
  scene->callbacks.deferred = &deferred;
  const bool ok = run_until(scene, time, workers, error) && scene->time == time;
  scene->callbacks.deferred = NULL;
  if (ok && deferred.is_set) {
    *error = deferred.error;
  }
  return ok && !deferred.is_set;
}

static bool seek(LepidaScene *scene, LepidaTicks time, bool replays, LepidaWorkers *workers,
                 LepidaError *error) {
  if (lepida_scene_is_live(scene)) {
    return seek_live(scene, time, replays, workers, error);
  }
  const LepidaTicks from = scene->time;
  const bool goes_back = replays || time < from;
  if (!lepida_loop_check(scene, error) || !apply_edits(scene, error) ||
      (goes_back && !check_commands_are_kept(scene, time, replays, error))) {
    return false;
  }
  if (replays) {
    lepida_scene_mark_edited(scene);
  }
  lepida_scene_prepare_snapshot(scene, time, goes_back);
  scene->needs_replay |= replays;
  const bool ok = run_until(scene, time, workers, error);
  if (!ok) {
    undo_failure(scene, from, error->code == LEPIDA_ERROR_INTERRUPTED, workers);
  }
  if (goes_back) {
    lepida_snapshot_free(&scene->snapshot);
  }
  scene->edit_hash = edit_hash(scene);
  return ok && scene->time == time;
}

bool lepida_scene_seek(LepidaScene *scene, LepidaTicks time, LepidaWorkers *workers,
                       LepidaError *error) {
  return seek(scene, time, false, workers, error);
}

bool lepida_scene_sync(LepidaScene *scene, LepidaWorkers *workers, LepidaError *error) {
  return scene->in_callback ? advance_nodes(scene, scene->time, workers, error)
                            : seek(scene, scene->time, false, workers, error);
}

bool lepida_scene_replay(LepidaScene *scene, LepidaWorkers *workers, LepidaError *error) {
  return seek(scene, scene->time, true, workers, error);
}

bool lepida_scene_command(LepidaScene *scene, LepidaSwarm *swarm, LepidaCommand command,
                          LepidaWorkers *workers, LepidaError *error) {
  // A callback gives it again on a replay, and a live scene has no replays.
  if (scene->in_callback || lepida_scene_is_live(scene)) {
    return lepida_command_complete(swarm, &command, error) &&
           lepida_command_run(swarm, &command, workers, error);
  }
  if (scene->time == 0) {
    const bool ok = lepida_commands_add(swarm, command, workers, error);
    if (ok) {
      lepida_scene_mark_edited(scene);
    }
    return ok;
  }
  LepidaCommandHistory *history = &scene->commands;
  const size_t size = history->size;
  if (!lepida_command_history_add(history, &scene->undo_log, swarm, command, workers, error)) {
    return false;
  }
  // A byte counts as work so that a light scene too has checkpoints before commands are discarded.
  scene->work += history->size - size;
  lepida_checkpoints_drop_after(&scene->checkpoints, scene->time);
  if (lepida_command_history_trim(history,
                                  LEPIDA_MAX(scene->checkpoints.budget / 4, MIN_COMMAND_MEMORY))) {
    lepida_snapshot_drop(&scene->snapshot);
  }
  if (command.position.kind != LEPIDA_VALUE_NONE) {
    note_teleport(scene, &command);
    scene->edit_hash = edit_hash(scene); // the hash covers the undo log
  }
  return true;
}
