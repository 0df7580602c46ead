#include "platform/line_editor/history.h"

#include "base/memory.h"
#include "os/file.h"
#include "platform/line_editor.h"

// It stands for a newline within an entry. The editor accepts no other control character.
#define LINE_BREAK '\v'

static void replace(char *text, char from, char to) {
  for (char *at = strchr(text, from); at; at = strchr(at, from)) {
    *at = to;
  }
}

bool lepida_history_add(LepidaHistory *history, const char *entry, LepidaError *error) {
  if (history->count > 0 && strcmp(history->entries[history->count - 1], entry) == 0) {
    return true;
  }
  const size_t size = strlen(entry) + 1;
  char *copy = LEPIDA_RESERVE(history->entries, history->count + 1, error)
                   ? lepida_allocate(size, 1, error)
                   : NULL;
  if (!copy) {
    return false;
  }
  if (history->count == LEPIDA_HISTORY_SIZE) {
    lepida_free(*history->entries);
    memmove(history->entries, history->entries + 1, --history->count * sizeof(char *));
  }
  history->entries[history->count++] = memcpy(copy, entry, size);
  return true;
}

bool lepida_history_load(LepidaHistory *history, const char *path, LepidaError *error) {
  if (!lepida_path_exists(path)) {
    return true;
  }
  char *text = lepida_file_read(path, &(size_t){0}, error);
  bool ok = text;
  for (char *line = text; ok && *line;) {
    const size_t length = strcspn(line, "\r\n");
    char *next = line + length + strspn(line + length, "\r\n");
    line[length] = '\0';
    replace(line, LINE_BREAK, '\n');
    ok = lepida_history_add(history, line, error);
    line = next;
  }
  lepida_free(text);
  return ok;
}

bool lepida_history_store(char *path, const char *entry, LepidaError *error) {
  LepidaHistory stored = {0};
  LepidaText text = {0};
  bool ok = lepida_history_load(&stored, path, error) && lepida_history_add(&stored, entry, error);
  for (size_t i = 0; ok && i < stored.count; i++) {
    replace(stored.entries[i], '\n', LINE_BREAK);
    lepida_text_print(&text, "%s\n", stored.entries[i]);
  }
  lepida_folder_create_parents(path); // a failure shows when the file cannot be written
  ok = ok && lepida_text_check(&text, error) &&
       lepida_files_write(&(LepidaFile){path, text.characters, text.length}, 1, error);
  lepida_text_free(&text);
  lepida_history_free(&stored);
  return ok;
}

void lepida_history_free(LepidaHistory *history) {
  for (size_t i = 0; i < history->count; i++) {
    lepida_free(history->entries[i]);
  }
  lepida_free(history->entries);
  *history = (LepidaHistory){0};
}
