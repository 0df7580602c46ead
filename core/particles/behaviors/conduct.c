#include "particles/behaviors/conduct.h"

#include "particles/behaviors/perch.h"
#include "particles/collision/collision.h"

static const float NO_CLAIM[LEPIDA_CLAIM_COLUMNS] = {[LEPIDA_CLAIM_TIMER - LEPIDA_CLAIM] = -1};

void lepida_conduct_hatch(LepidaSwarm *swarm, size_t row) {
  LepidaColumns *columns = &swarm->columns;
  if (columns->floats[LEPIDA_FLIER]) {
    lepida_flier_hatch(swarm, row);
  }
  if (columns->floats[LEPIDA_CLAIM]) {
    lepida_columns_store(columns, LEPIDA_CLAIM, row, NO_CLAIM, LEPIDA_CLAIM_COLUMNS);
  }
  if (columns->floats[LEPIDA_TINT]) {
    lepida_columns_store(columns, LEPIDA_TINT, row, glms_vec3_one().raw, 3);
  }
}

static bool keep_fliers(LepidaSwarm *swarm, bool are_wanted, LepidaError *error) {
  LepidaColumns *columns = &swarm->columns;
  if (!are_wanted) {
    lepida_columns_drop(columns, LEPIDA_FLIER, LEPIDA_FLIER_COLUMNS);
  } else if (!columns->floats[LEPIDA_FLIER]) {
    if (!lepida_columns_need(columns, LEPIDA_FLIER, LEPIDA_FLIER_COLUMNS, 0, error)) {
      return false;
    }
    for (size_t row = 0; row < columns->rows; row++) {
      lepida_flier_hatch(swarm, row);
    }
  }
  return true;
}

static bool keep_claims(LepidaColumns *columns, bool are_wanted, LepidaError *error) {
  if (are_wanted == (columns->floats[LEPIDA_CLAIM] != NULL)) {
    return true;
  }
  if (are_wanted) {
    const bool ok = lepida_columns_need(columns, LEPIDA_CLAIM, LEPIDA_CLAIM_COLUMNS, 0, error);
    for (size_t row = 0; ok && row < columns->rows; row++) {
      lepida_columns_store(columns, LEPIDA_CLAIM, row, NO_CLAIM, LEPIDA_CLAIM_COLUMNS);
    }
    return ok;
  }
  lepida_columns_drop(columns, LEPIDA_CLAIM, LEPIDA_CLAIM_COLUMNS);
  for (size_t row = 0; columns->floats[LEPIDA_FLIER] && row < columns->rows; row++) {
    columns->floats[LEPIDA_FLIER_STATE][row] = LEPIDA_STATE_FLYING;
  }
  return true;
}

static bool keep_tints(const LepidaConduct *conduct, LepidaColumns *columns, LepidaError *error) {
  for (int i = 0; i < conduct->formation_count; i++) {
    if (conduct->formations[i].shape.uses_colors) {
      return lepida_columns_need(columns, LEPIDA_TINT, 3, 1, error);
    }
  }
  lepida_columns_drop(columns, LEPIDA_TINT, 3);
  return true;
}

static bool enlist(LepidaConduct *conduct, LepidaRecord *behavior, const LepidaSwarm *swarm,
                   LepidaError *error) {
  switch (lepida_behavior_kind(behavior)) {
  case LEPIDA_BEHAVIOR_FLIGHT:
    conduct->flight = behavior;
    return true;
  case LEPIDA_BEHAVIOR_FLOCK:
    conduct->flock = (LepidaFlock *)behavior;
    return true;
  case LEPIDA_BEHAVIOR_PERCH:
    conduct->roosts[conduct->roost_count] = (LepidaRoost *)behavior;
    return lepida_roost_prepare((LepidaRoost *)behavior, conduct->roost_count++, swarm, error);
  default: {
    const int place = conduct->formation_count++;
    return lepida_formation_prepare(&conduct->formations[place], behavior, place, swarm, error);
  }
  }
}

bool lepida_conduct_prepare(LepidaConduct *conduct, LepidaSwarm *swarm, LepidaWorkers *workers,
                            LepidaError *error) {
  const LepidaList *behaviors = lepida_record_resource(&swarm->record, LEPIDA_SWARM_BEHAVIORS);
  *conduct = (LepidaConduct){.count = (int)lepida_list_count(behaviors)};
  bool ok = true;
  for (int place = 0; ok && place < conduct->count; place++) {
    ok = enlist(conduct, lepida_list_resource(behaviors, (size_t)place), swarm, error);
  }
  ok = ok && keep_fliers(swarm, conduct->flight, error) &&
       keep_claims(&swarm->columns, conduct->roost_count > 0, error) &&
       keep_tints(conduct, &swarm->columns, error);
  for (int place = 0; ok && place < conduct->roost_count; place++) {
    ok = lepida_roost_allot(conduct->roosts[place], conduct->roost_count, swarm, error);
  }
  return ok && (!conduct->flock || lepida_flock_survey(conduct->flock, swarm, workers, error));
}

void lepida_conduct_steer(const LepidaConduct *conduct, LepidaSwarm *swarm, const LepidaRows *rows,
                          const LepidaObstacles *obstacles, bool are_newborn, LepidaLanes *next) {
  static const LepidaSummons silence;
  LepidaSummons called;
  const LepidaSummons *summons = conduct->formation_count > 0 ? &called : &silence;
  if (conduct->flock && !are_newborn) {
    lepida_flock_push(conduct->flock, rows->block, next);
  }
  if (conduct->formation_count > 0) {
    lepida_formations_summon(conduct->formations, conduct->formation_count, swarm, rows, &called,
                             next);
  }
  if (conduct->flight) {
    lepida_flight_steer(swarm, conduct->flight, rows, obstacles, summons, next);
  }
  if (obstacles->count > 0) {
    lepida_collision_look_ahead(swarm, obstacles, rows->block, rows->simd, next);
  }
  if (conduct->roost_count > 0) {
    lepida_perches_follow(conduct->roosts, swarm, rows, obstacles, summons, next);
  }
}
