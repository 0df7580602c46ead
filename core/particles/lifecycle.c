#include "particles/lifecycle.h"

#include "particles/appearance/trail.h"
#include "particles/commands.h"
#include "particles/emit/cycle.h"
#include "particles/emit/emission.h"
#include "particles/scripted_moves.h"
#include "particles/state/custom_data.h"
#include "particles/step.h"
#include "properties/references.h"

static const double MAX_SMOOTHING_SECONDS = 0.25;

static bool configs_equal(const LepidaStepConfig *a, const LepidaStepConfig *b) {
  return a->step_ticks == b->step_ticks && a->loop == b->loop && a->scene_key == b->scene_key &&
         a->ordinal == b->ordinal && a->origin == b->origin;
}

bool lepida_swarm_needs_restart(const LepidaSwarm *swarm) {
  if (swarm->graph.config.is_live) {
    return !swarm->start.is_done;
  }
  return !swarm->start.is_done || !configs_equal(&swarm->graph.config, &swarm->clock.config) ||
         swarm->space != lepida_record_integer(&swarm->record, LEPIDA_SWARM_SPACE) ||
         (swarm->clock.now == 0 &&
          (swarm->start.revision != lepida_record_revision(&swarm->record, false) ||
           swarm->start.parent_count != swarm->graph.parent_count));
}

int64_t lepida_swarm_own_first_step(const LepidaSwarm *swarm) {
  const LepidaStepConfig *config = &swarm->graph.config;
  const LepidaValue *prewarm = &swarm->record.values[LEPIDA_SWARM_PREWARM];
  const double unit = prewarm->kind == LEPIDA_VALUE_BOOLEAN ? lepida_cycle_duration(swarm) : 1;
  const LepidaTicks lead =
      config->loop > 0 ? swarm->graph.preroll : lepida_ticks(prewarm->components[0] * unit);
  return config->origin / config->step_ticks - lead / config->step_ticks;
}

void lepida_swarm_start(LepidaSwarm *swarm) {
  const LepidaStepConfig config = swarm->graph.config;
  lepida_swarm_reset(swarm);
  lepida_custom_clear(swarm);
  swarm->clock = (LepidaSwarmClock){config, swarm->graph.first_step - 1, config.origin};
  swarm->start.revision = lepida_record_revision(&swarm->record, false);
  swarm->start.emission_hash = lepida_emission_hash(swarm);
  swarm->start.parent_count = swarm->graph.parent_count;
  swarm->space = lepida_record_integer(&swarm->record, LEPIDA_SWARM_SPACE);
  lepida_emission_teleport(swarm);
  lepida_emission_play(swarm, lepida_swarm_own_first_step(swarm) * config.step_ticks);
  swarm->emitter.is_playing = lepida_record_flag(&swarm->record, LEPIDA_SWARM_AUTOPLAY);
}

bool lepida_swarm_begin_advance(LepidaSwarm *swarm, LepidaTicks until, LepidaWorkers *workers,
                                LepidaError *error) {
  LepidaEmitter *emitter = &swarm->emitter;
  if (swarm->clock.step < until / swarm->clock.config.step_ticks) {
    const double time = lepida_swarm_step_time(swarm);
    const vec4s position = lepida_node_transform(&swarm->record, time).col[3];
    const bool was_moved = !glms_vec3_eqv(glms_vec3(position), emitter->node_position);
    // The smoothing ends at the frame's time. If that is between steps, the next step ends it.
    const double duration = fmin(lepida_seconds(until) - time, MAX_SMOOTHING_SECONDS);
    const vec4s offset = glms_vec4_sub(emitter->transform.col[3], position);
    emitter->smoothing =
        (LepidaSmoothing){time, was_moved ? duration : lepida_swarm_dt(swarm), offset};
  }
  return lepida_moves_begin_advance(swarm, until, workers, error) &&
         lepida_custom_apply_edits(swarm, workers, error) &&
         (swarm->graph.is_starting || !lepida_emission_has_missed_bursts(swarm) ||
          lepida_command_run(swarm, &(LepidaCommand){LEPIDA_COMMAND_MISSED_BURSTS}, workers,
                             error));
}

// Records the node's position at a step, and returns the emitter's smoothed transform there.
static mat4s smooth_emitter(LepidaSwarm *swarm, int64_t step) {
  const LepidaSmoothing *smoothing = &swarm->emitter.smoothing;
  const double time = lepida_seconds(step * swarm->clock.config.step_ticks);
  mat4s transform = lepida_node_transform(&swarm->record, time);
  swarm->emitter.node_position = glms_vec3(transform.col[3]);
  const float weight = (float)fmax(0, 1 - (time - smoothing->start_time) / smoothing->duration);
  transform.col[3] = glms_vec4_muladds(smoothing->offset, weight, transform.col[3]);
  return transform;
}

bool lepida_swarm_step_to(LepidaSwarm *swarm, int64_t number, LepidaWorkers *workers,
                          LepidaError *error) {
  if (number > swarm->clock.step + 1) {
    swarm->emitter.transform = smooth_emitter(swarm, number - 1);
  }
  const bool is_origin = swarm->graph.is_starting &&
                         number == swarm->clock.config.origin / swarm->clock.config.step_ticks;
  return lepida_step(swarm, number, smooth_emitter(swarm, number), workers, error) &&
         (!is_origin || lepida_commands_replay(swarm, workers, error));
}

void lepida_swarm_skip_to(LepidaSwarm *swarm, int64_t number) {
  swarm->clock.step = number;
  swarm->emitter.emitted_until =
      LEPIDA_MAX(swarm->emitter.emitted_until, lepida_swarm_last_step_ticks(swarm));
  swarm->emitter.burst_particles = SIZE_MAX; // so that none counts as missed
  lepida_emission_teleport(swarm);
}

bool lepida_swarm_can_emit_immediately(const LepidaSwarm *swarm) {
  return swarm->start.is_done && swarm->clock.now == 0 && swarm->commands.count > 0 &&
         swarm->start.parent_count == 0 &&
         swarm->start.emission_hash == lepida_emission_hash(swarm);
}

bool lepida_swarm_is_idle(const LepidaSwarm *swarm) {
  return lepida_swarm_count(swarm) == 0 && lepida_emission_is_over(swarm) &&
         !lepida_swarm_shows_trails(swarm);
}
