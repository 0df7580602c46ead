// Randomness without state: a key is hashed down from seed to emitter to particle to purpose,
// so no result depends on the order in which it was asked for.
#pragma once

#include <stdint.h>

typedef uint64_t LepidaKey;

// Derives the key of one branch. The mixing constants are those of Steele's SplitMix64.
static inline LepidaKey lepida_key(LepidaKey parent, uint64_t branch) {
  uint64_t bits = parent + (branch + 1) * 0x9e3779b97f4a7c15U;
  bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9U;
  bits = (bits ^ bits >> 27) * 0x94d049bb133111ebU;
  return bits ^ bits >> 31;
}

static inline LepidaKey lepida_key_named(LepidaKey parent, const char *name) {
  for (; *name; name++) {
    parent = lepida_key(parent, (unsigned char)*name);
  }
  return parent;
}

// The key's nth number, from 0 up to but not including 1.
static inline double lepida_random(LepidaKey key, uint64_t n) {
  return (double)(int64_t)(lepida_key(key, n) >> 11) * 0x1p-53;
}

// One of the two coordinates of a point of the unit square. Any run of ranks spreads evenly over
// it: Roberts, "The Unreasonable Effectiveness of Quasirandom Sequences", 2018.
static inline double lepida_quasirandom(uint64_t rank, int axis) {
  return (double)(int64_t)(rank * (axis ? 0x91e10da5c79e7b1cU : 0xc13fa9a902a6328fU) >> 11) *
         0x1p-53;
}

// `lepida_random`, rounded down to a float. A loop of these vectorises.
static inline float lepida_random_float(LepidaKey key, uint64_t n) {
  return (float)(int32_t)(lepida_key(key, n) >> 40) * 0x1p-24F;
}
