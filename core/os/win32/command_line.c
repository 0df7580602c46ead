#include "os/win32/command_line.h"

#include "base/memory.h"
#include "os/file.h"

// Appends the folders to search, each followed by a semicolon.
static void list_folders(LepidaText *folders) {
  lepida_text_print(folders, "\"");
  lepida_own_folder(folders);
  lepida_text_print(folders, "\";");
  const DWORD count = GetEnvironmentVariableW(L"PATH", NULL, 0);
  LepidaError ignored;
  wchar_t *wide = lepida_allocate((size_t)count + 1, sizeof *wide, &ignored);
  if (wide) {
    GetEnvironmentVariableW(L"PATH", wide, count);
    lepida_text_append_wide(folders, wide);
  }
  folders->failed |= !wide;
  lepida_text_print(folders, ";");
  lepida_free(wide);
}

// Reads one folder, which is in quotes if it has a semicolon, and returns the rest of the list.
static const char *read_folder(const char *list, LepidaText *folder) {
  lepida_text_clear(folder);
  for (bool is_quoted = false; *list && (is_quoted || *list != ';'); list++) {
    is_quoted ^= *list == '"';
    lepida_text_append(folder, list, *list != '"');
  }
  return *list ? list + 1 : list;
}

static bool is_absolute(const LepidaText *path) {
  const char *text = path->characters;
  return path->length > 2 && strchr("/\\", text[text[1] == ':' ? 2 : 0]);
}

// Appends the program's file name to `path`, and returns that if it is a file.
static wchar_t *try_file(LepidaText *path, const char *name, LepidaError *error) {
  lepida_text_print(path, "%s%s", name, lepida_path_has_extension(name, ".exe") ? "" : ".exe");
  const bool exists =
      lepida_text_check(path, error) && lepida_file_size(path->characters, &(size_t){0}, error);
  return exists ? lepida_wide_path(path->characters, error) : NULL;
}

wchar_t *lepida_program_find(const char *name, LepidaError *error) {
  LepidaText path = {0};
  LepidaText folders = {0};
  wchar_t *found = NULL;
  error->code = LEPIDA_ERROR_FAILED;
  if (strpbrk(name, "/\\:")) {
    found = try_file(&path, name, error);
  } else {
    list_folders(&folders);
    const char *rest = lepida_text_check(&folders, error) ? folders.characters : "";
    while (*rest && !found && error->code != LEPIDA_ERROR_OUT_OF_MEMORY) {
      rest = read_folder(rest, &path);
      if (lepida_text_check(&path, error) && is_absolute(&path)) {
        lepida_text_append(&path, "\\", !strchr("/\\", path.characters[path.length - 1]));
        found = try_file(&path, name, error);
      }
    }
  }
  if (!found && error->code != LEPIDA_ERROR_OUT_OF_MEMORY) {
    lepida_error_set_coded(error, LEPIDA_ERROR_NOT_FOUND, "%s", strerror(ENOENT));
  }
  lepida_text_free(&path);
  lepida_text_free(&folders);
  return found;
}

// Backslashes are literal unless they come before a quote, where each pair stands for one.
static void append_quoted(LepidaText *line, const char *argument) {
  lepida_text_print(line, "\"");
  while (*argument) {
    const size_t backslashes = strspn(argument, "\\");
    const char next = argument[backslashes];
    lepida_text_append(line, argument, backslashes);
    lepida_text_append(line, argument, next == '"' || next == '\0' ? backslashes : 0);
    lepida_text_append(line, "\\", next == '"');
    lepida_text_append(line, &next, next != '\0');
    argument += backslashes + (next != '\0');
  }
  lepida_text_print(line, "\"");
}

wchar_t *lepida_command_line(const char *const *arguments, LepidaError *error) {
  LepidaText line = {0};
  for (size_t i = 0; arguments[i]; i++) {
    lepida_text_append(&line, " ", i > 0);
    append_quoted(&line, arguments[i]);
  }
  wchar_t *wide = lepida_text_check(&line, error) ? lepida_wide_text(line.characters, error) : NULL;
  lepida_text_free(&line);
  return wide;
}
