#include "os/peak_memory.h"

enum { PAGE = 1 << 16 };

// WebAssembly's memory never shrinks.
uint64_t lepida_peak_memory(void) {
  return (uint64_t)__builtin_wasm_memory_size(0) * PAGE;
}

void lepida_peak_memory_reset(void) {
}
