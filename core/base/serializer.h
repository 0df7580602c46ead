// Saves state into one block of memory, and restores it. Each type has a single function that
// serialises its fields, which is used to measure, to write and to read, so they always agree.
#pragma once

#include "base/resource.h"

enum { LEPIDA_REMEMBERED_COLUMNS = 1024 };

typedef struct LepidaSerializer {
  enum { LEPIDA_SERIALIZER_MEASURE, LEPIDA_SERIALIZER_WRITE, LEPIDA_SERIALIZER_READ } mode;
  char *bytes;
  LepidaResource **resources;        // writing takes a reference to each
  size_t byte_count, resource_count; // serialised so far
  size_t column_count;
  bool *are_uniform; // for the first columns, what measuring found; so that writing need not look
} LepidaSerializer;

static inline bool lepida_serializer_is_reading(const LepidaSerializer *serializer) {
  return serializer->mode == LEPIDA_SERIALIZER_READ;
}

void lepida_serialize_bytes(LepidaSerializer *serializer, void *data, size_t size);

#define LEPIDA_SERIALIZE(serializer, field)                                                        \
  lepida_serialize_bytes(serializer, &(field), sizeof(field))

// If all the items are equal, only one is stored.
void lepida_serialize_column(LepidaSerializer *serializer, void *items, size_t count,
                             size_t item_size);

// `pointer` is the address of an owning resource pointer, whose value may be NULL.
void lepida_serialize_resource(LepidaSerializer *serializer, void *pointer);

// Serialises only the count. On reading, the array must be empty, and gets that many zeroed items.
bool lepida_serialize_array(LepidaSerializer *serializer, void *array, size_t *count,
                            size_t item_size, LepidaError *error);

#define LEPIDA_SERIALIZE_ARRAY(serializer, array, count, error)                                    \
  lepida_serialize_array(serializer, &(array), &(count), sizeof *(array), error)
