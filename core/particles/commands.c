#include "particles/commands.h"

#include "particles/behaviors/flight_state.h"
#include "particles/collision/collision.h"
#include "particles/emit/emission.h"
#include "particles/state/custom_data.h"
#include "particles/swarm_schema.h"

static bool emit(LepidaSwarm *swarm, const LepidaCommand *command, LepidaWorkers *workers,
                 LepidaError *error) {
  const LepidaList *custom = lepida_record_resource(command->options, LEPIDA_START_CUSTOM);
  const size_t first = swarm->columns.rows;
  LepidaSpawnBatch batch = lepida_spawn_batch(swarm, command->transform, command->transform);
  batch.count = (size_t)lepida_record_integer(command->options, LEPIDA_EMIT_COUNT);
  batch.first_time = batch.last_time = lepida_swarm_now(swarm);
  batch.start_values = command->options;
  batch.shape = command->shape;
  if (!lepida_custom_prepare(swarm, custom, error) ||
      !lepida_spawn(swarm, &batch, workers, error)) {
    return false;
  }
  lepida_custom_override(swarm, custom, first, swarm->columns.rows - first, true);
  return true;
}

// Bursts at time 0 of the cycle spawn immediately.
static bool play(LepidaSwarm *swarm, LepidaWorkers *workers, LepidaError *error) {
  const mat4s transform = lepida_node_transform(&swarm->record, lepida_swarm_now(swarm));
  lepida_emission_play(swarm, swarm->clock.now);
  return lepida_emission_run(swarm, swarm->clock.now,
                             lepida_spawn_batch(swarm, transform, transform), workers, error);
}

static bool spawn(LepidaSwarm *swarm, const LepidaCommand *command, LepidaWorkers *workers,
                  LepidaError *error) {
  const size_t first = swarm->columns.rows;
  LepidaColliderSet colliders;
  if (!lepida_colliders_prepare(&colliders, swarm, error)) {
    return false;
  }
  const bool ok = command->kind == LEPIDA_COMMAND_EMIT ? emit(swarm, command, workers, error)
                  : command->kind == LEPIDA_COMMAND_PLAY
                      ? play(swarm, workers, error)
                      : lepida_emission_spawn_missed_bursts(swarm, workers, error);
  for (size_t row = first; row < swarm->columns.rows; row += LEPIDA_BLOCK) {
    const LepidaBlock block = {.first = row,
                               .count = LEPIDA_MIN(swarm->columns.rows - row, LEPIDA_BLOCK)};
    lepida_collision_predict_again(swarm, &colliders, block, lepida_workers_simd(workers),
                                   lepida_swarm_remainder(swarm));
  }
  return ok;
}

static void startle(LepidaSwarm *swarm, const LepidaCommand *command) {
  const LepidaRecord *options = command->options;
  LepidaStartleWave wave = {
      .radius = INFINITY, .speed = INFINITY, .delay = lepida_swarm_remainder(swarm)};
  if (lepida_record_has(options, LEPIDA_STARTLE_POSITION)) {
    wave.position = lepida_transform_point(command->transform,
                                           lepida_record_vec3(options, LEPIDA_STARTLE_POSITION, 0));
    wave.speed = (float)lepida_record_number(options, LEPIDA_STARTLE_SPEED, 0);
  }
  if (lepida_record_has(options, LEPIDA_STARTLE_RADIUS)) {
    wave.radius = (float)lepida_record_number(options, LEPIDA_STARTLE_RADIUS, 0);
  }
  LepidaBlock rows = {.count = swarm->columns.rows};
  if (lepida_record_has(options, LEPIDA_STARTLE_ID)) {
    const uint64_t id = (uint64_t)lepida_record_number(options, LEPIDA_STARTLE_ID, 0);
    rows.count = lepida_columns_find(&swarm->columns, id, &rows.first);
  }
  lepida_flight_startle(swarm, rows, wave);
}

bool lepida_command_run(LepidaSwarm *swarm, const LepidaCommand *command, LepidaWorkers *workers,
                        LepidaError *error) {
  LepidaColumns *columns = &swarm->columns;
  const LepidaSimd simd = lepida_workers_simd(workers);
  size_t row;
  // On a replay the particle may not exist, because an edit has changed what spawns.
  const bool is_found = command->id > 0 && lepida_columns_find(columns, command->id, &row);
  switch (command->kind) {
  case LEPIDA_COMMAND_EMIT:
  case LEPIDA_COMMAND_PLAY:
  case LEPIDA_COMMAND_MISSED_BURSTS:
    return spawn(swarm, command, workers, error);
  case LEPIDA_COMMAND_SET:
    return !is_found || lepida_attribute_write(swarm, command, row, 1, simd, error);
  case LEPIDA_COMMAND_SET_ALL:
    return lepida_attribute_write(swarm, command, 0, columns->rows, simd, error);
  case LEPIDA_COMMAND_KILL:
    if (is_found) {
      columns->floats[LEPIDA_LIFETIME][row] = LEPIDA_DEAD;
      columns->dead++;
    }
    break;
  case LEPIDA_COMMAND_CLEAR:
    columns->rows = columns->dead = 0;
    break;
  case LEPIDA_COMMAND_STARTLE:
    startle(swarm, command);
    break;
  case LEPIDA_COMMAND_TELEPORT:
    lepida_emission_teleport(swarm);
    break;
  case LEPIDA_COMMAND_STOP:
    swarm->emitter.is_playing = false;
  }
  return true;
}

static LepidaRecord *copy_shape(const LepidaRecord *shape, const LepidaRecord *earlier,
                                LepidaError *error) {
  bool is_same = earlier && earlier->resource.type == shape->resource.type;
  for (int i = 0; is_same && i < lepida_record_schema(shape)->count; i++) {
    is_same = lepida_value_equal(&earlier->values[i], &shape->values[i]);
  }
  return is_same ? lepida_retain(earlier) : lepida_record_copy(shape, error);
}

bool lepida_command_copy(LepidaCommand *copy, const LepidaCommand *command,
                         const LepidaRecord *earlier_shape, LepidaError *error) {
  *copy = *command;
  if (command->shape && !(copy->shape = copy_shape(command->shape, earlier_shape, error))) {
    return false;
  }
  lepida_retain(copy->options);
  lepida_retain(copy->values);
  lepida_retain(copy->position.resource);
  return true;
}

void lepida_command_free(LepidaCommand *copy) {
  lepida_release(copy->options);
  lepida_release(copy->values);
  lepida_release(copy->position.resource);
  lepida_release(copy->shape);
}

bool lepida_command_is_outdated(LepidaSwarm *swarm, const LepidaCommand *command) {
  LepidaError error;
  return command->options && command->kind != LEPIDA_COMMAND_STARTLE &&
         !lepida_custom_prepare(
             swarm, lepida_record_resource(command->options, LEPIDA_START_CUSTOM), &error) &&
         error.code != LEPIDA_ERROR_OUT_OF_MEMORY;
}

static bool complete_set(const LepidaSwarm *swarm, LepidaCommand *command, LepidaError *error) {
  const double now = lepida_swarm_now(swarm);
  const LepidaAttributeArray *values = command->values;
  size_t row;
  if (command->kind == LEPIDA_COMMAND_SET &&
      !lepida_columns_find(&swarm->columns, command->id, &row)) {
    return lepida_fail(error, "no living particle has the id %llu",
                       (unsigned long long)command->id);
  }
  if (glms_mat4_det(lepida_swarm_to_world(swarm, now)) == 0) {
    return lepida_fail(error, "the swarm's scale is 0, so its particles have no world position");
  }
  for (size_t i = 0; values && values->option == LEPIDA_START_LIFETIME && i < values->count; i++) {
    const LepidaValue lifetime = lepida_value_number(values->components[i]);
    if (!lepida_swarm_check_lifetime(&swarm->record, &lifetime, error)) {
      return false;
    }
  }
  command->transform = lepida_swarm_from_world(swarm, now);
  return true;
}

bool lepida_command_complete(const LepidaSwarm *swarm, LepidaCommand *command, LepidaError *error) {
  if (!command->options) {
    return true;
  }
  if (command->kind == LEPIDA_COMMAND_STARTLE) {
    const LepidaList *behaviors = lepida_swarm_option(swarm, LEPIDA_SWARM_BEHAVIORS);
    command->transform = lepida_swarm_from_world(swarm, lepida_swarm_now(swarm));
    return lepida_behaviors_find(behaviors, LEPIDA_BEHAVIOR_FLIGHT) ||
           lepida_fail(error, "the swarm has no behavior.flight");
  }
  if (command->kind == LEPIDA_COMMAND_EMIT) {
    const LepidaRecord *start = lepida_swarm_option(swarm, LEPIDA_SWARM_START);
    for (int option = 0; option <= LEPIDA_START_SPIN; option++) {
      if (!lepida_record_has(command->options, option)) {
        lepida_value_assign(&command->options->values[option], start->values[option]);
      }
    }
    command->shape = lepida_swarm_option(swarm, LEPIDA_SWARM_SHAPE);
    command->transform = lepida_node_transform(&swarm->record, lepida_swarm_now(swarm));
  } else if (!complete_set(swarm, command, error)) {
    return false;
  }
  return lepida_swarm_check_lifetime(&swarm->record,
                                     &command->options->values[LEPIDA_START_LIFETIME], error);
}

bool lepida_commands_add(LepidaSwarm *swarm, LepidaCommand command, LepidaWorkers *workers,
                         LepidaError *error) {
  LepidaCommandLog *log = &swarm->commands;
  const LepidaRecord *last_shape = log->count > 0 ? log->items[log->count - 1].shape : NULL;
  if (!lepida_command_complete(swarm, &command, error) ||
      !LEPIDA_RESERVE(log->items, log->count + 1, error) ||
      !lepida_command_copy(&log->items[log->count], &command, last_shape, error)) {
    return false;
  }
  if (!lepida_command_run(swarm, &log->items[log->count], workers, error)) {
    lepida_command_free(&log->items[log->count]);
    return false;
  }
  log->count++;
  return true;
}

bool lepida_commands_replay(LepidaSwarm *swarm, LepidaWorkers *workers, LepidaError *error) {
  for (size_t i = 0; i < swarm->commands.count; i++) {
    if (!lepida_command_run(swarm, &swarm->commands.items[i], workers, error)) {
      return lepida_fail_prefixed(error, "replaying the commands of time 0: ");
    }
  }
  return true;
}
