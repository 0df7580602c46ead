#include "os/path.h"

#include "base/memory.h"
#include "os/win32/system.h"

#include <wchar.h>

bool lepida_path_is_separator(char character) {
  return character == '/' || character == '\\';
}

// "\??\" leads into the kernel's own names, which include those of the network.
bool lepida_path_is_remote(const char *path) {
  return lepida_path_is_separator(path[0]) && (lepida_path_is_separator(path[1]) || path[1] == '?');
}

static size_t skip_name(const char *path, size_t from) {
  const size_t end = from + strcspn(path + from, "/\\");
  return end + (path[end] != '\0');
}

size_t lepida_path_root_length(const char *path) {
  if (lepida_path_is_remote(path)) {
    return skip_name(path, skip_name(path, 2));
  }
  const char letter = (char)(path[0] | 0x20);
  const size_t drive = letter >= 'a' && letter <= 'z' && path[1] == ':' ? 2 : 0;
  return drive + lepida_path_is_separator(path[drive]);
}

// Windows has one error for a missing folder and for a file in its place. This shortens `path`.
static bool leads_through_file(wchar_t *path) {
  for (size_t length = wcslen(path); length-- > 1;) {
    if (path[length] == L'/' || path[length] == L'\\') {
      path[length] = L'\0';
      const DWORD attributes = GetFileAttributesW(path);
      if (attributes != INVALID_FILE_ATTRIBUTES) {
        return !(attributes & FILE_ATTRIBUTE_DIRECTORY);
      }
    }
  }
  return false;
}

static bool find_kind(wchar_t *path, LepidaPathKind *kind, LepidaError *error) {
  const DWORD sharing = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;
  HANDLE file =
      CreateFileW(path, 0, sharing, NULL, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, NULL);
  if (file == INVALID_HANDLE_VALUE) {
    const DWORD code = GetLastError();
    lepida_fail_windows(error);
    *kind = LEPIDA_PATH_MISSING;
    return leads_through_file(path) ? lepida_fail(error, "%s", strerror(ENOTDIR))
                                    : code == ERROR_FILE_NOT_FOUND || code == ERROR_PATH_NOT_FOUND;
  }
  BY_HANDLE_FILE_INFORMATION facts;
  const bool is_stored =
      GetFileType(file) == FILE_TYPE_DISK && GetFileInformationByHandle(file, &facts);
  *kind = !is_stored                                          ? LEPIDA_PATH_STREAM
          : facts.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY ? LEPIDA_PATH_FOLDER
                                                              : LEPIDA_PATH_FILE;
  CloseHandle(file);
  return true;
}

bool lepida_path_kind(const char *path, LepidaPathKind *kind, LepidaError *error) {
  wchar_t *wide = lepida_wide_path(path, error);
  const bool ok = wide && find_kind(wide, kind, error);
  lepida_free(wide);
  return ok;
}

bool lepida_folder_create(const char *path, LepidaError *error) {
  wchar_t *wide = lepida_wide_path(path, error);
  if (!wide) {
    return false;
  }
  const bool is_created = CreateDirectoryW(wide, NULL) || lepida_fail_windows(error);
  lepida_free(wide);
  LepidaPathKind kind;
  LepidaError ignored;
  return is_created || (lepida_path_kind(path, &kind, &ignored) && kind == LEPIDA_PATH_FOLDER);
}
