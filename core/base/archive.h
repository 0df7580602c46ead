// The encoding of a saved scene: a header, and a tree of fields that are found by name. One set of
// calls both writes and reads. docs/reference/save-format.md has the layout.
//
// The first failure is kept, and later calls do nothing, so a caller checks `ok` once.
#pragma once

#include "base/memory.h"

// Raise it in a release that saves anything which an earlier release would overlook.
enum { LEPIDA_ARCHIVE_VERSION = 1 };
enum { LEPIDA_ARCHIVE_HEADER_SIZE = 20, LEPIDA_ARCHIVE_MAX_DEPTH = 8 };

// These numbers are in the files.
typedef enum LepidaFieldType {
  LEPIDA_FIELD_MISSING = 0,
  LEPIDA_FIELD_GROUP = 1,
  LEPIDA_FIELD_BOOLEAN = 2,
  LEPIDA_FIELD_INT32 = 3,
  LEPIDA_FIELD_INT64 = 4,
  LEPIDA_FIELD_UINT64 = 5,
  LEPIDA_FIELD_FLOAT = 6,
  LEPIDA_FIELD_DOUBLE = 7,
  LEPIDA_FIELD_TEXT = 8,
  LEPIDA_FIELD_BYTES = 9,
  LEPIDA_FIELD_COLOR = 10,     // four doubles
  LEPIDA_FIELD_REFERENCE = 11, // a uint32_t: the index of a saved resource
} LepidaFieldType;

typedef struct LepidaField {
  LepidaFieldType type;
  size_t count;
  const uint8_t *items; // not aligned
} LepidaField;

typedef struct LepidaArchive LepidaArchive;
struct LepidaValue;

struct LepidaArchive {
  bool is_reading, ok;
  LepidaError *error;
  uint8_t *bytes; // when writing, the caller frees it
  size_t size;
  struct {
    size_t start, end, cursor; // of the group's fields; a search begins at the cursor
  } groups[LEPIDA_ARCHIVE_MAX_DEPTH];
  int depth;

  // The owner sets these. They write or read an owned value, and the serial of a record.
  void (*value)(LepidaArchive *archive, const char *name, struct LepidaValue *value);
  void (*serial)(LepidaArchive *archive, const char *name, uint64_t *serial);
};

LepidaArchive lepida_archive_create(LepidaError *error);

// Completes the header, and returns `ok`.
bool lepida_archive_finish(LepidaArchive *archive);

// Checks the header and the checksum. The bytes must outlast the archive.
LepidaArchive lepida_archive_open(const void *bytes, size_t size, LepidaError *error);

// The checksum in the header of a finished or opened archive.
uint32_t lepida_archive_checksum(const LepidaArchive *archive);
uint32_t lepida_checksum(uint32_t checksum, const void *bytes, size_t size);

// Enters the next group of this name, and returns whether there is one. Call `end` in either case.
bool lepida_archive_begin(LepidaArchive *archive, const char *name);
void lepida_archive_end(LepidaArchive *archive);

// Counts the fields of this name in the current group. They are then read from the first.
size_t lepida_archive_count(LepidaArchive *archive, const char *name);

void lepida_archive_put(LepidaArchive *archive, const char *name, LepidaFieldType type,
                        const void *items, size_t count);

// Returns the next field of this name. Unless `type` is MISSING, a field of another type fails.
LepidaField lepida_archive_get(LepidaArchive *archive, const char *name, LepidaFieldType type);

// These write or read. Reading a missing field leaves the items, or returns `text`, as they are.
void lepida_archive_field(LepidaArchive *archive, const char *name, LepidaFieldType type,
                          void *items, size_t count);
const char *lepida_archive_text(LepidaArchive *archive, const char *name, const char *text);

// The same for an index into `names`, which ends with NULL. It is stored as the name.
void lepida_archive_enum(LepidaArchive *archive, const char *name, int *index,
                         const char *const *names);

// Fails with "the save is damaged: `what` is not valid" unless the condition holds. Returns `ok`.
bool lepida_archive_require(LepidaArchive *archive, bool holds, const char *what);

#define LEPIDA_FIELD_TYPE(field)                                                                   \
  _Generic((field), bool                                                                           \
           : LEPIDA_FIELD_BOOLEAN, int                                                             \
           : LEPIDA_FIELD_INT32, int64_t                                                           \
           : LEPIDA_FIELD_INT64, uint64_t                                                          \
           : LEPIDA_FIELD_UINT64, float                                                            \
           : LEPIDA_FIELD_FLOAT, double                                                            \
           : LEPIDA_FIELD_DOUBLE)

#define LEPIDA_ARCHIVE(archive, name, field)                                                       \
  lepida_archive_field(archive, name, LEPIDA_FIELD_TYPE(field), &(field), 1)

size_t lepida_field_item_size(LepidaFieldType type);
