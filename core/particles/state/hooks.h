// How a part of a swarm is reset, saved and freed. swarm.c lists the parts.
#pragma once

#include "base/serializer.h"

// Each function takes the part's own struct. A NULL function means that there is nothing to do.
typedef struct LepidaStateHooks {
  void (*reset)(void *part);
  bool (*serialize)(void *part, LepidaSerializer *serializer, LepidaError *error);
  void (*free)(void *part); // the caller then zeroes the struct
} LepidaStateHooks;
