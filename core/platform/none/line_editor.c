// For a build that has no terminal, and so no Ctrl-C. No editor can be made.
#include "platform/line_editor.h"

void lepida_ctrl_c_catch(void (*stop)(void)) {
  (void)stop;
}

bool lepida_ctrl_c_is_pending(void) {
  return false;
}

void lepida_ctrl_c_clear(void) {
}

void lepida_watchdog_set(bool is_on) {
  (void)is_on;
}

bool lepida_watchdog_take(void) {
  return false;
}

LepidaEditor *lepida_editor_new(const char *history_path, LepidaError *error) {
  (void)history_path;
  lepida_error_set(error, "cannot start the line editor: this build of Lepida has none");
  return NULL;
}

void lepida_editor_free(LepidaEditor *editor) {
  (void)editor;
}

const char *lepida_editor_read(LepidaEditor *editor, const char *prompt,
                               const LepidaEditorCallbacks *callbacks, bool *canceled) {
  (void)editor, (void)prompt, (void)callbacks;
  *canceled = false;
  return NULL;
}

void lepida_editor_print(LepidaEditor *editor, const char *text, size_t length) {
  (void)editor, (void)text, (void)length;
}

void lepida_editor_insert(LepidaEditor *editor, const char *text) {
  (void)editor, (void)text;
}

bool lepida_editor_add_history(LepidaEditor *editor, const char *entry, LepidaError *error) {
  (void)editor, (void)entry;
  return lepida_fail(error, "this build of Lepida has no line editor");
}
