// A live scene cannot undo a step that fails. It finishes the step, and then reports the first
// error.
#pragma once

#include "base/error.h"

typedef struct LepidaDeferredError {
  bool is_set;
  LepidaError error;
} LepidaDeferredError;

// Returns whether the caller may go on, which it may not if `deferred` is NULL.
static inline bool lepida_error_defer(LepidaDeferredError *deferred, const LepidaError *error) {
  if (deferred && (!deferred->is_set || error->code == LEPIDA_ERROR_INTERRUPTED)) {
    *deferred = (LepidaDeferredError){true, *error};
  }
  return deferred != NULL;
}
