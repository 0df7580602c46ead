#include "particles/behaviors/behavior_outputs.h"

#include "base/kernel_math.h"
#include "properties/weak_reference.h"

// Returns the swarm's `index`th behaviour, or NULL past the last.
static const LepidaRecord *behavior_at(const LepidaSwarm *swarm, size_t index) {
  const LepidaList *list = lepida_swarm_option(swarm, LEPIDA_SWARM_BEHAVIORS);
  return index < lepida_list_count(list) ? lepida_list_resource(list, index) : NULL;
}

// Returns a behaviour's declaration, or an empty one if its columns do not exist yet.
static const LepidaBehaviorType *active_type(const LepidaSwarm *swarm, size_t index) {
  static const LepidaBehaviorType inactive;
  const LepidaBehaviorType *type = lepida_behavior_type(behavior_at(swarm, index));
  return swarm->columns.floats[type->column] ? type : &inactive;
}

const LepidaBehaviorOutput *lepida_swarm_output(const LepidaSwarm *swarm, int index) {
  for (size_t i = 0; behavior_at(swarm, i); i++) {
    const LepidaBehaviorOutput *output = active_type(swarm, i)->outputs;
    for (; output && output->name; output++) {
      if (index-- == 0) {
        return output;
      }
    }
  }
  return NULL;
}

const LepidaBehaviorOutput *lepida_swarm_find_output(const LepidaSwarm *swarm, const char *name,
                                                     LepidaOutputKind kind) {
  for (int i = 0;; i++) {
    const LepidaBehaviorOutput *output = lepida_swarm_output(swarm, i);
    if (!output || (output->kind == kind && strcmp(output->name, name) == 0)) {
      return output;
    }
  }
}

const LepidaBehaviorOutput *lepida_swarm_declared_output(const LepidaSwarm *swarm, const char *name,
                                                         bool *is_active) {
  for (size_t i = 0; behavior_at(swarm, i); i++) {
    const LepidaBehaviorType *type = lepida_behavior_type(behavior_at(swarm, i));
    for (const LepidaBehaviorOutput *output = type->outputs; output && output->name; output++) {
      if (strcmp(output->name, name) == 0) {
        *is_active = active_type(swarm, i) == type;
        return output;
      }
    }
  }
  return NULL;
}

double lepida_output_value(const LepidaBehaviorOutput *output, const LepidaSwarm *swarm,
                           size_t row) {
  float value;
  output->read(swarm, (LepidaBlock){.first = row, .count = 1}, &value, 1);
  return output->kind == LEPIDA_OUTPUT_CLOCK ? fmod(value, LEPIDA_TAU) : value;
}

const LepidaRecord *lepida_swarm_framed_region(const LepidaSwarm *swarm) {
  for (size_t i = 0; behavior_at(swarm, i); i++) {
    if (active_type(swarm, i)->frames_region) {
      return lepida_record_resource(behavior_at(swarm, i), active_type(swarm, i)->region);
    }
  }
  return NULL;
}

bool lepida_swarm_wants_sky(const LepidaSwarm *swarm) {
  bool wants_sky = false;
  for (size_t i = 0; behavior_at(swarm, i); i++) {
    wants_sky |= active_type(swarm, i)->wants_sky;
  }
  return wants_sky;
}

const char *lepida_swarm_why_no_loop(const LepidaSwarm *swarm) {
  const char *reason = NULL;
  for (size_t i = 0; !reason && behavior_at(swarm, i); i++) {
    const LepidaRecord *behavior = behavior_at(swarm, i);
    const LepidaBehaviorType *type = lepida_behavior_type(behavior);
    reason = type->has_target && lepida_value_as(behavior->values, &lepida_weak_reference_type)
                 ? "its target is a swarm, and their motion together is not known to repeat"
                 : type->why_no_loop;
  }
  return reason;
}

int lepida_swarm_preroll_lifetimes(const LepidaSwarm *swarm) {
  bool is_slow = false;
  for (size_t i = 0; behavior_at(swarm, i); i++) {
    is_slow |= lepida_behavior_type(behavior_at(swarm, i))->settles_slowly;
  }
  return is_slow ? 2 : 1;
}
