#include "os/peak_memory.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

// Linux's getrusage counts in KiB, and includes the peak of the program that started this one.
// macOS, which has no /proc, counts in bytes.
uint64_t lepida_peak_memory(void) {
  FILE *status = fopen("/proc/self/status", "r");
  if (!status) {
    struct rusage usage;
    return getrusage(RUSAGE_SELF, &usage) == 0 ? (uint64_t)usage.ru_maxrss : 0;
  }
  uint64_t bytes = 0;
  for (char line[256]; fgets(line, sizeof line, status);) {
    if (strncmp(line, "VmHWM:", strlen("VmHWM:")) == 0) {
      bytes = strtoull(line + strlen("VmHWM:"), NULL, 10) * 1024;
    }
  }
  fclose(status);
  return bytes;
}

void lepida_peak_memory_reset(void) {
  FILE *control = fopen("/proc/self/clear_refs", "w");
  if (control) {
    fputs("5", control); // see proc(5)
    fclose(control);
  }
}
