// GLSL as users write it: in a file of its own, or as a string in a script.
#pragma once

#include "base/error.h"

// A hook's GLSL, and where a message about it should send the user.
typedef struct LepidaSource {
  const char *glsl;
  const char *path; // NULL if it is not known
  int first_line;   // of the GLSL in that file
} LepidaSource;

// Drops a byte-order mark and makes each line end a line feed, as Lua does when it reads a script.
void lepida_source_clean(char *text);

// Returns a file's text, for `lepida_free`. The message names the file.
char *lepida_source_read(const char *path, LepidaError *error);

// The line of a script on which `text` begins, or 0 if the file does not hold it word for word.
// Of several copies it takes the first from `call_line` on, or else the last before.
int lepida_source_find(const char *script_path, const char *text, int call_line);

// Blank lines at the end do not count.
int lepida_source_line_count(const char *text);
