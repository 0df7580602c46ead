// The properties and per-particle state of behavior.flight.
#pragma once

#include "particles/behaviors/behavior_type.h"

enum {
  LEPIDA_FLIGHT_SPEED,
  LEPIDA_FLIGHT_BEAT,
  LEPIDA_FLIGHT_WANDER,
  LEPIDA_FLIGHT_FLAP_TIME,
  LEPIDA_FLIGHT_GLIDE_TIME, // the last that may differ from particle to particle
  LEPIDA_FLIGHT_MIN_SPEED,
  LEPIDA_FLIGHT_MAX_SPEED,
  LEPIDA_FLIGHT_TURN_RATE,
  LEPIDA_FLIGHT_EFFORT,
  LEPIDA_FLIGHT_GLIDE_ANGLE,
  LEPIDA_FLIGHT_BANK,
  LEPIDA_FLIGHT_PITCH,
  LEPIDA_FLIGHT_NOD,
  LEPIDA_FLIGHT_BOB,
  LEPIDA_FLIGHT_REGION,
  LEPIDA_FLIGHT_CLEARANCE,
};

// The options of `particles:startle`.
enum { LEPIDA_STARTLE_POSITION, LEPIDA_STARTLE_RADIUS, LEPIDA_STARTLE_SPEED, LEPIDA_STARTLE_ID };

// The values of the LEPIDA_FLIGHT_STATE column.
enum { LEPIDA_STATE_FLYING, LEPIDA_STATE_GLIDING, LEPIDA_STATE_LANDING, LEPIDA_STATE_RESTING };

// A posture is a rotation (a quaternion) followed by the wings' state. One is stored for this step
// and one for the next. Frames interpolate between them, so a behaviour cannot make a pose jump.
enum {
  LEPIDA_POSTURE_HOLD = 4,   // from 0 (flapping) to 1 (held still)
  LEPIDA_POSTURE_HOLD_ANGLE, // of held wings, in degrees
  LEPIDA_POSTURE_COLUMNS,
};

enum {
  LEPIDA_COLUMN_GLIDE_TIMER = LEPIDA_FLIGHT_STATE + 1, // seconds left of flapping or gliding
  LEPIDA_COLUMN_WING_PHASE,                            // in cycles
  LEPIDA_COLUMN_WING_RATE,                             // cycles per second, until the next step
  LEPIDA_COLUMN_WANDER,                                // a noise vector, about one unit long
  LEPIDA_COLUMN_STARTLE = LEPIDA_COLUMN_WANDER + 3,    // the startle level, from 0 to 1
  LEPIDA_COLUMN_STARTLE_DELAY, // seconds until a startle wave arrives; 0 if none is coming
  LEPIDA_COLUMN_SCATTER,       // the startle level to gain when a formation releases it
  LEPIDA_COLUMN_POSTURE,
  LEPIDA_COLUMN_NEXT_POSTURE = LEPIDA_COLUMN_POSTURE + LEPIDA_POSTURE_COLUMNS,
  LEPIDA_FLIGHT_COLUMNS = LEPIDA_COLUMN_NEXT_POSTURE + LEPIDA_POSTURE_COLUMNS - LEPIDA_FLIGHT_STATE,
};

_Static_assert(LEPIDA_FLIGHT_STATE + LEPIDA_FLIGHT_COLUMNS == LEPIDA_PERCH_STATE, "see columns.h");

extern const LepidaBehaviorOutput lepida_flight_outputs[];

// Returns the swarm's flight behaviour, or NULL if it has none or has not yet stepped with it.
const LepidaRecord *lepida_swarm_flight(const LepidaSwarm *swarm);

// Initialises a row's flight columns from its velocity.
void lepida_flight_spawn(LepidaSwarm *swarm, size_t row);

// A spherical wave in the swarm's space, which starts `delay` seconds after the swarm's step.
typedef struct LepidaStartleWave {
  vec3s position;
  float radius, speed, delay;
} LepidaStartleWave;

// Schedules each of the rows that is in the wave's radius to be startled when the wave reaches it.
void lepida_flight_startle(LepidaSwarm *swarm, LepidaBlock rows, LepidaStartleWave wave);
