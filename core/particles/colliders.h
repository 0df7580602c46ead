// What particles bounce off.
#pragma once

#include "properties/record.h"

enum { LEPIDA_MAX_COLLIDERS = 32 };

// Ends with NULL.
extern const LepidaSchema *const lepida_collider_schemas[];
