#include "os/stream.h"

FILE *lepida_file_open(const char *path, bool for_writing, LepidaError *error) {
  FILE *stream = fopen(path, for_writing ? "wb" : "rb");
  if (!stream) {
    lepida_error_set_errno(error);
  }
  return stream;
}

void lepida_file_remove(const char *path) {
  remove(path);
}
