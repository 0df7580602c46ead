// Runs assimp on a file, and gives it the others that it asks for. It is for a child process: it
// changes what is global, and frees nothing.
#pragma once

#include "assets/formats/assimp/parcels.h"
#include "base/file.h"

typedef struct LepidaImport {
  LepidaFile file;
  LepidaModel *model; // the child's own copy, which only lists files
  const char *extension;
  bool is_gltf;
} LepidaImport;

// Sends the file's materials, its parts, and then an end; or at any point a failure.
void lepida_import_run(const LepidaImport *import, FILE *pipe);
