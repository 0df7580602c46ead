// Where the readers get a file, and the others that it refers to. NULL is the file system.
#pragma once

#include "os/file.h"

// The files of a host, such as those in its archive.
typedef struct LepidaFileSource {
  // As `lepida_file_read`. A file that does not exist fails with LEPIDA_ERROR_NOT_FOUND.
  char *(*read)(void *context, const char *path, size_t *size, LepidaError *error);
  void *context;
} LepidaFileSource;

static inline char *lepida_file_source_read(const LepidaFileSource *source, const char *path,
                                            size_t *size, LepidaError *error) {
  return source ? source->read(source->context, path, size, error)
                : lepida_file_read(path, size, error);
}
