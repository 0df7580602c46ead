#include "base/archive.h"

#include <zlib.h>

#if defined __BYTE_ORDER__ && __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "numbers are copied as they are in memory, which must be little-endian"
#endif
_Static_assert(sizeof(bool) == 1 && sizeof(int) == 4, "fields have fixed widths");

// As in PNG, the first and last bytes do not survive a transfer as text.
static const char magic[8] = {'\x89', 'L', 'E', 'P', 'I', 'D', 'A', '\n'};
enum { VERSION_AT = 8, SIZE_AT = 12, CHECKSUM_AT = 16 };

// A field is its type, the length of its name, the name, the size of its items, and the items.
enum { FIELD_OVERHEAD = 6 };

static uint32_t load(const uint8_t *bytes) {
  uint32_t number;
  memcpy(&number, bytes, sizeof number);
  return number;
}

static void store(uint8_t *bytes, size_t number) {
  memcpy(bytes, &(uint32_t){(uint32_t)number}, sizeof(uint32_t));
}

size_t lepida_field_item_size(LepidaFieldType type) {
  switch (type) {
  case LEPIDA_FIELD_INT32:
  case LEPIDA_FIELD_FLOAT:
  case LEPIDA_FIELD_REFERENCE:
    return 4;
  case LEPIDA_FIELD_INT64:
  case LEPIDA_FIELD_UINT64:
  case LEPIDA_FIELD_DOUBLE:
    return 8;
  case LEPIDA_FIELD_COLOR:
    return 32;
  default:
    return 1;
  }
}

uint32_t lepida_checksum(uint32_t checksum, const void *bytes, size_t size) {
  return (uint32_t)crc32_z(checksum, bytes, size);
}

uint32_t lepida_archive_checksum(const LepidaArchive *archive) {
  return load(archive->bytes + CHECKSUM_AT);
}

static uint32_t compute_checksum(const LepidaArchive *archive) {
  return lepida_checksum(0, archive->bytes + LEPIDA_ARCHIVE_HEADER_SIZE,
                         archive->size - LEPIDA_ARCHIVE_HEADER_SIZE);
}

bool lepida_archive_require(LepidaArchive *archive, bool holds, const char *what) {
  if (archive->ok && !holds) {
    archive->ok = lepida_fail(archive->error, "the save is damaged: %s is not valid", what);
  }
  return archive->ok;
}

// Returns NULL after a failure.
static uint8_t *append(LepidaArchive *archive, size_t size) {
  if (archive->ok && size > UINT32_MAX - archive->size) {
    archive->ok = lepida_fail(archive->error, "a save holds at most 4 GB");
  }
  archive->ok = archive->ok && LEPIDA_RESERVE(archive->bytes, archive->size + size, archive->error);
  if (!archive->ok) {
    return NULL;
  }
  archive->size += size;
  return archive->bytes + archive->size - size;
}

LepidaArchive lepida_archive_create(LepidaError *error) {
  LepidaArchive archive = {.ok = true, .error = error};
  append(&archive, LEPIDA_ARCHIVE_HEADER_SIZE);
  return archive;
}

bool lepida_archive_finish(LepidaArchive *archive) {
  if (archive->ok) {
    memcpy(archive->bytes, magic, sizeof magic);
    store(archive->bytes + VERSION_AT, LEPIDA_ARCHIVE_VERSION);
    store(archive->bytes + SIZE_AT, archive->size);
    store(archive->bytes + CHECKSUM_AT, compute_checksum(archive));
  }
  return archive->ok;
}

// CPUs differ in which NaN they produce.
static void unify_nans(uint8_t *items, size_t count) {
  for (uint8_t *item = items; item < items + 4 * count; item += 4) {
    if ((load(item) & 0x7fffffff) > 0x7f800000) {
      store(item, 0x7fc00000);
    }
  }
}

void lepida_archive_put(LepidaArchive *archive, const char *name, LepidaFieldType type,
                        const void *items, size_t count) {
  const size_t length = strlen(name);
  const size_t size = count * lepida_field_item_size(type);
  uint8_t *field = append(archive, FIELD_OVERHEAD + length + size);
  if (!field) {
    return;
  }
  field[0] = (uint8_t)type;
  field[1] = (uint8_t)length;
  memcpy(field + 2, name, field[1]);
  store(field + 2 + length, size);
  if (size > 0) {
    memcpy(field + FIELD_OVERHEAD + length, items, size);
  }
  if (type == LEPIDA_FIELD_FLOAT) {
    unify_nans(field + FIELD_OVERHEAD + length, count);
  }
}

static size_t size_of_items(const uint8_t *field) {
  return load(field + 2 + field[1]);
}

static size_t next_field(const LepidaArchive *archive, size_t offset) {
  const uint8_t *field = archive->bytes + offset;
  return offset + FIELD_OVERHEAD + field[1] + size_of_items(field);
}

// Once this has checked that the fields fill the group, a search need not check their sizes.
static void enter(LepidaArchive *archive, size_t start, size_t end) {
  for (size_t at = start; at < end && archive->ok;) {
    const uint8_t *field = archive->bytes + at;
    const size_t left = end - at;
    const bool fits = left >= FIELD_OVERHEAD && left - FIELD_OVERHEAD >= field[1] &&
                      left - FIELD_OVERHEAD - field[1] >= size_of_items(field);
    at = lepida_archive_require(archive, fits, "the size of a field") ? next_field(archive, at) : 0;
  }
  archive->groups[archive->depth].start = archive->groups[archive->depth].cursor = start;
  archive->groups[archive->depth].end = end;
}

static bool check_header(const LepidaArchive *archive, LepidaError *error) {
  if (archive->size < sizeof magic || memcmp(archive->bytes, magic, sizeof magic) != 0) {
    return lepida_fail(error, "the bytes are not a saved scene; a file must be opened as binary");
  }
  if (archive->size < LEPIDA_ARCHIVE_HEADER_SIZE) {
    return lepida_fail(error, "the save is damaged: it is cut short");
  }
  const unsigned long version = load(archive->bytes + VERSION_AT);
  const size_t size = load(archive->bytes + SIZE_AT);
  if (version == 0 || version > LEPIDA_ARCHIVE_VERSION) {
    return lepida_fail(error,
                       "the save is from a newer release, or damaged: its format has version %lu, "
                       "and this release reads up to version %d",
                       version, LEPIDA_ARCHIVE_VERSION);
  }
  if (size != archive->size) {
    return lepida_fail(error, "the save is damaged: it has %zu bytes, but was written with %zu",
                       archive->size, size);
  }
  return compute_checksum(archive) == lepida_archive_checksum(archive) ||
         lepida_fail(error, "the save is damaged: its checksum does not match");
}

LepidaArchive lepida_archive_open(const void *bytes, size_t size, LepidaError *error) {
  LepidaArchive archive = {
      .is_reading = true, .error = error, .bytes = (uint8_t *)bytes, .size = size};
  archive.ok = check_header(&archive, error);
  enter(&archive, LEPIDA_ARCHIVE_HEADER_SIZE, size);
  return archive;
}

static bool is_named(const uint8_t *field, const char *name) {
  return field[1] == strlen(name) && memcmp(field + 2, name, field[1]) == 0;
}

size_t lepida_archive_count(LepidaArchive *archive, const char *name) {
  size_t count = 0;
  size_t at = archive->groups[archive->depth].cursor = archive->groups[archive->depth].start;
  for (; archive->ok && at < archive->groups[archive->depth].end; at = next_field(archive, at)) {
    count += is_named(archive->bytes + at, name);
  }
  return count;
}

// Fields are mostly read in the order written, so the search goes round from the last one found.
static const uint8_t *find(LepidaArchive *archive, const char *name) {
  size_t *cursor = &archive->groups[archive->depth].cursor;
  const size_t ranges[2][2] = {{*cursor, archive->groups[archive->depth].end},
                               {archive->groups[archive->depth].start, *cursor}};
  for (int i = 0; archive->ok && i < 2; i++) {
    for (size_t at = ranges[i][0]; at < ranges[i][1]; at = next_field(archive, at)) {
      if (is_named(archive->bytes + at, name)) {
        *cursor = next_field(archive, at);
        return archive->bytes + at;
      }
    }
  }
  return NULL;
}

LepidaField lepida_archive_get(LepidaArchive *archive, const char *name, LepidaFieldType type) {
  const uint8_t *found = find(archive, name);
  if (!found) {
    return (LepidaField){0};
  }
  const size_t size = size_of_items(found);
  const LepidaField field = {found[0], size / lepida_field_item_size(found[0]),
                             found + FIELD_OVERHEAD + found[1]};
  bool is_valid = (type == LEPIDA_FIELD_MISSING || field.type == type) &&
                  field.count * lepida_field_item_size(field.type) == size;
  if (field.type == LEPIDA_FIELD_TEXT) {
    is_valid &= size > 0 && memchr(field.items, 0, size) == field.items + size - 1;
  }
  for (size_t i = 0; field.type == LEPIDA_FIELD_BOOLEAN && i < size; i++) {
    is_valid &= field.items[i] <= 1;
  }
  return lepida_archive_require(archive, is_valid, name) ? field : (LepidaField){0};
}

bool lepida_archive_begin(LepidaArchive *archive, const char *name) {
  if (!archive->is_reading) {
    lepida_archive_put(archive, name, LEPIDA_FIELD_GROUP, NULL, 0);
    archive->groups[++archive->depth].start = archive->size;
    return archive->ok;
  }
  const LepidaField group = lepida_archive_get(archive, name, LEPIDA_FIELD_GROUP);
  const size_t start = group.items ? (size_t)(group.items - archive->bytes) : 0;
  archive->depth++;
  enter(archive, start, start + group.count);
  return group.items && archive->ok;
}

void lepida_archive_end(LepidaArchive *archive) {
  const size_t start = archive->groups[archive->depth--].start;
  if (!archive->is_reading && archive->ok) {
    store(archive->bytes + start - sizeof(uint32_t), archive->size - start);
  }
}

void lepida_archive_field(LepidaArchive *archive, const char *name, LepidaFieldType type,
                          void *items, size_t count) {
  if (!archive->is_reading) {
    lepida_archive_put(archive, name, type, items, count);
    return;
  }
  const LepidaField field = lepida_archive_get(archive, name, type);
  if (field.items && lepida_archive_require(archive, field.count == count, name) && count > 0) {
    memcpy(items, field.items, count * lepida_field_item_size(type));
  }
}

const char *lepida_archive_text(LepidaArchive *archive, const char *name, const char *text) {
  if (!archive->is_reading) {
    if (text) {
      lepida_archive_put(archive, name, LEPIDA_FIELD_TEXT, text, strlen(text) + 1);
    }
    return text;
  }
  const LepidaField field = lepida_archive_get(archive, name, LEPIDA_FIELD_TEXT);
  return field.items ? (const char *)field.items : text;
}

void lepida_archive_enum(LepidaArchive *archive, const char *name, int *index,
                         const char *const *names) {
  const char *text = lepida_archive_text(archive, name, names[*index]);
  int found = 0;
  while (names[found] && strcmp(names[found], text) != 0) {
    found++;
  }
  *index = lepida_archive_require(archive, names[found] != NULL, name) ? found : *index;
}
