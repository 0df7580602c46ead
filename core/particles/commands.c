#include "particles/commands.h"

#include "particles/birth.h"
#include "particles/custom.h"
#include "particles/heading.h"
#include "particles/pose.h"
#include "particles/step.h"

// It holds all that it needs, so that editing the swarm afterwards does not change what it did.
struct LepidaCommand {
  enum { EMIT, SET, KILL } kind;
  uint64_t id;
  const LepidaRecord *options;
  LepidaRecord *shape;
  mat4s transform; // to the swarm's space: from the emitter's for EMIT, from the world's for SET
};

static bool run_emit(LepidaSwarm *swarm, const LepidaCommand *command, LepidaWorkers *workers,
                     LepidaError *error) {
  const LepidaList *custom = lepida_record_resource(command->options, LEPIDA_TRAIT_CUSTOM);
  const size_t first = swarm->columns.rows;
  const LepidaBrood brood = {
      .count = (size_t)lepida_record_integer(command->options, LEPIDA_EMIT_COUNT),
      .first_time = lepida_seconds(swarm->now),
      .last_time = lepida_seconds(swarm->now),
      .traits = command->options,
      .shape = command->shape,
      .placements = {command->transform, command->transform},
  };
  if (!lepida_custom_prepare(swarm, custom, error) ||
      !lepida_brood_bear(swarm, &brood, workers, error)) {
    return false;
  }
  const size_t count = swarm->columns.rows - first;
  lepida_custom_override(swarm, custom, first, count, true);
  lepida_trail_restart(swarm, first, count);
  return lepida_step_reconsider(swarm, first, count, workers, error);
}

static vec3s commanded_velocity(const LepidaSwarm *swarm, const LepidaCommand *command, size_t row,
                                float pace) {
  const vec3s velocity = lepida_columns_vec3(&swarm->columns, LEPIDA_VELOCITY, row);
  const float per_pace = pace > 1e-6F ? 1 / pace : 1;
  vec4s given;
  if (lepida_trait_sample(swarm, command->options, LEPIDA_TRAIT_VELOCITY, 0, command->id, &given)) {
    return glms_vec3_scale(lepida_transform_vector(command->transform, glms_vec3(given)), per_pace);
  }
  if (lepida_trait_sample(swarm, command->options, LEPIDA_TRAIT_SPEED, 0, command->id, &given)) {
    const vec3s heading = lepida_columns_vec3(&swarm->columns, LEPIDA_HEADING, row);
    return glms_vec3_scale(lepida_direction(velocity, glms_vec3_normalize(heading)),
                           given.x * per_pace);
  }
  return velocity;
}

static float pace_of(const LepidaSwarm *swarm, size_t row, LepidaSimd simd) {
  float pace[LEPIDA_BLOCK];
  lepida_swarm_over_life(swarm, LEPIDA_OVER_LIFE_SPEED, lepida_swarm_step_time(swarm),
                         (LepidaBlock){.first = row, .count = 1}, simd, &pace);
  return pace[0];
}

static bool run_set(LepidaSwarm *swarm, const LepidaCommand *command, size_t row, LepidaSimd simd,
                    LepidaError *error) {
  LepidaColumns *columns = &swarm->columns;
  const LepidaRecord *options = command->options;
  const LepidaList *custom = lepida_record_resource(options, LEPIDA_TRAIT_CUSTOM);
  if (!lepida_custom_prepare(swarm, custom, error)) {
    return false;
  }
  // The stored position is the step's. What the script sees and sets is where it is drawn.
  const float remainder = lepida_swarm_remainder(swarm);
  const vec3s old = lepida_columns_vec3(columns, LEPIDA_VELOCITY, row);
  vec3s drawn = glms_vec3_muladds(old, pace_of(swarm, row, simd) * remainder,
                                  lepida_columns_vec3(columns, LEPIDA_POSITION, row));
  vec4s given;
  if (lepida_trait_sample(swarm, options, LEPIDA_TRAIT_POSITION, 0, command->id, &given)) {
    drawn = lepida_transform_point(command->transform, glms_vec3(given));
  }
  lepida_traits_store(swarm, options, 0, row);
  swarm->mortal |= lepida_record_has(options, LEPIDA_TRAIT_LIFETIME);
  if (lepida_record_has(options, LEPIDA_SET_AGE)) {
    columns->birth[row] =
        lepida_seconds(swarm->now) - lepida_record_number(options, LEPIDA_SET_AGE, 0);
  }
  const float pace = pace_of(swarm, row, simd);
  const vec3s velocity = commanded_velocity(swarm, command, row, pace);
  float *const *heading = &columns->floats[LEPIDA_HEADING];
  lepida_heading_remember(&heading[0][row], &heading[1][row], &heading[2][row], old.x, old.y,
                          old.z);
  lepida_columns_store(columns, LEPIDA_VELOCITY, row, velocity.raw, 3);
  lepida_columns_store(columns, LEPIDA_POSITION, row,
                       glms_vec3_muladds(velocity, -pace * remainder, drawn).raw, 3);
  lepida_custom_override(swarm, custom, row, 1, false);
  lepida_trail_restart(swarm, row, lepida_record_has(options, LEPIDA_TRAIT_POSITION));
  return true;
}

static bool run(LepidaSwarm *swarm, const LepidaCommand *command, LepidaWorkers *workers,
                LepidaError *error) {
  size_t row;
  if (command->kind == EMIT) {
    return run_emit(swarm, command, workers, error);
  }
  if (!lepida_columns_find(&swarm->columns, command->id, &row)) {
    return true; // an edit has changed who is born, since the command was given
  }
  if (command->kind == SET) {
    return run_set(swarm, command, row, lepida_workers_simd(workers), error) &&
           lepida_step_reconsider(swarm, row, 1, workers, error);
  }
  swarm->columns.floats[LEPIDA_LIFETIME][row] = LEPIDA_DEAD;
  swarm->columns.dead++;
  return true;
}

// A shape may have tables that are slow to build, so a run of emits shares one copy of it.
static LepidaRecord *keep_shape(const LepidaSwarm *swarm, const LepidaRecord *shape,
                                LepidaError *error) {
  const LepidaRecord *last =
      swarm->journal_count > 0 ? swarm->journal[swarm->journal_count - 1].shape : NULL;
  bool is_same = last && last->resource.type == shape->resource.type;
  for (int i = 0; is_same && i < lepida_record_schema(shape)->count; i++) {
    is_same = lepida_value_equal(&last->values[i], &shape->values[i]);
  }
  return is_same ? lepida_retain(last) : lepida_record_copy(shape, error);
}

static bool obey(LepidaSwarm *swarm, LepidaCommand command, bool in_callback,
                 LepidaWorkers *workers, LepidaError *error) {
  if (command.kind != KILL &&
      !lepida_swarm_check_lifetime(&swarm->record, &command.options->values[LEPIDA_TRAIT_LIFETIME],
                                   error)) {
    return false;
  }
  if (swarm->now > 0 || in_callback) {
    return run(swarm, &command, workers, error);
  }
  if (!LEPIDA_RESERVE(swarm->journal, swarm->journal_count + 1, error) ||
      (command.shape && !(command.shape = keep_shape(swarm, command.shape, error)))) {
    return false;
  }
  if (!run(swarm, &command, workers, error)) {
    lepida_release(command.shape);
    return false;
  }
  lepida_retain(command.options);
  swarm->journal[swarm->journal_count++] = command;
  return true;
}

bool lepida_swarm_emit(LepidaSwarm *swarm, LepidaRecord *options, bool in_callback,
                       LepidaWorkers *workers, LepidaError *error) {
  const LepidaRecord *start = lepida_record_resource(&swarm->record, LEPIDA_SWARM_START);
  for (int trait = 0; trait <= LEPIDA_TRAIT_SPEED; trait++) {
    if (!lepida_record_has(options, trait)) {
      lepida_value_assign(&options->values[trait], start->values[trait]);
    }
  }
  const double now = lepida_seconds(swarm->now);
  const LepidaCommand command = {
      .kind = EMIT,
      .options = options,
      .shape = lepida_record_resource(&swarm->record, LEPIDA_SWARM_SHAPE),
      .transform = lepida_swarm_placement(swarm, now),
  };
  return obey(swarm, command, in_callback, workers, error);
}

bool lepida_swarm_set(LepidaSwarm *swarm, uint64_t id, LepidaRecord *options, bool in_callback,
                      LepidaWorkers *workers, LepidaError *error) {
  size_t row;
  if (!lepida_columns_find(&swarm->columns, id, &row)) {
    return lepida_fail(error, "no living particle has the id %llu", (unsigned long long)id);
  }
  const mat4s to_world = lepida_swarm_transform(swarm);
  if (glms_mat4_det(to_world) == 0) {
    return lepida_fail(error,
                       "the swarm's scale is 0, so its particles have no place in the world");
  }
  const LepidaCommand command = {
      .kind = SET, .id = id, .options = options, .transform = glms_mat4_inv(to_world)};
  return obey(swarm, command, in_callback, workers, error);
}

bool lepida_swarm_kill(LepidaSwarm *swarm, uint64_t id, bool in_callback, LepidaError *error) {
  size_t row;
  return !lepida_columns_find(&swarm->columns, id, &row) ||
         obey(swarm, (LepidaCommand){.kind = KILL, .id = id}, in_callback, NULL, error);
}

bool lepida_commands_replay(LepidaSwarm *swarm, LepidaWorkers *workers, LepidaError *error) {
  for (size_t i = 0; i < swarm->journal_count; i++) {
    if (!run(swarm, &swarm->journal[i], workers, error)) {
      return lepida_fail_within(error, "replaying an emit or set made at time 0: ");
    }
  }
  return true;
}

void lepida_commands_clear(LepidaSwarm *swarm) {
  while (swarm->journal_count > 0) {
    const LepidaCommand *command = &swarm->journal[--swarm->journal_count];
    lepida_release(command->options);
    lepida_release(command->shape);
  }
  lepida_free(swarm->journal);
  swarm->journal = NULL;
}
