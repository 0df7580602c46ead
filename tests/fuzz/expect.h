// A fuzzer aborts when the code under test breaks an invariant.
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

#define EXPECT(condition) expect(condition, #condition)

static inline void expect(bool holds, const char *condition) {
  if (!holds) {
    fprintf(stderr, "broken: %s\n", condition);
    abort();
  }
}
