// The events of a swarm's last step. emit/events.h fills the list.
#pragma once

#include "animation/value.h"
#include "base/geometry.h"
#include "particles/state/hooks.h"

// Each sub-emitter with `on = "life"` has its own kind: LEPIDA_EVENT_LIFE plus its index.
enum {
  LEPIDA_EVENT_BIRTH,
  LEPIDA_EVENT_COLLISION,
  LEPIDA_EVENT_DEATH,
  LEPIDA_EVENT_LANDING,
  LEPIDA_EVENT_TAKEOFF,
  LEPIDA_EVENT_LIFE
};

extern const char *const lepida_event_names[]; // ends with NULL

// Vectors are in world space.
typedef struct LepidaEvent {
  uint64_t id;
  double time;
  int kind;
  int collider; // the one that was hit, counting from 1; or 0
  int perch;    // of a landing or a take-off, counting from 1; or 0
  vec3s position, velocity;
  vec3s normal, rebound; // zero and the velocity, without a collider or a perch
  vec4s color;           // colour and size exclude the over-life and by-speed factors
  float size;
  float normalized_age;
} LepidaEvent;

typedef struct LepidaEvents {
  LepidaEvent *items; // those of each kind are in order of id
  size_t count;
  unsigned callback_kinds; // a bit for each kind that has a callback; the scene maintains it
  bool is_pending;         // the step was after the swarm's origin, and callbacks have not run yet
  LepidaValue colliders;   // the list that `collider` indexes, kept as a callback may replace it

  // For behaviors/perch_events.h: the list that has the perches, and each row's before the step.
  LepidaValue behaviors;
  uint8_t *perched;
  size_t perched_rows;
} LepidaEvents;

extern const LepidaStateHooks lepida_events_hooks;

// Sorts by time, then id, then kind.
void lepida_events_sort(LepidaEvents *events);

// Counts the events whose kinds are in the bit mask.
size_t lepida_events_count(const LepidaEvents *events, unsigned kinds);
