#include "render/raster/shading/shadow_pyramid.h"

#include "render/plan/shadow_fit.h"

enum { ROWS_PER_TASK = 16 };

static void measure_map(const LepidaLighting *lighting, int index, LepidaShadowPyramid *pyramid) {
  const mat4s *world_to_map = &lighting->uniforms.shadows[index].world_to_map;
  const mat4s rows = glms_mat4_transpose(*world_to_map);
  vec3s facing;
  for (int i = 0; i < 3; i++) {
    pyramid->map_scale.raw[i] = glms_vec3_norm(glms_vec3(rows.col[i]));
    facing.raw[i] = rows.col[i].y / pyramid->map_scale.raw[i];
  }
  const float tilt = -facing.z / fmaxf(facing.z * facing.z, 0.08F * 0.08F) * pyramid->map_scale.z;
  for (int i = 0; i < 2; i++) {
    pyramid->ground_slope.raw[i] =
        facing.raw[i] * tilt / (pyramid->map_scale.raw[i] * (float)lighting->max_shadow_size);
  }
}

typedef struct Reduction {
  const LepidaPyramidKernels *kernels;
  const LepidaShadowDepths *map;
  float *levels;
  int cells;
} Reduction;

static void reduce_rows(void *context, size_t task) {
  const Reduction *job = context;
  const int first = (int)task * ROWS_PER_TASK;
  for (int row = first; row < LEPIDA_MIN(first + ROWS_PER_TASK, job->cells); row++) {
    float *least = &job->levels[lepida_pyramid_level(job->cells) + (size_t)(row * job->cells)];
    if (job->cells == job->map->pyramid.cells) {
      job->kernels->reduce_map(job->map, row, least);
    } else {
      job->kernels->reduce_level(&job->levels[lepida_pyramid_level(2 * job->cells)], job->cells,
                                 row, least);
    }
  }
}

static int finest_cells(const LepidaLighting *lighting) {
  int cells = 2;
  while (cells * LEPIDA_SHADOW_PYRAMID_CELL < lighting->max_shadow_size) {
    cells *= 2;
  }
  return cells;
}

bool lepida_shadow_pyramids_reserve(LepidaShadowPyramids *pyramids, const LepidaFrame *frame,
                                    LepidaError *error) {
  const LepidaLighting *lighting = &frame->lighting;
  const size_t size = lepida_pyramid_level(2 * finest_cells(lighting));
  return lepida_shadow_softness(lighting) == LEPIDA_SHADOWS_HARD ||
         LEPIDA_RESERVE(pyramids->levels, size * (size_t)lighting->shadow_count, error);
}

void lepida_shadow_pyramids_build(const LepidaShadowPyramids *pyramids, const LepidaFrame *frame,
                                  LepidaShadowDepths *shadows) {
  const LepidaLighting *lighting = &frame->lighting;
  if (lepida_shadow_softness(lighting) == LEPIDA_SHADOWS_HARD) {
    return;
  }
  const int cells = finest_cells(lighting);
  const size_t size = lepida_pyramid_level(2 * cells);
  LepidaWorkers *workers = frame->setup.workers;
  for (int i = 0; i < lighting->shadow_count; i++) {
    Reduction job = {lepida_pyramid_kernels(lepida_workers_simd(workers)), &shadows[i],
                     &pyramids->levels[size * (size_t)i], cells};
    shadows[i].pyramid = (LepidaShadowPyramid){job.levels, cells};
    measure_map(lighting, i, &shadows[i].pyramid);
    for (; job.cells > 0; job.cells /= 2) {
      const size_t tasks = (size_t)(job.cells + ROWS_PER_TASK - 1) / ROWS_PER_TASK;
      lepida_workers_run_indexed(workers, tasks, (size_t)job.cells * ROWS_PER_TASK / 8, reduce_rows,
                                 &job);
    }
  }
}

void lepida_shadow_pyramids_free(LepidaShadowPyramids *pyramids) {
  lepida_free(pyramids->levels);
}
