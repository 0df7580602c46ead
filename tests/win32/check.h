// An assertion for the Windows test programs, which have no cmocka.
#pragma once

#include <stdio.h>
#include <stdlib.h>

static inline void check(int is_true, const char *condition, const char *file, int line) {
  if (!is_true) {
    fprintf(stderr, "%s:%d: %s is false\n", file, line, condition);
    exit(1);
  }
}

#define CHECK(condition) check((condition) != 0, #condition, __FILE__, __LINE__)
