#include "particles/step.h"

#include "particles/appearance/trail.h"
#include "particles/behaviors/behaviors.h"
#include "particles/behaviors/perch_events.h"
#include "particles/collision/collision.h"
#include "particles/collision/contact.h"
#include "particles/emit/emission.h"
#include "particles/emit/events.h"
#include "particles/emit/sub_emitters.h"
#include "particles/forces/force_field.h"
#include "particles/motion/motion_kernels.h"
#include "particles/scripted_moves.h"
#include "particles/state/custom_data.h"

#include <stdatomic.h>

typedef struct Step {
  LepidaSwarm *swarm;
  LepidaWorkers *workers;
  LepidaSimd simd;
  double start_time, end_time;
  size_t first_row; // a stage works on the rows from here on
  bool are_new;     // those rows were spawned during this step
  atomic_size_t deaths;
  atomic_uint rounded_axes; // that need a LEPIDA_ROUNDING column
  LepidaForceField forces;
  LepidaColliderSet colliders;
  LepidaBehaviors behaviors;
} Step;

static void run(Step *step, LepidaTask *task) {
  LepidaColumns *columns = &step->swarm->columns;
  lepida_workers_run(step->workers, columns->rows - step->first_row, task, step);
  columns->dead += atomic_exchange(&step->deaths, 0);
}

// The first step is only the instant at which a swarm starts. Nothing dies in it, and its births
// are reported with those of the next, so a scene has no events until it is advanced.
static bool is_first_step(const LepidaSwarm *swarm) {
  return swarm->graph.is_starting && swarm->clock.step == swarm->graph.first_step;
}

// Takes rows that have moved in a straight line to the end of the step. Applies their contacts,
// marks the dead, and computes the velocities and contacts of the next step.
static void update_block(void *context, LepidaBlock block) {
  Step *step = context;
  LepidaSwarm *swarm = step->swarm;
  const LepidaMotionKernels *kernels = lepida_motion_kernels(step->simd);
  block.first += step->first_row;
  size_t deaths = lepida_contacts_apply(&swarm->columns, block);
  if (swarm->spawned.can_expire && !is_first_step(swarm)) {
    deaths += kernels->expire(&swarm->columns, block, step->end_time);
  }
  if (deaths > 0) {
    step->deaths += deaths;
  }
  if (step->forces.count == 0 && step->colliders.count == 0 && step->behaviors.count == 0) {
    return;
  }
  const LepidaRows rows = {swarm, block, step->simd, step->end_time};
  const LepidaColliderSet *colliders = &step->colliders;
  LepidaVec3Block next;
  LepidaFormationPull pull;
  lepida_force_field_apply(&step->forces, &rows, step->are_new, &next);
  lepida_behaviors_before_collision(&step->behaviors, swarm, &rows, colliders, step->are_new, &pull,
                                    &next);
  if (colliders->count > 0) {
    lepida_collision_predict(swarm, colliders, block, step->simd, &next);
  }
  lepida_behaviors_after_collision(&step->behaviors, swarm, &rows, colliders, &pull, &next);
  kernels->replace_velocities(&swarm->columns, block, &next);
}

static void move_and_update_block(void *context, LepidaBlock block) {
  Step *step = context;
  float speed_factor[LEPIDA_BLOCK];
  lepida_rows_over_life(&(LepidaRows){step->swarm, block, step->simd, step->start_time},
                        LEPIDA_OVER_LIFE_SPEED, &speed_factor);
  const unsigned axes =
      lepida_motion_kernels(step->simd)
          ->move(&step->swarm->columns, block, speed_factor, (float)lepida_swarm_dt(step->swarm));
  if (axes != 0) {
    step->rounded_axes |= axes;
  }
  update_block(step, block);
}

static void predict_again_block(void *context, LepidaBlock block) {
  const Step *step = context;
  // It predicts from the step itself, as the result must not depend on the last frame's time.
  lepida_collision_predict_again(step->swarm, &step->colliders, block, step->simd, 0);
}

// This step's contacts were predicted in the last step, so they are stale if the list has changed.
static bool apply_collider_edits(Step *step, LepidaError *error) {
  LepidaSwarm *swarm = step->swarm;
  const LepidaKey hash = lepida_swarm_colliders_hash(swarm);
  if (hash != swarm->colliders && swarm->columns.rows > 0) {
    if (!lepida_colliders_prepare(&step->colliders, swarm, error)) {
      return false;
    }
    run(step, predict_again_block);
  }
  swarm->colliders = hash;
  return true;
}

// Advances the clock, and does all that needs the whole swarm before any row moves.
static bool prepare(Step *step, int64_t number, LepidaError *error) {
  LepidaSwarm *swarm = step->swarm;
  const int64_t previous = swarm->clock.step;
  swarm->clock.step = number;
  lepida_moves_step(swarm, previous);
  swarm->events.count = 0;
  swarm->events.is_pending = lepida_swarm_last_step_ticks(swarm) > swarm->clock.config.origin;
  step->start_time = lepida_seconds((number - 1) * swarm->clock.config.step_ticks);
  step->end_time = lepida_swarm_step_time(swarm);
  lepida_force_field_build(&step->forces, swarm);
  return lepida_colliders_prepare(&step->colliders, swarm, error) &&
         lepida_behaviors_prepare(&step->behaviors, swarm, step->workers, error) &&
         lepida_trail_prepare(swarm, error);
}

static bool gather_events(const Step *step, LepidaError *error) {
  LepidaSwarm *swarm = step->swarm;
  if (is_first_step(swarm)) {
    return true;
  }
  const bool ok = lepida_events_gather(swarm, step->first_row, step->are_new, step->workers, error);
  swarm->spawned.last_reported_id = swarm->spawned.last_id;
  return ok;
}

// Spawns from the emitter, then from the parents' sub-emitters, and selects the new rows.
static bool spawn(Step *step, mat4s transform, LepidaError *error) {
  LepidaSwarm *swarm = step->swarm;
  LepidaEmitter *emitter = &swarm->emitter;
  step->first_row = swarm->columns.rows;
  step->are_new = true;
  const vec3s moved = glms_vec3(glms_vec4_sub(transform.col[3], emitter->transform.col[3]));
  emitter->velocity = glms_vec3_divs(moved, (float)lepida_swarm_dt(swarm));
  const LepidaSpawnBatch batch = lepida_spawn_batch(swarm, emitter->transform, transform);
  emitter->transform = transform;
  const LepidaTicks until = lepida_swarm_last_step_ticks(swarm);
  const LepidaStepConfig *config = &swarm->clock.config;
  if (config->loop > 0 && (until - config->step_ticks) % config->loop == 0) {
    swarm->spawned.last_id += lepida_id_in_loop(-swarm->spawned.last_id); // the next loop's ids
  }
  return lepida_emission_run(swarm, until, batch, step->workers, error) &&
         lepida_sub_emitters_spawn_all(swarm, step->workers, error);
}

static void collide_spawned_block(void *context, LepidaBlock block) {
  const Step *step = context;
  block.first += step->first_row;
  lepida_collision_sweep_spawned(step->swarm, &step->colliders, block, step->simd);
}

// Finds what the new rows have hit between their spawn times and the end of the step.
static bool collide_spawned(Step *step, LepidaError *error) {
  if (step->colliders.count == 0 || step->first_row == step->swarm->columns.rows) {
    return true;
  }
  if (!lepida_colliders_prepare_previous(&step->colliders, step->swarm, error)) {
    return false;
  }
  run(step, collide_spawned_block);
  return lepida_colliders_prepare(&step->colliders, step->swarm, error);
}

bool lepida_step(LepidaSwarm *swarm, int64_t number, mat4s transform, LepidaWorkers *workers,
                 LepidaError *error) {
  Step step; // too large to zero at every step
  step.swarm = swarm;
  step.workers = workers;
  step.simd = lepida_workers_simd(workers);
  step.first_row = 0;
  step.are_new = false;
  atomic_init(&step.deaths, 0);
  atomic_init(&step.rounded_axes, 0);

  // The existing particles.
  if (!lepida_perch_events_begin(swarm, error) || !apply_collider_edits(&step, error) ||
      !prepare(&step, number, error) || !gather_events(&step, error)) {
    return false;
  }
  run(&step, move_and_update_block);
  if (!lepida_columns_require_rounding(&swarm->columns, step.rounded_axes, error) ||
      !lepida_perch_events_gather(swarm, error)) {
    return false;
  }
  if (step.colliders.count == 0) {
    lepida_columns_drop(&swarm->columns, LEPIDA_CONTACT, LEPIDA_CONTACT_COLUMNS);
    lepida_columns_drop(&swarm->columns, LEPIDA_PREDICTION, LEPIDA_PREDICTION_COLUMNS);
  }
  lepida_columns_compact(&swarm->columns, workers);

  // The new particles. Spawning moves them to the end of the step.
  if (!spawn(&step, transform, error) || !collide_spawned(&step, error) ||
      !gather_events(&step, error)) {
    return false;
  }
  run(&step, update_block);

  // All particles.
  lepida_custom_evaluate_curves(swarm, workers);
  lepida_trail_record(swarm);
  return true;
}
