#include "particles/scripted_moves.h"

#include "particles/behaviors/perch.h"
#include "particles/collision/collision.h"
#include "particles/shapes/shape.h"

enum {
  MAX_SOURCES = LEPIDA_MAX_COLLIDERS + LEPIDA_MAX_BEHAVIORS + 1,
  MAX_SPREAD = LEPIDA_TICKS_PER_SECOND / 4,  // a longer frame is a seek, and no longer a frame
  MIN_SPREAD = LEPIDA_TICKS_PER_SECOND / 60, // in measuring a speed
};

// A move is sudden if it is faster than this, than its own diameter per second, and than this
// multiple of the move before.
static const float SUDDEN_SPEED = 30;
static const float SUDDEN_FACTOR = 4;

// A sudden move is a jump if it is longer than this and than its own diameter, or is a perch's.
static const float JUMP_DISTANCE = 4;

typedef struct Source {
  const LepidaRecord *record; // a collider or a node
  enum { COLLIDER, PERCH, EMITTER } role;
} Source;

static size_t list_sources(const LepidaSwarm *swarm, Source sources[MAX_SOURCES]) {
  const LepidaList *colliders = lepida_swarm_option(swarm, LEPIDA_SWARM_COLLIDERS);
  const LepidaRecord *objects[LEPIDA_MAX_BEHAVIORS];
  size_t count = 0;
  for (; count < lepida_list_count(colliders); count++) {
    sources[count] = (Source){lepida_list_resource(colliders, count), COLLIDER};
  }
  const int perch_count = lepida_perch_objects(swarm, objects);
  for (int i = 0; i < perch_count; i++) {
    sources[count++] = (Source){objects[i], PERCH};
  }
  const LepidaRecord *shape = lepida_swarm_option(swarm, LEPIDA_SWARM_SHAPE);
  if (shape && lepida_shape_node(shape)) {
    sources[count++] = (Source){lepida_shape_node(shape), EMITTER};
  }
  return count;
}

static LepidaPlacement from_options(const LepidaSwarm *swarm, Source source, LepidaTicks time) {
  return source.role == COLLIDER
             ? lepida_collider_placement(source.record, swarm, lepida_seconds(time))
             : lepida_swarm_place_object(swarm, source.record, lepida_seconds(time));
}

static LepidaTicks step_ticks_at(const LepidaSwarm *swarm, int offset) {
  return (swarm->clock.step + offset) * swarm->clock.config.step_ticks;
}

// Returns the placement at a time if no further move is made.
static LepidaPlacement with_move(const LepidaSwarm *swarm, Source source, const LepidaMove *move,
                                 LepidaTicks time) {
  const LepidaPlacement options = from_options(swarm, source, time);
  if (time >= move->end) {
    return options;
  }
  const double t = fmax((double)(time - move->start) / (double)(move->end - move->start), 0);
  LepidaPlacement result = lepida_placement_blend(&move->from, &move->to, (float)t);
  for (int i = 0; i < 4; i++) {
    const vec4s by_curves = glms_vec4_sub(options.transform.col[i], move->to.transform.col[i]);
    result.transform.col[i] = glms_vec4_add(result.transform.col[i], by_curves);
  }
  result.size = glms_vec3_add(result.size, glms_vec3_sub(options.size, move->to.size));
  return result;
}

// Returns the placement at the next step. A move that lasts for the whole advance is extrapolated.
static LepidaPlacement predict(const LepidaSwarm *swarm, Source source,
                               const LepidaTrajectory *trajectory) {
  const LepidaMove *move = &trajectory->move;
  const LepidaTicks next = step_ticks_at(swarm, 1);
  if (move->is_sudden || move->end < swarm->trajectories.time || move->end >= next) {
    return with_move(swarm, source, move, next);
  }
  // The path passes through the placement that is drawn, from a step that is not too near to it.
  const int base = 8 * (move->end - step_ticks_at(swarm, 0)) < swarm->clock.config.step_ticks;
  const LepidaTicks since = step_ticks_at(swarm, -base);
  const LepidaPlacement drawn = from_options(swarm, source, move->end);
  return lepida_placement_blend(&trajectory->steps[1 - base], &drawn,
                                (float)((double)(next - since) / (double)(move->end - since)));
}

static void notice_move(const LepidaSwarm *swarm, Source source, LepidaTrajectory *trajectory,
                        bool by_host) {
  const LepidaPlacement options = from_options(swarm, source, swarm->trajectories.time);
  if (!lepida_placements_equal(&options, &trajectory->options)) {
    trajectory->options = options;
    trajectory->has_moved = true;
    trajectory->by_host |= by_host;
  }
}

static vec3s axis_of(const LepidaPlacement *placement, int axis) {
  return glms_vec3_scale(glms_vec3(placement->transform.col[axis]), placement->size.raw[axis]);
}

// The move that was noticed, in world units.
typedef struct Measures {
  float distance; // roughly the farthest that a point of the surface moves
  float diameter, speed;
  bool is_sudden;
} Measures;

static Measures measure(const LepidaSwarm *swarm, const LepidaTrajectory *trajectory,
                        LepidaTicks duration) {
  const LepidaPlacement *a = &trajectory->current;
  const LepidaPlacement *b = &trajectory->options;
  float turn = 0;
  float radius = 0;
  for (int axis = 0; axis < 3; axis++) {
    turn = fmaxf(turn, glms_vec3_distance(axis_of(a, axis), axis_of(b, axis)));
    radius = fmaxf(radius, glms_vec3_norm(axis_of(a, axis)));
  }
  const LepidaTicks now = swarm->trajectories.time;
  const float scale = lepida_transform_max_scale(lepida_swarm_to_world(swarm, lepida_seconds(now)));
  const float shift =
      glms_vec3_distance(glms_vec3(a->transform.col[3]), glms_vec3(b->transform.col[3]));
  Measures result = {.distance = scale * (shift + turn), .diameter = 2 * scale * radius};
  result.speed = result.distance / (float)lepida_seconds(LEPIDA_MAX(duration, MIN_SPREAD));
  const LepidaMove *last = &trajectory->move;
  const bool goes_on = now <= last->end + (last->is_sudden ? 0 : MAX_SPREAD);
  result.is_sudden = result.speed > fmaxf(fmaxf(SUDDEN_SPEED, result.diameter),
                                          goes_on ? SUDDEN_FACTOR * last->speed : 0);
  return result;
}

// Spreads the move that was noticed over the time until `end`, unless it is a jump.
static void start_move(const LepidaSwarm *swarm, Source source, LepidaTrajectory *trajectory,
                       LepidaTicks end) {
  const LepidaTicks now = swarm->trajectories.time;
  LepidaMove *move = &trajectory->move;
  const Measures measures = measure(swarm, trajectory, end - now);
  const bool is_placed = now <= trajectory->first_time || swarm->trajectories.was_teleported;
  // A move from rest may be a single edit, which must not throw particles. If the motion goes on,
  // its next move gives them their velocity.
  const bool was_at_rest = now > LEPIDA_MAX(move->end, trajectory->first_time) + MAX_SPREAD;
  *move = (LepidaMove){.from = trajectory->current,
                       .to = trajectory->options,
                       .start = now,
                       .end = LEPIDA_MAX(end, move->end),
                       .speed = is_placed ? 0 : measures.speed,
                       .is_sudden = is_placed || measures.is_sudden};
  const bool is_far =
      source.role == PERCH || measures.distance > fmaxf(JUMP_DISTANCE, measures.diameter);
  if (is_placed || (move->is_sudden && is_far)) {
    move->from = move->to;
    trajectory->steps[0] = from_options(swarm, source, step_ticks_at(swarm, -1));
    trajectory->steps[1] = from_options(swarm, source, step_ticks_at(swarm, 0));
    trajectory->has_jumped = true;
  } else if (move->is_sudden || was_at_rest) {
    trajectory->sudden_until = move->end;
  }
  trajectory->has_moved = trajectory->by_host = false;
}

void lepida_moves_begin_frame(LepidaSwarm *swarm, LepidaTicks frame_end) {
  const LepidaTicks now = swarm->trajectories.time;
  Source sources[MAX_SOURCES];
  const size_t count = swarm->trajectories.count > 0 ? list_sources(swarm, sources) : 0;
  for (size_t i = 0; i < count; i++) {
    // The list may have been edited, and may hold one record twice.
    for (size_t j = 0; j < swarm->trajectories.count; j++) {
      LepidaTrajectory *trajectory = &swarm->trajectories.items[j];
      if (trajectory->serial != sources[i].record->resource.serial) {
        continue;
      }
      notice_move(swarm, sources[i], trajectory, true);
      if (trajectory->by_host && frame_end > now) {
        start_move(swarm, sources[i], trajectory, LEPIDA_MIN(frame_end, now + MAX_SPREAD));
      }
    }
  }
}

static LepidaTrajectory new_trajectory(const LepidaSwarm *swarm, Source source) {
  const LepidaTicks never = INT64_MIN / 2;
  LepidaTrajectory trajectory = {.serial = source.record->resource.serial,
                                 .options = from_options(swarm, source, swarm->clock.now),
                                 .move = {.start = never, .end = never},
                                 .first_time = swarm->clock.now,
                                 .sudden_until = never};
  trajectory.current = trajectory.options;
  for (int i = 0; i < 3; i++) {
    trajectory.steps[i] = from_options(swarm, source, step_ticks_at(swarm, i - 1));
  }
  return trajectory;
}

// Afterwards, the trajectories are those of the sources, in the same order.
static bool match_trajectories(LepidaSwarm *swarm, const Source *sources, size_t count,
                               LepidaError *error) {
  LepidaTrajectories *trajectories = &swarm->trajectories;
  for (size_t i = 0; i < count; i++) {
    size_t found = i;
    while (found < trajectories->count &&
           trajectories->items[found].serial != sources[i].record->resource.serial) {
      found++;
    }
    if (found == trajectories->count) {
      if (!LEPIDA_RESERVE(trajectories->items, found + 1, error)) {
        return false;
      }
      trajectories->items[trajectories->count++] = new_trajectory(swarm, sources[i]);
    }
    if (found != i) {
      const LepidaTrajectory other = trajectories->items[i];
      trajectories->items[i] = trajectories->items[found];
      trajectories->items[found] = other;
    }
  }
  trajectories->count = count;
  return true;
}

// What has turned out differently from the prediction of the coming step.
typedef struct Revision {
  LepidaSwarm *swarm;
  LepidaSimd simd;
  bool has_colliders, has_perches;
  int perch_count;
  mat4s corrections[LEPIDA_MAX_BEHAVIORS]; // from each perch's predicted placement to its new one
  LepidaColliderSet colliders;
} Revision;

static void revise_trajectory(Revision *revision, Source source, LepidaTrajectory *trajectory) {
  const LepidaPlacement next = predict(revision->swarm, source, trajectory);
  const bool differs = !lepida_placements_equal(&next, &trajectory->steps[2]);
  if (source.role == PERCH) {
    const mat4s predicted = trajectory->steps[2].transform;
    const bool follows = differs && !trajectory->has_jumped && isnormal(glms_mat4_det(predicted));
    revision->corrections[revision->perch_count++] =
        follows ? glms_mat4_mul(next.transform, glms_mat4_inv(predicted)) : glms_mat4_identity();
    revision->has_perches |= follows;
  } else if (source.role == COLLIDER) {
    revision->has_colliders |= differs || trajectory->has_jumped;
  }
  trajectory->steps[2] = next;
  trajectory->has_jumped = false;
}

static void revise_block(void *context, LepidaBlock block) {
  const Revision *revision = context;
  lepida_perches_follow(revision->swarm, revision->corrections, revision->perch_count, block,
                        revision->simd);
  if (revision->has_colliders) {
    lepida_collision_revise(revision->swarm, &revision->colliders, block, revision->simd);
  }
}

static bool revise_rows(Revision *revision, LepidaWorkers *workers, LepidaError *error) {
  LepidaSwarm *swarm = revision->swarm;
  if (revision->has_colliders && !(lepida_colliders_prepare(&revision->colliders, swarm, error) &&
                                   lepida_collision_allow_revision(&swarm->columns, error))) {
    return false;
  }
  if (revision->has_colliders || revision->has_perches) {
    lepida_workers_run(workers, swarm->columns.rows, revise_block, revision);
  }
  return true;
}

bool lepida_moves_begin_advance(LepidaSwarm *swarm, LepidaTicks until, LepidaWorkers *workers,
                                LepidaError *error) {
  LepidaTrajectories *trajectories = &swarm->trajectories;
  const bool advances = until > swarm->clock.now;
  Source sources[MAX_SOURCES];
  const size_t count = list_sources(swarm, sources);
  if (!match_trajectories(swarm, sources, count, error)) {
    return false;
  }
  trajectories->time = swarm->clock.now;
  for (size_t i = 0; i < count; i++) {
    notice_move(swarm, sources[i], &trajectories->items[i], false);
    if (advances && trajectories->items[i].has_moved) {
      start_move(swarm, sources[i], &trajectories->items[i], step_ticks_at(swarm, 1));
    }
  }
  if (!advances) {
    return true;
  }
  trajectories->time = until;
  trajectories->was_teleported = false;
  Revision revision; // too large to clear
  revision.swarm = swarm;
  revision.simd = lepida_workers_simd(workers);
  revision.has_colliders = revision.has_perches = false;
  revision.perch_count = 0;
  for (size_t i = 0; i < count; i++) {
    LepidaTrajectory *trajectory = &trajectories->items[i];
    revise_trajectory(&revision, sources[i], trajectory);
    trajectory->options = from_options(swarm, sources[i], until);
    trajectory->current = until < trajectory->move.end
                              ? with_move(swarm, sources[i], &trajectory->move, until)
                              : trajectory->options;
  }
  return revise_rows(&revision, workers, error);
}

void lepida_moves_step(LepidaSwarm *swarm, int64_t previous) {
  Source sources[MAX_SOURCES];
  const size_t count = swarm->trajectories.count > 0 ? list_sources(swarm, sources) : 0;
  const bool is_next = swarm->clock.step == previous + 1;
  for (size_t i = 0; i < LEPIDA_MIN(count, swarm->trajectories.count); i++) {
    LepidaTrajectory *trajectory = &swarm->trajectories.items[i];
    for (int j = 0; j < 2; j++) {
      trajectory->steps[j] =
          is_next ? trajectory->steps[j + 1]
                  : with_move(swarm, sources[i], &trajectory->move, step_ticks_at(swarm, j - 1));
    }
    trajectory->steps[2] = predict(swarm, sources[i], trajectory);
  }
}

// A move that has not begun is left out if it may turn out to be a jump.
static bool lags(const LepidaSwarm *swarm, const LepidaTrajectory *trajectory) {
  const LepidaTicks last_frame = trajectory->move.end - trajectory->move.start;
  return !lepida_transforms_equal(trajectory->options.transform, trajectory->current.transform) &&
         isnormal(glms_mat4_det(trajectory->current.transform)) &&
         !(trajectory->has_moved && measure(swarm, trajectory, last_frame).is_sudden);
}

void lepida_moves_attach_poses(const LepidaSwarm *swarm, LepidaBlock block, LepidaPoses *poses) {
  const LepidaColumns *columns = &swarm->columns;
  const LepidaRecord *objects[LEPIDA_MAX_BEHAVIORS];
  const int count = columns->floats[LEPIDA_PERCH_STATE] ? lepida_perch_objects(swarm, objects) : 0;
  for (int index = 0; index < count; index++) {
    const LepidaTrajectory *trajectory =
        lepida_trajectories_find(&swarm->trajectories, objects[index]);
    if (!trajectory || !lags(swarm, trajectory)) {
      continue;
    }
    const mat4s lag =
        glms_mat4_mul(trajectory->options.transform, glms_mat4_inv(trajectory->current.transform));
    for (size_t i = 0; i < block.count; i++) {
      if (lepida_perch_under(columns, block.first + i, count) == index) {
        const vec3s position = lepida_transform_point(
            lag, (vec3s){{poses->position[0][i], poses->position[1][i], poses->position[2][i]}});
        for (int axis = 0; axis < 3; axis++) {
          poses->position[axis][i] = position.raw[axis];
        }
      }
    }
  }
}
