#include "scene/query/search.h"

#include "particles/behaviors/flight_state.h"
#include "particles/state/row_sampling.h"
#include "particles/state/vec3_block.h"
#include "scene/query/search_kernels.h"

#include <float.h>

static void destroy_cache(LepidaResource *resource) {
  LepidaQueryCache *cache = (LepidaQueryCache *)resource;
  lepida_free(cache->candidates);
  lepida_free(cache->block_counts);
  lepida_free(cache->ids);
  lepida_free(cache->positions);
  for (size_t i = 0; i < LEPIDA_COUNT(cache->meshes); i++) {
    lepida_release(cache->meshes[i].mesh);
  }
}

static const LepidaType cache_type = {"query cache", "query cache", .destroy = destroy_cache};

typedef struct Job {
  const LepidaSwarm *swarm;
  LepidaSearch search;
  LepidaSimd simd;
  LepidaQueryCache *cache;
} Job;

// Whether lepida_pose_positions only extrapolates, applies the over-life factors and bobs.
static bool has_linear_poses(const LepidaSwarm *swarm) {
  const LepidaRecord *by_speed = lepida_swarm_option(swarm, LEPIDA_SWARM_BY_SPEED);
  return !swarm->columns.floats[LEPIDA_CONTACT] && !swarm->columns.floats[LEPIDA_PERCH_STATE] &&
         !lepida_swarm_has_scales(swarm) &&
         lepida_record_is_initial(by_speed, LEPIDA_BY_SPEED_SIZE);
}

// A ray's candidates are tested again, so the bob of flight need only widen their spheres.
static float measure_linear(const Job *job, LepidaBlock block, float *distances) {
  const LepidaSwarm *swarm = job->swarm;
  const LepidaRecord *flight = lepida_swarm_flight(swarm);
  const double now = lepida_swarm_now(swarm);
  const float bob = flight ? (float)lepida_record_number(flight, LEPIDA_FLIGHT_BOB, now) : 0;
  const float radius = job->search.radius + bob * glms_vec4_norm(job->search.frame.col[1]);
  LepidaLinearRows rows; // too large to clear
  rows.columns = &swarm->columns;
  rows.block = block;
  rows.elapsed = lepida_swarm_remainder(swarm);
  lepida_rows_over_life(&(LepidaRows){swarm, block, job->simd, lepida_swarm_step_time(swarm)},
                        LEPIDA_OVER_LIFE_SPEED, &rows.speed_factor);
  lepida_rows_over_life(&(LepidaRows){swarm, block, job->simd, now}, LEPIDA_OVER_LIFE_SIZE,
                        &rows.size_factor);
  return lepida_search_kernels(job->simd)->measure_linear_along_ray(&rows, job->search.frame,
                                                                    radius, distances);
}

// Returns the least of the distances.
static float measure(const Job *job, LepidaBlock block, float *distances) {
  const LepidaSearch *search = &job->search;
  if (search->kind == LEPIDA_SEARCH_RAY && has_linear_poses(job->swarm)) {
    return measure_linear(job, block, distances);
  }
  const LepidaSearchKernels *kernels = lepida_search_kernels(job->simd);
  LepidaPoses poses;
  lepida_pose_positions(job->swarm, block, job->simd, &poses);
  return search->kind == LEPIDA_SEARCH_RAY
             ? kernels->measure_along_ray(&poses, block.count, search->frame, search->radius,
                                          distances)
             : kernels->measure_from_point(&poses, block.count, search->frame,
                                           search->radius * search->radius, distances);
}

// A block's candidates start at the index of its first row.
static void search_block(void *context, LepidaBlock block) {
  const Job *job = context;
  float distances[LEPIDA_BLOCK];
  const float least = measure(job, block, distances);
  const float limit = job->search.kind == LEPIDA_SEARCH_NEAREST ? least : FLT_MAX;
  float marks[LEPIDA_BLOCK];
  uint16_t indices[LEPIDA_BLOCK];
  const size_t tested = least < INFINITY ? block.count : 0;
  for (size_t i = 0; i < tested; i++) {
    marks[i] = distances[i] <= limit ? 1 : 0;
  }
  const size_t count = lepida_compact_indices(marks, tested, indices);
  for (size_t i = 0; i < count; i++) {
    job->cache->candidates[block.first + i] =
        (LepidaCandidate){distances[indices[i]], (uint32_t)(block.first + indices[i])};
  }
  job->cache->block_counts[block.index] = count;
}

LepidaQueryCache *lepida_swarm_search(LepidaSwarm *swarm, LepidaSearch search,
                                      LepidaWorkers *workers, LepidaError *error) {
  if (!swarm->scratch.queries) {
    swarm->scratch.queries = lepida_resource_new(&cache_type, sizeof(LepidaQueryCache), error);
  }
  LepidaQueryCache *cache = swarm->scratch.queries;
  const size_t rows = swarm->columns.rows;
  if (!cache || !LEPIDA_RESERVE(cache->candidates, rows, error) ||
      !LEPIDA_RESERVE(cache->block_counts, lepida_block_count(rows), error)) {
    return NULL;
  }
  lepida_workers_run(workers, rows, search_block,
                     &(Job){swarm, search, lepida_workers_simd(workers), cache});
  cache->count = 0;
  for (size_t block = 0; block < lepida_block_count(rows); block++) {
    memmove(cache->candidates + cache->count, cache->candidates + block * LEPIDA_BLOCK,
            cache->block_counts[block] * sizeof *cache->candidates);
    cache->count += cache->block_counts[block];
  }
  return cache;
}
