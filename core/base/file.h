// Whole files in and out. The messages give the cause; the caller names the file.
#pragma once

#include "base/text.h"

#include <stddef.h>
#include <stdint.h>

// Returns a regular file's bytes followed by a zero byte, for `lepida_free`.
char *lepida_file_read(const char *path, size_t *size, LepidaError *error);

// A file that is being written beside the one that it is to replace. Starts zeroed.
typedef struct LepidaDraft {
  LepidaText path, target;
} LepidaDraft;

// Makes an empty file at the draft's path. Whatever happens, `discard` comes last.
bool lepida_draft_begin(LepidaDraft *draft, const char *path, LepidaError *error);

// Gives it its target's name, once it is on the disk.
bool lepida_draft_keep(LepidaDraft *draft, LepidaError *error);

// Removes the file, unless it was kept.
void lepida_draft_discard(LepidaDraft *draft);

// Replaces the file whole or not at all.
bool lepida_file_write(const char *path, const void *bytes, size_t size, LepidaError *error);

// A number that changes when the file is written, or another takes its name; 0 if there is none.
uint64_t lepida_file_stamp(const char *path);

// Compares the end of a path with an extension such as ".png", in either case.
bool lepida_path_has_extension(const char *path, const char *extension);
