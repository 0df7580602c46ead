// The nodes of a scene. Callbacks may add and remove them, and seeking back undoes that.
#pragma once

#include "nodes/clocks.h"
#include "particles/swarm.h"

typedef struct LepidaMember {
  LepidaRecord *node; // a reference
  struct LepidaEntrance {
    uint64_t order;    // among all that were ever added
    uint64_t ordinal;  // among the swarms, which gives each its own randomness
    LepidaTicks time;  // at which a swarm begins
    bool is_transient; // a callback added it
  } entrance;
  LepidaAnchors anchors;
} LepidaMember;

// Starts zeroed.
typedef struct LepidaCast {
  // Those in the scene, in the order that they were added; then those that a callback has removed.
  LepidaMember *members;
  size_t count, total;
  // Callbacks count their swarms apart, so that they get the same ordinals each time round.
  struct {
    uint64_t nodes, swarms, transient_swarms;
  } added;
} LepidaCast;

// `scene` is what a swarm is told it is in. A swarm that a callback adds begins at `time`; any
// other begins at 0, and catches up.
bool lepida_cast_add(LepidaCast *cast, void *scene, LepidaRecord *node, bool in_callback,
                     LepidaTicks time, LepidaError *error);
bool lepida_cast_remove(LepidaCast *cast, const LepidaRecord *node, bool in_callback,
                        LepidaError *error);

// NULL, with a message, if the node is not in the scene.
LepidaMember *lepida_cast_member(const LepidaCast *cast, const LepidaRecord *node,
                                 LepidaError *error);

LepidaStage lepida_cast_stage(const LepidaCast *cast);

// The first node with this name, or NULL.
LepidaRecord *lepida_cast_find(const LepidaCast *cast, const char *name);

// Makes the cast what it was before any callback, with no swarm started and no clock anchored.
void lepida_cast_rewind(LepidaCast *cast);

// Reading needs a cast that has been rewound. Without `anchors`, clocks are read back unanchored.
bool lepida_cast_tape(LepidaCast *cast, void *scene, bool anchors, LepidaTape *tape,
                      LepidaError *error);

void lepida_cast_free(LepidaCast *cast);
