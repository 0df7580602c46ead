// All the forces on a swarm during one step, and the velocities that they lead to.
#pragma once

#include "particles/forces/forces.h"
#include "particles/variation.h"

typedef struct LepidaField {
  int count;
  LepidaForce forces[LEPIDA_MAX_FORCES];
  double dt;
  vec3s uniform; // these two are summed over the even forces
  double drag;
} LepidaField;

// At the swarm's step time.
void lepida_field_build(LepidaField *field, const LepidaSwarm *swarm);

// Works out the rows' next velocities. The newborn have felt the field only since their birth.
void lepida_field_apply(const LepidaField *field, const LepidaRows *rows, bool are_newborn,
                        LepidaLanes *next);
