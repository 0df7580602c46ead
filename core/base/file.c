#include "base/file.h"

#include "base/memory.h"
#include "base/random.h"
#include "base/text.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

static bool fail_with_errno(LepidaError *error) {
  return lepida_fail(error, "%s", strerror(errno));
}

static bool check_regular(const struct stat *status, LepidaError *error) {
  return S_ISREG(status->st_mode) ||
         lepida_fail(error, S_ISDIR(status->st_mode) ? "it is a directory" : "it is not a file");
}

char *lepida_file_read(const char *path, size_t *size, LepidaError *error) {
  struct stat status;
  if (stat(path, &status) != 0 ? !fail_with_errno(error) : !check_regular(&status, error)) {
    return NULL;
  }
  FILE *file = fopen(path, "rb");
  if (!file) {
    lepida_error_set(error, "%s", strerror(errno));
    return NULL;
  }
  char *bytes = lepida_allocate((size_t)status.st_size + 1, 1, error);
  *size = bytes ? fread(bytes, 1, (size_t)status.st_size, file) : 0;
  if (ferror(file)) {
    fail_with_errno(error);
    lepida_free(bytes);
    bytes = NULL;
  }
  fclose(file);
  return bytes;
}

static bool write_and_rename(const char *draft, const char *path, const void *bytes, size_t size,
                             LepidaError *error) {
  FILE *file = fopen(draft, "wbx");
  if (!file) {
    return fail_with_errno(error);
  }
  const bool written = fwrite(bytes, 1, size, file) == size;
  if (fclose(file) != 0 || !written || rename(draft, path) != 0) {
    fail_with_errno(error);
    remove(draft);
    return false;
  }
  return true;
}

bool lepida_file_write(const char *path, const void *bytes, size_t size, LepidaError *error) {
  // Renaming would replace a device or a link itself, and not what the user meant by it.
  struct stat status;
  if (stat(path, &status) == 0 && !check_regular(&status, error)) {
    return false;
  }
  char *resolved = realpath(path, NULL);
  const char *target = resolved ? resolved : path;
  LepidaText draft = {0};
  lepida_text_print(&draft, "%s.%ld.part", target, (long)getpid());
  const bool ok = lepida_text_check(&draft, error) &&
                  write_and_rename(draft.characters, target, bytes, size, error);
  lepida_text_free(&draft);
  free(resolved);
  return ok;
}

// The time of the last change of status moves with every write, and no program can set it back.
uint64_t lepida_file_stamp(const char *path) {
  struct stat status;
  if (stat(path, &status) != 0) {
    return 0;
  }
  LepidaKey stamp = lepida_key(lepida_key(0, status.st_ino), (uint64_t)status.st_size);
  stamp = lepida_key(stamp, (uint64_t)status.st_ctim.tv_sec);
  return lepida_key(stamp, (uint64_t)status.st_ctim.tv_nsec) | 1;
}

bool lepida_path_has_extension(const char *path, const char *extension) {
  const char *dot = strrchr(path, '.');
  return dot && strcasecmp(dot, extension) == 0;
}
