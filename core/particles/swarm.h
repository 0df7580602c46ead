// A swarm's state, and its passage through time. The state is that of the last whole step at or
// before the scene's time, and is a function of the options, the seed and that step alone.
#pragma once

#include "base/ticks.h"
#include "base/workers.h"
#include "nodes/clocks.h"
#include "particles/columns.h"
#include "particles/events.h"
#include "particles/options.h"
#include "particles/shapes.h"
#include "particles/trail.h"

// What a scene tells each of its swarms.
typedef struct LepidaTempo {
  LepidaTicks step_ticks;
  LepidaTicks loop; // a whole number of steps, or 0: see scene/loop.h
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

// Times are the scene's, and vectors the world's.
typedef struct LepidaEmitter {
  bool is_playing;
  LepidaTicks since; // when it was last set going
  LepidaTicks done;  // the births up to this time have been given
  double owed;       // the fraction of a birth that the rates have earned so far
  mat4s frame;       // the node's transform at the last step, but for any way that it is behind
  vec3s goal;        // where it would then have been, but for a glide
  vec3s velocity;    // during that step
} LepidaEmitter;

typedef struct LepidaCause LepidaCause;
typedef struct LepidaCommand LepidaCommand;
typedef struct LepidaExtent LepidaExtent;
typedef struct LepidaSwarm LepidaSwarm;

// A swarm's place in its family, which is worked out afresh whenever the scene advances: see
// scene/families.h. None of it is state.
typedef struct LepidaKin {
  LepidaSwarm *head, *next; // parents come before their children
  LepidaSwarm *root;        // while families are being joined
  int generation, parents;
  LepidaTempo tempo; // that it is to have
  bool is_transient; // a callback added it
  bool is_starting, has_stepped;
  LepidaTicks run_up; // how long before time 0 a family in a loop begins
  int64_t first_step; // of one that is starting; before its origin, if it or a parent is prewarmed

  // An emitter that a script has moved makes up its lag over some seconds.
  double glide_began, glide_seconds;
  vec4s lag;
} LepidaKin;

struct LepidaSwarm {
  LepidaRecord record;
  void *scene; // that it is in, or NULL; not counted as a reference
  LepidaStage stage;
  LepidaTempo tempo;
  LepidaKin kin;

  bool started;
  int space;
  uint64_t started_revision;  // of the options that it started from
  LepidaKey started_schedule; // see lepida_emission_digest
  int started_parents;
  int64_t step;    // negative while it is prewarming
  LepidaTicks now; // from that step up to the next

  LepidaColumns columns;
  LepidaCustomSlot custom[LEPIDA_MAX_CUSTOM];
  LepidaTrailState trail;
  LepidaEmitter emitter;
  uint64_t born, last_id;
  uint64_t announced;  // the last id that has been looked at for events
  bool mortal;         // some particle has had a finite lifetime
  LepidaKey colliders; // the digest of those that its contacts were found with

  LepidaCommand *journal; // what a script did to it at time 0
  size_t journal_count;
  LepidaEvents events;
  LepidaMesh *ribbon;    // see `lepida_trail_ribbon`
  LepidaCause *causes;   // scratch
  LepidaExtent *extents; // scratch, one for each block
};

// Each use of a particle's randomness has its own branch.
enum {
  LEPIDA_PURPOSE_TRAITS = 0, // plus the trait
  LEPIDA_PURPOSE_SHAPE = 32,
  LEPIDA_PURPOSE_CUSTOM,
  LEPIDA_PURPOSE_INHERITANCE,
  LEPIDA_PURPOSE_BURSTS,
  LEPIDA_PURPOSE_MESH,
  LEPIDA_PURPOSE_TEXTURE,
  LEPIDA_PURPOSE_FRAME,
  LEPIDA_PURPOSE_FRAME_RATE,
  // Each of these has more after it, for the rows or the items of its option.
  LEPIDA_PURPOSE_OVER_LIFE = 64,
  LEPIDA_PURPOSE_BY_SPEED = 96,
  LEPIDA_PURPOSE_SUB_EMITTERS = 128,
  LEPIDA_PURPOSE_FORCES = 256,
  LEPIDA_PURPOSE_COLLIDERS = 512,
  LEPIDA_PURPOSE_BEHAVIORS = 1024,
};

static inline LepidaKey lepida_swarm_key(const LepidaSwarm *swarm) {
  return lepida_key(swarm->tempo.scene_key, swarm->tempo.ordinal);
}

static inline LepidaLot lepida_swarm_lot(const LepidaSwarm *swarm, uint64_t id, int purpose) {
  const LepidaKey particle = lepida_key(lepida_swarm_key(swarm), lepida_id_in_lap(id));
  return (LepidaLot){lepida_key(particle, (uint64_t)purpose), particle};
}

// The seconds of one step.
static inline double lepida_swarm_dt(const LepidaSwarm *swarm) {
  return lepida_seconds(swarm->tempo.step_ticks);
}

// The time of the state, and the part of a step that the scene's time is ahead of it.
static inline double lepida_swarm_step_time(const LepidaSwarm *swarm) {
  return lepida_seconds(swarm->step * swarm->tempo.step_ticks);
}

static inline float lepida_swarm_remainder(const LepidaSwarm *swarm) {
  return (float)lepida_seconds(swarm->now - swarm->step * swarm->tempo.step_ticks);
}

// The number of the step, counted afresh in each lap of a loop.
static inline int64_t lepida_swarm_step_in_lap(const LepidaSwarm *swarm) {
  const LepidaTempo *tempo = &swarm->tempo;
  return lepida_ticks_in_loop(swarm->step * tempo->step_ticks, tempo->loop) / tempo->step_ticks;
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

// Between the swarm's space and the world's.
mat4s lepida_swarm_to_world(const LepidaSwarm *swarm, double time);
mat4s lepida_swarm_from_world(const LepidaSwarm *swarm, double time);

// Whether it has to start again: if it was stopped, if its kin's tempo or its space have changed,
// or if it was edited at time 0.
bool lepida_swarm_must_start(const LepidaSwarm *swarm);

// The step at which its emitter begins, under its kin's tempo.
int64_t lepida_swarm_own_first_step(const LepidaSwarm *swarm);

// Empties it, and puts it just before its kin's first step.
void lepida_swarm_start(LepidaSwarm *swarm);

// Takes in the edits made since it was last advanced, before it steps on towards a time.
bool lepida_swarm_set_out(LepidaSwarm *swarm, LepidaTicks until, LepidaWorkers *workers,
                          LepidaError *error);

// Takes it to the end of step `number`, which is the next unless it is idle.
bool lepida_swarm_step_to(LepidaSwarm *swarm, int64_t number, LepidaWorkers *workers,
                          LepidaError *error);

// Takes the emitter to have always been where it is now, so that it leaves no births on the way.
void lepida_swarm_teleport(LepidaSwarm *swarm);

// Whether it is at time 0 with a journal, and no edit since it started can have changed which id
// comes next. An emit then need not wait for it to start again.
bool lepida_swarm_can_emit_at_once(const LepidaSwarm *swarm);

// Whether it has no particles, and is to have no more.
bool lepida_swarm_is_idle(const LepidaSwarm *swarm);

// Forgets its particles, so that it starts again when it is next advanced.
void lepida_swarm_stop(LepidaSwarm *swarm);

// Forgets its scene, its particles and its journal.
void lepida_swarm_leave(LepidaSwarm *swarm);
