// The protocol between exr.c and its helper program. The helper reads a request and then the file.
// It replies with the size and then the rows, top first, each pixel as four floats: premultiplied
// red, green and blue, and alpha. If it fails at any point, it says why on stderr and exits.
#pragma once

#include <stdint.h>

// Exit statuses. The dynamic loader uses the second too.
enum { LEPIDA_EXR_BAD_FILE = 3, LEPIDA_EXR_CANNOT_START = 127 };

enum { LEPIDA_EXR_PROTOCOL = 1 };

typedef struct LepidaExrRequest {
  uint64_t protocol, file_size;
  int64_t max_side; // of a larger image, only the size is sent
} LepidaExrRequest;

typedef struct LepidaExrSize {
  int64_t width, height;
} LepidaExrSize;
