#include "os/filesystem.h"

#include "base/cstring.h"
#include "base/random.h"

#include <dirent.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

bool lepida_path_exists(const char *path) {
  return access(path, F_OK) == 0;
}

void lepida_path_resolve(LepidaText *resolved, const char *path) {
  char buffer[PATH_MAX];
  lepida_text_print(resolved, "%s", realpath(path, buffer) ? buffer : path);
}

bool lepida_file_size(const char *path, size_t *size, LepidaError *error) {
  struct stat status;
  if (stat(path, &status) != 0) {
    return lepida_fail_errno(error);
  }
  *size = (size_t)status.st_size;
  return S_ISREG(status.st_mode) ||
         lepida_fail(error, S_ISDIR(status.st_mode) ? "it is a directory" : "it is not a file");
}

// Every write advances ctime, and unlike mtime, no program can set it back.
uint64_t lepida_file_stamp(const char *path) {
  struct stat status;
  if (stat(path, &status) != 0) {
    return 0;
  }
  LepidaKey stamp = lepida_key(lepida_key(0, status.st_ino), (uint64_t)status.st_size);
  stamp = lepida_key(stamp, (uint64_t)status.st_ctim.tv_sec);
  return lepida_key(stamp, (uint64_t)status.st_ctim.tv_nsec) | 1;
}

bool lepida_file_create_temporary(LepidaText *path, const char *target, LepidaError *error) {
  // Process ids would collide between the machines of a render farm that share a folder.
  unsigned suffix;
  if (getentropy(&suffix, sizeof suffix) != 0) {
    return lepida_fail_errno(error);
  }
  lepida_text_print(path, "%s.%08x.part", target, suffix);
  if (!lepida_text_check(path, error)) {
    return false;
  }
  const int file = open(path->characters, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  struct stat status;
  if (file >= 0 && stat(target, &status) == 0) {
    fchmod(file, (status.st_mode & 0777) | S_IWUSR);
  }
  return (file >= 0 && close(file) == 0) || lepida_fail_errno(error);
}

bool lepida_file_replace(const char *source, const char *target, LepidaError *error) {
  const int file = open(source, O_WRONLY | O_CLOEXEC);
  if (file < 0) {
    return lepida_fail_errno(error);
  }
  const bool ok = (fsync(file) == 0 && rename(source, target) == 0) || lepida_fail_errno(error);
  close(file);
  return ok;
}

void lepida_folder_create_parents(char *path) {
  for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
    *slash = '\0';
    mkdir(path, S_IRWXU);
    *slash = '/';
  }
}

void lepida_folder_match_case(const char *folder, char *name) {
  DIR *entries = opendir(folder);
  if (!entries) {
    return;
  }
  for (const struct dirent *entry; (entry = readdir(entries));) {
    if (lepida_equals_nocase(entry->d_name, name)) {
      memcpy(name, entry->d_name, strlen(name));
      break;
    }
  }
  closedir(entries);
}
