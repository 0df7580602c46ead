#include "particles/appearance/pose.h"

#include "particles/behaviors/flight_kernels.h"
#include "particles/collision/contact.h"
#include "particles/scripted_moves.h"
#include "particles/state/row_sampling.h"

static int alignment_of(const LepidaSwarm *swarm) {
  return lepida_record_integer(&swarm->record, LEPIDA_SWARM_ALIGN);
}

static bool uses(const LepidaSwarm *swarm, int group, int index) {
  return !lepida_record_is_initial(lepida_swarm_option(swarm, group), index);
}

bool lepida_swarm_has_scales(const LepidaSwarm *swarm) {
  return swarm->columns.floats[LEPIDA_SCALE] || alignment_of(swarm) == LEPIDA_ALIGN_STRETCH ||
         uses(swarm, LEPIDA_SWARM_OVER_LIFE, LEPIDA_OVER_LIFE_SCALE);
}

bool lepida_swarm_needs_camera(const LepidaSwarm *swarm) {
  return alignment_of(swarm) >= LEPIDA_ALIGN_CAMERA;
}

static float stretch_of(const LepidaSwarm *swarm) {
  const double now = lepida_swarm_now(swarm);
  const bool stretches = alignment_of(swarm) == LEPIDA_ALIGN_STRETCH;
  return stretches ? (float)lepida_record_number(&swarm->record, LEPIDA_SWARM_STRETCH, now) : 0;
}

static void multiply_by_column(const LepidaRows *rows, int column, int width,
                               float (*values)[LEPIDA_BLOCK]) {
  const LepidaSamplingKernels *kernels = lepida_sampling_kernels(rows->simd);
  float *const *factors = &rows->swarm->columns.floats[column];
  for (int i = 0; *factors && i < width; i++) {
    kernels->multiply(values[i], factors[i] + rows->block.first, rows->block.count);
  }
}

static void multiply_by_speed(const LepidaRows *rows, int index, int width,
                              float (*values)[LEPIDA_BLOCK]) {
  if (uses(rows->swarm, LEPIDA_SWARM_BY_SPEED, index)) {
    const LepidaRecord *by_speed = lepida_swarm_option(rows->swarm, LEPIDA_SWARM_BY_SPEED);
    float factors[4][LEPIDA_BLOCK];
    lepida_rows_sample(rows, by_speed, index, LEPIDA_STREAM_BY_SPEED + index, factors);
    for (int i = 0; i < width; i++) {
      lepida_sampling_kernels(rows->simd)->multiply(values[i], factors[i], rows->block.count);
    }
  }
}

static void apply_contacts(const LepidaSwarm *swarm, LepidaBlock block, const float *speed_factor,
                           LepidaPoses *poses) {
  const LepidaColumns *columns = &swarm->columns;
  const float elapsed = lepida_swarm_remainder(swarm);
  const float dt = (float)lepida_swarm_dt(swarm);
  for (size_t i = 0, row = block.first; i < block.count; i++, row++) {
    if (lepida_contact_read(columns, LEPIDA_CONTACT_KIND, row) != LEPIDA_CONTACT_NONE) {
      const vec3s position = lepida_contact_position(columns, row, elapsed, dt);
      const vec3s velocity = lepida_contact_velocity(columns, row, elapsed);
      for (int axis = 0; axis < 3; axis++) {
        poses->position[axis][i] = position.raw[axis];
        poses->velocity[axis][i] = velocity.raw[axis] * speed_factor[i];
      }
    }
  }
}

static bool needs_speeds(const LepidaSwarm *swarm) {
  return lepida_swarm_has_scales(swarm) ||
         uses(swarm, LEPIDA_SWARM_BY_SPEED, LEPIDA_BY_SPEED_SIZE) ||
         uses(swarm, LEPIDA_SWARM_BY_SPEED, LEPIDA_BY_SPEED_COLOR);
}

void lepida_pose_positions(const LepidaSwarm *swarm, LepidaBlock block, LepidaSimd simd,
                           LepidaPoses *poses) {
  const LepidaPoseKernels *kernels = lepida_pose_kernels(simd);
  const LepidaRows rows = {swarm, block, simd, lepida_swarm_now(swarm), poses->speed};
  float speed_factor[LEPIDA_BLOCK];
  lepida_rows_over_life(&(LepidaRows){swarm, block, simd, lepida_swarm_step_time(swarm)},
                        LEPIDA_OVER_LIFE_SPEED, &speed_factor);
  lepida_rows_over_life(&rows, LEPIDA_OVER_LIFE_SIZE, &poses->size);
  kernels->extrapolate(&swarm->columns, block, speed_factor, lepida_swarm_remainder(swarm), poses);
  if (swarm->columns.floats[LEPIDA_CONTACT]) {
    apply_contacts(swarm, block, speed_factor, poses);
  }
  const bool has_scales = lepida_swarm_has_scales(swarm);
  if (needs_speeds(swarm)) {
    kernels->compute_speeds(block.count, poses);
  }
  multiply_by_speed(&rows, LEPIDA_BY_SPEED_SIZE, 1, &poses->size);
  const LepidaRecord *flight = lepida_swarm_flight(swarm);
  if (flight) {
    lepida_moves_attach_poses(swarm, block, poses);
    lepida_flight_kernels(simd)->bob(
        &swarm->columns, block, lepida_swarm_remainder(swarm), (float)lepida_swarm_dt(swarm),
        (float)lepida_record_number(flight, LEPIDA_FLIGHT_BOB, rows.time), poses);
  }
  if (has_scales) {
    lepida_rows_over_life(&rows, LEPIDA_OVER_LIFE_SCALE, poses->scale);
    multiply_by_column(&rows, LEPIDA_SCALE, 3, poses->scale);
  }
  kernels->bound(&swarm->columns, block, has_scales ? &(float){stretch_of(swarm)} : NULL, poses);
}

LepidaViewer lepida_swarm_viewer(const LepidaSwarm *swarm, const LepidaCameraState *camera) {
  if (!lepida_swarm_needs_camera(swarm)) {
    return (LepidaViewer){0};
  }
  const mat4s local =
      glms_mat4_mul(lepida_swarm_from_world(swarm, lepida_swarm_now(swarm)), camera->pose);
  const mat4s pose = lepida_transform_look_at(
      glms_vec3(local.col[3]), glms_vec3_negate(glms_vec3(local.col[2])), glms_vec3(local.col[1]));
  return (LepidaViewer){pose, glms_mat4_quat(pose), camera->ortho_height > 0};
}

// Uses the velocity before the over-life speed factor, which may be 0.
static void face_velocity(const LepidaRows *rows, LepidaPoses *poses) {
  const LepidaColumns *columns = &rows->swarm->columns;
  const bool has_contacts = columns->floats[LEPIDA_CONTACT];
  float rebounds[3][LEPIDA_BLOCK];
  const float *velocity[3];
  const float *heading[3];
  for (int axis = 0; axis < 3; axis++) {
    velocity[axis] =
        has_contacts ? rebounds[axis] : columns->floats[LEPIDA_VELOCITY + axis] + rows->block.first;
    heading[axis] = columns->floats[LEPIDA_HEADING + axis] + rows->block.first;
  }
  const float elapsed = lepida_swarm_remainder(rows->swarm);
  for (size_t i = 0; has_contacts && i < rows->block.count; i++) {
    const vec3s current = lepida_contact_velocity(columns, rows->block.first + i, elapsed);
    for (int axis = 0; axis < 3; axis++) {
      rebounds[axis][i] = current.raw[axis];
    }
  }
  lepida_pose_kernels(rows->simd)->face_velocity(velocity, heading, rows->block.count, poses);
}

static void align(const LepidaRows *rows, const LepidaViewer *viewer, LepidaPoses *poses) {
  const LepidaPoseKernels *kernels = lepida_pose_kernels(rows->simd);
  const int alignment = alignment_of(rows->swarm);
  const LepidaRecord *flight = lepida_swarm_flight(rows->swarm);
  if (alignment == LEPIDA_ALIGN_VELOCITY && flight) {
    lepida_flight_kernels(rows->simd)
        ->orient(&rows->swarm->columns, rows->block, lepida_swarm_remainder(rows->swarm),
                 (float)lepida_swarm_dt(rows->swarm),
                 (float)lepida_record_number(flight, LEPIDA_FLIGHT_NOD, rows->time), poses);
  } else if (alignment == LEPIDA_ALIGN_VELOCITY) {
    face_velocity(rows, poses);
  } else if (alignment == LEPIDA_ALIGN_NONE) {
    for (int i = 0; i < 4; i++) {
      lepida_sampling_kernels(rows->simd)->fill(poses->rotation[i], rows->block.count, i == 3);
    }
  } else {
    kernels->billboard(viewer, rows->block.count, poses);
  }
  if (alignment == LEPIDA_ALIGN_STRETCH) {
    kernels->stretch(stretch_of(rows->swarm), rows->block.count, poses);
  }
}

static void apply_rotations(const LepidaRows *rows, LepidaPoses *poses) {
  const LepidaPoseKernels *kernels = lepida_pose_kernels(rows->simd);
  const LepidaColumns *columns = &rows->swarm->columns;
  if (columns->floats[LEPIDA_SPIN]) {
    kernels->spin(columns, rows->block, rows->time, poses);
  }
  kernels->rotate(columns, rows->block, poses);
  if (uses(rows->swarm, LEPIDA_SWARM_OVER_LIFE, LEPIDA_OVER_LIFE_ROTATION)) {
    float degrees[3][LEPIDA_BLOCK];
    lepida_rows_over_life(rows, LEPIDA_OVER_LIFE_ROTATION, degrees);
    kernels->rotate_euler(degrees, rows->block.count, poses);
  }
}

void lepida_pose_stretch_offset(const LepidaSwarm *swarm, LepidaBlock block, LepidaSimd simd,
                                LepidaPoses *poses) {
  const float seconds = stretch_of(swarm);
  if (seconds > 0) {
    lepida_pose_kernels(simd)->stretch_offset(seconds, block.count, poses);
  }
}

void lepida_pose_appearance(const LepidaSwarm *swarm, LepidaBlock block, const LepidaViewer *viewer,
                            LepidaSimd simd, LepidaPoses *poses) {
  const LepidaRows rows = {swarm, block, simd, lepida_swarm_now(swarm), poses->speed};
  align(&rows, viewer, poses);
  if (alignment_of(swarm) != LEPIDA_ALIGN_STRETCH) {
    apply_rotations(&rows, poses);
  }
  lepida_rows_over_life(&rows, LEPIDA_OVER_LIFE_COLOR, poses->color);
  multiply_by_column(&rows, LEPIDA_COLOR, 4, poses->color);
  multiply_by_column(&rows, LEPIDA_TINT, 3, poses->color);
  multiply_by_speed(&rows, LEPIDA_BY_SPEED_COLOR, 4, poses->color);
}

static bool reads_velocity(const LepidaRecord *material) {
  const LepidaEffectStack stack =
      material ? lepida_material_stack(material) : (LepidaEffectStack){0};
  bool reads = false;
  for (int slot = 0; slot < stack.count; slot++) {
    reads |= stack.definitions[slot]->reads_velocity;
  }
  return reads;
}

// True if every position and size is just as the last step left it.
static bool is_as_stepped(const LepidaSwarm *swarm) {
  return lepida_swarm_remainder(swarm) == 0 && !swarm->columns.floats[LEPIDA_CONTACT] &&
         !lepida_swarm_flight(swarm) && !uses(swarm, LEPIDA_SWARM_OVER_LIFE, LEPIDA_OVER_LIFE_SIZE);
}

// The cache holds as many of the first arrays of LepidaPoses as later stages can read.
static size_t cached_arrays(const LepidaSwarm *swarm) {
  const LepidaRecord *trail = lepida_swarm_option(swarm, LEPIDA_SWARM_TRAIL);
  const bool needs_all = needs_speeds(swarm) ||
                         reads_velocity(lepida_swarm_option(swarm, LEPIDA_OBJECT_MATERIAL)) ||
                         reads_velocity(lepida_record_resource(trail, LEPIDA_TRAIL_MATERIAL));
  const size_t end = needs_all ? offsetof(LepidaPoses, lift) : offsetof(LepidaPoses, velocity);
  return end / sizeof(float[LEPIDA_BLOCK]);
}

static void copy_cached(const LepidaSwarm *swarm, LepidaBlock block, LepidaPoses *poses,
                        bool stores) {
  const size_t count = swarm->scratch.pose_arrays;
  for (size_t i = 0; i < count; i++) {
    void *cached = swarm->scratch.poses + block.first * count + i * block.count;
    void *array = (char *)poses + i * sizeof(float[LEPIDA_BLOCK]);
    memcpy(stores ? cached : array, stores ? array : cached, block.count * sizeof(float));
  }
}

// A cache of no arrays stands for the columns themselves.
void lepida_pose_cached_positions(const LepidaSwarm *swarm, LepidaBlock block, LepidaPoses *poses) {
  if (swarm->scratch.pose_arrays > 0) {
    copy_cached(swarm, block, poses, false);
    return;
  }
  float *const *columns = swarm->columns.floats;
  for (int axis = 0; axis < 3; axis++) {
    memcpy(poses->position[axis], columns[LEPIDA_POSITION + axis] + block.first,
           block.count * sizeof(float));
  }
  memcpy(poses->size, columns[LEPIDA_SIZE] + block.first, block.count * sizeof(float));
  if (swarm->columns.dead == 0) {
    memcpy(poses->bound, poses->size, block.count * sizeof(float));
  } else {
    lepida_pose_kernels(LEPIDA_SIMD_BASELINE)->bound(&swarm->columns, block, NULL, poses);
  }
}

bool lepida_pose_cached_center(const LepidaSwarm *swarm, vec3s *center) {
  const size_t rows = swarm->columns.rows;
  double sum[3] = {0};
  size_t count = 0;
  LepidaPoses poses;
  for (size_t index = 0; index < lepida_block_count(rows); index++) {
    const size_t first = index * LEPIDA_BLOCK;
    const LepidaBlock block = {
        .index = index, .first = first, .count = LEPIDA_MIN(LEPIDA_BLOCK, rows - first)};
    lepida_pose_cached_positions(swarm, block, &poses);
    for (size_t i = 0; i < block.count; i++) {
      const bool is_drawn = poses.bound[i] >= 0;
      for (int axis = 0; is_drawn && axis < 3; axis++) {
        sum[axis] += poses.position[axis][i];
      }
      count += is_drawn;
    }
  }
  for (int axis = 0; count > 0 && axis < 3; axis++) {
    center->raw[axis] = (float)(sum[axis] / (double)count);
  }
  return count > 0;
}

typedef struct ExtentJob {
  LepidaSwarm *swarm;
  LepidaSimd simd;
} ExtentJob;

static void extent_block(void *context, LepidaBlock block) {
  const ExtentJob *job = context;
  LepidaPoses poses;
  if (job->swarm->scratch.pose_arrays > 0) {
    lepida_pose_positions(job->swarm, block, job->simd, &poses);
    copy_cached(job->swarm, block, &poses, true);
  } else {
    lepida_pose_cached_positions(job->swarm, block, &poses);
  }
  job->swarm->scratch.extents[block.index] =
      lepida_pose_kernels(job->simd)->compute_extent(&poses, block.count);
}

bool lepida_swarm_extent(LepidaSwarm *swarm, LepidaWorkers *workers, LepidaExtent *extent,
                         LepidaError *error) {
  const size_t blocks = lepida_block_count(swarm->columns.rows);
  const size_t arrays = cached_arrays(swarm);
  const bool holds_velocities =
      arrays * sizeof(float[LEPIDA_BLOCK]) > offsetof(LepidaPoses, velocity);
  // The memory is reserved even so, since the next frame may fall between two steps.
  swarm->scratch.pose_arrays = holds_velocities || !is_as_stepped(swarm) ? arrays : 0;
  if (!LEPIDA_RESERVE(swarm->scratch.extents, blocks, error) ||
      !LEPIDA_RESERVE(swarm->scratch.poses, swarm->columns.rows * arrays, error)) {
    return false;
  }
  ExtentJob job = {swarm, lepida_workers_simd(workers)};
  lepida_workers_run(workers, swarm->columns.rows, extent_block, &job);
  *extent = (LepidaExtent){.centers = LEPIDA_EMPTY_BOX};
  for (size_t i = 0; i < blocks; i++) {
    extent->centers = lepida_box_union(extent->centers, swarm->scratch.extents[i].centers);
    extent->max_bound = fmaxf(extent->max_bound, swarm->scratch.extents[i].max_bound);
  }
  return true;
}
