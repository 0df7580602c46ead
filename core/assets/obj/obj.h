// Wavefront OBJ geometry. It is read here and not by assimp, which silently drops a vertex that is
// indented, follows a byte-order mark or is written ".5".
#pragma once

#include "assets/mesh.h"

// Returns all of a file's faces as one finished mesh.
// - `text[size]` must be a zero byte.
// - A message begins with the line, as in "line 12: ..."; the caller names the file.
LepidaMesh *lepida_obj_read(const char *text, size_t size, LepidaError *error);
