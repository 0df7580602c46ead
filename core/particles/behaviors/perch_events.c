#include "particles/behaviors/perch_events.h"

#include "particles/behaviors/perch_slots.h"
#include "particles/emit/sub_emitters.h"
#include "particles/state/row_sampling.h"

static const unsigned PERCH_KINDS = 1U << LEPIDA_EVENT_LANDING | 1U << LEPIDA_EVENT_TAKEOFF;

static unsigned wanted_kinds(const LepidaSwarm *swarm) {
  double rates[LEPIDA_MAX_SUB_EMITTERS];
  return (swarm->events.callback_kinds | lepida_sub_emitters_kinds(swarm, rates)) & PERCH_KINDS;
}

// Returns the perch that a row rests on, counting from 1; or 0.
static uint8_t perch_number(const LepidaColumns *columns, size_t row) {
  const bool rests = columns->floats[LEPIDA_PERCH_STATE] &&
                     columns->floats[LEPIDA_FLIGHT_STATE][row] == LEPIDA_STATE_RESTING;
  return rests ? (uint8_t)fminf(fmaxf(columns->floats[LEPIDA_COLUMN_PERCH][row], 1), UINT8_MAX) : 0;
}

bool lepida_perch_events_begin(LepidaSwarm *swarm, LepidaError *error) {
  const LepidaColumns *columns = &swarm->columns;
  LepidaEvents *events = &swarm->events;
  events->perched_rows = 0;
  if (!columns->floats[LEPIDA_PERCH_STATE] || wanted_kinds(swarm) == 0) {
    return true;
  }
  if (!LEPIDA_RESERVE(events->perched, columns->rows, error)) {
    return false;
  }
  for (size_t row = 0; row < columns->rows; row++) {
    events->perched[row] = perch_number(columns, row);
  }
  events->perched_rows = columns->rows;
  lepida_value_assign(&events->behaviors, swarm->record.values[LEPIDA_SWARM_BEHAVIORS]);
  return true;
}

// The particle's up axis stands for the perch's normal.
static vec3s up_axis(const LepidaColumns *columns, size_t row) {
  const vec3s up = {{0, 1, 0}};
  if (!columns->floats[LEPIDA_FLIGHT_STATE]) {
    return up;
  }
  const vec4s q = lepida_columns_vec4(columns, LEPIDA_COLUMN_POSTURE, row);
  return glms_quat_rotatev((versors){{q.x, q.y, q.z, q.w}}, up);
}

static LepidaEvent make_event(const LepidaSwarm *swarm, size_t row, int kind, mat4s to_world) {
  const LepidaColumns *columns = &swarm->columns;
  const double time = lepida_swarm_step_time(swarm);
  float speed_factor[LEPIDA_BLOCK];
  lepida_rows_over_life(&(LepidaRows){swarm, {.first = row, .count = 1}, LEPIDA_SIMD_SCALAR, time},
                        LEPIDA_OVER_LIFE_SPEED, &speed_factor);
  const vec3s velocity = lepida_transform_vector(
      to_world, glms_vec3_scale(lepida_columns_vec3(columns, LEPIDA_VELOCITY, row), *speed_factor));
  const vec3s up = up_axis(columns, row);
  return (LepidaEvent){
      .id = columns->id[row],
      .time = time,
      .kind = kind,
      .perch = LEPIDA_MAX(perch_number(columns, row), swarm->events.perched[row]),
      .position =
          lepida_transform_point(to_world, lepida_columns_vec3(columns, LEPIDA_POSITION, row)),
      .velocity = velocity,
      .normal = lepida_normalize_or(glms_mat3_mulv(lepida_normal_matrix(to_world), up), up),
      .rebound = velocity,
      .color = lepida_columns_vec4(columns, LEPIDA_COLOR, row),
      .size = columns->floats[LEPIDA_SIZE][row],
      .normalized_age = (float)lepida_swarm_normalized_age(swarm, row, time),
  };
}

bool lepida_perch_events_gather(LepidaSwarm *swarm, LepidaError *error) {
  LepidaEvents *events = &swarm->events;
  if (events->perched_rows == 0) {
    return true;
  }
  const unsigned kinds = wanted_kinds(swarm);
  const mat4s to_world = lepida_swarm_to_world(swarm, lepida_swarm_step_time(swarm));
  for (size_t row = 0; row < events->perched_rows; row++) {
    const bool rests = perch_number(&swarm->columns, row) > 0;
    const int kind = rests ? LEPIDA_EVENT_LANDING : LEPIDA_EVENT_TAKEOFF;
    if (rests == (events->perched[row] > 0) || !(kinds >> kind & 1) ||
        !lepida_columns_alive(&swarm->columns, row)) {
      continue;
    }
    if (!LEPIDA_RESERVE(events->items, events->count + 1, error)) {
      return false;
    }
    events->items[events->count++] = make_event(swarm, row, kind, to_world);
  }
  return true;
}

const LepidaRecord *lepida_event_perch(const LepidaSwarm *swarm, const LepidaEvent *event) {
  const LepidaList *list = lepida_value_as(&swarm->events.behaviors, &lepida_list_type);
  int number = 0;
  for (size_t i = 0; i < lepida_list_count(list); i++) {
    const LepidaRecord *behavior = lepida_list_resource(list, i);
    if (lepida_behavior_type(behavior)->kind == LEPIDA_BEHAVIOR_PERCH && ++number == event->perch) {
      return lepida_record_resource(behavior, LEPIDA_PERCH_ON);
    }
  }
  return NULL;
}
