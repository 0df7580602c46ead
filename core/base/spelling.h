// Finds the known name nearest to an unknown one, for error messages.
#pragma once

#include <stddef.h>

// Start with {.unknown = name}, then offer each known name.
typedef struct LepidaSpelling {
  const char *unknown;
  const char *nearest; // NULL until a name has been offered
  size_t distance;
  char hint[112];
} LepidaSpelling;

// `known` must outlive the search.
void lepida_spelling_offer(LepidaSpelling *spelling, const char *known);

// Returns words to end a message with, such as "; did you mean 'speed'?", or "".
const char *lepida_spelling_hint(LepidaSpelling *spelling);
