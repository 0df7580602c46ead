// Linked into lepida.exe and lua.exe. While they run, the console takes UTF-8 and ANSI codes.
#include <stdio.h>
#include <stdlib.h>
#include <windows.h>

// On a laptop with two GPUs, these make the drivers choose the faster one.
__declspec(dllexport) DWORD NvOptimusEnablement = 1;
__declspec(dllexport) int AmdPowerXpressRequestHighPerformance = 1;

static const DWORD STREAMS[] = {STD_OUTPUT_HANDLE, STD_ERROR_HANDLE};
static DWORD modes[ARRAYSIZE(STREAMS)];
static UINT input_page, output_page;

static void restore_console(void) {
  fflush(stdout);
  fflush(stderr);
  for (size_t i = 0; i < ARRAYSIZE(STREAMS); i++) {
    SetConsoleMode(GetStdHandle(STREAMS[i]), modes[i]); // it fails unless that is a console
  }
  SetConsoleCP(input_page);
  SetConsoleOutputCP(output_page);
}

// It runs only if nothing has caught the Ctrl-C, which then ends the process.
static BOOL WINAPI on_control(DWORD event) {
  (void)event;
  SetConsoleCP(input_page);
  SetConsoleOutputCP(output_page);
  return FALSE;
}

__attribute__((constructor)) static void prepare_console(void) {
  // Both streams may be one screen, so both are read before either is changed.
  for (size_t i = 0; i < ARRAYSIZE(STREAMS); i++) {
    GetConsoleMode(GetStdHandle(STREAMS[i]), &modes[i]);
  }
  for (size_t i = 0; i < ARRAYSIZE(STREAMS); i++) {
    SetConsoleMode(GetStdHandle(STREAMS[i]), modes[i] | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
  }
  input_page = GetConsoleCP();
  output_page = GetConsoleOutputCP();
  SetConsoleCP(CP_UTF8);
  SetConsoleOutputCP(CP_UTF8);
  SetConsoleCtrlHandler(on_control, TRUE);
  atexit(restore_console);
}
