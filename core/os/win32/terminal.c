// Windows has no signals. A thread stands in for them: it stops the thread that asked for them
// while it calls their handler, which may therefore do all that a signal's handler may.
#include "os/terminal.h"

#include "base/memory.h"
#include "os/thread.h"
#include "os/win32/system.h"

#include <io.h>

enum { TICKS_PER_SECOND = 10000000 };

bool lepida_stream_is_terminal(FILE *stream) {
  // _isatty would accept the null device too.
  const intptr_t number = _get_osfhandle(_fileno(stream));
  HANDLE handle;
  memcpy(&handle, &number, sizeof handle);
  return GetConsoleMode(handle, &(DWORD){0});
}

int lepida_terminal_columns(void) {
  CONSOLE_SCREEN_BUFFER_INFO screen;
  return GetConsoleScreenBufferInfo(GetStdHandle(STD_OUTPUT_HANDLE), &screen)
             ? screen.srWindow.Right - screen.srWindow.Left + 1
             : 80;
}

static void (*current_handler)(LepidaSignal signal);
static HANDLE main_thread;
static LepidaThread signal_thread;
static HANDLE stop_request, interrupt, alarm_timer;
static HANDLE was_signaled; // ends a wait for input

bool lepida_terminal_wait(double seconds) {
  const HANDLE events[] = {GetStdHandle(STD_INPUT_HANDLE), was_signaled};
  return WaitForMultipleObjects(was_signaled ? 2 : 1, events, false, (DWORD)(seconds * 1000)) ==
         WAIT_OBJECT_0;
}

static void deliver(LepidaSignal signal) {
  const bool is_suspended = SuspendThread(main_thread) != (DWORD)-1;
  // SuspendThread only asks the thread to stop. This waits until it has.
  GetThreadContext(main_thread, &(CONTEXT){.ContextFlags = CONTEXT_CONTROL});
  current_handler(signal);
  if (is_suspended) {
    ResumeThread(main_thread);
  }
  SetEvent(was_signaled);
  if (signal == LEPIDA_SIGNAL_INTERRUPT) {
    CancelIoEx(GetStdHandle(STD_INPUT_HANDLE), NULL);
  }
}

static void deliver_until_stopped(LepidaThread *thread) {
  (void)thread;
  const HANDLE events[] = {interrupt, alarm_timer, stop_request};
  DWORD index;
  while ((index = WaitForMultipleObjects(LEPIDA_COUNT(events), events, false, INFINITE)) < 2) {
    deliver(index == 0 ? LEPIDA_SIGNAL_INTERRUPT : LEPIDA_SIGNAL_ALARM);
  }
}

// Ctrl-Break still ends the process.
static BOOL WINAPI on_control(DWORD event) {
  return event == CTRL_C_EVENT && SetEvent(interrupt);
}

// They are never closed, because Windows may be calling `on_control` at any time.
static bool create_events(void) {
  HANDLE *const events[] = {&stop_request, &interrupt, &was_signaled};
  for (size_t i = 0; i < LEPIDA_COUNT(events); i++) {
    *events[i] = *events[i] ? *events[i] : CreateEventW(NULL, false, false, NULL);
  }
  alarm_timer = alarm_timer ? alarm_timer : CreateWaitableTimerW(NULL, false, NULL);
  return stop_request && interrupt && was_signaled && alarm_timer;
}

// If this fails, Ctrl-C goes on ending the process.
static void start_signals(void (*handler)(LepidaSignal signal)) {
  main_thread = OpenThread(THREAD_SUSPEND_RESUME | THREAD_GET_CONTEXT, false, GetCurrentThreadId());
  current_handler = handler;
  signal_thread.run = deliver_until_stopped;
  if (create_events() && lepida_thread_start(&signal_thread)) {
    SetConsoleCtrlHandler(on_control, true);
  } else {
    CloseHandle(main_thread);
    current_handler = NULL;
  }
}

void lepida_signals_catch(void (*handler)(LepidaSignal signal)) {
  if (current_handler) {
    SetConsoleCtrlHandler(on_control, false);
    SetEvent(stop_request);
    lepida_thread_join(&signal_thread);
    CloseHandle(main_thread);
    current_handler = NULL;
  }
  if (handler) {
    start_signals(handler);
  }
}

void lepida_alarm_set(unsigned seconds) {
  if (!alarm_timer) {
    return;
  }
  // Unlike cancelling, setting a timer also withdraws an alarm that is already due.
  const int64_t delay = seconds ? seconds : INT32_MAX;
  const LARGE_INTEGER due = {.QuadPart = -delay * TICKS_PER_SECOND};
  SetWaitableTimer(alarm_timer, &due, 0, NULL, NULL, false);
}
