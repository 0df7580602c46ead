// Saves state into one block of memory, and restores it. Each type has a single function that
// serialises its fields, which is used to measure, to write and to read, so they always agree.
//
// The same function writes and reads a save, if the serializer has an archive. A save holds only
// the fields that are given a name. Those names are part of its format: never change or reuse one.
#pragma once

#include "base/archive.h"
#include "base/resource.h"

enum { LEPIDA_REMEMBERED_COLUMNS = 1024 };

typedef struct LepidaSerializer {
  enum { LEPIDA_SERIALIZER_MEASURE, LEPIDA_SERIALIZER_WRITE, LEPIDA_SERIALIZER_READ } mode;
  char *bytes;
  LepidaResource **resources;        // writing takes a reference to each
  size_t byte_count, resource_count; // serialised so far
  size_t column_count;
  bool *are_uniform; // for the first columns, what measuring found; so that writing need not look
  LepidaArchive *archive; // or NULL; it takes the place of all the above but the mode
} LepidaSerializer;

static inline LepidaSerializer lepida_archive_serializer(LepidaArchive *archive) {
  return (LepidaSerializer){archive->is_reading ? LEPIDA_SERIALIZER_READ : LEPIDA_SERIALIZER_WRITE,
                            .archive = archive};
}

static inline bool lepida_serializer_is_reading(const LepidaSerializer *serializer) {
  return serializer->mode == LEPIDA_SERIALIZER_READ;
}

// These two are for what a save leaves out, because it follows from the rest.
void lepida_serialize_bytes(LepidaSerializer *serializer, void *data, size_t size);

#define LEPIDA_SERIALIZE(serializer, field)                                                        \
  lepida_serialize_bytes(serializer, &(field), sizeof(field))

// A field that is missing from a save keeps the value that it has.
void lepida_serialize_field(LepidaSerializer *serializer, const char *name, LepidaFieldType type,
                            void *items, size_t count);

// For a bool or a number of fixed width, and for a vector or a matrix.
#define LEPIDA_FIELD(serializer, name, field)                                                      \
  lepida_serialize_field(serializer, name, LEPIDA_FIELD_TYPE(field), &(field), 1)
#define LEPIDA_FLOATS(serializer, name, field)                                                     \
  lepida_serialize_field(serializer, name, LEPIDA_FIELD_FLOAT, &(field), sizeof(field) / 4)

// SIZE_MAX is the same on every platform, and stands for any size that does not fit.
void lepida_serialize_size(LepidaSerializer *serializer, const char *name, size_t *size);

// For the serial of a record. One that is not in the save is read as a serial that nothing has.
void lepida_serialize_serial(LepidaSerializer *serializer, const char *name, uint64_t *serial);

// In a save, the fields between these two are a group. `begin` returns whether the save has it.
bool lepida_serialize_begin(LepidaSerializer *serializer, const char *name);
void lepida_serialize_end(LepidaSerializer *serializer);

// The name of a field that is known by its index, from 0 to 999: the index in three digits.
typedef struct LepidaIndexName {
  char text[4];
} LepidaIndexName;

static inline LepidaIndexName lepida_index_name(int index) {
  return (LepidaIndexName){
      {(char)('0' + index / 100), (char)('0' + index / 10 % 10), (char)('0' + index % 10)}};
}

// If all the items are equal, only one is stored.
void lepida_serialize_column(LepidaSerializer *serializer, const char *name, LepidaFieldType type,
                             void *items, size_t count);

// `pointer` is the address of an owning resource pointer, whose value may be NULL. Not for a save.
void lepida_serialize_resource(LepidaSerializer *serializer, void *pointer);

// Serialises only the count. On reading, the array must be empty, and gets that many zeroed items.
// In a save each item is then a group with this name, which is NULL for what no save holds.
bool lepida_serialize_array(LepidaSerializer *serializer, const char *name, void *array,
                            size_t *count, size_t item_size, LepidaError *error);

#define LEPIDA_SERIALIZE_ARRAY(serializer, name, array, count, error)                              \
  lepida_serialize_array(serializer, name, &(array), &(count), sizeof *(array), error)
