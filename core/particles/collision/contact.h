// A contact is a particle's predicted collision between the swarm's step and the next. Predicting a
// step ahead lets a frame between the two draw the particle on the correct side of the collider.
#pragma once

#include "particles/state/vec3_block.h"

// These columns exist while a swarm has colliders. If a row's kind is NONE, only the first two are
// valid. Colliders count from 1, and vectors are in the swarm's space.
enum {
  LEPIDA_CONTACT_KIND = LEPIDA_CONTACT,
  LEPIDA_CONTACT_SUPPORT,  // the collider that it rests on at the end of the step, or 0
  LEPIDA_CONTACT_COLLIDER, // the collider that it hits
  LEPIDA_CONTACT_DELAY,    // the time of impact, in seconds after the step
  LEPIDA_CONTACT_POINT,    // the particle's position at impact
  LEPIDA_CONTACT_NORMAL = LEPIDA_CONTACT_POINT + 3, // of the surface, on the particle's side
  LEPIDA_CONTACT_END = LEPIDA_CONTACT_NORMAL + 3,   // its position at the next step
  LEPIDA_CONTACT_REBOUND = LEPIDA_CONTACT_END + 3,  // its velocity at the next step
  LEPIDA_CONTACT_COLUMNS = LEPIDA_CONTACT_REBOUND + 3 - LEPIDA_CONTACT,
};

_Static_assert(LEPIDA_CONTACT + LEPIDA_CONTACT_COLUMNS == LEPIDA_TRAIL, "see columns.h");

// The inputs of the prediction, which are kept so that it can be repeated. These columns exist once
// a script has moved a collider.
enum {
  LEPIDA_PREDICTION_VELOCITY = LEPIDA_PREDICTION,              // before collision
  LEPIDA_PREDICTION_PREVIOUS = LEPIDA_PREDICTION_VELOCITY + 3, // the velocity of the last step
  LEPIDA_PREDICTION_SUPPORT = LEPIDA_PREDICTION_PREVIOUS + 3,  // in the last step
  LEPIDA_PREDICTION_START, // in seconds after the step; negative if the row ignores colliders
  LEPIDA_PREDICTION_COLUMNS = LEPIDA_PREDICTION_START + 1 - LEPIDA_PREDICTION,
};

_Static_assert(LEPIDA_PREDICTION + LEPIDA_PREDICTION_COLUMNS == LEPIDA_STANCE, "see columns.h");

enum {
  LEPIDA_CONTACT_NONE,  // it moves in a straight line, possibly along a surface
  LEPIDA_CONTACT_SLIDE, // a surface that it rests on deflects it, which raises no event
  LEPIDA_CONTACT_IMPACT,
  LEPIDA_CONTACT_KILL,
};

static inline int lepida_contact_read(const LepidaColumns *columns, int column, size_t row) {
  return columns->floats[LEPIDA_CONTACT] ? (int)columns->floats[column][row] : 0;
}

static inline void lepida_contact_clear(LepidaColumns *columns, size_t row) {
  if (columns->floats[LEPIDA_CONTACT]) {
    lepida_columns_store(columns, LEPIDA_CONTACT_KIND, row, (float[]){LEPIDA_CONTACT_NONE, 0}, 2);
  }
}

// Makes a row ignore the colliders until the next step.
static inline void lepida_contact_disable(LepidaColumns *columns, size_t row) {
  lepida_contact_clear(columns, row);
  if (columns->floats[LEPIDA_PREDICTION]) {
    columns->floats[LEPIDA_PREDICTION_START][row] = -1;
  }
}

// Returns whether the row has hit something by `elapsed` seconds after the step.
static inline bool lepida_contact_has_happened(const LepidaColumns *columns, size_t row,
                                               float elapsed) {
  return lepida_contact_read(columns, LEPIDA_CONTACT_KIND, row) != LEPIDA_CONTACT_NONE &&
         elapsed >= columns->floats[LEPIDA_CONTACT_DELAY][row];
}

// Returns the position of a row that has a contact, `elapsed` seconds into a step of `dt`. It moves
// in a straight line to the impact, and in another from there.
vec3s lepida_contact_position(const LepidaColumns *columns, size_t row, float elapsed, float dt);

// Returns the velocity of any row, before the `over_life.speed` factor.
vec3s lepida_contact_velocity(const LepidaColumns *columns, size_t row, float elapsed);

// After the rows have moved in straight lines, corrects those with contacts. Returns how many died.
size_t lepida_contacts_apply(LepidaColumns *columns, LepidaBlock block);
