// A perch's surface during one step, and its slots: the points that particles reserve to land on.
#pragma once

#include "nodes/surface.h"
#include "particles/behaviors/flight_state.h"

enum {
  LEPIDA_PERCH_ON,
  LEPIDA_PERCH_REST_TIME,
  LEPIDA_PERCH_FLIGHT_TIME,
  LEPIDA_PERCH_SPACING,
  LEPIDA_PERCH_MAX_SLOPE,
  LEPIDA_PERCH_HEIGHT,
  LEPIDA_PERCH_FAN_RATE,
  LEPIDA_PERCH_STARTLED_BY,
  LEPIDA_PERCH_STARTLE_DISTANCE,
  LEPIDA_PERCH_WAVE_RADIUS,
  LEPIDA_PERCH_WAVE_SPEED,
  LEPIDA_PERCH_FEED,
};

enum { LEPIDA_MAX_THREATS = 32 }; // nodes in `startled_by`

// These columns exist while a swarm has a perch. A particle holds a slot from approach to take-off.
enum {
  LEPIDA_COLUMN_PERCH = LEPIDA_PERCH_STATE, // 1 + the index of its slot's perch; 0 without a slot
  LEPIDA_COLUMN_PERCH_TIMER, // seconds left in the current state; negative until it is first set
  LEPIDA_COLUMN_SLOT_TRIANGLE,
  LEPIDA_COLUMN_SLOT_WEIGHTS, // two barycentric coordinates
  LEPIDA_PERCH_COLUMNS = LEPIDA_COLUMN_SLOT_WEIGHTS + 2 - LEPIDA_PERCH_STATE,
};

_Static_assert(LEPIDA_PERCH_STATE + LEPIDA_PERCH_COLUMNS == LEPIDA_TINT, "see columns.h");

typedef struct LepidaPerchSlot {
  vec3s position; // in the swarm's space
  uint32_t next;  // 1 + the index of the next slot in its bucket; or 0
} LepidaPerchSlot;

// Everything after the record is scratch memory for one step of one swarm.
typedef struct LepidaPerch {
  LepidaRecord record;
  int index; // among the swarm's perches

  // At the start and the end of the step.
  LepidaSurface surfaces[2];
  mat4s transforms[2];
  mat3s normal_matrices[2];

  // A hash grid of the slots that are reserved on any of the swarm's perches.
  float spacing;
  LepidaPerchSlot *slots;
  uint32_t slot_count;
  uint32_t *buckets; // 1 + the index of the first slot in each; or 0
  uint32_t mask;
} LepidaPerch;

// Lists the objects of the swarm's perches, and returns their count.
int lepida_perch_objects(const LepidaSwarm *swarm,
                         const LepidaRecord *objects[LEPIDA_MAX_BEHAVIORS]);

bool lepida_perch_prepare(LepidaPerch *perch, int index, const LepidaSwarm *swarm,
                          LepidaError *error);

// Starts a startle wave if a threat is too close. Then assigns slots to the particles that are due
// to land and that pick `index` among the swarm's `count` perches. It runs on one thread, in id
// order, so no two get the same slot.
bool lepida_perch_assign_slots(LepidaPerch *const *perches, int count, int index,
                               LepidaSwarm *swarm, LepidaError *error);

// Reads a row's slot. Returns false if the mesh no longer has its triangle.
bool lepida_perch_read_slot(const LepidaPerch *perch, const LepidaColumns *columns, size_t row,
                            LepidaSurfacePoint *point);

// Evaluates a surface point at the start (0) or end (1) of the step, in the swarm's space.
LepidaSurfaceSample lepida_perch_sample(const LepidaPerch *perch, LepidaSurfacePoint point,
                                        int end);

void lepida_perch_finalize(LepidaRecord *record);
