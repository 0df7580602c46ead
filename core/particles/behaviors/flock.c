#include "particles/behaviors/flock.h"

#include "base/kernel_math.h"
#include "particles/behaviors/behavior_type.h"
#include "particles/behaviors/flock_kernels.h"

enum { SEPARATION, ATTRACTION };
enum { MAX_SMALL_FLOCK = 10000, PREFETCH_DISTANCE = 8 };

// The most steps that a force is held for, and the largest part of its time constant that they
// last.
static const uint32_t MAX_PERIODS[] = {[SEPARATION] = 2, [ATTRACTION] = 4};
static const double MAX_HOLD = 0.2;

// Returns the steps to hold a force for, given how fast it acts: a rate per step.
static uint32_t period_of(int kind, double rate) {
  uint32_t period = MAX_PERIODS[kind];
  while (period > 1 && period * rate > MAX_HOLD) {
    period /= 2;
  }
  return period;
}

// Each pass builds its own grid, whose cell size is the pass's radius.
static bool run_pass(LepidaFlock *flock, const LepidaSwarm *swarm, int kind, LepidaFlockPass pass,
                     uint32_t period, LepidaWorkers *workers, LepidaError *error) {
  const LepidaColumns *columns = &swarm->columns;
  const LepidaHashOptions options = {
      .cell_size = pass.radius,
      .with_velocities = kind == ATTRACTION,
      .period = period,
      .phase = (uint32_t)swarm->clock.step + (uint32_t)kind,
      // A force that lags adds energy, so it is found for the middle of the time that it is held.
      .lead = (float)((period - 1) * lepida_swarm_dt(swarm) / 2),
  };
  LepidaFlockForces *result = &flock->passes[kind];
  if (!LEPIDA_RESERVE(result->row_entries, columns->rows + 1, error) ||
      !LEPIDA_RESERVE(result->forces, columns->rows + PREFETCH_DISTANCE, error) ||
      !lepida_spatial_hash_build(&flock->grid, columns, options, result->row_entries, workers,
                                 error)) {
    return false;
  }
  const LepidaFlockKernels *kernels = lepida_flock_kernels(lepida_workers_simd(workers));
  pass.grid = &flock->grid;
  pass.step_key = lepida_swarm_step_key(swarm);
  pass.forces = result->forces;
  lepida_workers_run(workers, flock->grid.count,
                     kind == ATTRACTION ? kernels->attract : kernels->separate, &pass);
  return true;
}

bool lepida_flock_prepare(LepidaFlock *flock, LepidaSwarm *swarm, LepidaWorkers *workers,
                          LepidaError *error) {
  const double dt = lepida_swarm_dt(swarm);
  double options[LEPIDA_FLOCK_COHESION + 1];
  for (int i = 0; i <= LEPIDA_FLOCK_COHESION; i++) {
    options[i] = lepida_record_number(&flock->record, i, lepida_swarm_step_time(swarm));
  }
  const double spacing = lepida_record_has(&flock->record, LEPIDA_FLOCK_SPACING)
                             ? options[LEPIDA_FLOCK_SPACING]
                             : fmax(lepida_columns_max_size(&swarm->columns), 1e-6);
  const bool has_radius = lepida_record_has(&flock->record, LEPIDA_FLOCK_RADIUS);
  const double radius = has_radius ? options[LEPIDA_FLOCK_RADIUS] : 3 * spacing;
  const LepidaFlockPass separation = {
      .radius = (float)spacing,
      .separation = (float)(options[LEPIDA_FLOCK_SEPARATION] * spacing),
  };
  const LepidaFlockPass attraction = {
      .radius = (float)radius,
      // The exponential form cannot overshoot.
      .alignment = (float)((1 - lepida_exp(-options[LEPIDA_FLOCK_ALIGNMENT] * dt)) / dt),
      .cohesion = (float)options[LEPIDA_FLOCK_COHESION],
  };
  flock->passes[SEPARATION].is_used = separation.separation != 0;
  flock->passes[ATTRACTION].is_used = attraction.alignment + attraction.cohesion != 0;
  const LepidaFlockPass passes[] = {separation, attraction};
  const double rates[] = {
      sqrt(options[LEPIDA_FLOCK_SEPARATION]),
      fmax(options[LEPIDA_FLOCK_ALIGNMENT], sqrt(options[LEPIDA_FLOCK_COHESION]))};
  LepidaColumns *columns = &swarm->columns;
  for (int kind = 0; kind < LEPIDA_FLOCK_PASSES; kind++) {
    const int held = LEPIDA_FLOCK_FORCES + 3 * kind;
    const bool is_used = flock->passes[kind].is_used;
    uint32_t period = period_of(kind, rates[kind] * dt);
    if (!is_used || period == 1 || columns->rows - columns->dead <= MAX_SMALL_FLOCK) {
      lepida_columns_drop(columns, held, 3);
      period = 1;
    } else if (!columns->floats[held]) {
      if (!lepida_columns_require(columns, held, 3, 0, error)) {
        return false;
      }
      period = 1; // as no force is held yet
    }
    if (is_used && !run_pass(flock, swarm, kind, passes[kind], period, workers, error)) {
      return false;
    }
  }
  return true;
}

// Overwrites the forces of the rows that a pass has computed.
static void collect(const LepidaFlockForces *pass, LepidaBlock block, LepidaVec3Columns forces) {
  const uint32_t *entries = pass->row_entries + block.first;
  uint16_t indices[LEPIDA_BLOCK];
  size_t count = 0;
  for (size_t i = 0; i < block.count; i++) {
    indices[count] = (uint16_t)i;
    count += !(entries[i] & LEPIDA_HASH_OUTSIDE);
  }
  for (size_t j = 0; j < count; j++) {
    // NOLINTNEXTLINE(clang-analyzer-core.uninitialized.Assign): `count` are listed
    const size_t i = indices[j];
    const vec3s *force = &pass->forces[entries[i]];
    __builtin_prefetch(force + PREFETCH_DISTANCE);
    forces.x[i] = force->x;
    forces.y[i] = force->y;
    forces.z[i] = force->z;
  }
}

void lepida_flock_steer(const LepidaFlock *flock, LepidaSwarm *swarm, LepidaBlock block,
                        LepidaVec3Block *next) {
  LepidaVec3Block fresh[LEPIDA_FLOCK_PASSES];
  LepidaVec3Columns forces[LEPIDA_FLOCK_PASSES];
  for (int kind = 0; kind < LEPIDA_FLOCK_PASSES; kind++) {
    const int held = LEPIDA_FLOCK_FORCES + 3 * kind;
    if (swarm->columns.floats[held]) {
      forces[kind] = lepida_vec3_columns(&swarm->columns, held, block);
    } else {
      memset(&fresh[kind], 0, sizeof fresh[kind]);
      forces[kind] = (LepidaVec3Columns){fresh[kind].x, fresh[kind].y, fresh[kind].z};
    }
    if (flock->passes[kind].is_used) {
      collect(&flock->passes[kind], block, forces[kind]);
    }
  }
  const float dt = (float)lepida_swarm_dt(swarm);
  LEPIDA_IVDEP
  for (size_t i = 0; i < block.count; i++) {
    next->x[i] += forces[SEPARATION].x[i] * dt + forces[ATTRACTION].x[i] * dt;
    next->y[i] += forces[SEPARATION].y[i] * dt + forces[ATTRACTION].y[i] * dt;
    next->z[i] += forces[SEPARATION].z[i] * dt + forces[ATTRACTION].z[i] * dt;
  }
}

void lepida_flock_finalize(LepidaRecord *record) {
  LepidaFlock *flock = (LepidaFlock *)record;
  lepida_spatial_hash_free(&flock->grid);
  for (size_t pass = 0; pass < LEPIDA_COUNT(flock->passes); pass++) {
    lepida_free(flock->passes[pass].row_entries);
    lepida_free(flock->passes[pass].forces);
  }
}
