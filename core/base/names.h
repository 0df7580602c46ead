// Numbers strings from 0, in the order that they are first met.
#pragma once

#include "base/text.h"

#define LEPIDA_NO_NAME SIZE_MAX

// Starts zeroed.
typedef struct LepidaNames {
  LepidaString **strings;
  size_t count;
  size_t *slots; // a hash table of numbers plus one
  size_t slot_count;
} LepidaNames;

// Both return the name's number, or LEPIDA_NO_NAME.
size_t lepida_names_add(LepidaNames *names, const char *name, LepidaError *error);
size_t lepida_names_find(const LepidaNames *names, const char *name);

static inline const char *lepida_names_at(const LepidaNames *names, size_t number) {
  return names->strings[number]->characters;
}

void lepida_names_free(LepidaNames *names);
