#include "os/path.h"

#include <sys/stat.h>

bool lepida_path_is_separator(char character) {
  return character == '/';
}

size_t lepida_path_root_length(const char *path) {
  return *path == '/';
}

bool lepida_path_is_remote(const char *path) {
  (void)path;
  return false;
}

bool lepida_path_kind(const char *path, LepidaPathKind *kind, LepidaError *error) {
  struct stat status;
  if (stat(path, &status) != 0) {
    *kind = LEPIDA_PATH_MISSING;
    return errno == ENOENT || lepida_fail_errno(error);
  }
  *kind = S_ISDIR(status.st_mode)   ? LEPIDA_PATH_FOLDER
          : S_ISREG(status.st_mode) ? LEPIDA_PATH_FILE
                                    : LEPIDA_PATH_STREAM;
  return true;
}

bool lepida_folder_create(const char *path, LepidaError *error) {
  if (mkdir(path, 0777) == 0) {
    return true;
  }
  lepida_error_set_errno(error);
  struct stat status;
  return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}
