// The REPL's line editor and its Ctrl-C. The caller can work while it waits for keys.
#pragma once

#include "base/error.h"

enum { LEPIDA_HISTORY_SIZE = 1000 };

typedef struct LepidaEditor LepidaEditor;

// Both callbacks may call `print` and `insert`. They must not longjmp out of the editor.
typedef struct LepidaEditorCallbacks {
  // Runs whenever no key is waiting. Returns the seconds until its next call, or a negative number
  // to end the input.
  double (*idle)(void *context);
  void (*complete)(void *context, const char *before_cursor);
  void *context;
} LepidaEditorCallbacks;

// Makes Ctrl-C call `lepida_interrupt_request` and then `stop`, which must be async-signal-safe.
// - NULL restores the previous signal handlers.
// - While a line is being read, Ctrl-C only cancels it, unless `idle` then runs for over a second.
void lepida_ctrl_c_catch(void (*stop)(void));

// Returns whether Ctrl-C has requested a stop. The request remains until it is cleared.
bool lepida_ctrl_c_is_pending(void);
void lepida_ctrl_c_clear(void);

// Starts or stops a timer that calls the `stop` of `lepida_ctrl_c_catch` once a second, without
// requesting an interrupt. It does nothing unless Ctrl-C is being caught.
void lepida_watchdog_set(bool is_on);

// Returns whether the timer has fired since the last call.
bool lepida_watchdog_take(void);

// Reads the history from `history_path`, which may be NULL.
LepidaEditor *lepida_editor_new(const char *history_path, LepidaError *error);
void lepida_editor_free(LepidaEditor *editor);

// Returns the line with its newline, valid until the next call. Returns NULL at the end of the
// input, or after Ctrl-C, which also sets `canceled`.
const char *lepida_editor_read(LepidaEditor *editor, const char *prompt,
                               const LepidaEditorCallbacks *callbacks, bool *canceled);

// Prints a line of text, above the line that is being typed if there is one.
void lepida_editor_print(LepidaEditor *editor, const char *text, size_t length);

// Inserts text at the cursor.
void lepida_editor_insert(LepidaEditor *editor, const char *text);

// Fails if the history file cannot be saved, but the entry is still added in memory.
bool lepida_editor_add_history(LepidaEditor *editor, const char *entry, LepidaError *error);
