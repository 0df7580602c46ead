#include "particles/behaviors/perch_slots.h"

// A particle takes the nearest valid slot of this many random ones, or retries in about a second.
enum { CANDIDATES = 8 };
static const float APPROACH_TIMEOUT = 12; // seconds in which it must reach the slot

int lepida_perch_objects(const LepidaSwarm *swarm,
                         const LepidaRecord *objects[LEPIDA_MAX_BEHAVIORS]) {
  const LepidaList *list = lepida_swarm_option(swarm, LEPIDA_SWARM_BEHAVIORS);
  int count = 0;
  for (size_t i = 0; i < lepida_list_count(list); i++) {
    const LepidaRecord *behavior = lepida_list_resource(list, i);
    if (lepida_behavior_type(behavior)->kind == LEPIDA_BEHAVIOR_PERCH) {
      objects[count++] = lepida_record_resource(behavior, LEPIDA_PERCH_ON);
    }
  }
  return count;
}

bool lepida_perch_prepare(LepidaPerch *perch, int index, const LepidaSwarm *swarm,
                          LepidaError *error) {
  const LepidaRecord *object = lepida_record_resource(&perch->record, LEPIDA_PERCH_ON);
  const LepidaTrajectory *trajectory = lepida_trajectories_find(&swarm->trajectories, object);
  perch->index = index;
  for (int end = 0; end < 2; end++) {
    const double time = lepida_seconds((swarm->clock.step + end) * swarm->clock.config.step_ticks);
    if (!lepida_surface_prepare(&perch->surfaces[end], NULL, object, time, swarm->scene_context,
                                error)) {
      return lepida_fail_prefixed(error, "behavior.perch: ");
    }
    perch->transforms[end] = trajectory ? trajectory->steps[1 + end].transform
                                        : lepida_swarm_place_object(swarm, object, time).transform;
    perch->normal_matrices[end] = lepida_normal_matrix(perch->transforms[end]);
  }
  return lepida_surface_build_cdf(&perch->surfaces[0], perch->transforms[0], error);
}

bool lepida_perch_read_slot(const LepidaPerch *perch, const LepidaColumns *columns, size_t row,
                            LepidaSurfacePoint *point) {
  float *const *weights = &columns->floats[LEPIDA_COLUMN_SLOT_WEIGHTS];
  *point = (LepidaSurfacePoint){(uint32_t)columns->floats[LEPIDA_COLUMN_SLOT_TRIANGLE][row],
                                {weights[0][row], weights[1][row]}};
  return point->triangle < perch->surfaces[0].base_mesh->triangle_count;
}

LepidaSurfaceSample lepida_perch_sample(const LepidaPerch *perch, LepidaSurfacePoint point,
                                        int end) {
  const LepidaSurfaceSample local = lepida_surface_deform(&perch->surfaces[end], point);
  return (LepidaSurfaceSample){
      lepida_transform_point(perch->transforms[end], local.position),
      lepida_normalize_or(glms_mat3_mulv(perch->normal_matrices[end], local.normal), local.normal)};
}

static vec3s slot_position(const LepidaPerch *perch, LepidaSurfacePoint point) {
  return lepida_transform_point(perch->transforms[0],
                                lepida_surface_position(&perch->surfaces[0], point));
}

// Cells are two spacings wide, so every slot within one spacing of a point is in one of the cells
// at the eight corners of a box around it.
static uint32_t *bucket_at(const LepidaPerch *perch, vec3s position) {
  LepidaKey key = 0;
  for (int axis = 0; axis < 3; axis++) {
    const double cell = floor((double)position.raw[axis] / (2 * perch->spacing));
    key = lepida_key(key, fabs(cell) < 1e18 ? (uint64_t)(int64_t)cell : 0);
  }
  return &perch->buckets[key & perch->mask];
}

static void insert_slot(LepidaPerch *perch, vec3s position) {
  uint32_t *bucket = bucket_at(perch, position);
  perch->slots[perch->slot_count] = (LepidaPerchSlot){position, *bucket};
  *bucket = ++perch->slot_count;
}

static bool is_free(const LepidaPerch *perch, vec3s position) {
  for (int corner = 0; corner < 8; corner++) {
    const vec3s signs = {{corner & 1 ? 1 : -1, corner & 2 ? 1 : -1, corner & 4 ? 1 : -1}};
    uint32_t number = *bucket_at(perch, glms_vec3_muladds(signs, perch->spacing, position));
    for (; number > 0; number = perch->slots[number - 1].next) {
      if (glms_vec3_distance(perch->slots[number - 1].position, position) < perch->spacing) {
        return false;
      }
    }
  }
  return true;
}

static bool has_slot(const LepidaPerch *perch, const LepidaColumns *columns, size_t row) {
  return columns->floats[LEPIDA_COLUMN_PERCH][row] == (float)(perch->index + 1) &&
         lepida_columns_alive(columns, row);
}

static bool build_grid(LepidaPerch *perch, LepidaPerch *const *perches, int count,
                       const LepidaColumns *columns, LepidaError *error) {
  size_t buckets = 64;
  while (buckets < columns->rows) {
    buckets *= 2;
  }
  if (!LEPIDA_RESERVE(perch->buckets, buckets, error) ||
      !LEPIDA_RESERVE(perch->slots, columns->rows, error)) {
    return false;
  }
  memset(perch->buckets, 0, buckets * sizeof *perch->buckets);
  perch->mask = (uint32_t)(buckets - 1);
  perch->slot_count = 0;
  const float spacing = lepida_record_has(&perch->record, LEPIDA_PERCH_SPACING)
                            ? (float)lepida_record_number(&perch->record, LEPIDA_PERCH_SPACING, 0)
                            : lepida_columns_max_size(columns);
  perch->spacing = fmaxf(spacing, 1e-9F);
  for (size_t row = 0; row < columns->rows; row++) {
    LepidaSurfacePoint point;
    const int index = (int)columns->floats[LEPIDA_COLUMN_PERCH][row] - 1;
    if (index >= 0 && index < count && lepida_columns_alive(columns, row) &&
        lepida_perch_read_slot(perches[index], columns, row, &point)) {
      insert_slot(perch, slot_position(perches[index], point));
    }
  }
  return true;
}

// The constraints on a new slot, and the reaction to a threat, at the swarm's step.
typedef struct Rules {
  float min_normal_y; // from `max_slope`
  float distance;     // to keep from the threats
  float wave_radius, wave_speed;
  size_t threat_count;
  vec3s threats[LEPIDA_MAX_THREATS];
} Rules;

static float number_or(const LepidaPerch *perch, int property, double time, float fallback) {
  return lepida_record_has(&perch->record, property)
             ? (float)lepida_record_number(&perch->record, property, time)
             : fallback;
}

static Rules rules_of(const LepidaPerch *perch, const LepidaSwarm *swarm) {
  const double time = lepida_swarm_step_time(swarm);
  const LepidaList *nodes = lepida_record_resource(&perch->record, LEPIDA_PERCH_STARTLED_BY);
  const double slope = lepida_record_number(&perch->record, LEPIDA_PERCH_MAX_SLOPE, time);
  const float size = lepida_list_count(nodes) > 0 ? lepida_columns_max_size(&swarm->columns) : 0;
  const float unit = size > 0 ? glm_clamp(1, 2 * size, 10 * size) : 1;
  Rules rules = {
      .min_normal_y = (float)lepida_cosine(slope / 360) - 1e-6F,
      .distance = number_or(perch, LEPIDA_PERCH_STARTLE_DISTANCE, time, unit),
      .wave_radius = number_or(perch, LEPIDA_PERCH_WAVE_RADIUS, time, 4 * unit),
      .wave_speed = number_or(perch, LEPIDA_PERCH_WAVE_SPEED, time, 4 * unit),
      .threat_count = lepida_list_count(nodes),
  };
  for (size_t i = 0; i < rules.threat_count; i++) {
    const mat4s transform = lepida_node_transform(lepida_list_resource(nodes, i), time);
    rules.threats[i] =
        lepida_transform_point(lepida_swarm_from_world(swarm, time), glms_vec3(transform.col[3]));
  }
  return rules;
}

static void check_threat(const LepidaPerch *perch, const Rules *rules, vec3s threat,
                         LepidaSwarm *swarm) {
  const LepidaColumns *columns = &swarm->columns;
  const float distance = rules->distance;
  for (size_t row = 0; row < columns->rows; row++) {
    if (has_slot(perch, columns, row) &&
        columns->floats[LEPIDA_FLIGHT_STATE][row] >= LEPIDA_STATE_LANDING &&
        glms_vec3_distance(lepida_columns_vec3(columns, LEPIDA_POSITION, row), threat) < distance) {
      const float radius = fmaxf(rules->wave_radius, distance);
      lepida_flight_startle(swarm, (LepidaBlock){.count = columns->rows},
                            (LepidaStartleWave){threat, radius, rules->wave_speed});
      return;
    }
  }
}

// A slot must face the particle, which would otherwise approach it through the mesh.
static bool is_valid(const Rules *rules, LepidaSurfaceSample slot, vec3s particle) {
  bool ok = slot.normal.y >= rules->min_normal_y &&
            glms_vec3_dot(slot.normal, glms_vec3_sub(particle, slot.position)) > 0;
  for (size_t i = 0; i < rules->threat_count; i++) {
    ok &= glms_vec3_distance(slot.position, rules->threats[i]) > 1.25F * rules->distance;
  }
  return ok;
}

static void choose_slot(LepidaPerch *perch, const Rules *rules, LepidaColumns *columns, size_t row,
                        LepidaKey key) {
  const vec3s particle = lepida_columns_vec3(columns, LEPIDA_POSITION, row);
  LepidaSurfacePoint best = {0};
  float nearest = INFINITY;
  for (int i = 0; i < CANDIDATES; i++) {
    const LepidaSurfacePoint point = lepida_surface_pick(&perch->surfaces[0], lepida_key(key, i));
    const vec3s position = slot_position(perch, point);
    const float distance = glms_vec3_distance(position, particle);
    if (distance < nearest && is_free(perch, position) &&
        is_valid(rules, lepida_perch_sample(perch, point, 0), particle)) {
      best = point;
      nearest = distance;
    }
  }
  if (nearest == INFINITY) {
    columns->floats[LEPIDA_COLUMN_PERCH_TIMER][row] = 0.5F + lepida_random_float(key, CANDIDATES);
    return;
  }
  insert_slot(perch, slot_position(perch, best));
  const float state[] = {(float)(perch->index + 1), APPROACH_TIMEOUT, (float)best.triangle,
                         best.weights[0], best.weights[1]};
  lepida_columns_store(columns, LEPIDA_PERCH_STATE, row, state, LEPIDA_PERCH_COLUMNS);
}

bool lepida_perch_assign_slots(LepidaPerch *const *perches, int count, int index,
                               LepidaSwarm *swarm, LepidaError *error) {
  LepidaColumns *columns = &swarm->columns;
  LepidaPerch *perch = perches[index];
  const Rules rules = rules_of(perch, swarm);
  for (size_t i = 0; i < rules.threat_count; i++) {
    check_threat(perch, &rules, rules.threats[i], swarm);
  }
  const LepidaKey step_key = lepida_key(lepida_swarm_step_key(swarm), 0);
  bool has_grid = false;
  for (size_t row = 0; row < columns->rows; row++) {
    if (columns->floats[LEPIDA_COLUMN_PERCH_TIMER][row] != 0 ||
        columns->floats[LEPIDA_COLUMN_PERCH][row] != 0 || !lepida_columns_alive(columns, row)) {
      continue;
    }
    const LepidaKey key = lepida_key(step_key, columns->id[row]);
    if (key % (uint64_t)count == (uint64_t)perch->index) {
      if (!has_grid && !build_grid(perch, perches, count, columns, error)) {
        return false;
      }
      has_grid = true;
      choose_slot(perch, &rules, columns, row, key);
    }
  }
  return true;
}

void lepida_perch_finalize(LepidaRecord *record) {
  LepidaPerch *perch = (LepidaPerch *)record;
  lepida_surface_free(&perch->surfaces[0]);
  lepida_surface_free(&perch->surfaces[1]);
  lepida_free(perch->slots);
  lepida_free(perch->buckets);
}
