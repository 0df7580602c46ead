#include "base/embedded.h"

#include <string.h>

const char *lepida_embedded_text(const char *path) {
  const LepidaEmbeddedFile *file = lepida_embedded_shaders;
  while (file->path && strcmp(file->path, path) != 0) {
    file++;
  }
  return file->text;
}
