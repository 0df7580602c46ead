#include "particles/behaviors/flock.h"

#include "particles/behaviors/flier.h"
#include "particles/behaviors/flock_kernels.h"

enum { SEPARATING, FOLLOWING, PASSES };

bool lepida_flock_survey(LepidaFlock *flock, const LepidaSwarm *swarm, LepidaWorkers *workers,
                         LepidaError *error) {
  const LepidaFlockKernels *kernels = lepida_flock_kernels(lepida_workers_simd(workers));
  const LepidaRecord *options = &flock->record;
  const double time = lepida_swarm_step_time(swarm);
  const double dt = lepida_seconds(swarm->tempo.step_ticks);
  const double alignment = lepida_record_number(options, LEPIDA_FLOCK_ALIGNMENT, time);
  LepidaNeighborhood around = {
      .moment = lepida_swarm_moment(swarm),
      .separation = (float)lepida_record_number(options, LEPIDA_FLOCK_SEPARATION, time),
      .alignment = (float)((1 - lepida_exp(-alignment * dt)) / dt), // so it never overshoots
      .cohesion = (float)lepida_record_number(options, LEPIDA_FLOCK_COHESION, time),
  };
  flock->passes[SEPARATING].is_used = around.separation > 0;
  flock->passes[FOLLOWING].is_used = alignment > 0 || around.cohesion > 0;
  for (int pass = 0; pass < PASSES; pass++) {
    if (!flock->passes[pass].is_used) {
      continue;
    }
    const bool follows = pass == FOLLOWING;
    LepidaGrid *grid = &flock->passes[pass].grid;
    around.radius = (float)lepida_record_number(
        options, follows ? LEPIDA_FLOCK_RADIUS : LEPIDA_FLOCK_SPACING, time);
    if (!lepida_grid_build(grid, &swarm->columns, around.radius, follows, workers, error) ||
        !LEPIDA_RESERVE(flock->passes[pass].pushes, grid->count, error)) {
      return false;
    }
    around.grid = grid;
    around.pushes = flock->passes[pass].pushes;
    lepida_workers_run(workers, grid->count, follows ? kernels->follow : kernels->separate,
                       &around);
  }
  return true;
}

void lepida_flock_push(const LepidaFlock *flock, const LepidaSwarm *swarm, LepidaBlock block,
                       LepidaLanes *next) {
  const float dt = (float)lepida_seconds(swarm->tempo.step_ticks);
  for (int pass = 0; pass < PASSES; pass++) {
    const uint32_t *places = flock->passes[pass].grid.places;
    for (size_t i = 0; flock->passes[pass].is_used && i < block.count; i++) {
      if (lepida_columns_alive(&swarm->columns, block.first + i)) {
        const vec3s push = flock->passes[pass].pushes[places[block.first + i]];
        lepida_lanes_store(next, i, glms_vec3_muladds(push, dt, lepida_lanes_at(next, i)));
      }
    }
  }
}

void lepida_flock_finalize(LepidaRecord *record) {
  LepidaFlock *flock = (LepidaFlock *)record;
  for (int pass = 0; pass < PASSES; pass++) {
    lepida_grid_free(&flock->passes[pass].grid);
    lepida_free(flock->passes[pass].pushes);
  }
}
