// How the system spells a path, and what is at one. Messages give the cause; the caller names the
// file.
#pragma once

#include "base/error.h"

// "/" is a separator everywhere, and so is "\" on Windows.
bool lepida_path_is_separator(char character);

// Returns the length of a leading "/", or on Windows also of "C:", "C:\" or "\\server\share\".
// It is 0 only if the path can follow a folder's.
size_t lepida_path_root_length(const char *path);

// Returns whether the root is not a drive's, but that of a network share or a device.
bool lepida_path_is_remote(const char *path);

// Returns the length of the part before the file's name, with its last separator.
static inline size_t lepida_path_folder_length(const char *path) {
  const size_t root = lepida_path_root_length(path);
  size_t length = strlen(path);
  while (length > root && !lepida_path_is_separator(path[length - 1])) {
    length--;
  }
  return length;
}

typedef enum LepidaPathKind {
  LEPIDA_PATH_MISSING,
  LEPIDA_PATH_FOLDER,
  LEPIDA_PATH_FILE,
  LEPIDA_PATH_STREAM, // a device, a pipe or a socket
} LepidaPathKind;

// Follows links. It fails if it cannot tell, or if the path leads through a file.
bool lepida_path_kind(const char *path, LepidaPathKind *kind, LepidaError *error);

// Creates one folder, with the default permissions. It succeeds if the folder is there already.
bool lepida_folder_create(const char *path, LepidaError *error);
