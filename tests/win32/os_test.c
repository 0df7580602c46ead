// core/os/win32, in a program that has no UTF-8 manifest, like a game. It is its own child process.
#include "base/memory.h"
#include "check.h"
#include "os/file.h"
#include "os/process.h"
#include "os/terminal.h"
#include "os/win32/system.h"
#include "platform/line_editor.h"

#include <shellapi.h>
#include <stdatomic.h>

static LepidaError error;

static int run_child(const char *job) {
  FILE *output = lepida_process_isolate(strcmp(job, "hang") == 0 ? 1 : 600, 1 << 30);
  if (strcmp(job, "arguments") == 0) {
    int count;
    wchar_t **arguments = CommandLineToArgvW(GetCommandLineW(), &count);
    for (int i = 2; i < count; i++) {
      LepidaText text = {0};
      lepida_text_append_wide(&text, arguments[i]);
      fwrite(text.characters, 1, text.length + 1, output);
    }
  } else if (strcmp(job, "copy") == 0) {
    char bytes[256];
    fwrite(bytes, 1, fread(bytes, 1, sizeof bytes, stdin), output);
    puts("one\ntwo");
    return 7;
  } else if (strcmp(job, "hang") == 0) {
    Sleep(INFINITE);
  } else if (strcmp(job, "crash") == 0) {
    RaiseException(EXCEPTION_ACCESS_VIOLATION, 0, 0, NULL);
  } else if (strcmp(job, "abort") == 0) {
    abort();
  }
  return 0;
}

static LepidaProcess *start_child(const char *job) {
  LepidaProcess *child = lepida_process_start((const char *[]){"os_test", job, NULL}, true, &error);
  CHECK(child);
  return child;
}

static void test_arguments_arrive_unchanged(void) {
  const char *arguments[] = {"os_test",     "arguments",   "",       "a b",
                             "\"",          "a\\",         "a\\\"b", "\\\\s\\x\\\\",
                             "蝶 🦋 ж", "%PATH% & ^|", NULL};
  LepidaProcess *child = lepida_process_start(arguments, true, &error);
  CHECK(child);
  for (size_t i = 2; arguments[i]; i++) {
    char received[64];
    CHECK(lepida_process_read(child, received, strlen(arguments[i]) + 1));
    CHECK(memcmp(received, arguments[i], strlen(arguments[i]) + 1) == 0);
  }
  CHECK(!lepida_process_read(child, &(char){0}, 1));
  CHECK(lepida_process_wait(child).status == 0);
}

static void test_pipes_carry_every_byte(void) {
  unsigned char sent[256];
  unsigned char received[sizeof sent];
  for (size_t i = 0; i < sizeof sent; i++) {
    sent[i] = (unsigned char)i;
  }
  LepidaProcess *child = start_child("copy");
  CHECK(lepida_process_write(child, sent, sizeof sent));
  CHECK(lepida_process_read(child, received, sizeof received));
  CHECK(memcmp(sent, received, sizeof sent) == 0);
  const LepidaProcessExit result = lepida_process_wait(child);
  CHECK(result.status == 7 && !result.signal && strcmp(result.errors, "one\ntwo") == 0);
}

static void test_failures_are_told_apart(void) {
  LepidaProcess *hanging = start_child("hang");
  LepidaProcessExit result = lepida_process_wait(start_child("crash"));
  CHECK(result.signal && strcmp(result.signal, "Access violation") == 0 && !result.timed_out);
  result = lepida_process_wait(start_child("abort"));
  CHECK(result.signal && result.status == 0 && !result.timed_out);
  CHECK(lepida_process_wait(hanging).timed_out);
  lepida_process_kill(start_child("copy"));
}

static void test_no_program_is_found_in_the_current_folder(void) {
  wchar_t self[MAX_PATH];
  GetModuleFileNameW(NULL, self, MAX_PATH);
  CHECK(CopyFileW(self, L"local.exe", false));
  SetEnvironmentVariableW(L"PATH", L".;;");
  const char *arguments[] = {"local", "end", NULL};
  CHECK(!lepida_process_start(arguments, true, &error) && error.code == LEPIDA_ERROR_NOT_FOUND);

  CreateDirectoryW(L"a;蝶", NULL);
  CHECK(MoveFileExW(L"local.exe", L"a;蝶\\local.exe", MOVEFILE_REPLACE_EXISTING));
  wchar_t path[MAX_PATH] = L"\"";
  GetFullPathNameW(L"a;蝶", MAX_PATH - 2, path + 1, NULL);
  SetEnvironmentVariableW(L"PATH", wcscat(path, L"\""));
  LepidaProcess *child = lepida_process_start(arguments, true, &error);
  CHECK(child && lepida_process_wait(child).status == 0);
}

static void check_contents(const char *path, const char *expected) {
  size_t size;
  char *bytes = lepida_file_read(path, &size, &error);
  CHECK(bytes && size == strlen(expected) && strcmp(bytes, expected) == 0);
  lepida_free(bytes);
}

static void test_files_are_replaced_at_long_paths(void) {
  LepidaText path = {0};
  for (int i = 0; i < 3; i++) {
    lepida_text_print(&path, "🦋%0100d%c", i, "/\\"[i % 2]);
  }
  lepida_text_print(&path, "蝶.txt");
  lepida_folder_create_parents(path.characters);
  CHECK(lepida_files_write(&(LepidaFile){path.characters, "old", 3}, 1, &error));
  const uint64_t stamp = lepida_file_stamp(path.characters);
  CHECK(lepida_files_write(&(LepidaFile){path.characters, "a\r\n\x1A\n", 5}, 1, &error));
  check_contents(path.characters, "a\r\n\x1A\n");
  CHECK(stamp != 0 && lepida_file_stamp(path.characters) != stamp);
  lepida_text_free(&path);
}

static void test_a_file_in_use_is_kept(void) {
  CHECK(lepida_files_write(&(LepidaFile){"蝶.txt", "old", 3}, 1, &error));
  FILE *reader = _wfopen(L"蝶.txt", L"rb");
  CHECK(reader && !lepida_files_write(&(LepidaFile){"蝶.txt", "new", 3}, 1, &error));
  CHECK(strstr(error.message, "open in another program"));
  LepidaAtomicFile film = {0};
  CHECK(!lepida_atomic_file_begin(&film, "蝶.txt", &error)); // before a frame is rendered
  lepida_atomic_file_discard(&film);
  fclose(reader);
  check_contents("蝶.txt", "old");
  CHECK(FindFirstFileW(L"*.part", &(WIN32_FIND_DATAW){0}) == INVALID_HANDLE_VALUE);
}

static DWORD WINAPI close_later(HANDLE file) {
  Sleep(30);
  return CloseHandle(file);
}

static void test_a_save_waits_for_a_virus_scanner(void) {
  CHECK(lepida_files_write(&(LepidaFile){"scanned", "new", 3}, 1, &error));
  HANDLE file =
      CreateFileW(L"scanned", GENERIC_READ, FILE_SHARE_READ, NULL, OPEN_EXISTING, 0, NULL);
  CHECK(file != INVALID_HANDLE_VALUE);
  HANDLE scanner = CreateThread(NULL, 0, close_later, file, 0, NULL);
  CHECK(scanner && lepida_file_replace("scanned", "saved", &error));
  CloseHandle(scanner);
  check_contents("saved", "new");
}

static atomic_bool is_stopped;

static void stop(void) {
  is_stopped = true;
}

static void test_the_watchdog_stops_a_loop(void) {
  lepida_ctrl_c_catch(stop);
  lepida_watchdog_set(true);
  while (!is_stopped) {
    Sleep(10);
  }
  CHECK(lepida_watchdog_take() && !lepida_ctrl_c_is_pending());
  lepida_ctrl_c_catch(NULL);
}

static LepidaEditor *editor;

// The keys arrive only once the editor has been idle. Arrows stand for their keys, ⇤ for Home and
// ✕ for Ctrl-C.
static double type_keys(void *context) {
  static const wchar_t symbols[] = L"←↑→↓⇤";
  static const WORD codes[] = {VK_LEFT, VK_UP, VK_RIGHT, VK_DOWN, VK_HOME};
  for (const wchar_t **keys = context; **keys; ++*keys) {
    const wchar_t *symbol = wcschr(symbols, **keys);
    const KEY_EVENT_RECORD key = {.bKeyDown = true,
                                  .wRepeatCount = 1,
                                  .wVirtualKeyCode = symbol ? codes[symbol - symbols] : 0,
                                  .uChar = {symbol ? 0 : **keys}};
    CHECK(**keys == L'✕' ? GenerateConsoleCtrlEvent(CTRL_C_EVENT, 0)
                         : WriteConsoleInputW(GetStdHandle(STD_INPUT_HANDLE),
                                              &(INPUT_RECORD){KEY_EVENT, {key}}, 1, &(DWORD){0}));
  }
  return 0.05;
}

static void complete(void *context, const char *before_cursor) {
  (void)context;
  lepida_editor_insert(editor, strcmp(before_cursor, "sc") == 0 ? "ene" : "?");
}

// Gives "canceled" or "ended" if there is no line.
static bool reads(const wchar_t *keys, const char *expected) {
  bool canceled;
  const LepidaEditorCallbacks callbacks = {type_keys, complete, (void *)&keys};
  const char *line = lepida_editor_read(editor, "> ", &callbacks, &canceled);
  return strcmp(line ? line : canceled ? "canceled" : "ended", expected) == 0;
}

static void open_console(void) {
  FreeConsole();
  CHECK(AllocConsole());
  const DWORD access = GENERIC_READ | GENERIC_WRITE;
  SetStdHandle(STD_INPUT_HANDLE, CreateFileW(L"CONIN$", access, 3, NULL, OPEN_EXISTING, 0, NULL));
  SetStdHandle(STD_OUTPUT_HANDLE, CreateFileW(L"CONOUT$", access, 3, NULL, OPEN_EXISTING, 0, NULL));
  SetConsoleCtrlHandler(NULL, false);
}

static void test_the_line_editor(void) {
  open_console();
  DeleteFileW(L"ж\\history");
  lepida_ctrl_c_catch(stop);
  editor = lepida_editor_new("ж\\history", &error);
  CHECK(reads(L"ж🦋c←\bb⇤a\r", "aжbc\n"));
  wchar_t row[8] = L"";
  ReadConsoleOutputCharacterW(GetStdHandle(STD_OUTPUT_HANDLE), row, 7, (COORD){0}, &(DWORD){0});
  CHECK(wcscmp(row, L"> aжbc ") == 0);
  CHECK(reads(L"sc.x←←\t\r", "scene.x\n"));
  CHECK(reads(L"one two\x17🦋\r", "one 🦋\n"));
  CHECK(reads(L"✕", "canceled"));
  CHECK(!lepida_ctrl_c_is_pending());
  CHECK(reads(L"\x04", "ended"));
  CHECK(lepida_editor_add_history(editor, "do\n蝶 end", &error));
  CHECK(lepida_editor_add_history(editor, "last", &error));
  lepida_editor_free(editor);

  editor = lepida_editor_new("ж\\history", &error);
  CHECK(reads(L"↑↑↑\r", "do\n蝶 end\n"));
  CHECK(reads(L"draft↑↓↓\r", "draft\n"));
  CHECK(reads(L"end\x12\r", "do\n蝶 end\n"));
  lepida_editor_free(editor);
  lepida_ctrl_c_catch(NULL);
}

int main(int count, char **arguments) {
  if (count > 1) {
    return run_child(arguments[1]);
  }
  CHECK(GetACP() != CP_UTF8);
  test_arguments_arrive_unchanged();
  test_pipes_carry_every_byte();
  test_failures_are_told_apart();
  test_no_program_is_found_in_the_current_folder();
  test_files_are_replaced_at_long_paths();
  test_a_file_in_use_is_kept();
  test_a_save_waits_for_a_virus_scanner();
  test_the_watchdog_stops_a_loop();
  test_the_line_editor();
  CHECK(lepida_memory_in_use() == 0);
  return 0;
}
