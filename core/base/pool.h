// Holds the temporary resources of a job, so that every way out of the job releases them at once.
#pragma once

#include "base/resource.h"

// Starts zeroed.
typedef struct LepidaPool {
  const void **resources;
  size_t count;
} LepidaPool;

// Takes over a reference, and returns the resource. It passes on NULL, so it can wrap a
// constructor's call. If memory runs out, it releases the resource and returns NULL.
void *lepida_pool_add(LepidaPool *pool, void *resource, LepidaError *error);

void lepida_pool_free(LepidaPool *pool);
