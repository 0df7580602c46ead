// Scene time is a whole number of ticks, so that no sum of frames ever drifts.
#pragma once

#include <math.h>
#include <stdint.h>

typedef int64_t LepidaTicks;

// Every usual frame rate divides this.
#define LEPIDA_TICKS_PER_SECOND 705600000
#define LEPIDA_LAST_SECOND 1e9
#define LEPIDA_NEVER INT64_MAX

static inline LepidaTicks lepida_ticks(double seconds) {
  return llround(seconds * LEPIDA_TICKS_PER_SECOND);
}

// Where a time falls in a loop of this length. With a length of 0 it is the time itself.
static inline LepidaTicks lepida_ticks_in_loop(LepidaTicks time, LepidaTicks loop) {
  return loop > 0 ? (time % loop + loop) % loop : time;
}

static inline double lepida_seconds(LepidaTicks ticks) {
  return (double)ticks / LEPIDA_TICKS_PER_SECOND;
}
