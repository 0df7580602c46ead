// An ffmpeg.exe that passes its arguments, input, errors and status to and from Linux's ffmpeg.
// Wine's pipes do not reach a Linux program, so the input goes through a FIFO.
#include "spawn.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_ARGUMENTS = 80, OWN_ARGUMENTS = 8, MAX_TEXT = 4096 };

// $0 is the start of the temporary files' names, and $1 the working folder. The spec may have
// emptied the PATH.
static const char script[] = "cd \"$1\" && shift && /usr/bin/mkfifo \"$0.in\" && "
                             "exec ffmpeg \"$@\" <\"$0.in\" >/dev/null 2>\"$0.errors\"";

static char stem[MAX_TEXT], fifo[MAX_TEXT + 16], errors[MAX_TEXT + 16];

static char *to_utf8(const wchar_t *wide) {
  char *text = calloc(MAX_TEXT, 1);
  if (!text || !WideCharToMultiByte(CP_UTF8, 0, wide, -1, text, MAX_TEXT, NULL, NULL)) {
    exit(127);
  }
  return text;
}

static char *host_path(const wchar_t *path) {
  typedef char *(*Convert)(const wchar_t *);
  const FARPROC found = GetProcAddress(GetModuleHandleA("kernel32"), "wine_get_unix_file_name");
  char *converted = found ? ((Convert)(void (*)(void))found)(path) : NULL;
  if (!converted) {
    exit(127);
  }
  return converted;
}

static char *host_argument(const wchar_t *argument) {
  if (wcsncmp(argument, L"file:", strlen("file:")) != 0) {
    return to_utf8(argument);
  }
  char *url = to_utf8(L"file:");
  return strncat(url, host_path(argument + strlen(url)), MAX_TEXT - 1 - strlen(url));
}

static void copy(HANDLE from, HANDLE to) {
  static _Thread_local char bytes[1 << 16];
  for (DWORD count; ReadFile(from, bytes, sizeof bytes, &count, NULL) && count > 0;) {
    if (!WriteFile(to, bytes, count, &count, NULL)) {
      return;
    }
  }
}

static DWORD WINAPI pass_input(void *unused) {
  (void)unused;
  const DWORD sharing = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;
  HANDLE to;
  while ((to = CreateFileA(fifo, GENERIC_WRITE, sharing, NULL, OPEN_EXISTING, 0, NULL)) ==
         INVALID_HANDLE_VALUE) {
    Sleep(2);
  }
  // Closing it before the shell has opened it would lose the input. The shell then opens this.
  while (GetFileAttributesA(errors) == INVALID_FILE_ATTRIBUTES) {
    Sleep(2);
  }
  copy(GetStdHandle(STD_INPUT_HANDLE), to);
  return !CloseHandle(to);
}

int wmain(int count, wchar_t **given) {
  const char *folder = getenv("LEPIDA_WINE_TEMPORARY");
  if (!folder || count > MAX_ARGUMENTS) {
    return 127;
  }
  snprintf(stem, sizeof stem, "%s/ffmpeg-%lu-%lu", folder, GetCurrentProcessId(), GetTickCount());
  snprintf(fifo, sizeof fifo, "%s.in", stem);
  snprintf(errors, sizeof errors, "%s.errors", stem);
  // setpriv has ffmpeg killed when this program is.
  static const char *arguments[OWN_ARGUMENTS + MAX_ARGUMENTS] = {
      "/usr/bin/setpriv", "--pdeathsig", "KILL", "/bin/sh", "-c", script, stem};
  arguments[OWN_ARGUMENTS - 1] = host_path(L".");
  for (int i = 1; i < count; i++) {
    arguments[OWN_ARGUMENTS + i - 1] = host_argument(given[i]);
  }
  CreateThread(NULL, 0, pass_input, NULL, 0, NULL);
  const int status = spawn_on_host(arguments, TRUE);
  copy(CreateFileA(errors, GENERIC_READ, FILE_SHARE_READ, NULL, OPEN_EXISTING, 0, NULL),
       GetStdHandle(STD_ERROR_HANDLE));
  return status;
}
