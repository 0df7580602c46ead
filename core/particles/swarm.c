#include "particles/swarm.h"

#include "particles/commands.h"
#include "particles/custom.h"
#include "particles/emission.h"
#include "particles/step.h"
#include "properties/references.h"

#include <string.h>

// An emitter that a script moves between frames is taken to have glided there, for this long at
// most, so that its births leave an even trail whatever the frame rate.
static const double LONGEST_GLIDE = 0.25;

mat4s lepida_swarm_to_world(const LepidaSwarm *swarm, double time) {
  return swarm->space == LEPIDA_SPACE_LOCAL ? lepida_node_transform(&swarm->record, time)
                                            : glms_mat4_identity();
}

mat4s lepida_swarm_from_world(const LepidaSwarm *swarm, double time) {
  const mat4s to_world = lepida_swarm_to_world(swarm, time);
  // A swarm that is scaled to nothing shows nothing, but must not fill with NaN.
  const bool has_inverse = swarm->space == LEPIDA_SPACE_LOCAL && isnormal(glms_mat4_det(to_world));
  return has_inverse ? glms_mat4_inv(to_world) : glms_mat4_identity();
}

bool lepida_swarm_is_idle(const LepidaSwarm *swarm) {
  return lepida_swarm_count(swarm) == 0 && lepida_emission_is_over(swarm);
}

void lepida_swarm_stop(LepidaSwarm *swarm) {
  swarm->started = swarm->mortal = swarm->events.is_untold = false;
  swarm->columns.rows = swarm->columns.dead = 0;
  swarm->born = swarm->last_id = swarm->announced = 0;
  swarm->trail = (LepidaTrailState){0};
  swarm->emitter = (LepidaEmitter){0};
  lepida_columns_drop(&swarm->columns, LEPIDA_OPTIONAL, LEPIDA_CUSTOM - LEPIDA_OPTIONAL);
}

bool lepida_swarm_must_start(const LepidaSwarm *swarm) {
  return !swarm->started || memcmp(&swarm->kin.tempo, &swarm->tempo, sizeof swarm->tempo) != 0 ||
         swarm->space != lepida_record_integer(&swarm->record, LEPIDA_SWARM_SPACE) ||
         (swarm->now == 0 &&
          (swarm->started_revision != lepida_record_revision(&swarm->record, false) ||
           swarm->started_parents != swarm->kin.parents));
}

int64_t lepida_swarm_own_first_step(const LepidaSwarm *swarm) {
  const LepidaTempo *tempo = &swarm->kin.tempo;
  const LepidaTicks early = tempo->loop > 0 ? swarm->kin.run_up : lepida_emission_prewarm(swarm);
  return tempo->origin / tempo->step_ticks - early / tempo->step_ticks;
}

void lepida_swarm_teleport(LepidaSwarm *swarm) {
  swarm->emitter.frame = lepida_node_transform(&swarm->record, lepida_swarm_step_time(swarm));
  swarm->emitter.goal = glms_vec3(swarm->emitter.frame.col[3]);
}

void lepida_swarm_start(LepidaSwarm *swarm) {
  lepida_swarm_stop(swarm);
  lepida_custom_clear(swarm);
  swarm->tempo = swarm->kin.tempo;
  swarm->started_revision = lepida_record_revision(&swarm->record, false);
  swarm->started_schedule = lepida_emission_digest(swarm);
  swarm->started_parents = swarm->kin.parents;
  swarm->space = lepida_record_integer(&swarm->record, LEPIDA_SWARM_SPACE);
  swarm->now = swarm->tempo.origin;
  swarm->step = swarm->kin.first_step - 1;
  lepida_swarm_teleport(swarm);
  lepida_emission_play(swarm, lepida_swarm_own_first_step(swarm) * swarm->tempo.step_ticks);
  swarm->emitter.is_playing = lepida_record_flag(&swarm->record, LEPIDA_SWARM_AUTOPLAY);
}

bool lepida_swarm_set_out(LepidaSwarm *swarm, LepidaTicks until, LepidaWorkers *workers,
                          LepidaError *error) {
  LepidaKin *kin = &swarm->kin;
  if (swarm->step < until / swarm->tempo.step_ticks) {
    kin->glide_began = lepida_swarm_step_time(swarm);
    const vec4s goal = lepida_node_transform(&swarm->record, kin->glide_began).col[3];
    kin->lag = glms_vec4_sub(swarm->emitter.frame.col[3], goal);
    // A glide ends at the frame's time. If that is between steps, the next step finishes it.
    const bool was_moved = !glms_vec3_eqv(glms_vec3(goal), swarm->emitter.goal);
    kin->glide_seconds = was_moved ? fmin(lepida_seconds(until) - kin->glide_began, LONGEST_GLIDE)
                                   : lepida_swarm_dt(swarm);
  }
  return lepida_custom_follow_edits(swarm, workers, error);
}

static mat4s glide_to(LepidaSwarm *swarm, int64_t step) {
  const LepidaKin *kin = &swarm->kin;
  const double time = lepida_seconds(step * swarm->tempo.step_ticks);
  mat4s frame = lepida_node_transform(&swarm->record, time);
  swarm->emitter.goal = glms_vec3(frame.col[3]);
  const float behind = (float)fmax(0, 1 - (time - kin->glide_began) / kin->glide_seconds);
  frame.col[3] = glms_vec4_muladds(kin->lag, behind, frame.col[3]);
  return frame;
}

bool lepida_swarm_step_to(LepidaSwarm *swarm, int64_t number, LepidaWorkers *workers,
                          LepidaError *error) {
  if (number > swarm->step + 1) {
    swarm->emitter.frame = glide_to(swarm, number - 1);
  }
  const bool is_origin =
      swarm->kin.is_starting && number == swarm->tempo.origin / swarm->tempo.step_ticks;
  return lepida_swarm_take_step(swarm, number, glide_to(swarm, number), workers, error) &&
         (!is_origin || lepida_commands_replay(swarm, workers, error));
}

bool lepida_swarm_can_emit_at_once(const LepidaSwarm *swarm) {
  return swarm->started && swarm->now == 0 && swarm->journal_count > 0 &&
         swarm->started_parents == 0 && swarm->started_schedule == lepida_emission_digest(swarm);
}

void lepida_swarm_leave(LepidaSwarm *swarm) {
  lepida_commands_clear(swarm);
  lepida_custom_clear(swarm);
  lepida_columns_free(&swarm->columns);
  lepida_events_free(&swarm->events);
  lepida_release(swarm->ribbon);
  lepida_free(swarm->causes);
  lepida_free(swarm->extents);
  *swarm = (LepidaSwarm){.record = swarm->record};
}
