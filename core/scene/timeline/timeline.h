// Moves a scene through time: steps, the callbacks between them, and seeking back. Bindings go
// through api/scene_api.h, which adds the checks on who may do so.
//
// A change made by a callback belongs to the timeline, and seeking back undoes it. So does a
// command, which runs again at its own time. Any other change is an edit, and is permanent. After
// an edit past time 0 the state differs from that of a fresh run, and so do the checkpoints taken
// since. They are dropped when the scene is next re-simulated from 0.
//
// A live scene keeps none of this: every change is permanent, and takes effect from its own time.
#pragma once

#include "scene/scene.h"

// Seeking back recomputes the scene from the last checkpoint before `time`, or from 0.
// - A failure is undone: see scene_state.h. If there is no snapshot, the time is unchanged,
//   `needs_replay` is set, and the next call recomputes the state.
// - After an interrupt between steps the scene is consistent, at the time that it had reached.
// - A live scene undoes nothing. It skips the callback or the swarm's step that failed, goes on to
//   `time`, and then fails.
bool lepida_scene_seek(LepidaScene *scene, LepidaTicks time, LepidaWorkers *workers,
                       LepidaError *error);

// Applies the changes made since the last call. Call it before reading any simulated state. Unlike
// seek and replay, it may be called inside a callback.
bool lepida_scene_sync(LepidaScene *scene, LepidaWorkers *workers, LepidaError *error);

// Recomputes the scene from 0 to its current time.
bool lepida_scene_replay(LepidaScene *scene, LepidaWorkers *workers, LepidaError *error);

// Runs a command on a swarm of a synced scene, and logs it for replays.
bool lepida_scene_command(LepidaScene *scene, LepidaSwarm *swarm, LepidaCommand command,
                          LepidaWorkers *workers, LepidaError *error);

// Records an edit that no record's revision shows: to the node list or the callbacks.
void lepida_scene_mark_edited(LepidaScene *scene);

// Records that a restore has replaced the state. Seeking back to no earlier than now starts from
// it.
void lepida_scene_mark_restored(LepidaScene *scene);
