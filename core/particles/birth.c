#include "particles/birth.h"

#include "base/kernel_math.h"
#include "particles/custom.h"
#include "particles/emission.h"
#include "particles/pose.h"

bool lepida_trait_sample(const LepidaSwarm *swarm, const LepidaRecord *traits, int trait,
                         double cycle, uint64_t id, vec4s *value) {
  const LepidaSchema *schema = lepida_record_schema(traits);
  if (trait >= schema->count || !lepida_record_has(traits, trait)) {
    return false;
  }
  double lanes[4];
  lepida_property_sample(&schema->properties[trait], &traits->values[trait], cycle,
                         lepida_swarm_lot(swarm, id, LEPIDA_PURPOSE_TRAITS + trait), lanes);
  *value = glms_vec4(lepida_vec3(lanes), (float)lanes[3]);
  return true;
}

void lepida_traits_store(LepidaSwarm *swarm, const LepidaRecord *traits, double cycle, size_t row) {
  LepidaColumns *columns = &swarm->columns;
  const uint64_t id = columns->id[row];
  vec4s value;
  if (lepida_trait_sample(swarm, traits, LEPIDA_TRAIT_LIFETIME, cycle, id, &value)) {
    lepida_columns_store(columns, LEPIDA_LIFETIME, row, value.raw, 1);
  }
  if (lepida_trait_sample(swarm, traits, LEPIDA_TRAIT_SIZE, cycle, id, &value)) {
    lepida_columns_store(columns, LEPIDA_SIZE, row, value.raw, 1);
  }
  if (lepida_trait_sample(swarm, traits, LEPIDA_TRAIT_COLOR, cycle, id, &value)) {
    lepida_columns_store(columns, LEPIDA_COLOR, row, value.raw, 4);
  }
  if (lepida_trait_sample(swarm, traits, LEPIDA_TRAIT_ROTATION, cycle, id, &value)) {
    lepida_columns_store(columns, LEPIDA_ROTATION, row, lepida_rotation(glms_vec3(value)).raw, 4);
  }
}

typedef struct Delivery {
  LepidaSwarm *swarm;
  const LepidaBrood *brood;
  size_t first_row;
  LepidaSimd simd;
  LepidaShape shape;
  mat4s from_world; // to the swarm's space
} Delivery;

static void launch(const Delivery *delivery, double cycle, size_t row) {
  LepidaSwarm *swarm = delivery->swarm;
  const LepidaBrood *brood = delivery->brood;
  LepidaColumns *columns = &swarm->columns;
  const uint64_t id = columns->id[row];
  const double age = lepida_swarm_step_time(swarm) - columns->birth[row];
  const float earliness = (float)(age / lepida_seconds(swarm->tempo.step_ticks));
  mat4s placement;
  for (int i = 0; i < 4; i++) {
    placement.col[i] =
        glms_vec4_lerp(brood->placements[1].col[i], brood->placements[0].col[i], earliness);
  }
  placement = delivery->shape.is_in_world ? delivery->from_world : placement;
  const LepidaComer comer = {lepida_swarm_lot(swarm, id, LEPIDA_PURPOSE_SHAPE).key,
                             columns->birth[row], row - delivery->first_row, brood->count};
  const LepidaSpot spot = lepida_shape_sample(&delivery->shape, comer);
  vec3s position = lepida_transform_point(placement, spot.position);
  const vec3s direction =
      lepida_direction(lepida_transform_vector(placement, spot.direction), spot.direction);
  for (int lane = 0; lane < 4; lane++) {
    columns->floats[LEPIDA_COLOR + lane][row] *= spot.color.raw[lane];
  }

  vec4s given = {0};
  lepida_trait_sample(swarm, brood->traits, LEPIDA_TRAIT_SPEED, cycle, id, &given);
  vec3s velocity = glms_vec3_scale(direction, given.x);
  if (lepida_trait_sample(swarm, brood->traits, LEPIDA_TRAIT_VELOCITY, cycle, id, &given)) {
    velocity = glms_vec3(given);
  }
  if (lepida_trait_sample(swarm, brood->traits, LEPIDA_TRAIT_POSITION, cycle, id, &given)) {
    position = glms_vec3(given);
  }
  lepida_columns_store(columns, LEPIDA_POSITION, row, position.raw, 3);
  lepida_columns_store(columns, LEPIDA_VELOCITY, row, velocity.raw, 3);
  lepida_columns_store(columns, LEPIDA_HEADING, row, (float[]){0, 0, 1}, 3);
}

static void deliver_block(void *context, LepidaBlock block) {
  const Delivery *delivery = context;
  const LepidaBrood *brood = delivery->brood;
  LepidaSwarm *swarm = delivery->swarm;
  LepidaColumns *columns = &swarm->columns;
  for (size_t i = block.first; i < block.first + block.count; i++) {
    const size_t row = delivery->first_row + i;
    columns->id[row] = swarm->born + 1 + i;
    columns->birth[row] = fmin(brood->first_time + (double)i * brood->interval, brood->last_time);
    const double cycle = lepida_emission_cycle(swarm, columns->birth[row]);
    lepida_traits_store(swarm, brood->traits, cycle, row);
    launch(delivery, cycle, row);
  }

  // Each flies on to the step's time; or back to it, if it was born between steps.
  const double time = lepida_swarm_step_time(swarm);
  float pace[LEPIDA_BLOCK];
  block.first += delivery->first_row;
  lepida_swarm_over_life(swarm, LEPIDA_OVER_LIFE_SPEED, time, block, delivery->simd, &pace);
  for (size_t i = 0, row = block.first; i < block.count; i++, row++) {
    const vec3s position = glms_vec3_muladds(lepida_columns_vec3(columns, LEPIDA_VELOCITY, row),
                                             pace[i] * (float)(time - columns->birth[row]),
                                             lepida_columns_vec3(columns, LEPIDA_POSITION, row));
    lepida_columns_store(columns, LEPIDA_POSITION, row, position.raw, 3);
  }
}

bool lepida_brood_bear(LepidaSwarm *swarm, const LepidaBrood *brood, LepidaWorkers *workers,
                       LepidaError *error) {
  LepidaColumns *columns = &swarm->columns;
  const size_t capacity = (size_t)lepida_record_integer(&swarm->record, LEPIDA_SWARM_CAPACITY);
  const size_t room = capacity - LEPIDA_MIN(lepida_swarm_count(swarm), capacity);
  const size_t count = LEPIDA_MIN(brood->count, room);
  if (count == 0) {
    return true;
  }
  Delivery delivery = {swarm, brood, columns->rows, lepida_workers_simd(workers)};
  if (!lepida_columns_reserve(columns, columns->rows + count, error) ||
      !lepida_shape_prepare(brood->shape, brood->last_time, swarm->stage, &delivery.shape, error)) {
    return false;
  }
  delivery.from_world = swarm->space == LEPIDA_SPACE_LOCAL
                            ? glms_mat4_inv(lepida_node_transform(&swarm->record, brood->last_time))
                            : glms_mat4_identity();
  lepida_workers_run(workers, count, deliver_block, &delivery);
  columns->rows += count;
  if (!lepida_custom_bear(swarm, delivery.first_row, workers, error)) {
    columns->rows -= count;
    return false;
  }
  swarm->born += count;
  swarm->mortal |= brood->traits->values[LEPIDA_TRAIT_LIFETIME].lanes[0] != INFINITY;
  return true;
}
