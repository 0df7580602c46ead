#include "particles/state/trajectories.h"

LepidaTrajectory *lepida_trajectories_find(const LepidaTrajectories *trajectories,
                                           const LepidaRecord *record) {
  for (size_t i = 0; i < trajectories->count; i++) {
    if (trajectories->items[i].serial == record->resource.serial) {
      return &trajectories->items[i];
    }
  }
  return NULL;
}

static bool have_same_axes(mat4s a, mat4s b) {
  return glms_vec4_eqv(a.col[0], b.col[0]) && glms_vec4_eqv(a.col[1], b.col[1]) &&
         glms_vec4_eqv(a.col[2], b.col[2]);
}

bool lepida_transforms_equal(mat4s a, mat4s b) {
  return have_same_axes(a, b) && glms_vec4_eqv(a.col[3], b.col[3]);
}

bool lepida_placements_equal(const LepidaPlacement *a, const LepidaPlacement *b) {
  return lepida_transforms_equal(a->transform, b->transform) && glms_vec3_eqv(a->size, b->size);
}

static mat4s blend_axes(mat4s a, mat4s b, float t) {
  mat4s shears[2];
  const LepidaTrs from = lepida_transform_decompose(a, &shears[0]);
  const LepidaTrs to = lepida_transform_decompose(b, &shears[1]);
  for (int i = 0; i < 3; i++) {
    shears[0].col[i] = glms_vec4_lerp(shears[0].col[i], shears[1].col[i], t);
  }
  const LepidaTrs trs = {.rotation = glms_quat_nlerp(from.rotation, to.rotation, t),
                         .scale = glms_vec3_lerp(from.scale, to.scale, t)};
  return glms_mat4_mul(lepida_trs_matrix(trs), shears[0]);
}

LepidaPlacement lepida_placement_blend(const LepidaPlacement *a, const LepidaPlacement *b,
                                       float t) {
  LepidaPlacement result = {a->transform, glms_vec3_lerp(a->size, b->size, t)};
  if (!have_same_axes(a->transform, b->transform)) {
    result.transform = blend_axes(a->transform, b->transform, t);
  }
  result.transform.col[3] = glms_vec4_lerp(a->transform.col[3], b->transform.col[3], t);
  return result;
}

vec3s lepida_mesh_extent(const LepidaMesh *mesh) {
  return mesh ? glms_vec3_maxv(glms_vec3_negate(mesh->bounds.min), mesh->bounds.max)
              : glms_vec3_zero();
}

static void reset_trajectories(void *part) {
  LepidaTrajectories *trajectories = part;
  *trajectories = (LepidaTrajectories){.items = trajectories->items};
}

static void serialize_placement(LepidaPlacement *placement, const char *name,
                                LepidaSerializer *serializer) {
  lepida_serialize_begin(serializer, name);
  LEPIDA_FLOATS(serializer, "transform", placement->transform);
  LEPIDA_FLOATS(serializer, "size", placement->size);
  lepida_serialize_end(serializer);
}

static void serialize_trajectory(LepidaTrajectory *trajectory, LepidaSerializer *serializer) {
  lepida_serialize_serial(serializer, "of", &trajectory->serial);
  serialize_placement(&trajectory->steps[0], "previous_step", serializer);
  serialize_placement(&trajectory->steps[1], "step", serializer);
  serialize_placement(&trajectory->steps[2], "next_step", serializer);
  serialize_placement(&trajectory->options, "options", serializer);
  serialize_placement(&trajectory->current, "current", serializer);
  serialize_placement(&trajectory->move.from, "move_from", serializer);
  serialize_placement(&trajectory->move.to, "move_to", serializer);
  LEPIDA_FIELD(serializer, "move_start", trajectory->move.start);
  LEPIDA_FIELD(serializer, "move_end", trajectory->move.end);
  LEPIDA_FIELD(serializer, "move_speed", trajectory->move.speed);
  LEPIDA_FIELD(serializer, "is_sudden", trajectory->move.is_sudden);
  LEPIDA_FIELD(serializer, "first_time", trajectory->first_time);
  LEPIDA_FIELD(serializer, "sudden_until", trajectory->sudden_until);
  LEPIDA_FIELD(serializer, "has_moved", trajectory->has_moved);
  LEPIDA_FIELD(serializer, "by_host", trajectory->by_host);
  LEPIDA_FIELD(serializer, "has_jumped", trajectory->has_jumped);
}

static bool serialize_trajectories(void *part, LepidaSerializer *serializer, LepidaError *error) {
  LepidaTrajectories *trajectories = part;
  LEPIDA_FIELD(serializer, "time", trajectories->time);
  LEPIDA_FIELD(serializer, "was_teleported", trajectories->was_teleported);
  if (!LEPIDA_SERIALIZE_ARRAY(serializer, "trajectory", trajectories->items, trajectories->count,
                              error)) {
    return false;
  }
  for (size_t i = 0; i < trajectories->count; i++) {
    lepida_serialize_begin(serializer, "trajectory");
    serialize_trajectory(&trajectories->items[i], serializer);
    lepida_serialize_end(serializer);
  }
  return true;
}

static void free_trajectories(void *part) {
  lepida_free(((LepidaTrajectories *)part)->items);
}

const LepidaStateHooks lepida_trajectories_hooks = {reset_trajectories, serialize_trajectories,
                                                    free_trajectories};
