#include "base/pool.h"

void *lepida_pool_add(LepidaPool *pool, void *resource, LepidaError *error) {
  if (!resource || !LEPIDA_RESERVE(pool->resources, pool->count + 1, error)) {
    lepida_release(resource);
    return NULL;
  }
  pool->resources[pool->count++] = resource;
  return resource;
}

void lepida_pool_free(LepidaPool *pool) {
  while (pool->count > 0) {
    lepida_release(pool->resources[--pool->count]);
  }
  lepida_free((void *)pool->resources);
  pool->resources = NULL;
}
