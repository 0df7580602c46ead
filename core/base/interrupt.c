#include "base/interrupt.h"

#include <stdatomic.h>

static atomic_bool pending;

void lepida_interrupt(bool requested) {
  pending = requested;
}

bool lepida_carry_on(LepidaError *error) {
  return !atomic_exchange(&pending, false) || lepida_fail(error, "interrupted");
}
