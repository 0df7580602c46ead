#include "scene/effort.h"

#include "base/kernel_math.h"
#include "particles/emission.h"

// At 60 steps a second: 19 hours, and 5 hours of a million particles.
static const double MOST_STEPS = 0x1p22;
static const double MOST_PARTICLE_STEPS = 0x1p40;

static bool refuse(LepidaTicks until, LepidaError *error) {
  return lepida_fail(error,
                     "reaching %.10g s is too much work: one seek takes at most %.0f steps, and "
                     "%.2g steps of single particles",
                     lepida_seconds(until), MOST_STEPS, MOST_PARTICLE_STEPS);
}

static bool is_busy_at(const LepidaSwarm *swarm, LepidaTicks time) {
  const LepidaColumns *columns = &swarm->columns;
  for (size_t row = 0; row < columns->rows; row++) {
    if (lepida_columns_alive(columns, row) &&
        !lepida_life_is_over(lepida_seconds(time), columns->birth[row],
                             columns->floats[LEPIDA_LIFETIME][row])) {
      return true;
    }
  }
  return !lepida_emission_is_over_by(swarm, time);
}

bool lepida_effort_suffices_for(LepidaEffort spent, const LepidaSwarm *swarm, LepidaTicks until,
                                LepidaError *error) {
  const double particles = fmax((double)lepida_swarm_count(swarm), 1);
  const double left =
      fmin(MOST_STEPS - spent.steps, (MOST_PARTICLE_STEPS - spent.particle_steps) / particles);
  const int64_t last = swarm->step + (int64_t)fmax(left, 0);
  return last >= until / swarm->tempo.step_ticks ||
         !is_busy_at(swarm, last * swarm->tempo.step_ticks) || refuse(until, error);
}

bool lepida_effort_suffices(LepidaEffort spent, const LepidaScene *scene, LepidaTicks until,
                            LepidaError *error) {
  const LepidaTicks horizon = LEPIDA_MIN(until, lepida_cues_next(&scene->cues));
  const int64_t steps = (horizon - scene->time) / lepida_scene_step(scene);
  if (spent.steps + (lepida_cues_has_on_step(&scene->cues) ? (double)steps : 0) > MOST_STEPS) {
    return refuse(until, error);
  }
  for (size_t i = 0; i < scene->cast.count; i++) {
    const LepidaSwarm *swarm = lepida_as_swarm(scene->cast.members[i].node);
    if (swarm && !lepida_effort_suffices_for(spent, swarm, horizon, error)) {
      return refuse(until, error);
    }
  }
  return true;
}

void lepida_effort_spend(LepidaEffort *spent, const LepidaScene *scene, LepidaTicks stop) {
  const double span = (double)(stop - scene->time) / (double)lepida_scene_step(scene);
  double steps = 1; // an idle scene leaps
  for (size_t i = 0; i < scene->cast.count; i++) {
    const LepidaSwarm *swarm = lepida_as_swarm(scene->cast.members[i].node);
    if (swarm && !lepida_swarm_is_idle(swarm)) {
      steps = span;
      spent->particle_steps += span * (double)lepida_swarm_count(swarm);
    }
  }
  spent->steps += steps;
}
