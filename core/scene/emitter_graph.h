// The graph that sub-emitters make of a scene's swarms. Each connected group of swarms takes its
// steps together, parents first. A swarm with no parent or child is a group of one. A swarm
// that avoids or follows another is also in its group, but after time 0 restarts without it.
#pragma once

#include "scene/node_list.h"

// Sorts the swarms into groups, and gives each swarm its step configuration. A sub-emitter whose
// child has been removed does nothing, but one whose child was never added is an error.
bool lepida_emitter_graph_build(const LepidaNodeList *nodes, LepidaStepConfig config,
                                LepidaError *error);

// Fails if an edit, and not a callback, has removed a sub-emitter's child.
bool lepida_emitter_graph_check_removals(const LepidaNodeList *nodes, LepidaError *error);

// Advances the group that starts at `head` to `time`, applying the edits made since the last call.
// Adds the number of particle steps to `work`.
// - `time` must not be earlier than that of any swarm in the group that has started.
// - If one swarm must restart, all do, unless a callback added that swarm.
// - They also restart after a failure, so a half-finished step is never visible.
bool lepida_emitter_graph_advance(LepidaSwarm *head, LepidaTicks time, uint64_t *work,
                                  LepidaWorkers *workers, LepidaError *error);
