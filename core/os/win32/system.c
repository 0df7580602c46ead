#include "os/win32/system.h"

#include "base/memory.h"

#include <wchar.h>

enum { LONGEST_PATH = 32768, LONGEST_PLAIN_PATH = MAX_PATH - 12 }; // a folder leaves room for 8.3

wchar_t *lepida_wide_text(const char *text, LepidaError *error) {
  const bool is_utf8 = MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, text, -1, NULL, 0) > 0;
  const UINT page = is_utf8 ? CP_UTF8 : CP_ACP;
  const int count = MultiByteToWideChar(page, 0, text, -1, NULL, 0);
  wchar_t *wide = lepida_allocate((size_t)count + 1, sizeof *wide, error);
  if (wide) {
    MultiByteToWideChar(page, 0, text, -1, wide, count);
  }
  return wide;
}

// The prefix \\?\ lifts the limit on a path's length, but only for a full and normalised path.
wchar_t *lepida_wide_path(const char *path, LepidaError *error) {
  wchar_t *wide = lepida_wide_text(path, error);
  const DWORD count = wide ? GetFullPathNameW(wide, 0, NULL, NULL) : 0;
  if (count < LONGEST_PLAIN_PATH || wcsncmp(wide, L"\\\\?\\", 4) == 0) {
    return wide;
  }
  enum { ROOM = 6 };
  wchar_t *full = lepida_allocate(ROOM + (size_t)count, sizeof *full, error);
  if (full) {
    wchar_t *plain = full + ROOM;
    GetFullPathNameW(wide, count, plain, NULL);
    if (*plain == L'\\') {
      wmemcpy(full, L"\\\\?\\UNC", ROOM + 1); // over the first backslash of \\server
    } else {
      wmemmove(full + 4, plain, count);
      wmemcpy(full, L"\\\\?\\", 4);
    }
  }
  lepida_free(wide);
  return full;
}

void lepida_text_append_wide(LepidaText *text, const wchar_t *wide) {
  const int size = WideCharToMultiByte(CP_UTF8, 0, wide, -1, NULL, 0, NULL, NULL);
  LepidaError ignored;
  char *narrow = lepida_allocate((size_t)size + 1, 1, &ignored);
  if (narrow) {
    WideCharToMultiByte(CP_UTF8, 0, wide, -1, narrow, size, NULL, NULL);
    lepida_text_append(text, narrow, strlen(narrow));
  }
  text->failed |= !narrow;
  lepida_free(narrow);
}

static wchar_t own_folder[LONGEST_PATH];

// Unloading the library would unload the GL driver while the driver's threads are running, so this
// also pins it.
__attribute__((constructor)) static void find_own_folder(void) {
  HMODULE module = NULL;
  GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN,
                     own_folder, &module);
  GetModuleFileNameW(module, own_folder, LONGEST_PATH - 1);
  wchar_t *slash = wcsrchr(own_folder, L'\\');
  *(slash ? slash + 1 : own_folder) = L'\0';
}

void lepida_own_folder(LepidaText *folder) {
  lepida_text_append_wide(folder, own_folder);
}

static int errno_of(DWORD code) {
  switch (code) {
  case ERROR_FILE_NOT_FOUND:
  case ERROR_PATH_NOT_FOUND:
  case ERROR_INVALID_DRIVE:
    return ENOENT;
  case ERROR_ACCESS_DENIED:
    return EACCES;
  case ERROR_FILE_EXISTS:
  case ERROR_ALREADY_EXISTS:
    return EEXIST;
  case ERROR_DIRECTORY:
    return ENOTDIR;
  case ERROR_DISK_FULL:
    return ENOSPC;
  default:
    return 0;
  }
}

bool lepida_fail_windows(LepidaError *error) {
  const DWORD code = GetLastError();
  if (errno_of(code)) {
    return lepida_fail(error, "%s", strerror(errno_of(code)));
  }
  wchar_t wide[256];
  DWORD length = FormatMessageW(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS, NULL,
                                code, 0, wide, LEPIDA_COUNT(wide), NULL);
  while (length > 0 && wcschr(L". \r\n", wide[length - 1])) {
    length--;
  }
  char words[3 * LEPIDA_COUNT(wide)] = "";
  WideCharToMultiByte(CP_UTF8, 0, wide, (int)length, words, sizeof words - 1, NULL, NULL);
  return lepida_fail(error, "%s%s(Windows error %lu)", words, *words ? " " : "", code);
}
