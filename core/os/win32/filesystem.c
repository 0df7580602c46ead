#include "os/filesystem.h"

#include "base/memory.h"
#include "base/random.h"
#include "os/path.h"
#include "os/win32/system.h"

#include <ntsecapi.h>
#include <wchar.h>

enum { SHARE_ALL = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE };
// Virus scanners and thumbnailers open new files for a moment, so a file in use is tried again.
enum { TRIES = 20, WAIT_MILLISECONDS = 50 };

// Opens a file or a folder, through any links, without locking it. Returns NULL if it cannot.
static HANDLE open_existing(const char *path, DWORD access, LepidaError *error) {
  wchar_t *wide = lepida_wide_path(path, error);
  if (!wide) {
    return NULL;
  }
  HANDLE file =
      CreateFileW(wide, access, SHARE_ALL, NULL, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, NULL);
  if (file == INVALID_HANDLE_VALUE) {
    lepida_fail_windows(error);
    file = NULL;
  }
  lepida_free(wide);
  return file;
}

bool lepida_path_exists(const char *path) {
  LepidaError ignored;
  HANDLE file = open_existing(path, 0, &ignored);
  return file && CloseHandle(file);
}

void lepida_path_resolve(LepidaText *resolved, const char *path) {
  LepidaError error = {0};
  HANDLE file = open_existing(path, 0, &error);
  const DWORD count = file ? GetFinalPathNameByHandleW(file, NULL, 0, 0) + 1 : 0;
  wchar_t *wide = count > 1 ? lepida_allocate(count, sizeof *wide, &error) : NULL;
  const DWORD length = wide ? GetFinalPathNameByHandleW(file, wide, count, 0) : 0;
  if (length == 0 || length >= count) {
    lepida_text_print(resolved, "%s", path);
  } else if (wcsncmp(wide, L"\\\\?\\UNC\\", 8) == 0) {
    lepida_text_print(resolved, "\\");
    lepida_text_append_wide(resolved, wide + 7);
  } else {
    lepida_text_append_wide(resolved, wide + 4); // after the prefix that it always has
  }
  resolved->failed |= error.code == LEPIDA_ERROR_OUT_OF_MEMORY;
  lepida_free(wide);
  if (file) {
    CloseHandle(file);
  }
}

static uint64_t join(DWORD high, DWORD low) {
  return (uint64_t)high << 32 | low;
}

bool lepida_file_size(const char *path, size_t *size, LepidaError *error) {
  HANDLE file = open_existing(path, FILE_READ_ATTRIBUTES, error);
  if (!file) {
    return false;
  }
  BY_HANDLE_FILE_INFORMATION status = {0};
  const bool ok = (GetFileType(file) == FILE_TYPE_DISK || lepida_fail(error, "it is not a file")) &&
                  (GetFileInformationByHandle(file, &status) || lepida_fail_windows(error));
  CloseHandle(file);
  *size = join(status.nFileSizeHigh, status.nFileSizeLow);
  return ok && (!(status.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY) ||
                lepida_fail(error, "it is a directory"));
}

// A copy keeps the time of its source's last write, but not its time of change.
uint64_t lepida_file_stamp(const char *path) {
  LepidaError ignored;
  HANDLE file = open_existing(path, FILE_READ_ATTRIBUTES, &ignored);
  if (!file) {
    return 0;
  }
  BY_HANDLE_FILE_INFORMATION status = {0};
  FILE_BASIC_INFO times = {0};
  GetFileInformationByHandle(file, &status);
  GetFileInformationByHandleEx(file, FileBasicInfo, &times, sizeof times);
  CloseHandle(file);
  LepidaKey stamp = lepida_key(0, join(status.nFileIndexHigh, status.nFileIndexLow));
  stamp = lepida_key(stamp, join(status.nFileSizeHigh, status.nFileSizeLow));
  stamp = lepida_key(stamp, (uint64_t)times.LastWriteTime.QuadPart);
  return lepida_key(stamp, (uint64_t)times.ChangeTime.QuadPart) | 1;
}

// Gives NULL permissions for a file that is missing or has none. Free them with `lepida_free`.
static bool read_permissions(const char *path, void **permissions, LepidaError *error) {
  wchar_t *wide = lepida_wide_path(path, error);
  bool ok = wide;
  DWORD size = 0;
  *permissions = NULL;
  if (ok && !GetFileSecurityW(wide, DACL_SECURITY_INFORMATION, NULL, 0, &size) && size > 0) {
    *permissions = lepida_allocate(size, 1, error);
    ok = *permissions &&
         (GetFileSecurityW(wide, DACL_SECURITY_INFORMATION, *permissions, size, &size) ||
          lepida_fail_windows(error));
  }
  lepida_free(wide);
  return ok;
}

// As `open_existing`, and gives whether it failed because another program keeps the file open.
static HANDLE open_when_closed(const char *path, DWORD access, bool *is_in_use,
                               LepidaError *error) {
  wchar_t *wide = lepida_wide_path(path, error);
  HANDLE file = INVALID_HANDLE_VALUE;
  *is_in_use = wide;
  for (int i = 0; *is_in_use && i < TRIES; i++) {
    if (i > 0) {
      Sleep(WAIT_MILLISECONDS);
    }
    file = CreateFileW(wide, access, SHARE_ALL, NULL, OPEN_EXISTING, 0, NULL);
    *is_in_use = file == INVALID_HANDLE_VALUE && GetLastError() == ERROR_SHARING_VIOLATION;
  }
  if (wide && file == INVALID_HANDLE_VALUE) {
    lepida_fail_windows(error);
  }
  lepida_free(wide);
  return file == INVALID_HANDLE_VALUE ? NULL : file;
}

// Finds out now what would otherwise make the rename fail, after all the work of a render.
static bool check_replaceable(const char *target, LepidaError *error) {
  // On NTFS, "a:b" would create an empty file "a", with a hidden stream "b".
  if (strchr(target + lepida_path_root_length(target), ':')) {
    return lepida_fail(error, "Windows allows no colon in a file's name");
  }
  bool is_in_use;
  LepidaError cause = {0};
  HANDLE file = open_when_closed(target, DELETE, &is_in_use, &cause);
  if (file) {
    CloseHandle(file);
  }
  if (cause.code == LEPIDA_ERROR_OUT_OF_MEMORY) {
    *error = cause;
    return false;
  }
  return !is_in_use || lepida_fail(error, "it is open in another program");
}

bool lepida_file_create_temporary(LepidaText *path, const char *target, LepidaError *error) {
  if (!check_replaceable(target, error)) {
    return false;
  }
  // Process ids would collide between the machines of a render farm that share a folder.
  unsigned suffix;
  if (!RtlGenRandom(&suffix, sizeof suffix)) {
    return lepida_fail(error, "Windows has no random numbers");
  }
  lepida_text_print(path, "%s.%08x.part", target, suffix);
  wchar_t *wide = lepida_text_check(path, error) ? lepida_wide_path(path->characters, error) : NULL;
  SECURITY_ATTRIBUTES security = {.nLength = sizeof security};
  bool ok = wide && read_permissions(target, &security.lpSecurityDescriptor, error);
  if (ok) {
    HANDLE file = CreateFileW(wide, GENERIC_WRITE, SHARE_ALL, &security, CREATE_NEW,
                              FILE_ATTRIBUTE_NORMAL, NULL);
    ok = (file != INVALID_HANDLE_VALUE && CloseHandle(file)) || lepida_fail_windows(error);
  }
  lepida_free(security.lpSecurityDescriptor);
  lepida_free(wide);
  return ok;
}

// An open file can be neither renamed nor replaced.
static bool rename_when_closed(const wchar_t *source, const wchar_t *target, LepidaError *error) {
  for (int i = 0; i < TRIES; i++) {
    if (MoveFileExW(source, target, MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH)) {
      return true;
    }
    if (GetLastError() != ERROR_ACCESS_DENIED && GetLastError() != ERROR_SHARING_VIOLATION) {
      return lepida_fail_windows(error);
    }
    Sleep(WAIT_MILLISECONDS);
  }
  return lepida_fail(error, "it is read-only, or open in another program");
}

bool lepida_file_replace(const char *source, const char *target, LepidaError *error) {
  HANDLE file = open_when_closed(source, GENERIC_WRITE, &(bool){false}, error);
  if (!file) {
    return false;
  }
  const bool is_flushed = FlushFileBuffers(file) || lepida_fail_windows(error);
  CloseHandle(file);
  wchar_t *wide_source = is_flushed ? lepida_wide_path(source, error) : NULL;
  wchar_t *wide_target = wide_source ? lepida_wide_path(target, error) : NULL;
  const bool ok = wide_target && rename_when_closed(wide_source, wide_target, error);
  lepida_free(wide_source);
  lepida_free(wide_target);
  return ok;
}

// A new folder inherits its permissions, which under the user's profile admit only the user.
void lepida_folder_create_parents(char *path) {
  for (char *slash = strpbrk(path + 1, "/\\"); slash; slash = strpbrk(slash + 1, "/\\")) {
    const char separator = *slash;
    *slash = '\0';
    LepidaError ignored;
    wchar_t *wide = lepida_wide_path(path, &ignored);
    if (wide) {
      CreateDirectoryW(wide, NULL);
    }
    lepida_free(wide);
    *slash = separator;
  }
}

// Windows ignores case, so a name that it does not find has no other spelling.
void lepida_folder_match_case(const char *folder, char *name) {
  (void)folder;
  (void)name;
}
