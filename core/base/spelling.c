#include "base/spelling.h"

#include "base/kernel_math.h"

#include <stdio.h>
#include <string.h>

enum { LONGEST = 64 };

// Levenshtein's distance, with a swap of two neighbours counted as one edit.
static size_t count_edits(const char *a, const char *b) {
  const size_t a_length = strnlen(a, LONGEST);
  const size_t b_length = strnlen(b, LONGEST);
  size_t edits[LONGEST + 1][LONGEST + 1];
  for (size_t i = 0; i <= a_length; i++) {
    for (size_t j = 0; j <= b_length; j++) {
      size_t best = i + j;
      if (i > 0 && j > 0) {
        best = LEPIDA_MIN(edits[i - 1][j], edits[i][j - 1]) + 1;
        best = LEPIDA_MIN(best, edits[i - 1][j - 1] + (a[i - 1] != b[j - 1]));
      }
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        best = LEPIDA_MIN(best, edits[i - 2][j - 2] + 1);
      }
      edits[i][j] = best;
    }
  }
  return edits[a_length][b_length];
}

void lepida_spelling_offer(LepidaSpelling *spelling, const char *known) {
  size_t distance = count_edits(spelling->unknown, known);
  // A part of a name, such as "shadows" for "cast_shadows", is nearer than its length suggests.
  if (strlen(spelling->unknown) > 2 && strstr(known, spelling->unknown)) {
    distance = LEPIDA_MIN(distance, 2);
  }
  if (!spelling->nearest || distance < spelling->distance) {
    spelling->nearest = known;
    spelling->distance = distance;
  }
}

const char *lepida_spelling_hint(LepidaSpelling *spelling) {
  if (!spelling->nearest) {
    return "";
  }
  snprintf(spelling->hint, sizeof spelling->hint, "; did you mean '%s'?", spelling->nearest);
  return spelling->hint;
}
