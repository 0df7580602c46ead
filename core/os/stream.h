// ISO C's `fopen` and `remove`, for paths in UTF-8, which Windows' own do not take.
#pragma once

#include "base/error.h"

#include <stdio.h>

// Opens a binary stream that reads the file, or that replaces its contents.
FILE *lepida_file_open(const char *path, bool for_writing, LepidaError *error);

// Failure is ignored.
void lepida_file_remove(const char *path);
