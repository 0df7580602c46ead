#include "particles/swarm.h"

#include "base/interrupt.h"
#include "base/kernel_math.h"
#include "particles/commands.h"
#include "particles/custom.h"
#include "particles/emission.h"
#include "particles/step.h"
#include "properties/references.h"

// An emitter that a script moves between frames is taken to have glided there, for this long at
// most, so that its births leave an even trail whatever the frame rate.
static const double LONGEST_GLIDE = 0.25;

mat4s lepida_swarm_transform(const LepidaSwarm *swarm) {
  return swarm->space == LEPIDA_SPACE_LOCAL
             ? lepida_node_transform(&swarm->record, lepida_seconds(swarm->now))
             : glms_mat4_identity();
}

mat4s lepida_swarm_placement(const LepidaSwarm *swarm, double time) {
  return swarm->space == LEPIDA_SPACE_WORLD ? lepida_node_transform(&swarm->record, time)
                                            : glms_mat4_identity();
}

// Takes the swarm to the end of step `number`, where the emitter has this placement.
static bool take_step(LepidaSwarm *swarm, int64_t number, mat4s placement, LepidaWorkers *workers,
                      LepidaError *error) {
  LepidaColumns *columns = &swarm->columns;
  swarm->step = number;
  LepidaStep step; // too large to clear at every step
  if (!lepida_step_begin(&step, swarm, workers, error)) {
    return false;
  }
  lepida_step_living(&step);
  lepida_columns_compact(columns);

  const size_t first_newborn = columns->rows;
  if (!lepida_emission_step(swarm, placement, workers, error)) {
    return false;
  }
  lepida_step_newborn(&step, first_newborn);
  lepida_custom_follow_curves(swarm, workers);
  swarm->placement = placement;
  return lepida_trail_step(swarm, first_newborn, error);
}

bool lepida_swarm_is_idle(const LepidaSwarm *swarm) {
  return lepida_swarm_count(swarm) == 0 && lepida_emission_is_over(swarm);
}

void lepida_swarm_stop(LepidaSwarm *swarm) {
  swarm->started = false;
  swarm->columns.rows = swarm->columns.dead = 0;
  swarm->born = 0;
  swarm->trail = (LepidaTrailState){0};
  for (int column = LEPIDA_OPTIONAL; column < LEPIDA_CUSTOM; column++) {
    lepida_columns_close(&swarm->columns, column);
  }
}

static bool run_until(LepidaSwarm *swarm, LepidaTicks until, LepidaWorkers *workers,
                      LepidaError *error) {
  const LepidaTicks step_ticks = swarm->tempo.step_ticks;
  const int64_t last = until / step_ticks;
  if (swarm->step == last) {
    return true;
  }
  const double began = lepida_swarm_step_time(swarm);
  const vec4s goal = lepida_swarm_placement(swarm, began).col[3];
  const vec4s lag = glms_vec4_sub(swarm->placement.col[3], goal);
  // A glide ends at the frame's time. If that is between steps, the next step finishes it.
  const bool was_moved = !glms_vec3_eqv(glms_vec3(goal), swarm->goal);
  const double glide =
      was_moved ? fmin(lepida_seconds(until) - began, LONGEST_GLIDE) : lepida_seconds(step_ticks);
  while (swarm->step < last) {
    // A swarm that is still starting has nothing to lose by an interrupt.
    if (!swarm->started && !lepida_carry_on(error)) {
      return false;
    }
    const int64_t next = lepida_swarm_is_idle(swarm) ? last : swarm->step + 1;
    const double time = lepida_seconds(next * step_ticks);
    mat4s placement = lepida_swarm_placement(swarm, time);
    swarm->goal = glms_vec3(placement.col[3]);
    const float behind = (float)fmax(0, 1 - (time - began) / glide);
    placement.col[3] = glms_vec4_muladds(lag, behind, placement.col[3]);
    if (!take_step(swarm, next, placement, workers, error)) {
      return false;
    }
  }
  return true;
}

static bool start(LepidaSwarm *swarm, LepidaTempo tempo, LepidaWorkers *workers,
                  LepidaError *error) {
  swarm->tempo = tempo;
  swarm->started_revision = lepida_record_revision(&swarm->record, false);
  swarm->started_schedule = lepida_emission_digest(swarm);
  swarm->space = lepida_record_integer(&swarm->record, LEPIDA_SWARM_SPACE);
  lepida_swarm_stop(swarm);
  swarm->mortal = false;
  swarm->owed = 0;
  swarm->now = tempo.origin;
  const int64_t origin = tempo.origin / tempo.step_ticks;
  swarm->step = swarm->first_step = origin - lepida_emission_prewarm(swarm) / tempo.step_ticks;
  swarm->placement = lepida_swarm_placement(swarm, lepida_swarm_step_time(swarm));
  swarm->goal = glms_vec3(swarm->placement.col[3]);
  lepida_custom_clear(swarm);
  // The first step has no particles to move. It gives birth to the bursts at the very start.
  return lepida_custom_follow_edits(swarm, workers, error) &&
         take_step(swarm, swarm->first_step, swarm->placement, workers, error) &&
         run_until(swarm, tempo.origin, workers, error) &&
         lepida_commands_replay(swarm, workers, error);
}

static bool must_start(const LepidaSwarm *swarm, LepidaTempo tempo) {
  return !swarm->started || memcmp(&tempo, &swarm->tempo, sizeof tempo) != 0 ||
         swarm->space != lepida_record_integer(&swarm->record, LEPIDA_SWARM_SPACE) ||
         (swarm->now == 0 &&
          swarm->started_revision != lepida_record_revision(&swarm->record, false));
}

bool lepida_swarm_advance(LepidaSwarm *swarm, LepidaTempo tempo, LepidaTicks time,
                          LepidaWorkers *workers, LepidaError *error) {
  swarm->started = (must_start(swarm, tempo) ? start(swarm, tempo, workers, error)
                                             : lepida_custom_follow_edits(swarm, workers, error)) &&
                   run_until(swarm, time, workers, error);
  swarm->now = time;
  return swarm->started;
}

bool lepida_swarm_can_emit_at_once(const LepidaSwarm *swarm) {
  return swarm->started && swarm->now == 0 && swarm->journal_count > 0 &&
         swarm->started_schedule == lepida_emission_digest(swarm);
}

void lepida_swarm_leave(LepidaSwarm *swarm) {
  lepida_commands_clear(swarm);
  lepida_custom_clear(swarm);
  lepida_columns_free(&swarm->columns);
  lepida_free(swarm->extents);
  *swarm = (LepidaSwarm){.record = swarm->record};
}
