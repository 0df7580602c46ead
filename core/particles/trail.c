#include "particles/trail.h"

#include "particles/swarm.h"

static const LepidaProperty properties[] = {
    {"length", LEPIDA_IS_AMOUNT(0), .help = "Seconds of its path that a particle leaves behind."},
};

const LepidaSchema lepida_trail_schema = {LEPIDA_SCHEMA("particles.trail", "group", properties),
                                          .help = "A ribbon behind each particle."};

bool lepida_trail_step(LepidaSwarm *swarm, size_t first_newborn, LepidaError *error) {
  (void)swarm, (void)first_newborn, (void)error;
  return true;
}

void lepida_trail_restart(LepidaSwarm *swarm, size_t first, size_t count) {
  (void)swarm, (void)first, (void)count;
}
