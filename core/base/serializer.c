#include "base/serializer.h"

void lepida_serialize_bytes(LepidaSerializer *serializer, void *data, size_t size) {
  if (size > 0 && serializer->mode == LEPIDA_SERIALIZER_WRITE) {
    memcpy(serializer->bytes + serializer->byte_count, data, size);
  } else if (size > 0 && serializer->mode == LEPIDA_SERIALIZER_READ) {
    memcpy(data, serializer->bytes + serializer->byte_count, size);
  }
  serializer->byte_count += size;
}

static bool all_equal(LepidaSerializer *serializer, const char *bytes, size_t size,
                      size_t item_size) {
  const size_t column = serializer->column_count++;
  if (column >= LEPIDA_REMEMBERED_COLUMNS || serializer->mode == LEPIDA_SERIALIZER_MEASURE) {
    const bool is_uniform = memcmp(bytes, bytes + item_size, size - item_size) == 0;
    if (column >= LEPIDA_REMEMBERED_COLUMNS) {
      return is_uniform;
    }
    serializer->are_uniform[column] = is_uniform;
  }
  return serializer->are_uniform[column];
}

void lepida_serialize_column(LepidaSerializer *serializer, void *items, size_t count,
                             size_t item_size) {
  char *bytes = items;
  const size_t size = count * item_size;
  const bool is_reading = lepida_serializer_is_reading(serializer);
  bool is_uniform = !is_reading && count > 1 && all_equal(serializer, bytes, size, item_size);
  LEPIDA_SERIALIZE(serializer, is_uniform);
  lepida_serialize_bytes(serializer, bytes, is_uniform ? item_size : size);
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

bool lepida_serialize_array(LepidaSerializer *serializer, void *array, size_t *count,
                            size_t item_size, LepidaError *error) {
  size_t saved = *count;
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
