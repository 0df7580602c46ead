// The entries of the console's line editor, and their file, which has one on each line.
#pragma once

#include "base/text.h"

// Starts zeroed. The oldest entry is first.
typedef struct LepidaHistory {
  char **entries;
  size_t count;
} LepidaHistory;

// Does nothing if the entry equals the last. A full history drops its oldest.
bool lepida_history_add(LepidaHistory *history, const char *entry, LepidaError *error);

// Adds the entries of a file, which need not exist.
bool lepida_history_load(LepidaHistory *history, const char *path, LepidaError *error);

// Adds an entry to a file, and keeps those that another REPL has added meanwhile.
bool lepida_history_store(char *path, const char *entry, LepidaError *error);

void lepida_history_free(LepidaHistory *history);
