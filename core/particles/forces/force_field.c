#include "particles/forces/force_field.h"

#include "particles/forces/force_kernels.h"
#include "particles/forces/steering_kernels.h"

// The random streams of each force.
enum { INFLUENCE, SPEED, OFFSET, STREAMS_PER_FORCE };

int lepida_force_speed_stream(size_t index) {
  return LEPIDA_STREAM_FORCES + STREAMS_PER_FORCE * (int)index + SPEED;
}

void lepida_force_field_build(LepidaForceField *field, const LepidaSwarm *swarm) {
  const LepidaList *forces = lepida_swarm_option(swarm, LEPIDA_SWARM_FORCES);
  field->count = (int)lepida_list_count(forces);
  field->dt = lepida_swarm_dt(swarm);
  field->uniform = glms_vec3_zero();
  field->drag = 0;
  for (int i = 0; i < field->count; i++) {
    LepidaForce *force = &field->forces[i];
    LepidaRecord *record = lepida_list_resource(forces, (size_t)i);
    const LepidaRateOffset *offset =
        lepida_rate_offset_of(&swarm->rate_offsets, record->resource.serial);
    *force = lepida_force_evaluate(record, swarm, offset->phases);
    force->travel_column = offset->column;
    force->stream = LEPIDA_STREAM_FORCES + STREAMS_PER_FORCE * i;
    if (!force->is_weighted) {
      field->uniform = glms_vec3_add(field->uniform, force->uniform);
      field->drag += force->drag;
    }
  }
}

static LepidaVec3Columns positions_of(const LepidaRows *rows) {
  return lepida_vec3_columns(&rows->swarm->columns, LEPIDA_POSITION, rows->block);
}

static void sample_weights(const LepidaForce *force, const LepidaRows *rows,
                           float (*weights)[LEPIDA_BLOCK]) {
  const size_t count = rows->block.count;
  lepida_rows_sample(rows, force->record, force->influence, force->stream + INFLUENCE, weights);
  if (force->has_region) {
    LepidaSdfSamples sdf;
    lepida_sdf_kernels(rows->simd)->measure(&force->region, positions_of(rows), count, &sdf);
    lepida_force_kernels(rows->simd)->fade(sdf.distance, force->falloff, count, *weights);
  }
}

static void add_weighted(const LepidaForce *force, const LepidaRows *rows, LepidaVec3Block *sum,
                         float *drags) {
  const LepidaForceKernels *kernels = lepida_force_kernels(rows->simd);
  float weights[LEPIDA_BLOCK];
  LepidaVec3Block acceleration;
  sample_weights(force, rows, &weights);
  kernels->fill(force->uniform, rows->block.count, &acceleration);
  kernels->add(force, positions_of(rows), rows->block.count, &acceleration);
  kernels->add_weighted(&acceleration, (float)force->drag, weights, rows->block.count, sum, drags);
}

static void accelerate(const LepidaForceField *field, const LepidaRows *rows, bool are_newborn,
                       LepidaVec3Block *next) {
  const LepidaForceKernels *kernels = lepida_force_kernels(rows->simd);
  const LepidaColumns *columns = &rows->swarm->columns;
  const size_t count = rows->block.count;
  float drags[LEPIDA_BLOCK];
  lepida_sampling_kernels(rows->simd)->fill(drags, count, (float)field->drag);
  kernels->fill(field->uniform, count, next);
  bool rows_differ = are_newborn;
  for (int i = 0; i < field->count; i++) {
    const LepidaForce *force = &field->forces[i];
    if (!force->is_weighted) {
      kernels->add(force, positions_of(rows), count, next);
    } else if (force->steering.kind == LEPIDA_STEER_NONE) {
      add_weighted(force, rows, next, drags);
      rows_differ |= force->drag > 0;
    }
  }
  const LepidaVec3Columns velocities = lepida_vec3_columns(columns, LEPIDA_VELOCITY, rows->block);
  if (!rows_differ) {
    kernels->integrate(velocities, count, field->drag, field->dt, next);
    return;
  }
  double seconds[LEPIDA_BLOCK];
  for (size_t i = 0; i < count; i++) {
    seconds[i] = are_newborn ? rows->time - columns->birth[rows->block.first + i] : field->dt;
  }
  kernels->integrate_each(velocities, count, drags, seconds, next);
}

static void steer(const LepidaForce *force, const LepidaRows *rows, LepidaVec3Block *next) {
  LepidaSteerBlock block; // too large to clear
  block.count = rows->block.count;
  block.positions = positions_of(rows);
  block.births = rows->swarm->columns.birth + rows->block.first;
  block.time = rows->time;
  sample_weights(force, rows, &block.weights);
  lepida_rows_sample(rows, force->record, force->speed, force->stream + SPEED, &block.speeds);
  if (force->steering.path) {
    lepida_rows_sample(rows, force->record, force->offset, force->stream + OFFSET, &block.offsets);
    const float length = LEPIDA_MAX((float)force->steering.path->length, 1e-18F);
    for (size_t i = 0; force->travel_column != 0 && i < block.count; i++) {
      block.offsets[i] +=
          rows->swarm->columns.floats[force->travel_column][rows->block.first + i] / length;
    }
  }
  lepida_steering_kernels(rows->simd)->steer[force->steering.kind](force->steering, &block, next);
}

void lepida_force_field_apply(const LepidaForceField *field, const LepidaRows *rows,
                              bool are_newborn, LepidaVec3Block *next) {
  accelerate(field, rows, are_newborn, next);
  for (int is_last_pass = 0; is_last_pass <= 1; is_last_pass++) {
    for (int i = 0; i < field->count; i++) {
      const LepidaSteeringKind kind = field->forces[i].steering.kind;
      if (kind != LEPIDA_STEER_NONE && (kind == LEPIDA_STEER_SPEED_LIMIT) == is_last_pass) {
        steer(&field->forces[i], rows, next);
      }
    }
  }
}
