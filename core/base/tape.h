// Saves state into one block of memory and restores it. A type has one function that passes its
// fields over a tape, which serves to measure, to write and to read, so the three cannot disagree.
#pragma once

#include "base/resource.h"

typedef struct LepidaTape {
  enum { LEPIDA_TAPE_MEASURE, LEPIDA_TAPE_WRITE, LEPIDA_TAPE_READ } mode;
  char *bytes;
  LepidaResource **resources;        // writing takes a reference to each
  size_t byte_count, resource_count; // passed so far
} LepidaTape;

static inline bool lepida_tape_reads(const LepidaTape *tape) {
  return tape->mode == LEPIDA_TAPE_READ;
}

void lepida_tape_bytes(LepidaTape *tape, void *data, size_t size);

#define LEPIDA_TAPE(tape, field) lepida_tape_bytes(tape, &(field), sizeof(field))

// A column whose items are all the same takes the room of one.
void lepida_tape_column(LepidaTape *tape, void *items, size_t count, size_t item_size);

// `pointer` is the address of a pointer that owns a resource, or is NULL.
void lepida_tape_resource(LepidaTape *tape, void *pointer);

// Passes an array's count. To read, the array must be empty, and it gets that many zeroed items.
bool lepida_tape_array(LepidaTape *tape, void *array, size_t *count, size_t item_size,
                       LepidaError *error);

#define LEPIDA_TAPE_ARRAY(tape, array, count, error)                                               \
  lepida_tape_array(tape, &(array), &(count), sizeof *(array), error)
