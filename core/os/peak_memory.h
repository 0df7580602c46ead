// The most memory that the process has had resident, including the GL driver's.
#pragma once

#include <stdint.h>

// In bytes. It is 0 if the system does not tell.
uint64_t lepida_peak_memory(void);

// Lowers the peak to what is resident now. Only Linux can; elsewhere this does nothing.
void lepida_peak_memory_reset(void);
