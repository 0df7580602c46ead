#include "scene/query/search.h"

#include "particles/behaviors/flight_state.h"
#include "particles/state/row_sampling.h"
#include "particles/state/vec3_block.h"
#include "scene/query/search_kernels.h"

#include <float.h>

// If an estimate leaves more rows of a block in doubt, it is faster to measure the whole block.
enum { MAX_SINGLE_ROWS = 12 };

static void destroy_cache(LepidaResource *resource) {
  LepidaQueryCache *cache = (LepidaQueryCache *)resource;
  lepida_free(cache->candidates);
  lepida_free(cache->block_counts);
  lepida_free(cache->ids);
  lepida_free(cache->positions);
  lepida_free(cache->deformed);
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

// Writes lower limits of the distances, for linear poses. Returns what its kernel does.
static float estimate(const Job *job, LepidaBlock block, float *distances, float *upper_limits) {
  const LepidaSwarm *swarm = job->swarm;
  const LepidaSearch *search = &job->search;
  const LepidaSearchKernels *kernels = lepida_search_kernels(job->simd);
  const LepidaRecord *flight = lepida_swarm_flight(swarm);
  const double now = lepida_swarm_now(swarm);
  const float bob = flight ? (float)lepida_record_number(flight, LEPIDA_FLIGHT_BOB, now) : 0;
  LepidaLinearRows rows; // too large to clear
  rows.columns = &swarm->columns;
  rows.block = block;
  rows.elapsed = lepida_swarm_remainder(swarm);
  rows.bob = 1.01F * bob * glms_vec4_norm(search->frame.col[1]);
  lepida_rows_over_life(&(LepidaRows){swarm, block, job->simd, lepida_swarm_step_time(swarm)},
                        LEPIDA_OVER_LIFE_SPEED, &rows.speed_factor);
  lepida_rows_over_life(&(LepidaRows){swarm, block, job->simd, now}, LEPIDA_OVER_LIFE_SIZE,
                        &rows.size_factor);
  return search->kind == LEPIDA_SEARCH_RAY
             ? kernels->estimate_along_ray(&rows, search->frame, search->radius, distances)
             : kernels->estimate_from_point(&rows, search->frame, search->radius * search->radius,
                                            distances, upper_limits);
}

// Returns the least of the distances.
static float measure(const Job *job, LepidaBlock block, float *distances) {
  const LepidaSearch *search = &job->search;
  const LepidaSearchKernels *kernels = lepida_search_kernels(job->simd);
  LepidaPoses poses;
  lepida_pose_positions(job->swarm, block, job->simd, &poses);
  return search->kind == LEPIDA_SEARCH_RAY
             ? kernels->measure_along_ray(&poses, block.count, search->frame, search->radius,
                                          distances)
             : kernels->measure_from_point(&poses, block.count, search->frame,
                                           search->radius * search->radius, distances);
}

// Lists the rows that may match, and returns their count.
static size_t select_rows(const Job *job, LepidaBlock block, const float *distances, float least,
                          uint16_t *indices) {
  const float limit = job->search.kind == LEPIDA_SEARCH_NEAREST ? least : FLT_MAX;
  const size_t tested = least < INFINITY ? block.count : 0;
  float marks[LEPIDA_BLOCK];
  for (size_t i = 0; i < tested; i++) {
    marks[i] = distances[i] <= limit ? 1 : 0;
  }
  return lepida_compact_indices(marks, tested, indices);
}

// Measures the listed rows that an estimate leaves in doubt. Returns false if those are too many.
static bool measure_doubtful(const Job *job, LepidaBlock block, const uint16_t *indices,
                             size_t count, const float *upper_limits, float *distances) {
  const LepidaSearch *search = &job->search;
  uint16_t doubtful[MAX_SINGLE_ROWS];
  size_t found = 0;
  for (size_t i = 0; i < count; i++) {
    if (search->kind != LEPIDA_SEARCH_WITHIN ||
        upper_limits[indices[i]] >= search->radius * search->radius) {
      if (found == MAX_SINGLE_ROWS) {
        return false;
      }
      doubtful[found++] = indices[i];
    }
  }
  for (size_t i = 0; i < found; i++) {
    measure(job, (LepidaBlock){.first = block.first + doubtful[i], .count = 1},
            &distances[doubtful[i]]);
  }
  return true;
}

// A block's candidates start at the index of its first row.
static void search_block(void *context, LepidaBlock block) {
  const Job *job = context;
  float distances[LEPIDA_BLOCK];
  uint16_t indices[LEPIDA_BLOCK];
  size_t count = 0;
  bool is_done = false;
  if (has_linear_poses(job->swarm)) {
    float upper_limits[LEPIDA_BLOCK];
    const float least = estimate(job, block, distances, upper_limits);
    count = select_rows(job, block, distances, least, indices);
    is_done = measure_doubtful(job, block, indices, count, upper_limits, distances);
  }
  if (!is_done) {
    count = select_rows(job, block, distances, measure(job, block, distances), indices);
  }
  LepidaCandidate *candidates = job->cache->candidates + block.first;
  size_t found = 0;
  for (size_t i = 0; i < count; i++) {
    candidates[found] =
        (LepidaCandidate){distances[indices[i]], (uint32_t)(block.first + indices[i])};
    found += distances[indices[i]] < INFINITY;
  }
  job->cache->block_counts[block.index] = found;
}

LepidaQueryCache *lepida_query_cache_new(LepidaError *error) {
  return lepida_resource_new(&cache_type, sizeof(LepidaQueryCache), error);
}

LepidaQueryCache *lepida_swarm_query_cache(LepidaSwarm *swarm, LepidaError *error) {
  if (!swarm->scratch.queries) {
    swarm->scratch.queries = lepida_query_cache_new(error);
  }
  return swarm->scratch.queries;
}

LepidaQueryCache *lepida_swarm_search(LepidaSwarm *swarm, LepidaSearch search,
                                      LepidaWorkers *workers, LepidaError *error) {
  LepidaQueryCache *cache = lepida_swarm_query_cache(swarm, error);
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
