// Times in this file are ticks since the emitter began, which is before 0 if it is prewarmed.
#include "particles/emission.h"

#include "base/kernel_math.h"
#include "particles/birth.h"
#include "properties/references.h"

static const double USUAL_CYCLE = 5;

static double cycle_seconds(const LepidaSwarm *swarm) {
  const LepidaRecord *options = &swarm->record;
  return lepida_record_has(options, LEPIDA_SWARM_DURATION)
             ? lepida_record_number(options, LEPIDA_SWARM_DURATION, 0)
             : USUAL_CYCLE;
}

static LepidaTicks end_of_rate(const LepidaSwarm *swarm) {
  const bool ends = lepida_record_has(&swarm->record, LEPIDA_SWARM_DURATION) &&
                    !lepida_record_flag(&swarm->record, LEPIDA_SWARM_LOOPING);
  return ends ? lepida_ticks(cycle_seconds(swarm)) : LEPIDA_NEVER;
}

static LepidaTicks end_of_step(const LepidaSwarm *swarm) {
  return (swarm->step - swarm->first_step) * swarm->tempo.step_ticks;
}

static double scene_seconds(const LepidaSwarm *swarm, LepidaTicks time) {
  return lepida_seconds(time + swarm->first_step * swarm->tempo.step_ticks);
}

LepidaTicks lepida_emission_prewarm(const LepidaSwarm *swarm) {
  const LepidaValue *prewarm = &swarm->record.values[LEPIDA_SWARM_PREWARM];
  const double unit = prewarm->kind == LEPIDA_VALUE_BOOLEAN ? cycle_seconds(swarm) : 1;
  return lepida_ticks(prewarm->lanes[0] * unit);
}

double lepida_emission_cycle(const LepidaSwarm *swarm, double time) {
  const double cycles = (time - scene_seconds(swarm, 0)) / cycle_seconds(swarm);
  return end_of_rate(swarm) == LEPIDA_NEVER ? fmax(cycles - floor(cycles + 1e-9), 0)
                                            : fmin(cycles, 1);
}

LepidaKey lepida_emission_digest(const LepidaSwarm *swarm) {
  static const int options[] = {LEPIDA_SWARM_RATE,    LEPIDA_SWARM_BURSTS,  LEPIDA_SWARM_DURATION,
                                LEPIDA_SWARM_LOOPING, LEPIDA_SWARM_PREWARM, LEPIDA_SWARM_SPACE,
                                LEPIDA_SWARM_CAPACITY};
  LepidaKey key = 0;
  for (size_t i = 0; i < LEPIDA_COUNT(options); i++) {
    const LepidaValue *value = &swarm->record.values[options[i]];
    uint64_t bits;
    memcpy(&bits, value->lanes, sizeof bits);
    key =
        lepida_key(lepida_key(key, value->kind), value->resource ? value->resource->serial : bits);
  }
  const LepidaList *bursts = lepida_record_resource(&swarm->record, LEPIDA_SWARM_BURSTS);
  for (size_t i = 0; i < lepida_list_count(bursts); i++) {
    key = lepida_key(key, lepida_record_revision(lepida_list_resource(bursts, i), false));
  }
  return key;
}

// The first time after `after` at which there is a burst, and how many are born then.
static LepidaTicks next_burst(const LepidaSwarm *swarm, LepidaTicks after, size_t *count) {
  const LepidaList *bursts = lepida_record_resource(&swarm->record, LEPIDA_SWARM_BURSTS);
  LepidaTicks earliest = LEPIDA_NEVER;
  *count = 0;
  for (size_t i = 0; i < lepida_list_count(bursts); i++) {
    const LepidaRecord *burst = lepida_list_resource(bursts, i);
    LepidaTicks time = lepida_ticks(lepida_record_number(burst, LEPIDA_BURST_TIME, 0));
    if (time <= after && lepida_record_flag(&swarm->record, LEPIDA_SWARM_LOOPING)) {
      const LepidaTicks cycle = lepida_ticks(cycle_seconds(swarm));
      time += ((after - time) / cycle + 1) * cycle;
    }
    if (time > after && time <= earliest) {
      *count = (time == earliest ? *count : 0) + lepida_record_integer(burst, LEPIDA_BURST_COUNT);
      earliest = time;
    }
  }
  return earliest;
}

bool lepida_emission_is_over(const LepidaSwarm *swarm) {
  const LepidaValue *rate = &swarm->record.values[LEPIDA_SWARM_RATE];
  size_t count;
  return ((!rate->resource && rate->lanes[0] == 0) || end_of_step(swarm) >= end_of_rate(swarm)) &&
         next_burst(swarm, end_of_step(swarm), &count) == LEPIDA_NEVER;
}

// A particle is born each time that the integral of the rate passes a whole number.
static void schedule_rate(LepidaSwarm *swarm, LepidaTicks from, LepidaTicks to,
                          LepidaBrood *brood) {
  from = LEPIDA_MAX(from, 0);
  to = LEPIDA_MIN(to, end_of_rate(swarm));
  brood->count = 0;
  if (to <= from) {
    return;
  }
  const double rate = lepida_record_number(&swarm->record, LEPIDA_SWARM_RATE,
                                           scene_seconds(swarm, (from + to) / 2));
  const double owed = swarm->owed + rate * lepida_seconds(to - from);
  brood->count = (size_t)(owed + 1e-9); // so that 600 sixtieths make 10
  if (brood->count > 0) {
    brood->interval = 1 / rate;
    brood->first_time = scene_seconds(swarm, from) + (1 - swarm->owed) / rate;
    brood->last_time = scene_seconds(swarm, to);
  }
  swarm->owed = owed - (double)brood->count;
}

bool lepida_emission_step(LepidaSwarm *swarm, mat4s placement, LepidaWorkers *workers,
                          LepidaError *error) {
  const LepidaRecord *start = lepida_record_resource(&swarm->record, LEPIDA_SWARM_START);
  LepidaBrood brood = {
      .traits = start,
      .shape = lepida_record_resource(&swarm->record, LEPIDA_SWARM_SHAPE),
      .placements = {swarm->placement, placement},
  };
  const LepidaTicks end = end_of_step(swarm);
  for (LepidaTicks time = end - swarm->tempo.step_ticks; time < end;) {
    size_t count;
    const LepidaTicks burst = next_burst(swarm, time, &count);
    schedule_rate(swarm, time, LEPIDA_MIN(burst, end), &brood);
    if (!lepida_brood_bear(swarm, &brood, workers, error)) {
      return false;
    }
    time = burst;
    if (burst <= end) {
      brood.count = count;
      brood.first_time = brood.last_time = scene_seconds(swarm, burst);
      if (!lepida_brood_bear(swarm, &brood, workers, error)) {
        return false;
      }
    }
  }
  return true;
}
