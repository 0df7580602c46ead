// A swarm's state, and its passage through time. The state is that of the last whole step at or
// before the scene's time, and is a function of the options, the seed and that step alone.
#pragma once

#include "base/ticks.h"
#include "base/workers.h"
#include "nodes/clocks.h"
#include "particles/columns.h"
#include "particles/options.h"
#include "particles/shapes.h"
#include "particles/trail.h"

// What a scene tells each of its swarms.
typedef struct LepidaTempo {
  LepidaTicks step_ticks;
  LepidaKey scene_key;
  uint64_t ordinal;   // of the swarm among all that were ever added to the scene
  LepidaTicks origin; // when it begins: 0, unless a callback added it
} LepidaTempo;

// One name of custom data. See custom.h.
typedef struct LepidaCustomSlot {
  LepidaString *name; // NULL while the slot is free
  LepidaValue source; // owned; nothing if only `emit` or `set` have given values
  LepidaValue form;   // nothing until there is a first value
  float peaks[4];     // no lane has ever been further from 0
} LepidaCustomSlot;

typedef struct LepidaCommand LepidaCommand;
typedef struct LepidaExtent LepidaExtent;

typedef struct LepidaSwarm {
  LepidaRecord record;
  void *scene; // that it is in, or NULL; not counted as a reference
  LepidaStage stage;
  LepidaTempo tempo;

  bool started;
  int space;
  uint64_t started_revision;  // of the options that it started from
  LepidaKey started_schedule; // see lepida_emission_digest
  int64_t first_step;         // negative when prewarmed
  int64_t step;
  LepidaTicks now; // from that step up to the next

  LepidaColumns columns;
  LepidaCustomSlot custom[LEPIDA_MAX_CUSTOM];
  LepidaTrailState trail;
  uint64_t born;
  bool mortal;     // some particle has had a finite lifetime
  vec3s goal;      // where the emitter would have been at the last step, but for a glide
  double owed;     // the fraction of a birth that `rate` has earned so far
  mat4s placement; // of the emitter in the swarm's space, at the last step

  LepidaCommand *journal; // what a script did to it at time 0
  size_t journal_count;
  LepidaExtent *extents; // scratch, one for each block
} LepidaSwarm;

// Each use of a particle's randomness has its own branch.
enum {
  LEPIDA_PURPOSE_TRAITS = 0, // plus the trait
  LEPIDA_PURPOSE_SHAPE = 32,
  LEPIDA_PURPOSE_CUSTOM,
  LEPIDA_PURPOSE_OVER_LIFE = 64, // plus the factor
  LEPIDA_PURPOSE_DRAWING = 128,  // plus what the renderer likes, up to 64
  LEPIDA_PURPOSE_MOTION = 192,   // the same, for forces and colliders
};

static inline LepidaLot lepida_swarm_lot(const LepidaSwarm *swarm, uint64_t id, int purpose) {
  const LepidaKey own = lepida_key(swarm->tempo.scene_key, swarm->tempo.ordinal);
  const LepidaKey particle = lepida_key(own, id);
  return (LepidaLot){lepida_key(particle, (uint64_t)purpose), particle};
}

// The time of the state, and the part of a step that the scene's time is ahead of it.
static inline double lepida_swarm_step_time(const LepidaSwarm *swarm) {
  return lepida_seconds(swarm->step * swarm->tempo.step_ticks);
}

static inline float lepida_swarm_remainder(const LepidaSwarm *swarm) {
  return (float)lepida_seconds(swarm->now - swarm->step * swarm->tempo.step_ticks);
}

static inline size_t lepida_swarm_count(const LepidaSwarm *swarm) {
  return swarm->columns.rows - swarm->columns.dead;
}

// The record as a swarm, or NULL.
static inline LepidaSwarm *lepida_as_swarm(const LepidaRecord *record) {
  return lepida_record_schema(record) == &lepida_swarm_schema ? (LepidaSwarm *)record : NULL;
}

// Whether the node has an object's options: it is an object or a swarm.
static inline bool lepida_node_is_drawn(const LepidaRecord *node) {
  return lepida_record_schema(node) == &lepida_object_schema || lepida_as_swarm(node);
}

// From the swarm's space to the world's, and from the emitter's space to the swarm's.
mat4s lepida_swarm_transform(const LepidaSwarm *swarm);
mat4s lepida_swarm_placement(const LepidaSwarm *swarm, double time);

// Brings the swarm to a time, taking in the edits made since the last call.
// - The time is not earlier than its own, unless it was stopped.
// - It starts again if the tempo or its space have changed, or if it was edited at time 0.
// - After a failure it also starts again, so nothing half done is ever seen.
bool lepida_swarm_advance(LepidaSwarm *swarm, LepidaTempo tempo, LepidaTicks time,
                          LepidaWorkers *workers, LepidaError *error);

// Whether it is at time 0 with a journal, and no edit since it started can have changed which id
// comes next. An emit then need not wait for it to start again.
bool lepida_swarm_can_emit_at_once(const LepidaSwarm *swarm);

// Whether it has no particles, and is to have no more.
bool lepida_swarm_is_idle(const LepidaSwarm *swarm);

// Forgets its particles, so that it starts again when it is next advanced.
void lepida_swarm_stop(LepidaSwarm *swarm);

// Forgets its scene, its particles and its journal.
void lepida_swarm_leave(LepidaSwarm *swarm);
