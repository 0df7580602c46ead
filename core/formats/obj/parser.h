// Parses the text of a Wavefront OBJ file into one mesh, with its groups and material names.
#pragma once

#include "base/string_table.h"
#include "formats/placement.h"

// Consecutive triangles with the same group and material. Either name may be "".
typedef struct LepidaObjRun {
  size_t first, count;
  size_t group, material;
} LepidaObjRun;

// Everything in a file except its geometry. Starts zeroed.
typedef struct LepidaObjContents {
  LepidaStringTable groups, materials;
  LepidaStringTable libraries; // the argument of each `mtllib`, which may name several files
  LepidaObjRun *runs;
  size_t run_count;
} LepidaObjContents;

// Returns all of a file's faces as one finished mesh, with the triangles in file order.
// - `text[size]` must be a zero byte. `contents` may be NULL.
// - An error message begins with the line, as in "line 12: ..."; the caller adds the path.
LepidaMesh *lepida_obj_parse(const char *text, size_t size, LepidaModelOrigin *placement,
                             LepidaObjContents *contents, LepidaError *error);

void lepida_obj_contents_free(LepidaObjContents *contents);
