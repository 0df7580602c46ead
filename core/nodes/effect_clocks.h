// Evaluates the clocks of a node's effects (see effects/definition.h). A clock is the integral of
// its rate from time 0, so it needs no work at each step. But editing the rate would make it jump,
// so the scene stores an offset that keeps it continuous at the time of the edit.
#pragma once

#include "effects/definition.h"

// The offset of one term of one clock of one effect.
typedef struct LepidaClockOffset {
  uint64_t effect_serial;
  LepidaKey term;   // a hash of the clock's name and the term's index
  LepidaValue rate; // owned; the term's value at the last update
  double radians;
  bool in_use; // true only during an update
} LepidaClockOffset;

// All the offsets of one object or swarm. Starts zeroed.
typedef struct LepidaClockOffsets {
  LepidaClockOffset *items;
  size_t count;
} LepidaClockOffsets;

typedef struct LepidaNodeList LepidaNodeList; // defined in scene/node_list.h

// What code below the scene's layer needs in order to evaluate the effects of the scene's nodes.
// It is all zero outside a scene.
typedef struct LepidaSceneContext {
  const LepidaNodeList *nodes;
  // Returns NULL if the node is not in the list.
  const LepidaClockOffsets *(*clock_offsets_of)(const LepidaNodeList *, const LepidaRecord *node);
  LepidaTicks loop; // the length of the scene's loop, or 0
} LepidaSceneContext;

// Adjusts the offset of each rate that was edited since the last update. With `begins_now`, a clock
// that is new to the node reads 0 at `time`.
bool lepida_clock_offsets_update(LepidaClockOffsets *offsets, const LepidaRecord *node, double time,
                                 LepidaTicks loop, bool begins_now, LepidaError *error);

// When reading, `offsets` must be empty.
bool lepida_clock_offsets_serialize(LepidaClockOffsets *offsets, LepidaSerializer *serializer,
                                    LepidaError *error);

// Empties the offsets, so the clocks read as if their rates had never been edited.
void lepida_clock_offsets_free(LepidaClockOffsets *offsets);

// Evaluates all inputs of one of the node's effects. Clocks are wrapped to between -pi and pi.
// - `offsets` is NULL for a node that is in no scene.
// - For a swarm, the inputs are those of a particle with the default custom data.
void lepida_node_effect_inputs(const LepidaClockOffsets *offsets, const LepidaRecord *node,
                               const LepidaRecord *effect, double time, LepidaTicks loop,
                               LepidaEffectInputs *inputs);
