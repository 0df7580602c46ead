// The line editor for Windows' console, which libedit does not support. The small editors that do
// support it block until a line is complete, which would stop the window.
#include "os/console.h"

#include "base/memory.h"
#include "os/terminal.h"
#include "platform/line_editor.h"
#include "platform/line_editor/ctrl_c.h"
#include "platform/line_editor/history.h"

#include <ctype.h>

#define CONTROL(letter) ((letter) - 'A' + 1)

struct LepidaEditor {
  const char *prompt;
  const LepidaEditorCallbacks *callbacks;
  LepidaText line; // UTF-8
  size_t cursor;   // in bytes
  int cursor_row;  // on the screen, below the prompt's
  bool is_changed; // since it was drawn
  LepidaHistory history;
  size_t recalled;  // the entry that is shown, or the history's count
  LepidaText draft; // the line as it was before an entry was recalled
  char history_path[];
};

static bool is_continuation(char byte) {
  return (byte & 0xC0) == 0x80;
}

static size_t next_character(const LepidaEditor *editor, size_t at) {
  at += at < editor->line.length;
  while (is_continuation(editor->line.characters[at])) {
    at++;
  }
  return at;
}

static size_t previous_character(const LepidaEditor *editor, size_t at) {
  while (at > 0 && is_continuation(editor->line.characters[--at])) {
  }
  return at;
}

static bool is_in_word(char byte) {
  return byte == '_' || (byte & 0x80) || isalnum((unsigned char)byte);
}

static size_t word_start(const LepidaEditor *editor) {
  const char *text = editor->line.characters;
  size_t at = editor->cursor;
  while (at > 0 && !is_in_word(text[at - 1])) {
    at--;
  }
  while (at > 0 && is_in_word(text[at - 1])) {
    at--;
  }
  return at;
}

static size_t word_end(const LepidaEditor *editor) {
  const char *text = editor->line.characters;
  size_t at = editor->cursor;
  while (text[at] && !is_in_word(text[at])) {
    at++;
  }
  while (is_in_word(text[at])) {
    at++;
  }
  return at;
}

static uint32_t decode(const char *bytes, size_t size) {
  uint32_t character = (uint8_t)*bytes & (size == 1 ? 0x7F : 0x3F >> (size - 1) % 4);
  for (size_t i = 1; i < size; i++) {
    character = character << 6 | (bytes[i] & 0x3F);
  }
  return character;
}

static void erase(LepidaEditor *editor) {
  lepida_console_move(editor->cursor_row, 0);
  lepida_console_erase_below();
  editor->cursor_row = 0;
}

// Rows are broken here, before the last column, because consoles differ in when they wrap.
static void draw(LepidaEditor *editor) {
  erase(editor);
  lepida_console_write(editor->prompt, strlen(editor->prompt));
  const char *text = editor->line.characters;
  const int columns = lepida_terminal_columns();
  int row = 0;
  int column = (int)strlen(editor->prompt);
  int cursor_column = column;
  size_t written = 0;
  for (size_t at = 0; at < editor->line.length;) {
    const size_t next = next_character(editor, at);
    const bool is_newline = text[at] == '\n';
    const int width = is_newline ? 0 : lepida_console_character_width(decode(text + at, next - at));
    if (is_newline || column + width >= columns) {
      lepida_console_write(text + written, at - written);
      lepida_console_write("\r\n", 2);
      written = at + is_newline;
      row++;
      column = 0;
    }
    column += width;
    at = next;
    if (at <= editor->cursor) {
      editor->cursor_row = row;
      cursor_column = column;
    }
  }
  lepida_console_write(text + written, editor->line.length - written);
  lepida_console_move(row - editor->cursor_row, cursor_column);
  editor->is_changed = false;
}

// Removes the text between the cursor and a position on either side of it.
static void delete_to(LepidaEditor *editor, size_t position) {
  const size_t first = position < editor->cursor ? position : editor->cursor;
  const size_t end = position + editor->cursor - first;
  char *text = editor->line.characters;
  memmove(text + first, text + end, editor->line.length - end + 1);
  editor->line.length -= end - first;
  editor->cursor = first;
}

// If memory has run out, the line stays as it is.
void lepida_editor_insert(LepidaEditor *editor, const char *text) {
  const size_t size = strlen(text);
  const size_t old_length = editor->line.length;
  lepida_text_append(&editor->line, text, size);
  if (!editor->line.failed) {
    char *at = editor->line.characters + editor->cursor;
    memmove(at + size, at, old_length - editor->cursor);
    memcpy(at, text, size); // NOLINT(bugprone-not-null-terminated-result): the line goes on
    editor->cursor += size;
  }
  editor->line.failed = false;
  editor->is_changed = true;
}

static void insert_character(LepidaEditor *editor, uint32_t character) {
  static const uint8_t first_bits[] = {0, 0xC0, 0xE0, 0xF0};
  const int following = (character >= 0x80) + (character >= 0x800) + (character >= 0x10000);
  char bytes[5] = {(char)(first_bits[following] | character >> 6 * following)};
  for (int i = 1; i <= following; i++) {
    bytes[i] = (char)(0x80 | (character >> 6 * (following - i) & 0x3F));
  }
  lepida_editor_insert(editor, bytes);
}

static void set_line(LepidaEditor *editor, const char *text) {
  editor->cursor = 0;
  delete_to(editor, editor->line.length);
  lepida_editor_insert(editor, text);
}

// Shows the next entry in a direction. A search passes over those that lack the text of the draft.
static void recall(LepidaEditor *editor, int direction, bool is_search) {
  const LepidaHistory *history = &editor->history;
  if (editor->recalled == history->count) {
    lepida_text_free(&editor->draft);
    lepida_text_print(&editor->draft, "%s", editor->line.characters);
  }
  const char *draft = editor->draft.failed ? "" : editor->draft.characters;
  size_t index = editor->recalled + (size_t)direction;
  while (is_search && index < history->count && !strstr(history->entries[index], draft)) {
    index += (size_t)direction;
  }
  if (index <= history->count) {
    editor->recalled = index;
    set_line(editor, index < history->count ? history->entries[index] : draft);
  }
}

static void complete(LepidaEditor *editor) {
  LepidaText before = {0};
  lepida_text_print(&before, "%.*s", (int)editor->cursor, editor->line.characters);
  if (!before.failed) {
    editor->callbacks->complete(editor->callbacks->context, before.characters);
  }
  lepida_text_free(&before);
}

// Returns where a key moves the cursor, which for most keys is where it is.
static size_t position_after(const LepidaEditor *editor, uint32_t key) {
  switch (key) {
  case LEPIDA_CONSOLE_LEFT:
    return previous_character(editor, editor->cursor);
  case LEPIDA_CONSOLE_RIGHT:
    return next_character(editor, editor->cursor);
  case LEPIDA_CONSOLE_WORD_LEFT:
    return word_start(editor);
  case LEPIDA_CONSOLE_WORD_RIGHT:
    return word_end(editor);
  case LEPIDA_CONSOLE_HOME:
  case CONTROL('A'):
    return 0;
  case LEPIDA_CONSOLE_END:
  case CONTROL('E'):
    return editor->line.length;
  default:
    return editor->cursor;
  }
}

static void apply_key(LepidaEditor *editor, uint32_t key) {
  enum { ESCAPE = 0x1B, CONTROL_BACKSPACE = 0x7F };
  editor->is_changed = true;
  switch (key) {
  case '\b':
    delete_to(editor, previous_character(editor, editor->cursor));
    break;
  case LEPIDA_CONSOLE_DELETE:
  case CONTROL('D'):
    delete_to(editor, next_character(editor, editor->cursor));
    break;
  case CONTROL_BACKSPACE:
  case CONTROL('W'):
    delete_to(editor, word_start(editor));
    break;
  case CONTROL('K'):
    delete_to(editor, editor->line.length);
    break;
  case ESCAPE:
  case CONTROL('U'):
    editor->recalled = editor->history.count;
    set_line(editor, "");
    break;
  case LEPIDA_CONSOLE_UP:
  case LEPIDA_CONSOLE_DOWN:
  case CONTROL('R'):
    recall(editor, key == LEPIDA_CONSOLE_DOWN ? 1 : -1, key == CONTROL('R'));
    break;
  case '\t':
    complete(editor);
    break;
  default:
    editor->cursor = position_after(editor, key);
    if (key >= ' ' && key < LEPIDA_CONSOLE_LEFT) {
      insert_character(editor, key);
    }
  }
}

// Returns whether Enter ended the line. Waiting keys are read before anything is drawn, so that
// slow frames do not slow down a paste.
static bool edit(LepidaEditor *editor) {
  while (!lepida_prompt_is_canceled()) {
    const uint32_t key = lepida_console_read_key();
    const bool is_exit = editor->line.length == 0 && (key == CONTROL('D') || key == CONTROL('Z'));
    if (key == '\r' || key == '\n' || key == LEPIDA_CONSOLE_CLOSED || is_exit) {
      return key == '\r' || key == '\n';
    }
    if (key != LEPIDA_CONSOLE_NO_KEY) {
      apply_key(editor, key);
      continue;
    }
    if (editor->is_changed) {
      draw(editor);
    }
    const double seconds = editor->callbacks->idle(editor->callbacks->context);
    if (seconds < 0) {
      break;
    }
    lepida_terminal_wait(seconds);
  }
  return false;
}

const char *lepida_editor_read(LepidaEditor *editor, const char *prompt,
                               const LepidaEditorCallbacks *callbacks, bool *canceled) {
  editor->prompt = prompt;
  editor->callbacks = callbacks;
  editor->recalled = editor->history.count;
  set_line(editor, "");
  lepida_console_start_row();
  lepida_console_set_raw(true);
  lepida_prompt_set_open(true);
  const bool is_entered = edit(editor);
  lepida_prompt_set_open(false);
  lepida_console_set_raw(false);
  *canceled = !is_entered && lepida_prompt_is_canceled();
  editor->cursor = editor->line.length;
  draw(editor);
  lepida_console_write("\r\n", 2);
  editor->cursor_row = 0;
  lepida_editor_insert(editor, "\n");
  return is_entered ? editor->line.characters : NULL;
}

void lepida_editor_print(LepidaEditor *editor, const char *text, size_t length) {
  if (lepida_prompt_is_open()) {
    erase(editor);
  }
  lepida_console_write(text, length);
  lepida_console_write("\r\n", 2);
  if (lepida_prompt_is_open()) {
    draw(editor);
  }
}

bool lepida_editor_add_history(LepidaEditor *editor, const char *entry, LepidaError *error) {
  return lepida_history_add(&editor->history, entry, error) &&
         (!*editor->history_path || lepida_history_store(editor->history_path, entry, error));
}

LepidaEditor *lepida_editor_new(const char *history_path, LepidaError *error) {
  const size_t length = history_path ? strlen(history_path) : 0;
  LepidaEditor *editor = lepida_allocate(1, sizeof *editor + length + 1, error);
  if (!editor) {
    return NULL;
  }
  lepida_text_clear(&editor->line);
  if (!lepida_text_check(&editor->line, error)) {
    lepida_editor_free(editor);
    return NULL;
  }
  if (history_path) {
    memcpy(editor->history_path, history_path, length + 1);
    LepidaError ignored; // it is reported when an entry is added
    lepida_history_load(&editor->history, history_path, &ignored);
  }
  return editor;
}

void lepida_editor_free(LepidaEditor *editor) {
  if (editor) {
    lepida_text_free(&editor->line);
    lepida_text_free(&editor->draft);
    lepida_history_free(&editor->history);
  }
  lepida_free(editor);
}
