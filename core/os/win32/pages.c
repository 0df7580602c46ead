#include "os/pages.h"

#include "base/memory.h"

// Windows gives large pages only to accounts that may lock memory, which by default none may.
bool lepida_reserve_huge(void *array, size_t count, size_t item_size, LepidaError *error) {
  return lepida_reserve(array, count, item_size, error);
}
