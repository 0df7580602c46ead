// What the files of this folder share: the Windows API, its UTF-16 strings and its error codes.
#pragma once

#include "base/text.h"

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

// Returns text as UTF-16. Free it with `lepida_free`. Text that is not UTF-8 is read in the
// system's code page, in which a host without a UTF-8 manifest gets its arguments.
wchar_t *lepida_wide_text(const char *text, LepidaError *error);

// As `lepida_wide_text`, for a path of any length.
wchar_t *lepida_wide_path(const char *path, LepidaError *error);

// Appends UTF-16 text as UTF-8.
void lepida_text_append_wide(LepidaText *text, const wchar_t *wide);

// Appends the folder of the binary that contains this code, with a backslash after it.
void lepida_own_folder(LepidaText *folder);

// Sets the message from GetLastError, in the words of `strerror` where it has any. Returns false.
bool lepida_fail_windows(LepidaError *error);
