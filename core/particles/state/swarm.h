// The LepidaSwarm struct and its accessors. The state is that of the last step at or before the
// scene time, and depends only on the options, the seed and the step number.
#pragma once

#include "nodes/effect_clocks.h"
#include "particles/state/columns.h"
#include "particles/state/command_log.h"
#include "particles/state/custom_slots.h"
#include "particles/state/event_list.h"
#include "particles/state/rate_offsets.h"
#include "particles/state/swarm_properties.h"
#include "particles/state/trajectories.h"

typedef struct LepidaScene LepidaScene;
typedef struct LepidaSwarm LepidaSwarm;

// The settings that a scene gives each of its swarms.
typedef struct LepidaStepConfig {
  LepidaTicks step_ticks;
  LepidaTicks loop; // a multiple of step_ticks, or 0: see scene/timeline/loop.h
  LepidaKey scene_key;
  uint64_t ordinal;   // the swarm's index among all that were ever added to the scene
  LepidaTicks origin; // the swarm's start time: 0, unless a callback added it or it is live
  bool is_live;       // the scene is, so nothing restarts the swarm
} LepidaStepConfig;

typedef struct LepidaSwarmClock {
  LepidaStepConfig config;
  int64_t step;    // the last step taken; negative while prewarming
  LepidaTicks now; // the scene time, at or after that step and before the next
} LepidaSwarmClock;

// Compared with the current options to decide whether the swarm must restart.
typedef struct LepidaSwarmStart {
  bool is_done;
  uint64_t revision;       // of the options
  LepidaKey emission_hash; // see lepida_emission_hash
  int parent_count;
} LepidaSwarmStart;

// When a script moves an emitter between frames, the move is interpolated over the frame's steps,
// so that particles spawn evenly along it at any frame rate. lifecycle.c plans it at each advance.
typedef struct LepidaSmoothing {
  double start_time, duration; // in seconds
  vec4s offset;                // from the node to the emitter; it fades to zero over the duration
} LepidaSmoothing;

// Times are scene times, and vectors are in world space.
typedef struct LepidaEmitter {
  bool is_playing;
  LepidaTicks play_time;     // when it last started playing
  LepidaTicks emitted_until; // every particle due up to this time has been spawned
  double accumulator;        // the fraction of a particle that the rates have added up to
  size_t burst_particles;    // how many the bursts of the last step have asked for
  mat4s transform;           // at the last step, after smoothing
  vec3s node_position;       // at the last step, before smoothing
  vec3s velocity;            // during the last step
  LepidaSmoothing smoothing;
} LepidaEmitter;

typedef struct LepidaSpawnCounters {
  uint64_t born, last_id;
  uint64_t last_reported_id; // later ids have not had their birth event yet
  bool can_expire;           // some particle has had a finite lifetime
} LepidaSpawnCounters;

// The ring buffer of past positions: see appearance/trail.h.
typedef struct LepidaTrailRing {
  int slots;      // 0 while the swarm has no trails
  int64_t stride; // steps from one slot to the next
} LepidaTrailRing;

// One of a swarm's sub-emitters.
typedef struct LepidaSubEmitterLink {
  LepidaSwarm *parent; // NULL at the end of a list
  size_t index;
} LepidaSubEmitterLink;

// Joins the swarms that sub-emitters or targets connect. scene/emitter_graph.c rebuilds it at each
// advance.
typedef struct LepidaEmitterGraphNode {
  LepidaSwarm *head, *next; // the joined swarms, parents first
  LepidaSwarm *root;        // the union-find link, used while building
  LepidaSwarm *family;      // stands for the swarms that sub-emitters alone join to this one
  bool family_restarts;
  LepidaSubEmitterLink first_source; // starts the list of the sub-emitters that spawn in this swarm
  LepidaSubEmitterLink next_source[LEPIDA_MAX_SUB_EMITTERS]; // follows each of its own in its list
  unsigned linked_children; // a bit for each sub-emitter whose child is in the scene
  int depth, parent_count;  // the count includes the swarms that it avoids or follows
  LepidaStepConfig config;  // the scene's current settings
  bool starts_alone;        // its start does not restart the swarms that it is joined to
  bool is_starting, has_stepped;
  LepidaTicks preroll; // in a looping scene, how long before time 0 the simulation starts
  int64_t first_step;  // when starting; before the origin, if it or a parent is prewarmed
} LepidaEmitterGraphNode;

// Buffers and caches that are kept only to avoid allocating them again.
typedef struct LepidaSwarmScratch {
  struct LepidaSpawnEvent *spawn_events;
  struct LepidaExtent *extents; // one for each block
  size_t *event_offsets;        // one for each block, and the total
  float *poses;                 // see lepida_pose_cached_positions
  size_t pose_arrays;           // how many arrays of LepidaPoses it holds
  LepidaMesh *ribbon;
  struct LepidaQueryCache *queries;     // a resource; see scene/query/search.h
  struct LepidaTargetPoints *as_target; // a resource; see behaviors/target_points.h
} LepidaSwarmScratch;

struct LepidaSwarm {
  LepidaRecord record;

  // The scene sets these.
  LepidaScene *scene; // NULL if it is in none; not a counted reference
  LepidaSceneContext scene_context;
  LepidaEmitterGraphNode graph;

  // Each of the rest has one row in swarm.c, which says how it is reset, saved and freed.
  LepidaSwarmStart start;
  LepidaSwarmClock clock;
  int space; // the simulation space
  LepidaEmitter emitter;
  LepidaSpawnCounters spawned;
  LepidaTrailRing trail;
  LepidaKey colliders; // a hash of the colliders that the contacts were predicted with
  LepidaTrajectories trajectories;
  LepidaCustomSlot custom[LEPIDA_MAX_CUSTOM];
  LepidaRateOffsets rate_offsets;
  LepidaColumns columns;
  LepidaEvents events;
  LepidaCommandLog commands;
  LepidaSwarmScratch scratch;
};

// Removes the particles and zeroes the clock. The swarm restarts when it is next advanced.
void lepida_swarm_reset(LepidaSwarm *swarm);

// Saves or restores the simulated state.
bool lepida_swarm_serialize(LepidaSwarm *swarm, LepidaSerializer *serializer, LepidaError *error);

void lepida_swarm_exchange_state(LepidaSwarm *a, LepidaSwarm *b);

// Frees everything but the options, and unlinks the swarm from its scene.
void lepida_swarm_detach(LepidaSwarm *swarm);

// The transforms between simulation space and world space.
mat4s lepida_swarm_to_world(const LepidaSwarm *swarm, double time);
mat4s lepida_swarm_from_world(const LepidaSwarm *swarm, double time);

// Evaluates an object's options, in simulation space.
LepidaPlacement lepida_swarm_place_object(const LepidaSwarm *swarm, const LepidaRecord *object,
                                          double time);

// The transform from world space for points on an object. It differs from the swarm's own during a
// step in which the object has not yet completed a script's move.
mat4s lepida_swarm_from_object(const LepidaSwarm *swarm, const LepidaRecord *object, double time);

// Each use of a particle's random numbers has its own stream.
enum {
  LEPIDA_STREAM_START_VALUES = 0, // plus a LEPIDA_START_* index
  LEPIDA_STREAM_SHAPE = 32,
  LEPIDA_STREAM_CUSTOM,
  LEPIDA_STREAM_INHERITANCE,
  LEPIDA_STREAM_BURSTS,
  LEPIDA_STREAM_MESH,
  LEPIDA_STREAM_TEXTURE,
  LEPIDA_STREAM_FRAME,
  LEPIDA_STREAM_FRAME_RATE,
  // Each of these begins a range, with a stream for each property or list item of the option.
  LEPIDA_STREAM_OVER_LIFE = 64,
  LEPIDA_STREAM_BY_SPEED = 96,
  LEPIDA_STREAM_SUB_EMITTERS = 128,
  LEPIDA_STREAM_FORCES = 256,
  LEPIDA_STREAM_COLLIDERS = 512,
  LEPIDA_STREAM_BEHAVIORS = 1024,
};

static inline LepidaKey lepida_swarm_key(const LepidaSwarm *swarm) {
  return lepida_key(swarm->clock.config.scene_key, swarm->clock.config.ordinal);
}

static inline LepidaRandomKeys lepida_swarm_random_keys(const LepidaSwarm *swarm, uint64_t id,
                                                        int stream) {
  const LepidaKey particle = lepida_key(lepida_swarm_key(swarm), lepida_id_in_loop(id));
  return (LepidaRandomKeys){lepida_key(particle, (uint64_t)stream), particle};
}

// The group, list or other resource that an option holds, or NULL.
static inline void *lepida_swarm_option(const LepidaSwarm *swarm, int index) {
  return lepida_record_resource(&swarm->record, index);
}

// The number of live particles.
static inline size_t lepida_swarm_count(const LepidaSwarm *swarm) {
  return swarm->columns.rows - swarm->columns.dead;
}

static inline LepidaTicks lepida_swarm_last_step_ticks(const LepidaSwarm *swarm) {
  return swarm->clock.step * swarm->clock.config.step_ticks;
}

// The step number, counted from the start of the current loop.
static inline int64_t lepida_swarm_step_in_loop(const LepidaSwarm *swarm) {
  const LepidaStepConfig *config = &swarm->clock.config;
  const LepidaTicks ticks = lepida_swarm_last_step_ticks(swarm);
  return lepida_ticks_in_loop(ticks, config->loop) / config->step_ticks;
}

// In seconds: a step's length, the time of the last step, the scene time, and the time between.
static inline double lepida_swarm_dt(const LepidaSwarm *swarm) {
  return lepida_seconds(swarm->clock.config.step_ticks);
}

static inline double lepida_swarm_step_time(const LepidaSwarm *swarm) {
  return lepida_seconds(lepida_swarm_last_step_ticks(swarm));
}

static inline double lepida_swarm_now(const LepidaSwarm *swarm) {
  return lepida_seconds(swarm->clock.now);
}

static inline float lepida_swarm_remainder(const LepidaSwarm *swarm) {
  return (float)lepida_seconds(swarm->clock.now - lepida_swarm_last_step_ticks(swarm));
}
