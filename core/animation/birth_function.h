// A script's callback that computes one value for each particle as it spawns.
#pragma once

#include "animation/value.h"

#define LEPIDA_FUNCTION_FAMILY "function"

// The first member of a resource whose family is LEPIDA_FUNCTION_FAMILY. `call` runs on the thread
// that steps the scene, and its result is a number, a vector or a colour.
typedef struct LepidaBirthFunction LepidaBirthFunction;
struct LepidaBirthFunction {
  LepidaResource resource;
  bool (*call)(const LepidaBirthFunction *function, uint64_t id, LepidaKey key, LepidaValue *result,
               LepidaError *error);
  uint64_t fingerprint; // tells it from the script's other functions, and is the same in every run
};

// Returns the value's birth function, or NULL if it is something else.
static inline const LepidaBirthFunction *lepida_value_function(const LepidaValue *value) {
  const bool ok = value->resource && lepida_type_is(value->resource->type, LEPIDA_FUNCTION_FAMILY);
  return ok ? (const LepidaBirthFunction *)value->resource : NULL;
}
