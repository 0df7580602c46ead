#include "particles/change.h"

#include "particles/behaviors/flier.h"
#include "particles/collision/collision.h"
#include "particles/collision/contact.h"
#include "particles/custom.h"
#include "particles/heading.h"
#include "particles/pose.h"
#include "particles/spin.h"
#include "particles/traits.h"
#include "particles/variation.h"

LepidaNumbers *lepida_numbers_new(int option, int width, size_t count, LepidaError *error) {
  static const LepidaType type = {.name = "numbers", .family = "numbers"};
  LepidaNumbers *numbers = lepida_resource_new(
      &type, sizeof *numbers + count * (size_t)width * sizeof *numbers->lanes, error);
  if (numbers) {
    *numbers = (LepidaNumbers){numbers->resource, option, width, count};
  }
  return numbers;
}

typedef struct Target {
  LepidaSwarm *swarm;
  const LepidaChange *change;
  size_t row;
  size_t rank; // among the living
} Target;

// When a change is replayed after an edit, there may be more particles than numbers.
static bool is_changed(const Target *target) {
  const LepidaNumbers *numbers = target->change->numbers;
  return lepida_columns_alive(&target->swarm->columns, target->row) &&
         (!numbers || target->rank < numbers->count);
}

static void read_numbers(const Target *target, double lanes[4]) {
  const LepidaNumbers *numbers = target->change->numbers;
  for (int lane = 0; lane < 4; lane++) {
    lanes[lane] =
        lane < numbers->width ? numbers->lanes[target->rank * (size_t)numbers->width + lane] : 1;
  }
}

static bool read_option(const Target *target, int option, vec4s *value) {
  if (!target->change->numbers || target->change->numbers->option != option) {
    return lepida_trait_sample(target->swarm, target->change->options, option, 0,
                               target->swarm->columns.id[target->row], value);
  }
  double lanes[4];
  read_numbers(target, lanes);
  *value = glms_vec4(lepida_vec3(lanes), (float)lanes[3]);
  return true;
}

static void change_age(const Target *target) {
  const LepidaChange *change = target->change;
  double lanes[4] = {change->options->values[LEPIDA_SET_AGE].lanes[0]};
  if (change->numbers) {
    read_numbers(target, lanes);
  }
  target->swarm->columns.birth[target->row] = lepida_seconds(target->swarm->now) - lanes[0];
}

// What the script sets is the rotation now, and a new spin or age carries on from the one it has.
static void change_traits(const Target *target) {
  LepidaColumns *columns = &target->swarm->columns;
  const LepidaRecord *options = target->change->options;
  const double now = lepida_seconds(target->swarm->now);
  const bool turns =
      columns->floats[LEPIDA_SPIN] &&
      (lepida_record_has(options, LEPIDA_TRAIT_ROTATION) ||
       lepida_record_has(options, LEPIDA_TRAIT_SPIN) || lepida_record_has(options, LEPIDA_SET_AGE));
  versors rotation = turns ? lepida_spin_rotation(columns, target->row, now) : glms_quat_identity();
  for (int trait = 0; trait <= LEPIDA_TRAIT_SPIN; trait++) {
    vec4s value;
    if (trait != LEPIDA_TRAIT_SPEED && read_option(target, trait, &value)) {
      lepida_trait_store(columns, trait, target->row, value);
      rotation = trait == LEPIDA_TRAIT_ROTATION ? lepida_rotation(glms_vec3(value)) : rotation;
    }
  }
  if (lepida_record_has(options, LEPIDA_SET_AGE)) {
    change_age(target);
  }
  if (turns) {
    lepida_spin_set(columns, target->row, now, rotation, lepida_spin_of(columns, target->row));
  }
}

static void change_custom(const Target *target) {
  const LepidaList *custom = lepida_record_resource(target->change->options, LEPIDA_TRAIT_CUSTOM);
  if (custom && target->change->numbers) {
    double lanes[4];
    read_numbers(target, lanes);
    lepida_custom_assign(target->swarm,
                         lepida_custom_find(target->swarm, custom->items[0].name->characters),
                         target->row, lanes);
  } else {
    lepida_custom_override(target->swarm, custom, target->row, 1, false);
  }
}

// The stored position is the step's. What the script sees and sets is where it is drawn.
static void change_motion(const Target *target, vec3s drawn, float lift, float pace) {
  LepidaColumns *columns = &target->swarm->columns;
  const mat4s from_world = target->change->from_world;
  const size_t row = target->row;
  const float remainder = lepida_swarm_remainder(target->swarm);
  const float per_pace = pace > 1e-6F ? 1 / pace : 1;
  const vec3s old = lepida_contact_velocity(columns, row, remainder);
  vec3s velocity = old;
  vec4s given;
  if (read_option(target, LEPIDA_TRAIT_POSITION, &given)) {
    drawn = lepida_transform_point(from_world, glms_vec3(given));
    lepida_trail_restart(target->swarm, row, drawn);
  }
  if (read_option(target, LEPIDA_TRAIT_VELOCITY, &given)) {
    velocity = glms_vec3_scale(lepida_transform_vector(from_world, glms_vec3(given)), per_pace);
  } else if (read_option(target, LEPIDA_TRAIT_SPEED, &given)) {
    const vec3s heading = glms_vec3_normalize(lepida_columns_vec3(columns, LEPIDA_HEADING, row));
    velocity = glms_vec3_scale(lepida_direction(old, heading), given.x * per_pace);
  }
  drawn.y -= lift;
  lepida_heading_remember_row(columns, row, old);
  lepida_columns_store(columns, LEPIDA_VELOCITY, row, velocity.raw, 3);
  lepida_columns_store(columns, LEPIDA_POSITION, row,
                       glms_vec3_muladds(velocity, -pace * remainder, drawn).raw, 3);
}

// Age and lifetime bear on motion only through a curve of speed over life.
static bool changes_motion(const LepidaSwarm *swarm, const LepidaRecord *options) {
  const LepidaRecord *over_life = lepida_record_resource(&swarm->record, LEPIDA_SWARM_OVER_LIFE);
  return lepida_record_has(options, LEPIDA_TRAIT_POSITION) ||
         lepida_record_has(options, LEPIDA_TRAIT_VELOCITY) ||
         lepida_record_has(options, LEPIDA_TRAIT_SPEED) ||
         ((lepida_record_has(options, LEPIDA_TRAIT_LIFETIME) ||
           lepida_record_has(options, LEPIDA_SET_AGE)) &&
          lepida_value_has_curve(&over_life->values[LEPIDA_OVER_LIFE_SPEED]));
}

// Leaves the target at the block's end. `obstacles` is NULL if the motion stays as it is.
static void change_block(Target *target, LepidaBlock block, const LepidaObstacles *obstacles,
                         LepidaSimd simd) {
  LepidaSwarm *swarm = target->swarm;
  Target mover = *target;
  LepidaPoses poses;
  if (obstacles) {
    lepida_swarm_locate(swarm, block, simd, &poses);
  }
  for (; target->row < block.first + block.count; target->row++) {
    if (is_changed(target)) {
      change_traits(target);
      change_custom(target);
      target->rank++;
    }
  }
  if (!obstacles) {
    return;
  }
  float pace[LEPIDA_BLOCK];
  lepida_rows_over_life(&(LepidaRows){swarm, block, simd, lepida_swarm_step_time(swarm)},
                        LEPIDA_OVER_LIFE_SPEED, &pace);
  for (size_t i = 0; i < block.count; i++, mover.row++) {
    if (is_changed(&mover)) {
      change_motion(&mover, lepida_pose_vec3(((const LepidaPoses *)&poses)->position, i),
                    lepida_swarm_flight(swarm) ? poses.lift[i] : 0, pace[i]);
      mover.rank++;
    }
  }
  lepida_collision_reconsider(swarm, obstacles, block, simd, lepida_swarm_remainder(swarm));
}

bool lepida_change_apply(LepidaSwarm *swarm, const LepidaChange *change, size_t first, size_t count,
                         LepidaSimd simd, LepidaError *error) {
  const LepidaRecord *options = change->options;
  const int listed = change->numbers ? change->numbers->option : -1;
  const bool moves = changes_motion(swarm, options);
  LepidaObstacles obstacles;
  if (!lepida_custom_prepare(swarm, lepida_record_resource(options, LEPIDA_TRAIT_CUSTOM), error) ||
      !lepida_traits_prepare(swarm, options, listed, error) ||
      (moves && !lepida_obstacles_prepare(&obstacles, swarm, error))) {
    return false;
  }
  swarm->mortal |= lepida_record_has(options, LEPIDA_TRAIT_LIFETIME);
  for (Target target = {swarm, change, first}; target.row < first + count;) {
    const LepidaBlock block = {.first = target.row,
                               .count = LEPIDA_MIN(first + count - target.row, LEPIDA_BLOCK)};
    change_block(&target, block, moves ? &obstacles : NULL, simd);
  }
  return true;
}
