// A sphere or a box, written as a shape, to which a force or a flight is limited.
#pragma once

#include "particles/solid.h"

// The shape may be NULL.
bool lepida_region_check(const LepidaRecord *shape, LepidaError *error);

LepidaSolid lepida_region_solid(const LepidaRecord *shape, double time);
