// Turns what assimp has read into Lepida's looks and meshes, and sends those.
#pragma once

#include "assets/formats/assimp/import.h"

#include <assimp/scene.h>

bool lepida_contents_send(const struct aiScene *scene, const LepidaImport *import, FILE *pipe,
                          LepidaError *error);

// glTF names a file by a URI, in which a space is %20. Returns `path`.
const char *lepida_uri_decode(const char *uri, char path[sizeof(struct aiString)]);
