#include "base/serializer.h"

void lepida_serialize_bytes(LepidaSerializer *serializer, void *data, size_t size) {
  if (serializer->archive) {
    return;
  }
  if (size > 0 && serializer->mode == LEPIDA_SERIALIZER_WRITE) {
    memcpy(serializer->bytes + serializer->byte_count, data, size);
  } else if (size > 0 && serializer->mode == LEPIDA_SERIALIZER_READ) {
    memcpy(data, serializer->bytes + serializer->byte_count, size);
  }
  serializer->byte_count += size;
}

void lepida_serialize_field(LepidaSerializer *serializer, const char *name, LepidaFieldType type,
                            void *items, size_t count) {
  if (serializer->archive) {
    lepida_archive_field(serializer->archive, name, type, items, count);
  } else {
    lepida_serialize_bytes(serializer, items, count * lepida_field_item_size(type));
  }
}

void lepida_serialize_size(LepidaSerializer *serializer, const char *name, size_t *size) {
  uint64_t wide = *size == SIZE_MAX ? UINT64_MAX : *size;
  LEPIDA_FIELD(serializer, name, wide);
  *size = wide == (size_t)wide ? (size_t)wide : SIZE_MAX;
}

void lepida_serialize_serial(LepidaSerializer *serializer, const char *name, uint64_t *serial) {
  if (serializer->archive) {
    serializer->archive->serial(serializer->archive, name, serial);
  } else {
    LEPIDA_SERIALIZE(serializer, *serial);
  }
}

bool lepida_serialize_begin(LepidaSerializer *serializer, const char *name) {
  return !serializer->archive || lepida_archive_begin(serializer->archive, name);
}

void lepida_serialize_end(LepidaSerializer *serializer) {
  if (serializer->archive) {
    lepida_archive_end(serializer->archive);
  }
}

static bool all_equal(LepidaSerializer *serializer, const char *bytes, size_t size,
                      size_t item_size) {
  const size_t column = serializer->archive ? SIZE_MAX : serializer->column_count++;
  if (column >= LEPIDA_REMEMBERED_COLUMNS || serializer->mode == LEPIDA_SERIALIZER_MEASURE) {
    const bool is_uniform = memcmp(bytes, bytes + item_size, size - item_size) == 0;
    if (column >= LEPIDA_REMEMBERED_COLUMNS) {
      return is_uniform;
    }
    serializer->are_uniform[column] = is_uniform;
  }
  return serializer->are_uniform[column];
}

void lepida_serialize_column(LepidaSerializer *serializer, const char *name, LepidaFieldType type,
                             void *items, size_t count) {
  char *bytes = items;
  const size_t item_size = lepida_field_item_size(type);
  const size_t size = count * item_size;
  const bool is_reading = lepida_serializer_is_reading(serializer);
  bool is_uniform = !is_reading && count > 1 && all_equal(serializer, bytes, size, item_size);
  LEPIDA_SERIALIZE(serializer, is_uniform);
  if (serializer->archive && is_reading) {
    const LepidaField field = lepida_archive_get(serializer->archive, name, type);
    is_uniform = field.count == 1 && count > 1;
    const bool fits = is_uniform || field.count == count;
    if (!field.items ||
        !lepida_archive_require(serializer->archive, fits, "the size of a column")) {
      return;
    }
    memcpy(bytes, field.items, field.count * item_size);
  } else {
    lepida_serialize_field(serializer, name, type, bytes, is_uniform ? 1 : count);
  }
  for (size_t done = item_size; is_uniform && is_reading && done < size; done *= 2) {
    memcpy(bytes + done, bytes, done < size - done ? done : size - done);
  }
}

void lepida_serialize_resource(LepidaSerializer *serializer, void *pointer) {
  LepidaResource *resource;
  memcpy(&resource, pointer, sizeof resource);
  if (serializer->mode == LEPIDA_SERIALIZER_WRITE) {
    serializer->resources[serializer->resource_count] = lepida_retain(resource);
  } else if (serializer->mode == LEPIDA_SERIALIZER_READ) {
    const LepidaResource *saved = lepida_retain(serializer->resources[serializer->resource_count]);
    lepida_release(resource);
    memcpy(pointer, &saved, sizeof saved);
  }
  serializer->resource_count++;
}

bool lepida_serialize_array(LepidaSerializer *serializer, const char *name, void *array,
                            size_t *count, size_t item_size, LepidaError *error) {
  const bool counts = serializer->archive && lepida_serializer_is_reading(serializer);
  size_t saved = counts ? lepida_archive_count(serializer->archive, name) : *count;
  LEPIDA_SERIALIZE(serializer, saved);
  if (lepida_serializer_is_reading(serializer)) {
    if (!lepida_reserve(array, saved, item_size, error)) {
      return false;
    }
    void *items;
    memcpy(&items, array, sizeof items);
    memset(items, 0, saved * item_size);
    *count = saved;
  }
  return true;
}
