#include "particles/emit/spawn.h"

#include "particles/appearance/trail.h"
#include "particles/behaviors/behaviors.h"
#include "particles/collision/contact.h"
#include "particles/emit/cycle.h"
#include "particles/emit/start_values.h"
#include "particles/shapes/shape.h"
#include "particles/state/custom_data.h"
#include "particles/state/row_sampling.h"

typedef struct Spawn {
  LepidaSwarm *swarm;
  const LepidaSpawnBatch *batch;
  size_t first_row;
  LepidaSimd simd;
  LepidaShape shape;
  mat4s from_world; // to simulation space
  vec3s velocity;   // of the emitter, or of the node that the shape follows
} Spawn;

LepidaSpawnBatch lepida_spawn_batch(const LepidaSwarm *swarm, mat4s before, mat4s after) {
  const bool is_local = swarm->space == LEPIDA_SPACE_LOCAL;
  return (LepidaSpawnBatch){
      .start_values = lepida_swarm_option(swarm, LEPIDA_SWARM_START),
      .shape = lepida_swarm_option(swarm, LEPIDA_SWARM_SHAPE),
      .transforms = {is_local ? glms_mat4_identity() : before,
                     is_local ? glms_mat4_identity() : after},
      .velocity = is_local ? glms_vec3_zero() : swarm->emitter.velocity,
  };
}

static const LepidaSpawnEvent *find_event(const LepidaSpawnBatch *batch, size_t index) {
  const LepidaSpawnEvent *event = batch->events;
  for (size_t count = batch->event_count; count > 1; count -= count / 2) {
    event += event[count / 2].first <= index ? count / 2 : 0;
  }
  return event;
}

// Returns the transform from the shape's space to simulation space, at a particle's spawn time.
static mat4s shape_transform(const Spawn *spawn, const LepidaSpawnEvent *event, double time) {
  const mat4s *transforms = spawn->batch->transforms;
  mat4s transform = transforms[1];
  if (spawn->shape.is_in_world) {
    return spawn->from_world;
  }
  if (event) {
    const vec3s up = lepida_normalize_or(event->normal, glms_vec3_zero());
    if (!glms_vec3_eq(up, 0)) {
      const vec3s back = lepida_perpendicular(up);
      transform = glms_mat4_mul(lepida_transform_look_at(glms_vec3_zero(), back, up), transform);
    }
    transform.col[3] = glms_vec4(event->position, 1);
    return transform;
  }
  const double age = lepida_swarm_step_time(spawn->swarm) - time;
  const float fraction = (float)(age / lepida_swarm_dt(spawn->swarm));
  for (int i = 0; i < 4; i++) {
    transform.col[i] = glms_vec4_lerp(transforms[1].col[i], transforms[0].col[i], fraction);
  }
  return transform;
}

static vec3s inherited_velocity(const Spawn *spawn, double cycle, uint64_t id) {
  const LepidaRecord *options = &spawn->swarm->record;
  if (lepida_record_is_initial(options, LEPIDA_SWARM_INHERIT_VELOCITY)) {
    return glms_vec3_zero();
  }
  const LepidaRandomKeys keys =
      lepida_swarm_random_keys(spawn->swarm, id, LEPIDA_STREAM_INHERITANCE);
  const double fraction = lepida_sample_number(options, LEPIDA_SWARM_INHERIT_VELOCITY, cycle, keys);
  return glms_vec3_scale(spawn->velocity, (float)fraction);
}

// `index` is the particle's index in the batch.
static void initialize_row(const Spawn *spawn, size_t index) {
  LepidaSwarm *swarm = spawn->swarm;
  LepidaColumns *columns = &swarm->columns;
  const LepidaSpawnBatch *batch = spawn->batch;
  const LepidaRecord *start = batch->start_values;
  const LepidaSpawnEvent *event = find_event(batch, index);
  const size_t row = spawn->first_row + index;
  const uint64_t id = columns->id[row] = swarm->spawned.last_id + 1 + index;
  const double scheduled = batch->first_time + (double)index * batch->interval;
  columns->birth[row] = event ? event->time : fmin(scheduled, batch->last_time);
  const double cycle = lepida_cycle_progress(swarm, columns->birth[row]);
  for (int option = 0; option <= LEPIDA_START_SPIN; option++) {
    vec4s value;
    if (option != LEPIDA_START_SPEED &&
        lepida_start_value_sample(swarm, start, option, cycle, id, &value)) {
      lepida_start_value_store(columns, option, row, value);
    }
  }

  const LepidaShapeQuery query = {lepida_swarm_random_keys(swarm, id, LEPIDA_STREAM_SHAPE).key,
                                  columns->birth[row], event ? index - event->first : index,
                                  event ? event->count : batch->count};
  const LepidaShapeSample sample = lepida_shape_sample(&spawn->shape, query);
  const mat4s transform = shape_transform(spawn, event, query.time);
  vec3s position = lepida_transform_point(transform, sample.position);
  const vec3s direction =
      lepida_normalize_or(lepida_transform_vector(transform, sample.direction), sample.direction);
  for (int component = 0; component < 4; component++) {
    columns->floats[LEPIDA_COLOR + component][row] *=
        sample.color.raw[component] * (event ? event->color.raw[component] : 1);
  }
  columns->floats[LEPIDA_SIZE][row] *= event ? event->size : 1;

  vec4s value = {0};
  lepida_start_value_sample(swarm, start, LEPIDA_START_SPEED, cycle, id, &value);
  vec3s velocity = glms_vec3_muladds(
      direction, value.x, event ? event->velocity : inherited_velocity(spawn, cycle, id));
  if (lepida_start_value_sample(swarm, start, LEPIDA_START_VELOCITY, cycle, id, &value)) {
    velocity = glms_vec3(value);
  }
  if (lepida_start_value_sample(swarm, start, LEPIDA_START_POSITION, cycle, id, &value)) {
    position = glms_vec3(value);
  }
  lepida_columns_store(columns, LEPIDA_POSITION, row, position.raw, 3);
  lepida_columns_store(columns, LEPIDA_VELOCITY, row, velocity.raw, 3);
  lepida_columns_store(columns, LEPIDA_HEADING, row, (float[]){0, 0, 1}, 3);
  lepida_contact_clear(columns, row);
  lepida_behaviors_spawn(swarm, row);
  lepida_trail_restart(swarm, row, position);
}

static void spawn_block(void *context, LepidaBlock block) {
  const Spawn *spawn = context;
  LepidaSwarm *swarm = spawn->swarm;
  LepidaColumns *columns = &swarm->columns;
  for (size_t i = block.first; i < block.first + block.count; i++) {
    initialize_row(spawn, i);
  }

  // Move each particle on to the step time, or back to it if it spawned after the step.
  const double time = lepida_swarm_step_time(swarm);
  float speed_factor[LEPIDA_BLOCK];
  block.first += spawn->first_row;
  lepida_columns_clear_offsets(columns, block);
  lepida_rows_over_life(&(LepidaRows){swarm, block, spawn->simd, time}, LEPIDA_OVER_LIFE_SPEED,
                        &speed_factor);
  for (size_t i = 0, row = block.first; i < block.count; i++, row++) {
    const vec3s position = glms_vec3_muladds(lepida_columns_vec3(columns, LEPIDA_VELOCITY, row),
                                             speed_factor[i] * (float)(time - columns->birth[row]),
                                             lepida_columns_vec3(columns, LEPIDA_POSITION, row));
    lepida_columns_store(columns, LEPIDA_POSITION, row, position.raw, 3);
  }
}

bool lepida_spawn(LepidaSwarm *swarm, const LepidaSpawnBatch *batch, LepidaWorkers *workers,
                  LepidaError *error) {
  LepidaColumns *columns = &swarm->columns;
  const size_t alive = lepida_swarm_count(swarm);
  const size_t capacity = lepida_record_has(&swarm->record, LEPIDA_SWARM_CAPACITY)
                              ? (size_t)lepida_record_integer(&swarm->record, LEPIDA_SWARM_CAPACITY)
                              : SIZE_MAX;
  const size_t available = capacity - LEPIDA_MIN(alive, capacity);
  const size_t count = LEPIDA_MIN(batch->count, available);
  if (count == 0) {
    return true;
  }
  if (alive + count > LEPIDA_MAX_PARTICLES) {
    return lepida_fail(error, "a swarm has at most %d particles, not %zu; give it a capacity",
                       LEPIDA_MAX_PARTICLES, alive + count);
  }
  Spawn spawn = {swarm, batch, columns->rows, lepida_workers_simd(workers)};
  if (!lepida_start_values_prepare(swarm, batch->start_values, -1, error) ||
      !lepida_columns_reserve(columns, columns->rows + count, error) ||
      !lepida_shape_prepare(batch->shape, batch->last_time, swarm->scene_context, &spawn.shape,
                            error)) {
    return false;
  }
  spawn.shape.sweep_offset =
      lepida_rate_offset_of(&swarm->rate_offsets, LEPIDA_OWNER_SHAPE)->phases[0];
  spawn.velocity = batch->velocity;
  if (spawn.shape.is_in_world) {
    const vec3s velocity = lepida_shape_velocity(&spawn.shape, lepida_swarm_dt(swarm));
    spawn.from_world =
        lepida_swarm_from_object(swarm, lepida_shape_node(batch->shape), batch->last_time);
    spawn.velocity = lepida_transform_vector(spawn.from_world, velocity);
  }
  lepida_workers_run(workers, count, spawn_block, &spawn);
  columns->rows += count;
  if (!lepida_custom_spawn(swarm, spawn.first_row, workers, error)) {
    columns->rows -= count;
    return false;
  }
  swarm->spawned.born += count;
  swarm->spawned.last_id += count;
  swarm->spawned.can_expire |=
      batch->start_values->values[LEPIDA_START_LIFETIME].components[0] != INFINITY;
  return true;
}
