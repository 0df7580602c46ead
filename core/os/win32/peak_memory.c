#include "os/peak_memory.h"

#include "os/win32/system.h"

#include <psapi.h>

uint64_t lepida_peak_memory(void) {
  PROCESS_MEMORY_COUNTERS counters;
  return K32GetProcessMemoryInfo(GetCurrentProcess(), &counters, sizeof counters)
             ? counters.PeakWorkingSetSize
             : 0;
}

void lepida_peak_memory_reset(void) {
}
