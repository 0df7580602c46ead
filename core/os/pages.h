// The pages of large arrays.
#pragma once

#include "base/error.h"

#include <stddef.h>

// As `lepida_reserve`, for an array that is filled from its start and then read at random. It gets
// huge pages if it is large and the system has them, so that fewer reads miss the TLB.
bool lepida_reserve_huge(void *array, size_t count, size_t item_size, LepidaError *error);

#define LEPIDA_RESERVE_HUGE(array, count, error)                                                   \
  lepida_reserve_huge(&(array), count, sizeof *(array), error)
