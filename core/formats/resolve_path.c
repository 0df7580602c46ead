#include "formats/resolve_path.h"

#include "base/memory.h"
#include "formats/file_source.h"
#include "os/path.h"

// In bytes. It bounds the recursion in `match_case`. FILENAME_MAX is only 260 on Windows.
enum { LONGEST_PATH = 4096 };

// Corrects the path to the case that it has on the disk, and returns whether it exists.
static bool match_case(char *path) {
  if (lepida_path_exists(path)) {
    return true;
  }
  char *slash = strrchr(path, '/');
  if (!slash || slash == path) {
    lepida_folder_match_case(slash ? "/" : ".", slash ? slash + 1 : path);
  } else {
    *slash = '\0';
    if (match_case(path)) {
      lepida_folder_match_case(path, slash + 1);
    }
    *slash = '/';
  }
  return lepida_path_exists(path);
}

// Any failure but a missing file is reported when it is read again.
static bool is_in_source(const LepidaFileSource *source, const char *path) {
  LepidaError error;
  char *bytes = lepida_file_source_read(source, path, &(size_t){0}, &error);
  const bool exists = bytes || error.code != LEPIDA_ERROR_NOT_FOUND;
  lepida_free(bytes);
  return exists;
}

static bool try_path(const LepidaFileSource *source, LepidaText *path, const char *referrer,
                     const char *name) {
  const bool is_relative = lepida_path_root_length(name) == 0;
  lepida_text_clear(path);
  lepida_text_append(path, referrer, is_relative ? lepida_path_folder_length(referrer) : 0);
  const size_t folder = path->length;
  lepida_text_print(path, "%s", name);
  for (size_t i = folder; i < path->length; i++) {
    path->characters[i] = path->characters[i] == '\\' ? '/' : path->characters[i];
  }
  return !path->failed && path->length < LONGEST_PATH &&
         (source ? is_in_source(source, path->characters) : match_case(path->characters));
}

const char *lepida_model_find_file(LepidaModel *model, const char *referrer, const char *name,
                                   LepidaError *error) {
  const char *base = name + strlen(name);
  while (base > name && base[-1] != '/' && base[-1] != '\\') {
    base--;
  }
  // Drop the "./" of a name in the same folder, so that both spellings give one path.
  name = base == name + 2 && *name == '.' ? base : name;
  // Windows sends the user's credentials to the server that a path names, so a file may not choose
  // one.
  name = lepida_path_is_remote(name) ? base : name;
  LepidaText path = {0};
  if (!try_path(model->source, &path, referrer, name) &&
      !try_path(model->source, &path, referrer, base)) {
    try_path(model->source, &path, referrer, name);
  }
  const size_t index = lepida_text_check(&path, error)
                           ? lepida_string_table_add(&model->files, path.characters, error)
                           : LEPIDA_NO_STRING;
  lepida_text_free(&path);
  return index == LEPIDA_NO_STRING ? NULL : lepida_string_table_at(&model->files, index);
}
