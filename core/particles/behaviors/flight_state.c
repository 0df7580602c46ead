#include "particles/behaviors/flight_state.h"

#include "particles/motion/heading.h"

const LepidaRecord *lepida_swarm_flight(const LepidaSwarm *swarm) {
  const LepidaList *list = lepida_swarm_option(swarm, LEPIDA_SWARM_BEHAVIORS);
  const bool has_columns = swarm->columns.floats[LEPIDA_FLIGHT_STATE];
  return has_columns ? lepida_behaviors_find(list, LEPIDA_BEHAVIOR_FLIGHT) : NULL;
}

void lepida_flight_spawn(LepidaSwarm *swarm, size_t row) {
  LepidaColumns *columns = &swarm->columns;
  const LepidaKey key =
      lepida_swarm_random_keys(swarm, columns->id[row], LEPIDA_STREAM_BEHAVIORS).key;
  const float yaw = lepida_random_float(key, 0);
  const LepidaQuaternion q =
      lepida_heading_rotation(lepida_columns_vec3(columns, LEPIDA_VELOCITY, row).raw,
                              (float[]){lepida_sine_float(yaw), 0, lepida_sine_float(yaw + 0.25F)});
  static const float zeros[LEPIDA_FLIGHT_COLUMNS];
  lepida_columns_store(columns, LEPIDA_FLIGHT_STATE, row, zeros, LEPIDA_FLIGHT_COLUMNS);
  columns->floats[LEPIDA_COLUMN_WING_PHASE][row] = lepida_random_float(key, 1);
  columns->floats[LEPIDA_COLUMN_GLIDE_TIMER][row] = 2 * lepida_random_float(key, 2);
  lepida_columns_store(columns, LEPIDA_COLUMN_POSTURE, row, (float[]){q.x, q.y, q.z, q.w}, 4);
  lepida_columns_store(columns, LEPIDA_COLUMN_NEXT_POSTURE, row, (float[]){q.x, q.y, q.z, q.w}, 4);
}

void lepida_flight_startle(LepidaSwarm *swarm, LepidaBlock rows, LepidaStartleWave wave) {
  float *delays = swarm->columns.floats[LEPIDA_COLUMN_STARTLE_DELAY];
  for (size_t row = rows.first; delays && row < rows.first + rows.count; row++) {
    const float distance = glms_vec3_distance(
        lepida_columns_vec3(&swarm->columns, LEPIDA_POSITION, row), wave.position);
    const float delay = LEPIDA_MAX(wave.delay + distance / wave.speed, 1e-6F);
    if (distance <= wave.radius && (delays[row] == 0 || delay < delays[row])) {
      delays[row] = delay;
    }
  }
}

static void read_state(const LepidaSwarm *swarm, LepidaBlock rows, float *target, size_t stride) {
  for (size_t i = 0; i < rows.count; i++) {
    target[i * stride] = swarm->columns.floats[LEPIDA_FLIGHT_STATE][rows.first + i];
  }
}

static void read_beat(const LepidaSwarm *swarm, LepidaBlock rows, float *target, size_t stride) {
  const float *phase = swarm->columns.floats[LEPIDA_COLUMN_WING_PHASE] + rows.first;
  const float *rate = swarm->columns.floats[LEPIDA_COLUMN_WING_RATE] + rows.first;
  const float elapsed = lepida_swarm_remainder(swarm);
  for (size_t i = 0; i < rows.count; i++) {
    target[i * stride] = (phase[i] + rate[i] * elapsed) * (float)LEPIDA_TAU;
  }
}

static void read_posture(const LepidaSwarm *swarm, int field, LepidaBlock rows, float *target,
                         size_t stride) {
  const float *now = swarm->columns.floats[LEPIDA_COLUMN_POSTURE + field] + rows.first;
  const float *next = swarm->columns.floats[LEPIDA_COLUMN_NEXT_POSTURE + field] + rows.first;
  const float t = lepida_swarm_remainder(swarm) / (float)lepida_swarm_dt(swarm);
  for (size_t i = 0; i < rows.count; i++) {
    target[i * stride] = now[i] + (next[i] - now[i]) * t;
  }
}

static void read_hold(const LepidaSwarm *swarm, LepidaBlock rows, float *target, size_t stride) {
  read_posture(swarm, LEPIDA_POSTURE_HOLD, rows, target, stride);
}

static void read_angle(const LepidaSwarm *swarm, LepidaBlock rows, float *target, size_t stride) {
  read_posture(swarm, LEPIDA_POSTURE_HOLD_ANGLE, rows, target, stride);
}

static const char *const state_names[] = {[LEPIDA_STATE_FLYING] = "flying",
                                          [LEPIDA_STATE_GLIDING] = "gliding",
                                          [LEPIDA_STATE_LANDING] = "landing",
                                          [LEPIDA_STATE_RESTING] = "resting"};

const LepidaBehaviorOutput lepida_flight_outputs[] = {
    {"state", LEPIDA_OUTPUT_ENUM, read_state, state_names},
    {"beat", LEPIDA_OUTPUT_CLOCK, read_beat},
    {"hold", LEPIDA_OUTPUT_CUSTOM, read_hold},
    {"hold_angle", LEPIDA_OUTPUT_CUSTOM, read_angle},
    {NULL},
};
