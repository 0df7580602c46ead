#include "particles/step.h"

#include "particles/pose.h"

bool lepida_step_begin(LepidaStep *step, LepidaSwarm *swarm, LepidaWorkers *workers,
                       LepidaError *error) {
  (void)error;
  step->swarm = swarm;
  step->workers = workers;
  step->kernels = lepida_motion_kernels(lepida_workers_simd(workers));
  step->time = lepida_swarm_step_time(swarm);
  step->dt = lepida_seconds(swarm->tempo.step_ticks);
  atomic_init(&step->deaths, 0);
  lepida_field_build(lepida_record_resource(&swarm->record, LEPIDA_SWARM_FORCES), step->time,
                     swarm->tempo.scene_key, &step->field);
  return true;
}

static void step_block(void *context, LepidaBlock block) {
  LepidaStep *step = context;
  LepidaColumns *columns = &step->swarm->columns;
  float pace[LEPIDA_BLOCK];
  lepida_swarm_over_life(step->swarm, LEPIDA_OVER_LIFE_SPEED, step->time - step->dt, block,
                         lepida_workers_simd(step->workers), &pace);
  step->kernels->move(columns, block, pace, (float)step->dt);
  if (!step->field.is_empty) {
    step->kernels->accelerate(columns, block, &step->field, step->dt);
  }
  if (step->swarm->mortal) {
    step->deaths += step->kernels->reap(columns, block, step->time);
  }
}

void lepida_step_living(LepidaStep *step) {
  LepidaColumns *columns = &step->swarm->columns;
  lepida_workers_run(step->workers, columns->rows, step_block, step);
  columns->dead += atomic_exchange(&step->deaths, 0);
}

static void step_newborn_block(void *context, LepidaBlock block) {
  LepidaStep *step = context;
  LepidaColumns *columns = &step->swarm->columns;
  block.first += step->first_newborn;
  if (!step->field.is_empty) {
    step->kernels->accelerate_newborn(columns, block, &step->field, step->time);
  }
  step->deaths += step->kernels->reap(columns, block, step->time);
}

void lepida_step_newborn(LepidaStep *step, size_t first) {
  LepidaColumns *columns = &step->swarm->columns;
  step->first_newborn = first;
  lepida_workers_run(step->workers, columns->rows - first, step_newborn_block, step);
  columns->dead += atomic_exchange(&step->deaths, 0);
}

bool lepida_step_reconsider(LepidaSwarm *swarm, size_t first, size_t count, LepidaWorkers *workers,
                            LepidaError *error) {
  (void)swarm, (void)first, (void)count, (void)workers, (void)error;
  return true;
}
