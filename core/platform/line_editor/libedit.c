// The line editor, on libedit. Its own signal handlers (EL_SIGNAL) are not used, because they work
// only with its own blocking reads.
#include "base/memory.h"
#include "os/filesystem.h"
#include "os/library.h"
#include "os/terminal.h"
#include "platform/line_editor.h"
#include "platform/line_editor/ctrl_c.h"

#include <histedit.h>
#include <locale.h>

// clang-format off
#define LIBEDIT_FUNCTIONS(X)                                                                       \
  X(el_end) X(el_get) X(el_gets) X(el_init) X(el_insertstr) X(el_line) X(el_resize) X(el_set)      \
  X(el_source) X(el_wline) X(el_wset) X(history) X(history_end) X(history_init)
// clang-format on
LEPIDA_DEFINE_LIBRARY(LIBEDIT_FUNCTIONS);

struct LepidaEditor {
  EditLine *handle;
  History *history;
  const char *prompt;
  const LepidaEditorCallbacks *callbacks;
  char history_path[]; // empty if there is none
};

static LepidaEditor *editor_of(EditLine *handle) {
  void *editor = NULL;
  lib.el_get(handle, EL_CLIENTDATA, &editor);
  return editor;
}

// Returns how many rows below the prompt a position in the line is.
static int row_of(const LepidaEditor *editor, const wchar_t *position) {
  const int columns = lepida_terminal_columns();
  int row = 0;
  int column = (int)strlen(editor->prompt);
  for (const wchar_t *at = lib.el_wline(editor->handle)->buffer; at < position; at++) {
    column += lepida_terminal_character_width(*at);
    if (*at == L'\n' || column >= columns) {
      row++;
      column = 0;
    }
  }
  return row;
}

static void erase_line(const LepidaEditor *editor) {
  for (int row = row_of(editor, lib.el_wline(editor->handle)->cursor); row > 0; row--) {
    fputs("\033[A", stdout);
  }
  fputs("\r\033[J", stdout);
}

// Also resets the terminal's modes, which a shell changes while the process is suspended.
static void redraw(const LepidaEditor *editor) {
  lib.el_set(editor->handle, EL_PREP_TERM, 0);
  lib.el_set(editor->handle, EL_PREP_TERM, 1);
  lib.el_resize(editor->handle);
  erase_line(editor);
  lib.el_set(editor->handle, EL_REFRESH);
}

// Waiting keys are read before `idle` runs, so that slow frames do not slow down a paste.
static bool wait_for_input(const LepidaEditor *editor) {
  double seconds = 0;
  while (!lepida_prompt_is_canceled() && seconds >= 0) {
    if (lepida_prompt_take_redraw()) {
      redraw(editor);
    }
    if (lepida_terminal_wait(seconds)) {
      return !lepida_prompt_is_canceled();
    }
    seconds = lepida_prompt_is_canceled() ? 0 : editor->callbacks->idle(editor->callbacks->context);
  }
  return false;
}

// Bytes that are not valid UTF-8 are dropped.
static int read_character(EditLine *handle, wchar_t *character) {
  mbstate_t state = {0};
  char byte;
  while (wait_for_input(editor_of(handle)) && lepida_terminal_read_byte(&byte)) {
    const size_t result = mbrtowc(character, &byte, 1, &state);
    if (result <= 1) {
      return 1;
    }
    if (result == (size_t)-1) {
      state = (mbstate_t){0};
      *character = (unsigned char)byte;
      if (*character < 0x80) {
        return 1;
      }
    }
  }
  return 0;
}

static unsigned char complete(EditLine *handle, int key) {
  (void)key;
  const LepidaEditorCallbacks *callbacks = editor_of(handle)->callbacks;
  const LineInfo *line = lib.el_line(handle);
  LepidaText before = {0};
  lepida_text_print(&before, "%.*s", (int)(line->cursor - line->buffer), line->buffer);
  if (!before.failed) {
    callbacks->complete(callbacks->context, before.characters);
  }
  lepida_text_free(&before);
  return CC_REFRESH;
}

static char *get_prompt(EditLine *handle) {
  return (char *)editor_of(handle)->prompt;
}

static void configure(LepidaEditor *editor) {
  static const char *const bindings[][2] = {
      {"^I", "lepida-complete"},     {"^R", "em-inc-search-prev"},
      {"^W", "ed-delete-prev-word"}, {"\\e[3~", "ed-delete-next-char"},
      {"\\e[1~", "ed-move-to-beg"},  {"\\e[4~", "ed-move-to-end"},
      {"\\e[1;5C", "em-next-word"},  {"\\e[1;5D", "ed-prev-word"}};
  EditLine *handle = editor->handle;
  lib.el_set(handle, EL_CLIENTDATA, editor);
  lib.el_set(handle, EL_EDITOR, "emacs");
  lib.el_set(handle, EL_PROMPT, get_prompt);
  lib.el_set(handle, EL_HIST, lib.history, editor->history);
  lib.el_set(handle, EL_GETCFN, read_character);
  // el_set would leak copies of both strings.
  lib.el_wset(handle, EL_ADDFN, L"lepida-complete", L"Complete a name", complete);
  for (size_t i = 0; i < LEPIDA_COUNT(bindings); i++) {
    lib.el_set(handle, EL_BIND, bindings[i][0], bindings[i][1], NULL);
  }
  lib.el_source(handle, NULL);
}

static History *load_history(const char *path) {
  History *entries = lib.history_init();
  HistEvent event;
  if (entries) {
    lib.history(entries, &event, H_SETSIZE, LEPIDA_HISTORY_SIZE);
    lib.history(entries, &event, H_SETUNIQUE, 1);
  }
  if (entries && path) {
    lib.history(entries, &event, H_LOAD, path);
  }
  return entries;
}

LepidaEditor *lepida_editor_new(const char *history_path, LepidaError *error) {
  if (!lepida_library_load(LEPIDA_LIBEDIT_FILE, lib_symbols, error)) {
    lepida_error_prefix(error, "cannot start the line editor: ");
    return NULL;
  }
  const size_t length = history_path ? strlen(history_path) : 0;
  LepidaEditor *editor = lepida_allocate(1, sizeof *editor + length + 1, error);
  if (!editor) {
    return NULL;
  }
  // Scripts are UTF-8 whatever the user's locale is. LC_ALL would change the decimal point too.
  if (!setlocale(LC_CTYPE, "C.UTF-8")) {
    setlocale(LC_CTYPE, "en_US.UTF-8"); // older versions of macOS lack the first
  }
  memcpy(editor->history_path, history_path ? history_path : "", length + 1);
  editor->history = load_history(history_path);
  editor->handle = lib.el_init("lepida", stdin, stdout, stderr);
  if (!editor->history || !editor->handle) {
    lepida_error_set(error, "cannot start the line editor");
    lepida_editor_free(editor);
    return NULL;
  }
  configure(editor);
  return editor;
}

void lepida_editor_free(LepidaEditor *editor) {
  if (editor && editor->handle) {
    lib.el_end(editor->handle);
  }
  if (editor && editor->history) {
    lib.history_end(editor->history);
  }
  lepida_free(editor);
}

const char *lepida_editor_read(LepidaEditor *editor, const char *prompt,
                               const LepidaEditorCallbacks *callbacks, bool *canceled) {
  editor->prompt = prompt;
  editor->callbacks = callbacks;
  lepida_prompt_set_open(true);
  int count;
  const char *line = lib.el_gets(editor->handle, &count);
  lepida_prompt_set_open(false);
  *canceled = lepida_prompt_is_canceled() && !line;
  if (!line) { // move the cursor below what was typed
    const LineInfoW *typed = lib.el_wline(editor->handle);
    for (int row = row_of(editor, typed->cursor); row <= row_of(editor, typed->lastchar); row++) {
      fputc('\n', stdout);
    }
  }
  return line;
}

void lepida_editor_print(LepidaEditor *editor, const char *text, size_t length) {
  if (lepida_prompt_is_open()) {
    erase_line(editor);
  }
  fwrite(text, 1, length, stdout);
  fputc('\n', stdout);
  if (lepida_prompt_is_open()) {
    lib.el_set(editor->handle, EL_REFRESH);
  }
  fflush(stdout);
}

void lepida_editor_insert(LepidaEditor *editor, const char *text) {
  lib.el_insertstr(editor->handle, text);
}

bool lepida_editor_add_history(LepidaEditor *editor, const char *entry, LepidaError *error) {
  HistEvent event;
  lib.history(editor->history, &event, H_ENTER, entry);
  char *path = editor->history_path;
  if (!*path) {
    return true;
  }
  lepida_folder_create_parents(path); // a failure shows when the file cannot be written
  // The file is read again, to keep the entries that another REPL has added meanwhile.
  History *stored = load_history(path);
  const bool ok = (stored && lib.history(stored, &event, H_ENTER, entry) >= 0 &&
                   lib.history(stored, &event, H_SAVE, path) >= 0) ||
                  lepida_fail_errno(error);
  if (stored) {
    lib.history_end(stored);
  }
  return ok || lepida_fail_prefixed(error, "%s: ", path);
}
