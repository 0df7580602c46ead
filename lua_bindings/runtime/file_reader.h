// The optional `read` argument of the functions that load files: a script's own source of files.
#pragma once

#include "formats/file_source.h"
#include "runtime/exports.h"

typedef struct LepidaLuaFiles {
  const char *path;               // of the file to load
  const LepidaFileSource *source; // NULL without `read`
  LepidaFileSource reader;
  lua_State *L;
  int function; // a stack index
} LepidaLuaFiles;

// Checks a path and the `read` at `index`, and pushes what `files` needs. Without `read`, the path
// is relative to the calling script. `name` is the function's.
void lepida_lua_push_files(lua_State *L, int index, const char *name, LepidaLuaFiles *files);
