#include "os/pages.h"

#include "base/memory.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { HUGE_PAGE = 2 << 20 };

bool lepida_reserve_huge(void *array, size_t count, size_t item_size, LepidaError *error) {
  uintptr_t old_address;
  memcpy(&old_address, array, sizeof old_address);
  if (!lepida_reserve(array, count, item_size, error)) {
    return false;
  }
#ifdef MADV_HUGEPAGE
  char *block;
  memcpy(&block, array, sizeof block);
  if ((uintptr_t)block != old_address && count * item_size >= HUGE_PAGE) {
    // It is only advice, so a refusal is no error.
    const size_t offset = (uintptr_t)block % (size_t)sysconf(_SC_PAGESIZE);
    (void)madvise(block - offset, offset + count * item_size, MADV_HUGEPAGE);
  }
#endif
  return true;
}
