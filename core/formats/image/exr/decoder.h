// A C interface to the OpenEXR library, which is C++. Only the helper program links it.
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#ifdef __cplusplus
extern "C" {
#endif

// Decodes a file, and writes the reply that ipc_messages.h describes, or the cause of a failure to
// stderr. Damaged input can make it crash or hang.
bool lepida_exr_send_pixels(const char *bytes, size_t size, int64_t max_side, FILE *output);

#ifdef __cplusplus
}
#endif
