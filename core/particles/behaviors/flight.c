#include "particles/behaviors/flight.h"

#include "particles/shapes/region.h"

// The default avoidance distances, in seconds of flight.
static const float REGION_MARGIN = 0.5F;
static const float CLEARANCE = 0.35F;

static float number_or_unset(const LepidaRecord *record, int property, double time) {
  return lepida_record_has(record, property) ? (float)lepida_record_number(record, property, time)
                                             : -1;
}

static void sample_ahead(LepidaFlightBlock *flight, const LepidaSdf *sdf, LepidaSimd simd,
                         LepidaSdfSamples *samples) {
  const LepidaVec3Columns ahead = {flight->ahead.x, flight->ahead.y, flight->ahead.z};
  lepida_sdf_kernels(simd)->measure(sdf, ahead, flight->block.count, samples);
}

// Containment: steers away from the boundary of the region.
static void contain(LepidaFlightBlock *flight, LepidaSdf region, LepidaSimd simd) {
  const bool is_box = region.kind == LEPIDA_SDF_BOX;
  // A box is treated as three slabs, so that every wall of a corner repels.
  for (int axis = 0; axis < (is_box ? 3 : 1); axis++) {
    LepidaSdf walls = region;
    walls.is_inverted = true;
    walls.half = is_box ? glms_vec3_broadcast(1e30F) : region.half;
    walls.half.raw[axis] = region.half.raw[axis];
    LepidaSdfSamples samples;
    sample_ahead(flight, &walls, simd, &samples);
    for (size_t i = 0; i < flight->block.count; i++) {
      const bool is_exempt = flight->pull->strength[i] > LEPIDA_STRONG_PULL;
      samples.distance[i] = lepida_select(is_exempt, INFINITY, samples.distance[i]);
    }
    const float max_margin = fmaxf(region.half.raw[axis] / 2, 1e-6F);
    lepida_flight_kernels(simd)->avoid(flight, &samples, max_margin, REGION_MARGIN);
  }
}

// A mesh has no SDF, so the rows near its bounding box sweep a sphere ahead to find the distance.
static void sweep_ahead(const LepidaFlightBlock *flight, const LepidaColliderSet *colliders,
                        const LepidaMeshBvh *bvh, float clearance, LepidaSdfSamples *samples) {
  const mat4s *stretch = colliders->is_stretched ? &colliders->stretch : NULL;
  for (size_t i = 0, row = flight->block.first; i < flight->block.count; i++, row++) {
    const vec3s from = lepida_to_collision_space(
        colliders, lepida_columns_vec3(flight->columns, LEPIDA_POSITION, row));
    const vec3s ahead =
        lepida_to_collision_space(colliders, lepida_vec3_block_at(&flight->ahead, i));
    const float speed = flight->values[LEPIDA_FLIGHT_SPEED][i];
    const float margin = clearance > 0 ? clearance : CLEARANCE * speed;
    LepidaHit hit = LEPIDA_NO_HIT;
    if (samples->distance[i] < glms_vec3_distance(from, ahead) + margin) {
      LepidaSweep sweep = lepida_sweep(from, ahead, margin, flight->dt);
      sweep.stretch = stretch;
      hit = lepida_mesh_bvh_sweep(bvh, &sweep);
    }
    samples->distance[i] = hit.distances[1] + lepida_radius_along(margin, stretch, hit.normal);
    lepida_vec3_block_store(&samples->normal, i, hit.normal);
  }
}

// Converts distances and normals from collision space to the swarm's. A normal may be zero.
static void unstretch(LepidaSdfSamples *samples, size_t count, const mat4s *stretch) {
  for (size_t i = 0; i < count; i++) {
    const vec3s normal =
        lepida_unstretch_normal(stretch, lepida_vec3_block_at(&samples->normal, i));
    const float length = fmaxf(glms_vec3_norm(normal), 1e-18F);
    samples->distance[i] /= length;
    lepida_vec3_block_store(&samples->normal, i, glms_vec3_divs(normal, length));
  }
}

static void avoid(LepidaFlightBlock *flight, const LepidaColliderSet *colliders, int index,
                  float clearance, LepidaSimd simd) {
  const LepidaColliderState *collider = &colliders->items[index];
  const size_t count = flight->block.count;
  LepidaSdfSamples samples;
  if (colliders->is_stretched) {
    LepidaVec3Block ahead;
    for (size_t i = 0; i < count; i++) {
      lepida_vec3_block_store(
          &ahead, i, lepida_to_collision_space(colliders, lepida_vec3_block_at(&flight->ahead, i)));
    }
    lepida_sdf_kernels(simd)->measure(
        &collider->sdf, (LepidaVec3Columns){ahead.x, ahead.y, ahead.z}, count, &samples);
  } else {
    sample_ahead(flight, &collider->sdf, simd, &samples);
  }
  if (collider->bvh) {
    sweep_ahead(flight, colliders, collider->bvh, clearance, &samples);
  }
  if (colliders->is_stretched) {
    unstretch(&samples, count, &colliders->stretch);
  }
  lepida_flight_kernels(simd)->avoid(flight, &samples, clearance > 0 ? clearance : INFINITY,
                                     clearance > 0 ? INFINITY : CLEARANCE);
}

void lepida_flight_sample(const LepidaRows *rows, int property, float (*values)[LEPIDA_BLOCK]) {
  lepida_rows_sample(rows, lepida_swarm_flight(rows->swarm), property,
                     lepida_behavior_stream(LEPIDA_BEHAVIOR_FLIGHT, 0, property), values);
}

void lepida_flight_steer(LepidaSwarm *swarm, const LepidaRows *rows,
                         const LepidaColliderSet *colliders, const LepidaFormationPull *pull,
                         LepidaVec3Block *next) {
  const LepidaRecord *record = lepida_swarm_flight(swarm);
  LepidaFlightBlock flight; // too large to clear
  flight.columns = &swarm->columns;
  flight.block = rows->block;
  flight.step_key = lepida_swarm_step_key(swarm);
  flight.dt = colliders->dt;
  flight.pull = pull;
  for (int property = 0; property <= LEPIDA_FLIGHT_GLIDE_TIME; property++) {
    lepida_flight_sample(rows, property, &flight.values[property]);
  }
  for (int property = LEPIDA_FLIGHT_MIN_SPEED; property <= LEPIDA_FLIGHT_PITCH; property++) {
    flight.shared[property] = number_or_unset(record, property, rows->time);
  }

  const LepidaFlightKernels *kernels = lepida_flight_kernels(rows->simd);
  const LepidaRecord *region = lepida_record_resource(record, LEPIDA_FLIGHT_REGION);
  const float clearance = number_or_unset(record, LEPIDA_FLIGHT_CLEARANCE, rows->time);
  kernels->begin(&flight);
  const LepidaSdf volume =
      region ? lepida_region_sdf(region, NULL, swarm, rows->time) : (LepidaSdf){0};
  if (region) {
    contain(&flight, volume, rows->simd);
  }
  for (int i = 0; clearance != 0 && i < colliders->count; i++) {
    avoid(&flight, colliders, i, clearance, rows->simd);
  }
  kernels->fly(&flight, next);
  if (region) {
    float speed_factor[LEPIDA_BLOCK];
    lepida_rows_over_life(rows, LEPIDA_OVER_LIFE_SPEED, &speed_factor);
    kernels->confine(&flight, &volume, speed_factor, next);
  }
}
