#include "os/process.h"

#include "base/memory.h"
#include "os/win32/command_line.h"

#include <fcntl.h>
#include <io.h>
#include <signal.h>

enum { PIPE_SIZE = 1 << 20 };
enum { INPUT_STREAM, OUTPUT_STREAM, ERROR_STREAM, STREAM_COUNT };

// Exit codes from here up are those of NTSTATUS errors, with which a crash ends a process.
#define FIRST_CRASH_CODE 0xC0000000
#define LAST_CRASH_CODE 0xC0FFFFFF
#define TIMEOUT_CODE 0xC00000B5 // STATUS_IO_TIMEOUT
#define ABORT_CODE 0xC0000409   // STATUS_STACK_BUFFER_OVERRUN, which Windows' own abort gives

struct LepidaProcess {
  HANDLE handle;
  HANDLE job; // closing it kills the child and its children, as does the end of this process
  HANDLE streams[STREAM_COUNT]; // two pipes and a temporary file, any of which may be NULL
};

static void close_handle(HANDLE *handle) {
  if (*handle) {
    CloseHandle(*handle);
  }
  *handle = NULL;
}

static void destroy(LepidaProcess *process) {
  close_handle(&process->handle);
  close_handle(&process->job);
  for (int i = 0; i < STREAM_COUNT; i++) {
    close_handle(&process->streams[i]);
  }
  lepida_free(process);
}

static HANDLE open_file(const wchar_t *path, DWORD flags) {
  HANDLE file = CreateFileW(path, GENERIC_READ | GENERIC_WRITE, FILE_SHARE_READ | FILE_SHARE_WRITE,
                            NULL, OPEN_EXISTING, flags, NULL);
  return file == INVALID_HANDLE_VALUE ? NULL : file;
}

// A pipe would block the child once it was full.
static HANDLE open_temporary_file(void) {
  wchar_t folder[MAX_PATH + 1] = L"";
  wchar_t path[MAX_PATH];
  return GetTempPathW(LEPIDA_COUNT(folder), folder) && GetTempFileNameW(folder, L"lep", 0, path)
             ? open_file(path, FILE_ATTRIBUTE_TEMPORARY | FILE_FLAG_DELETE_ON_CLOSE)
             : NULL;
}

// A stream that this process lacks becomes the null device.
static HANDLE share(HANDLE stream) {
  HANDLE self = GetCurrentProcess();
  HANDLE copy;
  return stream && stream != INVALID_HANDLE_VALUE &&
                 DuplicateHandle(self, stream, self, &copy, 0, false, DUPLICATE_SAME_ACCESS)
             ? copy
             : open_file(L"NUL", 0);
}

static bool open_streams(LepidaProcess *process, bool capture_output, HANDLE *ends) {
  HANDLE *own = process->streams;
  own[ERROR_STREAM] = open_temporary_file();
  ends[ERROR_STREAM] = share(own[ERROR_STREAM]);
  ends[OUTPUT_STREAM] = capture_output ? NULL : share(GetStdHandle(STD_OUTPUT_HANDLE));
  bool ok =
      CreatePipe(&ends[INPUT_STREAM], &own[INPUT_STREAM], NULL, PIPE_SIZE) &&
      (!capture_output || CreatePipe(&own[OUTPUT_STREAM], &ends[OUTPUT_STREAM], NULL, PIPE_SIZE));
  for (int i = 0; ok && i < STREAM_COUNT; i++) {
    ok = SetHandleInformation(ends[i], HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
  }
  return ok;
}

// Returns NULL if the job that this process is in allows none inside it.
static HANDLE put_in_job(HANDLE process, JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits) {
  HANDLE job = CreateJobObjectW(NULL, NULL);
  if (job &&
      !(SetInformationJobObject(job, JobObjectExtendedLimitInformation, &limits, sizeof limits) &&
        AssignProcessToJobObject(job, process))) {
    close_handle(&job);
  }
  return job;
}

// The child inherits its three streams and none of the host's other handles.
static bool spawn(LepidaProcess *process, const wchar_t *program, wchar_t *line, HANDLE *ends) {
  uint64_t attributes[32];
  STARTUPINFOEXW startup = {{.cb = sizeof startup,
                             .dwFlags = STARTF_USESTDHANDLES,
                             .hStdInput = ends[INPUT_STREAM],
                             .hStdOutput = ends[OUTPUT_STREAM],
                             .hStdError = ends[ERROR_STREAM]},
                            (LPPROC_THREAD_ATTRIBUTE_LIST)attributes};
  // In a game, which has no console, the child would open one.
  const DWORD flags =
      EXTENDED_STARTUPINFO_PRESENT | CREATE_SUSPENDED | (GetConsoleCP() ? 0 : CREATE_NO_WINDOW);
  PROCESS_INFORMATION child;
  if (!InitializeProcThreadAttributeList(startup.lpAttributeList, 1, 0,
                                         &(SIZE_T){sizeof attributes}) ||
      !UpdateProcThreadAttribute(startup.lpAttributeList, 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST,
                                 (void *)ends, STREAM_COUNT * sizeof *ends, NULL, NULL) ||
      !CreateProcessW(program, line, NULL, NULL, true, flags, NULL, NULL, &startup.StartupInfo,
                      &child)) {
    return false;
  }
  DeleteProcThreadAttributeList(startup.lpAttributeList);
  process->handle = child.hProcess;
  process->job = put_in_job(
      child.hProcess,
      (JOBOBJECT_EXTENDED_LIMIT_INFORMATION){{.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE}});
  ResumeThread(child.hThread);
  CloseHandle(child.hThread);
  return true;
}

LepidaProcess *lepida_process_start(const char *const *arguments, bool capture_output,
                                    LepidaError *error) {
  wchar_t *program = lepida_program_find(*arguments, error);
  wchar_t *line = program ? lepida_command_line(arguments, error) : NULL;
  LepidaProcess *process = line ? lepida_allocate(1, sizeof *process, error) : NULL;
  HANDLE ends[STREAM_COUNT] = {0};
  if (process &&
      !(open_streams(process, capture_output, ends) && spawn(process, program, line, ends))) {
    lepida_fail_windows(error);
    destroy(process);
    process = NULL;
  }
  if (!process && error->code != LEPIDA_ERROR_OUT_OF_MEMORY) {
    lepida_error_prefix(error, "cannot start %s: ", *arguments);
  }
  for (int i = 0; i < STREAM_COUNT; i++) {
    close_handle(&ends[i]);
  }
  lepida_free(program);
  lepida_free(line);
  return process;
}

static DWORD next_chunk(size_t left) {
  return left < PIPE_SIZE ? (DWORD)left : PIPE_SIZE;
}

bool lepida_process_write(LepidaProcess *process, const void *bytes, size_t size) {
  DWORD count;
  for (size_t done = 0; done < size; done += count) {
    if (!WriteFile(process->streams[INPUT_STREAM], (const char *)bytes + done,
                   next_chunk(size - done), &count, NULL)) {
      return false;
    }
  }
  return true;
}

bool lepida_process_read(LepidaProcess *process, void *bytes, size_t size) {
  DWORD count;
  for (size_t done = 0; done < size; done += count) {
    if (!ReadFile(process->streams[OUTPUT_STREAM], (char *)bytes + done, next_chunk(size - done),
                  &count, NULL)) {
      return false;
    }
  }
  return true;
}

static const char *describe_crash(DWORD code) {
  switch (code) {
  case STATUS_ACCESS_VIOLATION:
    return "Access violation";
  case STATUS_STACK_OVERFLOW:
    return "Stack overflow";
  case STATUS_CONTROL_C_EXIT:
    return "Interrupt";
  case STATUS_DLL_NOT_FOUND:
    return "A DLL that it needs is missing";
  case TIMEOUT_CODE:
    return "Time limit exceeded";
  default:
    return code >= FIRST_CRASH_CODE && code <= LAST_CRASH_CODE ? "Aborted" : NULL;
  }
}

// Leaves out carriage returns, and a last newline.
static void read_messages(HANDLE file, char *text, DWORD capacity) {
  DWORD size = 0;
  ReadFile(file, text, capacity - 1, &size, &(OVERLAPPED){.Offset = 0});
  DWORD length = 0;
  for (DWORD i = 0; i < size; i++) {
    text[length] = text[i];
    length += text[i] != '\r';
  }
  text[length > 0 && text[length - 1] == '\n' ? length - 1 : length] = '\0';
}

LepidaProcessExit lepida_process_wait(LepidaProcess *process) {
  close_handle(&process->streams[INPUT_STREAM]);
  close_handle(&process->streams[OUTPUT_STREAM]);
  DWORD code = 0;
  WaitForSingleObject(process->handle, INFINITE);
  GetExitCodeProcess(process->handle, &code);
  LepidaProcessExit result = {.signal = describe_crash(code), .timed_out = code == TIMEOUT_CODE};
  result.status = result.signal ? 0 : (int)code;
  if (process->streams[ERROR_STREAM]) {
    read_messages(process->streams[ERROR_STREAM], result.errors, sizeof result.errors);
  }
  destroy(process);
  return result;
}

void lepida_process_kill(LepidaProcess *process) {
  if (process) {
    close_handle(&process->job);
    TerminateProcess(process->handle, ABORT_CODE);
    lepida_process_wait(process);
  }
}

void lepida_helper_path(LepidaText *path, const char *name) {
  lepida_own_folder(path);
  lepida_text_print(path, "%s.exe", name);
}

static void CALLBACK end_on_timeout(void *context, BOOLEAN has_fired) {
  (void)context;
  (void)has_fired;
  TerminateProcess(GetCurrentProcess(), TIMEOUT_CODE);
}

// Windows would otherwise write a report, or wait for the user to close a dialog.
static LONG CALLBACK end_on_crash(EXCEPTION_POINTERS *crash) {
  const DWORD code = crash->ExceptionRecord->ExceptionCode;
  TerminateProcess(GetCurrentProcess(), describe_crash(code) ? code : ABORT_CODE);
  return EXCEPTION_EXECUTE_HANDLER;
}

// Searching a full stack for a handler can overflow it again, which ends only that thread.
static LONG CALLBACK end_on_stack_overflow(EXCEPTION_POINTERS *crash) {
  const bool is_overflow = crash->ExceptionRecord->ExceptionCode == EXCEPTION_STACK_OVERFLOW;
  return is_overflow ? end_on_crash(crash) : EXCEPTION_CONTINUE_SEARCH;
}

static void end_on_abort(int number) {
  (void)number;
  _Exit((int)ABORT_CODE);
}

FILE *lepida_process_isolate(unsigned seconds, uint64_t bytes) {
  SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX);
  SetUnhandledExceptionFilter(end_on_crash);
  SetThreadStackGuarantee(&(ULONG){1 << 16});
  AddVectoredExceptionHandler(true, end_on_stack_overflow);
  signal(SIGABRT, end_on_abort);
  // The limit is on all committed memory, of which the program itself has a few megabytes.
  enum { OWN_MEMORY = 64 << 20 };
  put_in_job(GetCurrentProcess(),
             (JOBOBJECT_EXTENDED_LIMIT_INFORMATION){{.LimitFlags = JOB_OBJECT_LIMIT_PROCESS_MEMORY},
                                                    .ProcessMemoryLimit = bytes + OWN_MEMORY});
  // A job can limit only the time spent computing, which would not end a wait.
  if (!CreateTimerQueueTimer(&(HANDLE){NULL}, NULL, end_on_timeout, NULL, 1000 * seconds, 0,
                             WT_EXECUTEINTIMERTHREAD)) {
    errno = EAGAIN;
    return NULL;
  }
  const int output = _dup(_fileno(stdout));
  _dup2(_fileno(stderr), _fileno(stdout));
  return output >= 0 && _setmode(output, _O_BINARY) >= 0 ? _fdopen(output, "wb") : NULL;
}
