#include "os/file.h"

#include "base/cstring.h"
#include "os/stream.h"

char *lepida_file_read(const char *path, size_t *size, LepidaError *error) {
  size_t expected;
  if (!lepida_file_size(path, &expected, error)) {
    return NULL;
  }
  FILE *stream = lepida_file_open(path, false, error);
  if (!stream) {
    return NULL;
  }
  char *bytes = lepida_allocate(expected + 1, 1, error);
  *size = bytes ? fread(bytes, 1, expected, stream) : 0;
  if (ferror(stream)) {
    lepida_error_set_errno(error);
    lepida_free(bytes);
    bytes = NULL;
  }
  fclose(stream);
  return bytes;
}

bool lepida_atomic_file_begin(LepidaAtomicFile *file, const char *target, LepidaError *error) {
  // Renaming would replace a device or a link itself, so devices are rejected and links followed.
  size_t size;
  if (lepida_path_exists(target) && !lepida_file_size(target, &size, error)) {
    return false;
  }
  lepida_path_resolve(&file->target, target);
  const bool ok = lepida_text_check(&file->target, error) &&
                  lepida_file_create_temporary(&file->path, file->target.characters, error);
  if (!ok) {
    lepida_text_free(&file->path); // so that `discard` removes no file of that name
  }
  return ok;
}

bool lepida_atomic_file_commit(LepidaAtomicFile *file, LepidaError *error) {
  return lepida_file_replace(file->path.characters, file->target.characters, error);
}

void lepida_atomic_file_discard(LepidaAtomicFile *file) {
  if (file->path.characters) {
    lepida_file_remove(file->path.characters);
  }
  lepida_text_free(&file->path);
  lepida_text_free(&file->target);
}

static bool write_temporary(LepidaAtomicFile *temporary, LepidaFile file, LepidaError *error) {
  if (!lepida_atomic_file_begin(temporary, file.path, error)) {
    return false;
  }
  FILE *stream = lepida_file_open(temporary->path.characters, true, error);
  if (!stream) {
    return false;
  }
  const bool written = fwrite(file.bytes, 1, file.size, stream) == file.size;
  return (fclose(stream) == 0 && written) || lepida_fail_errno(error);
}

bool lepida_files_write(const LepidaFile *files, size_t count, LepidaError *error) {
  LepidaAtomicFile temporaries[LEPIDA_MAX_FILES] = {0};
  bool ok = true;
  for (size_t i = 0; ok && i < count; i++) {
    ok = write_temporary(&temporaries[i], files[i], error) ||
         lepida_fail_prefixed(error, "cannot save '%s': ", files[i].path);
  }
  for (size_t i = 0; ok && i < count; i++) {
    ok = lepida_atomic_file_commit(&temporaries[i], error) ||
         lepida_fail_prefixed(error, "cannot save '%s': ", files[i].path);
  }
  for (size_t i = 0; i < count; i++) {
    lepida_atomic_file_discard(&temporaries[i]);
  }
  return ok;
}

bool lepida_path_has_extension(const char *path, const char *extension) {
  const char *dot = strrchr(path, '.');
  return dot && lepida_equals_nocase(dot, extension);
}
