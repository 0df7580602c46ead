// What each kind of behaviour declares (in behavior_properties.c), and helpers that all kinds use.
#pragma once

#include "particles/state/swarm.h"

// The order selects random streams, so add new kinds at the end.
typedef enum LepidaBehaviorKind {
  LEPIDA_BEHAVIOR_FLIGHT,
  LEPIDA_BEHAVIOR_FLOCK,
  LEPIDA_BEHAVIOR_PERCH,
  LEPIDA_BEHAVIOR_GATHER,
  LEPIDA_BEHAVIOR_AVOID,
  LEPIDA_BEHAVIOR_FOLLOW,
} LepidaBehaviorKind;

enum { LEPIDA_MAX_BEHAVIORS = 8 };

typedef enum LepidaOutputKind {
  LEPIDA_OUTPUT_CLOCK,  // drives the effect clock of the same name, in radians
  LEPIDA_OUTPUT_CUSTOM, // drives the scalar custom data of the same name
  LEPIDA_OUTPUT_ENUM,   // an index into `choices`; drives no effect
} LepidaOutputKind;

// A named number for each particle. Scripts read every output as a particle attribute.
typedef struct LepidaBehaviorOutput {
  const char *name;
  LepidaOutputKind kind;
  // Writes each row's value at the scene's time to every `stride`th float of `target`.
  void (*read)(const LepidaSwarm *swarm, LepidaBlock rows, float *target, size_t stride);
  const char *const *choices;
} LepidaBehaviorOutput;

typedef struct LepidaBehaviorType {
  LepidaSchema schema;
  LepidaBehaviorKind kind;
  bool is_unique;          // a swarm may have only one
  const char *why_no_loop; // NULL if it can run in a looping scene
  bool has_target;         // its first property is a node, or a weak reference to a swarm
  bool settles_slowly;     // in a loop, it takes one more lifetime to become periodic

  // These take effect once `column` is allocated, which happens at the behaviour's first step.
  int column;
  const LepidaBehaviorOutput *outputs; // NULL, or ends with a NULL name
  bool wants_sky, frames_region;
  int region; // the property that holds the region to frame
} LepidaBehaviorType;

static inline const LepidaBehaviorType *lepida_behavior_type(const LepidaRecord *behavior) {
  return (const LepidaBehaviorType *)lepida_record_schema(behavior);
}

// Returns the first behaviour of a kind, or NULL. The list may be NULL.
static inline LepidaRecord *lepida_behaviors_find(const LepidaList *list, LepidaBehaviorKind kind) {
  for (size_t i = 0; i < lepida_list_count(list); i++) {
    if (lepida_behavior_type(lepida_list_resource(list, i))->kind == kind) {
      return lepida_list_resource(list, i);
    }
  }
  return NULL;
}

// Returns the random stream for a property of the swarm's `index`th behaviour of a kind.
static inline int lepida_behavior_stream(LepidaBehaviorKind kind, int index, int property) {
  return LEPIDA_STREAM_BEHAVIORS + 1 + 32 * (LEPIDA_MAX_BEHAVIORS * (int)kind + index) + property;
}

// Returns a random key that changes at every step.
static inline LepidaKey lepida_swarm_step_key(const LepidaSwarm *swarm) {
  return lepida_key(lepida_swarm_random_keys(swarm, 0, LEPIDA_STREAM_BEHAVIORS).key,
                    (uint64_t)lepida_swarm_step_in_loop(swarm));
}
