#include "particles/pose.h"

#include "animation/curve.h"
#include "base/kernel_math.h"

// Up to this many keys, going over a block once for each span is faster than searching.
enum { FEW_KEYS = 16 };

double lepida_swarm_life(const LepidaSwarm *swarm, size_t row, double time) {
  const double age = time - swarm->columns.birth[row];
  const double lifetime = swarm->columns.floats[LEPIDA_LIFETIME][row];
  return age >= lifetime ? 1 : LEPIDA_MAX(age, 0) / fmax(lifetime, 1e-30);
}

static bool is_cubic(const LepidaCurve *curve) {
  return curve && curve->count <= FEW_KEYS && curve->wrap == LEPIDA_WRAP_CLAMP &&
         curve->interpolation < LEPIDA_FIRST_EASING;
}

// The span that begins at a key. Beyond the last key, and in steps, it is flat.
static LepidaCubic cubic_after(const LepidaCurve *curve, size_t index, int lane) {
  const LepidaCurveKey *key = &curve->keys[index];
  LepidaCubic cubic = {.start = (float)key->time, .terms = {(float)key->value.lanes[lane]}};
  if (index + 1 == curve->count || key[1].time - key->time < 1e-30 ||
      curve->interpolation == LEPIDA_INTERPOLATION_STEP) {
    return cubic;
  }
  const double span = key[1].time - key->time;
  const double rise = key[1].value.lanes[lane] - key->value.lanes[lane];
  const bool is_smooth = curve->interpolation == LEPIDA_INTERPOLATION_SMOOTH;
  const double leaving = is_smooth ? span * key->out_slope.lanes[lane] : rise;
  const double arriving = is_smooth ? span * key[1].in_slope.lanes[lane] : rise;
  cubic.per_span = (float)(1 / span);
  cubic.terms[1] = (float)leaving;
  cubic.terms[2] = (float)(3 * rise - 2 * leaving - arriving);
  cubic.terms[3] = (float)(leaving + arriving - 2 * rise);
  return cubic;
}

void lepida_swarm_over_life(const LepidaSwarm *swarm, int factor, double time, LepidaBlock block,
                            LepidaSimd simd, float (*values)[LEPIDA_BLOCK]) {
  const LepidaPoseKernels *kernels = lepida_pose_kernels(simd);
  const LepidaRecord *factors = lepida_record_resource(&swarm->record, LEPIDA_SWARM_OVER_LIFE);
  const LepidaProperty *property = &lepida_record_schema(factors)->properties[factor];
  const LepidaValue *value = &factors->values[factor];
  const LepidaCurve *curve = lepida_value_curve(value);
  const int width = property->kind == LEPIDA_KIND_COLOR ? 4 : 1;
  if (value->resource && !is_cubic(curve)) {
    for (size_t i = 0, row = block.first; i < block.count; i++, row++) {
      const int purpose = LEPIDA_PURPOSE_OVER_LIFE + factor;
      double lanes[4];
      lepida_property_sample(property, value, lepida_swarm_life(swarm, row, time),
                             lepida_swarm_lot(swarm, swarm->columns.id[row], purpose), lanes);
      for (int lane = 0; lane < width; lane++) {
        values[lane][i] = (float)lanes[lane];
      }
    }
    return;
  }
  float life[LEPIDA_BLOCK];
  if (curve) {
    kernels->life(&swarm->columns, block, time, life);
  }
  for (int lane = 0; lane < width; lane++) {
    kernels->fill(values[lane], block.count, (float)lepida_value_form(value).lanes[lane]);
    for (size_t key = 0; curve && key < curve->count; key++) {
      kernels->follow(cubic_after(curve, key, lane), life, block.count, (float)property->max,
                      values[lane]);
    }
  }
}

bool lepida_swarm_has_proportions(const LepidaSwarm *swarm) {
  return swarm->columns.floats[LEPIDA_SCALE];
}

void lepida_swarm_locate(const LepidaSwarm *swarm, LepidaBlock block, LepidaSimd simd,
                         LepidaPoses *poses) {
  float pace[LEPIDA_BLOCK];
  lepida_swarm_over_life(swarm, LEPIDA_OVER_LIFE_SPEED, lepida_swarm_step_time(swarm), block, simd,
                         &pace);
  lepida_swarm_over_life(swarm, LEPIDA_OVER_LIFE_SIZE, lepida_seconds(swarm->now), block, simd,
                         &poses->size);
  lepida_pose_kernels(simd)->locate(&swarm->columns, block, pace, lepida_swarm_remainder(swarm),
                                    poses);
}

static int alignment_of(const LepidaSwarm *swarm) {
  return lepida_record_integer(&swarm->record, LEPIDA_SWARM_ALIGN);
}

LepidaViewer lepida_swarm_viewer(const LepidaSwarm *swarm, const LepidaLens *lens) {
  if (alignment_of(swarm) != LEPIDA_ALIGN_CAMERA) {
    return (LepidaViewer){0};
  }
  const mat4s seen = glms_mat4_mul(glms_mat4_inv(lepida_swarm_transform(swarm)), lens->pose);
  const mat4s pose = lepida_transform_looking(
      glms_vec3(seen.col[3]), glms_vec3_negate(glms_vec3(seen.col[2])), glms_vec3(seen.col[1]));
  return (LepidaViewer){pose, glms_mat4_quat(pose), lens->ortho_height > 0};
}

void lepida_swarm_dress(const LepidaSwarm *swarm, LepidaBlock block, const LepidaViewer *viewer,
                        LepidaSimd simd, LepidaPoses *poses) {
  const LepidaPoseKernels *kernels = lepida_pose_kernels(simd);
  if (alignment_of(swarm) == LEPIDA_ALIGN_VELOCITY) {
    kernels->face_velocity(&swarm->columns, block, poses);
  } else if (alignment_of(swarm) == LEPIDA_ALIGN_CAMERA) {
    kernels->face_viewer(viewer, block.count, poses);
  } else {
    for (int lane = 0; lane < 4; lane++) {
      kernels->fill(poses->rotation[lane], block.count, lane == 3);
    }
  }
  lepida_swarm_over_life(swarm, LEPIDA_OVER_LIFE_COLOR, lepida_seconds(swarm->now), block, simd,
                         poses->color);
  kernels->personalize(&swarm->columns, block, poses);
}

typedef struct Survey {
  LepidaSwarm *swarm;
  LepidaSimd simd;
} Survey;

static void measure_block(void *context, LepidaBlock block) {
  const Survey *survey = context;
  LepidaPoses poses;
  lepida_swarm_locate(survey->swarm, block, survey->simd, &poses);
  survey->swarm->extents[block.index] =
      lepida_pose_kernels(survey->simd)->measure(&poses, block.count);
}

bool lepida_swarm_measure(LepidaSwarm *swarm, LepidaWorkers *workers, LepidaExtent *extent,
                          LepidaError *error) {
  const size_t blocks = lepida_block_count(swarm->columns.rows);
  if (!LEPIDA_RESERVE(swarm->extents, blocks, error)) {
    return false;
  }
  Survey survey = {swarm, lepida_workers_simd(workers)};
  lepida_workers_run(workers, swarm->columns.rows, measure_block, &survey);
  *extent = (LepidaExtent){.centers = LEPIDA_EMPTY_BOX};
  for (size_t i = 0; i < blocks; i++) {
    extent->centers = lepida_box_union(extent->centers, swarm->extents[i].centers);
    extent->largest = fmaxf(extent->largest, swarm->extents[i].largest);
  }
  return true;
}

static vec3s first_of(float lanes[3][LEPIDA_BLOCK]) {
  return (vec3s){{lanes[0][0], lanes[1][0], lanes[2][0]}};
}

LepidaParticle lepida_swarm_particle(const LepidaSwarm *swarm, size_t row, const LepidaLens *lens) {
  const LepidaBlock block = {.first = row, .count = 1};
  const LepidaViewer viewer = lepida_swarm_viewer(swarm, lens);
  LepidaPoses poses;
  lepida_swarm_locate(swarm, block, LEPIDA_SIMD_SCALAR, &poses);
  lepida_swarm_dress(swarm, block, &viewer, LEPIDA_SIMD_SCALAR, &poses);

  const mat4s to_world = lepida_swarm_transform(swarm);
  const vec3s imaginary = first_of(poses.rotation);
  const versors rotation = {{imaginary.x, imaginary.y, imaginary.z, poses.rotation[3][0]}};
  const mat4s frame = glms_mat4_mul(to_world, glms_quat_mat4(rotation));
  const mat4s rigid = lepida_transform_looking(
      glms_vec3_zero(), glms_vec3_negate(glms_vec3(frame.col[2])), glms_vec3(frame.col[1]));
  return (LepidaParticle){
      .position = lepida_transform_point(to_world, first_of(poses.position)),
      .velocity = lepida_transform_vector(to_world, first_of(poses.velocity)),
      .forward = glms_vec3(rigid.col[2]),
      .up = glms_vec3(rigid.col[1]),
      .color = glms_vec4(first_of(poses.color), poses.color[3][0]),
      .age = lepida_seconds(swarm->now) - swarm->columns.birth[row],
      .lifetime = swarm->columns.floats[LEPIDA_LIFETIME][row],
      .size = poses.size[0],
  };
}
