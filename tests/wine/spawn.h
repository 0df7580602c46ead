// Starts a Linux program from a Windows process under Wine. CreateProcess can too, but gives no way
// to wait for it.
#pragma once

#include <windows.h>

// `arguments` ends with NULL. With `waits`, returns the exit status; otherwise 0 once it has begun.
// The program inherits the Linux environment and folder with which Wine was started.
static inline int spawn_on_host(const char *const *arguments, BOOL waits) {
  typedef LONG(WINAPI * Spawn)(const char *const *, int);
  const FARPROC found = GetProcAddress(GetModuleHandleA("ntdll"), "__wine_unix_spawnvp");
  return found ? (int)((Spawn)(void (*)(void))found)(arguments, waits) : -1;
}
