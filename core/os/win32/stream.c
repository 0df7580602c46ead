#include "os/stream.h"

#include "base/memory.h"
#include "os/win32/system.h"

FILE *lepida_file_open(const char *path, bool for_writing, LepidaError *error) {
  wchar_t *wide = lepida_wide_path(path, error);
  // N keeps the host's child processes from inheriting the file, and so from locking it.
  FILE *stream = wide ? _wfopen(wide, for_writing ? L"wbN" : L"rbN") : NULL;
  if (wide && !stream) {
    lepida_error_set_errno(error);
  }
  lepida_free(wide);
  return stream;
}

void lepida_file_remove(const char *path) {
  LepidaError ignored;
  wchar_t *wide = lepida_wide_path(path, &ignored);
  if (wide) {
    DeleteFileW(wide);
  }
  lepida_free(wide);
}
