#include "particles/behaviors/behaviors.h"

static const LepidaFormationPull NO_PULL;

static void init_perch_state(LepidaSwarm *swarm, size_t row) {
  static const float state[LEPIDA_PERCH_COLUMNS] = {
      [LEPIDA_COLUMN_PERCH_TIMER - LEPIDA_PERCH_STATE] = -1};
  lepida_columns_store(&swarm->columns, LEPIDA_PERCH_STATE, row, state, LEPIDA_PERCH_COLUMNS);
}

static void init_stance(LepidaSwarm *swarm, size_t row) {
  swarm->columns.floats[LEPIDA_STANCE][row] = 0;
}

void lepida_behaviors_spawn(LepidaSwarm *swarm, size_t row) {
  LepidaColumns *columns = &swarm->columns;
  if (columns->floats[LEPIDA_FLIGHT_STATE]) {
    lepida_flight_spawn(swarm, row);
  }
  if (columns->floats[LEPIDA_PERCH_STATE]) {
    init_perch_state(swarm, row);
  }
  if (columns->floats[LEPIDA_STANCE]) {
    init_stance(swarm, row);
  }
  for (int column = LEPIDA_FLOCK_FORCES; column < LEPIDA_CUSTOM; column += 3) {
    if (columns->floats[column]) {
      lepida_columns_store(columns, column, row, glms_vec3_zero().raw, 3);
    }
  }
  if (columns->floats[LEPIDA_TINT]) {
    lepida_columns_store(columns, LEPIDA_TINT, row, glms_vec3_one().raw, 3);
  }
}

// Frees a group of columns if it is unused. Otherwise allocates and initialises it, if need be.
static bool sync_columns(LepidaSwarm *swarm, bool is_used, int first, int count,
                         void (*init)(LepidaSwarm *swarm, size_t row), LepidaError *error) {
  if (!is_used) {
    lepida_columns_drop(&swarm->columns, first, count);
  } else if (!swarm->columns.floats[first]) {
    if (!lepida_columns_require(&swarm->columns, first, count, 0, error)) {
      return false;
    }
    for (size_t row = 0; row < swarm->columns.rows; row++) {
      init(swarm, row);
    }
  }
  return true;
}

// Removing the last perch puts every particle back in flight.
static bool sync_perch_columns(LepidaSwarm *swarm, bool is_used, LepidaError *error) {
  float *states = swarm->columns.floats[LEPIDA_FLIGHT_STATE];
  const bool was_removed = !is_used && swarm->columns.floats[LEPIDA_PERCH_STATE];
  for (size_t row = 0; was_removed && states && row < swarm->columns.rows; row++) {
    states[row] = LEPIDA_STATE_FLYING;
  }
  return sync_columns(swarm, is_used, LEPIDA_PERCH_STATE, LEPIDA_PERCH_COLUMNS, init_perch_state,
                      error) &&
         sync_columns(swarm, is_used, LEPIDA_STANCE, 1, init_stance, error);
}

static bool sync_tint_columns(const LepidaBehaviors *behaviors, LepidaColumns *columns,
                              LepidaError *error) {
  for (int i = 0; i < behaviors->formation_count; i++) {
    if (behaviors->formations[i].shape.uses_colors) {
      return lepida_columns_require(columns, LEPIDA_TINT, 3, 1, error);
    }
  }
  lepida_columns_drop(columns, LEPIDA_TINT, 3);
  return true;
}

// Fills in those behaviours of a kind that have a target, and returns their count.
static int prepare_targets(LepidaTarget *targets, LepidaBehaviorKind kind,
                           const LepidaSwarm *swarm) {
  const LepidaList *list = lepida_swarm_option(swarm, LEPIDA_SWARM_BEHAVIORS);
  int count = 0;
  int index = 0;
  for (size_t i = 0; i < lepida_list_count(list); i++) {
    const LepidaRecord *behavior = lepida_list_resource(list, i);
    if (lepida_behavior_type(behavior)->kind == kind) {
      count += lepida_target_prepare(&targets[count], behavior, index++, swarm);
    }
  }
  return count;
}

bool lepida_behaviors_prepare(LepidaBehaviors *behaviors, LepidaSwarm *swarm,
                              LepidaWorkers *workers, LepidaError *error) {
  const LepidaList *list = lepida_swarm_option(swarm, LEPIDA_SWARM_BEHAVIORS);
  *behaviors = (LepidaBehaviors){.count = (int)lepida_list_count(list)};
  behaviors->flight = lepida_behaviors_find(list, LEPIDA_BEHAVIOR_FLIGHT);
  behaviors->flock = (LepidaFlock *)lepida_behaviors_find(list, LEPIDA_BEHAVIOR_FLOCK);
  behaviors->avoided_count = prepare_targets(behaviors->avoided, LEPIDA_BEHAVIOR_AVOID, swarm);
  behaviors->followed_count = prepare_targets(behaviors->followed, LEPIDA_BEHAVIOR_FOLLOW, swarm);
  bool ok = true;
  for (size_t i = 0; ok && i < lepida_list_count(list); i++) {
    LepidaRecord *behavior = lepida_list_resource(list, i);
    const LepidaBehaviorKind kind = lepida_behavior_type(behavior)->kind;
    if (kind == LEPIDA_BEHAVIOR_PERCH) {
      behaviors->perches[behaviors->perch_count] = (LepidaPerch *)behavior;
      ok = lepida_perch_prepare((LepidaPerch *)behavior, behaviors->perch_count++, swarm, error);
    } else if (kind == LEPIDA_BEHAVIOR_GATHER) {
      const int index = behaviors->formation_count++;
      ok = lepida_formation_prepare(&behaviors->formations[index], behavior, index, swarm, error);
    }
  }
  ok = ok &&
       sync_columns(swarm, behaviors->flight, LEPIDA_FLIGHT_STATE, LEPIDA_FLIGHT_COLUMNS,
                    lepida_flight_spawn, error) &&
       sync_perch_columns(swarm, behaviors->perch_count > 0, error) &&
       sync_tint_columns(behaviors, &swarm->columns, error);
  for (int i = 0; ok && i < behaviors->perch_count; i++) {
    ok = lepida_perch_assign_slots(behaviors->perches, behaviors->perch_count, i, swarm, error);
  }
  if (!behaviors->flock) {
    lepida_columns_drop(&swarm->columns, LEPIDA_FLOCK_FORCES, LEPIDA_FLOCK_COLUMNS);
  }
  return ok && (!behaviors->flock || lepida_flock_prepare(behaviors->flock, swarm, workers, error));
}

void lepida_behaviors_before_collision(const LepidaBehaviors *behaviors, LepidaSwarm *swarm,
                                       const LepidaRows *rows, const LepidaColliderSet *colliders,
                                       bool are_newborn, LepidaFormationPull *pull,
                                       LepidaVec3Block *next) {
  const int formations = behaviors->formation_count;
  if (behaviors->flock && !are_newborn) {
    lepida_flock_steer(behaviors->flock, swarm, rows->block, next);
  }
  for (int i = 0; !are_newborn && i < behaviors->followed_count; i++) {
    lepida_target_steer(&behaviors->followed[i], swarm, rows, NULL, next);
  }
  if (formations > 0) {
    lepida_formations_steer(behaviors->formations, formations, swarm, rows, pull, next);
  }
  for (int i = 0; !are_newborn && i < behaviors->avoided_count; i++) {
    lepida_target_steer(&behaviors->avoided[i], swarm, rows, formations > 0 ? pull : NULL, next);
  }
  if (behaviors->flight) {
    lepida_flight_steer(swarm, rows, colliders, formations > 0 ? pull : &NO_PULL, next);
  }
}

void lepida_behaviors_after_collision(const LepidaBehaviors *behaviors, LepidaSwarm *swarm,
                                      const LepidaRows *rows, const LepidaColliderSet *colliders,
                                      const LepidaFormationPull *pull, LepidaVec3Block *next) {
  if (behaviors->perch_count > 0) {
    lepida_perches_steer(behaviors->perches, swarm, rows, colliders,
                         behaviors->formation_count > 0 ? pull : &NO_PULL, next);
  }
}
