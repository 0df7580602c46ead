#include "particles/behaviors/targets.h"

#include "particles/behaviors/target_kernels.h"
#include "properties/weak_reference.h"

// The default speeds: as multiples of the cruising speed, and without flight.
static const float FLEEING_FACTOR = 2.5F;
static const float FOLLOWING_FACTOR = 2;
static const float DEFAULT_SPEED = 2;

static const float UNLIMITED_RADIUS = 1e18F; // its square is finite

static bool is_in_scene(const LepidaRecord *node, const LepidaSwarm *swarm) {
  const LepidaSceneContext *context = &swarm->scene_context;
  return node && context->clock_offsets_of(context->nodes, node);
}

LepidaRecord *lepida_targeted_swarm(const LepidaRecord *behavior) {
  const LepidaWeakReference *weak =
      lepida_behavior_type(behavior)->has_target
          ? lepida_value_as(&behavior->values[LEPIDA_TARGET_NODE], &lepida_weak_reference_type)
          : NULL;
  return weak ? weak->target : NULL;
}

bool lepida_targets_check(const LepidaRecord *swarm, LepidaError *error) {
  const LepidaList *list = lepida_record_resource(swarm, LEPIDA_SWARM_BEHAVIORS);
  for (size_t i = 0; i < lepida_list_count(list); i++) {
    if (lepida_targeted_swarm(lepida_list_resource(list, i)) == swarm) {
      return lepida_fail(error, "a swarm cannot be its own target; use behavior.flock");
    }
  }
  return true;
}

// Returns the target, if it is a swarm in the same scene.
static LepidaSwarm *target_swarm(const LepidaRecord *behavior, const LepidaSwarm *swarm) {
  LepidaRecord *target = lepida_targeted_swarm(behavior);
  return is_in_scene(target, swarm) ? (LepidaSwarm *)target : NULL;
}

int lepida_swarm_targets(const LepidaSwarm *swarm, LepidaSwarm *targets[LEPIDA_MAX_BEHAVIORS]) {
  const LepidaList *list = lepida_swarm_option(swarm, LEPIDA_SWARM_BEHAVIORS);
  int count = 0;
  for (size_t i = 0; i < lepida_list_count(list); i++) {
    targets[count] = target_swarm(lepida_list_resource(list, i), swarm);
    count += targets[count] != NULL;
  }
  return count;
}

bool lepida_targets_record(LepidaSwarm *head, int64_t number, LepidaWorkers *workers,
                           LepidaError *error) {
  for (LepidaSwarm *swarm = head; swarm; swarm = swarm->graph.next) {
    lepida_target_points_clear(swarm);
  }
  for (const LepidaSwarm *swarm = head; swarm; swarm = swarm->graph.next) {
    LepidaSwarm *targets[LEPIDA_MAX_BEHAVIORS];
    const bool moves = swarm->clock.step < number && swarm->columns.rows > 0;
    const int count = moves ? lepida_swarm_targets(swarm, targets) : 0;
    for (int i = 0; i < count; i++) {
      if (targets[i]->clock.step == number - 1 &&
          !lepida_target_points_record(targets[i], swarm->columns.rows, workers, error)) {
        return false;
      }
    }
  }
  return true;
}

bool lepida_target_prepare(LepidaTarget *target, const LepidaRecord *behavior, int index,
                           const LepidaSwarm *swarm) {
  const double time = lepida_swarm_step_time(swarm);
  const LepidaValue *value = &behavior->values[LEPIDA_TARGET_NODE];
  *target = (LepidaTarget){behavior, index, .to_world = lepida_swarm_to_world(swarm, time),
                           .from_world = lepida_swarm_from_world(swarm, time)};
  if (lepida_value_as(value, &lepida_weak_reference_type)) {
    const LepidaSwarm *other = target_swarm(behavior, swarm);
    target->swarm = other ? other->scratch.as_target : NULL;
    return target->swarm && target->swarm->count > 0;
  }
  const LepidaRecord *node = (const LepidaRecord *)value->resource;
  if (!node || (lepida_node_was_removed(node, lepida_swarm_last_step_ticks(swarm)) &&
                !is_in_scene(node, swarm))) {
    return false;
  }
  target->point = glms_vec3(lepida_node_transform(node, time).col[3]);
  return true;
}

// Returns whether any row has a target within the radius.
static bool find_targets(const LepidaTarget *target, const LepidaRows *rows,
                         LepidaTargetBlock *block) {
  const LepidaTargetKernels *kernels = lepida_target_kernels(rows->simd);
  const LepidaTargetPoints *points = target->swarm;
  kernels->begin(block, lepida_vec3_columns(&rows->swarm->columns, LEPIDA_POSITION, rows->block),
                 target->to_world);
  if (points && points->has_tree) {
    for (size_t i = 0; i < block->count; i++) {
      const vec3s from = lepida_vec3_block_at(&block->positions, i);
      const vec3s *found = lepida_target_points_search(points, from.raw, block->squared[i]);
      if (found) {
        lepida_vec3_block_store(&block->offsets, i, glms_vec3_sub(*found, from));
        block->squared[i] = glms_vec3_distance2(*found, from);
      }
    }
  } else {
    kernels->find_nearest(block, points ? points->points : &target->point,
                          points ? points->count : 1);
  }
  const float limit = block->radius * block->radius;
  for (size_t i = 0; i < block->count; i++) {
    if (block->squared[i] < limit) {
      return true;
    }
  }
  return false;
}

static void sample(const LepidaTarget *target, const LepidaRows *rows, int property,
                   float (*values)[LEPIDA_BLOCK]) {
  const LepidaBehaviorKind kind = lepida_behavior_type(target->record)->kind;
  lepida_rows_sample(rows, target->record, property,
                     lepida_behavior_stream(kind, target->index, property), values);
}

static void sample_speeds(const LepidaTarget *target, const LepidaRows *rows, float flight_factor,
                          LepidaTargetBlock *block) {
  if (lepida_record_has(target->record, LEPIDA_TARGET_SPEED)) {
    sample(target, rows, LEPIDA_TARGET_SPEED, &block->speeds);
  } else if (block->has_flight) {
    lepida_flight_sample(rows, LEPIDA_FLIGHT_SPEED, &block->speeds);
    for (size_t i = 0; i < block->count; i++) {
      block->speeds[i] *= flight_factor;
    }
  } else {
    lepida_sampling_kernels(rows->simd)->fill(block->speeds, block->count, DEFAULT_SPEED);
  }
}

static void raise_alarm(LepidaSwarm *swarm, LepidaBlock block, const float *alarms,
                        LepidaFormationPull *pull) {
  float *startle = swarm->columns.floats[LEPIDA_COLUMN_STARTLE];
  for (size_t i = 0; startle && i < block.count; i++) {
    startle[block.first + i] = LEPIDA_MAX(startle[block.first + i], alarms[i]);
  }
  for (size_t i = 0; pull && i < block.count; i++) {
    pull->hover[i] *= 1 - LEPIDA_MIN(4 * alarms[i], 1);
  }
}

void lepida_target_steer(const LepidaTarget *target, LepidaSwarm *swarm, const LepidaRows *rows,
                         LepidaFormationPull *pull, LepidaVec3Block *next) {
  const LepidaRecord *record = target->record;
  const bool avoids = lepida_behavior_type(record)->kind == LEPIDA_BEHAVIOR_AVOID;
  LepidaTargetBlock block; // too large to clear
  block.count = rows->block.count;
  block.dt = (float)lepida_swarm_dt(swarm);
  block.has_flight = lepida_swarm_flight(swarm);
  block.from_world = target->from_world;
  block.radius = lepida_record_has(record, LEPIDA_TARGET_RADIUS)
                     ? (float)lepida_record_number(record, LEPIDA_TARGET_RADIUS, rows->time)
                     : UNLIMITED_RADIUS;
  if (!find_targets(target, rows, &block)) {
    return;
  }
  sample(target, rows, LEPIDA_TARGET_STRENGTH, &block.strengths);
  sample_speeds(target, rows, avoids ? FLEEING_FACTOR : FOLLOWING_FACTOR, &block);
  if (avoids) {
    float alarms[LEPIDA_BLOCK];
    lepida_target_kernels(rows->simd)->flee(&block, next, alarms);
    raise_alarm(swarm, rows->block, alarms, pull);
  } else {
    block.distance = (float)lepida_record_number(record, LEPIDA_FOLLOW_DISTANCE, rows->time);
    lepida_target_kernels(rows->simd)->arrive(&block, next);
  }
}
