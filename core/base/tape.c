#include "base/tape.h"

#include "base/memory.h"

#include <string.h>

void lepida_tape_bytes(LepidaTape *tape, void *data, size_t size) {
  if (size > 0 && tape->mode == LEPIDA_TAPE_WRITE) {
    memcpy(tape->bytes + tape->byte_count, data, size);
  } else if (size > 0 && tape->mode == LEPIDA_TAPE_READ) {
    memcpy(data, tape->bytes + tape->byte_count, size);
  }
  tape->byte_count += size;
}

void lepida_tape_column(LepidaTape *tape, void *items, size_t count, size_t item_size) {
  char *bytes = items;
  const size_t size = count * item_size;
  bool is_uniform = !lepida_tape_reads(tape) && count > 1 &&
                    memcmp(bytes, bytes + item_size, size - item_size) == 0;
  LEPIDA_TAPE(tape, is_uniform);
  lepida_tape_bytes(tape, bytes, is_uniform ? item_size : size);
  for (size_t done = item_size; is_uniform && lepida_tape_reads(tape) && done < size; done *= 2) {
    memcpy(bytes + done, bytes, done < size - done ? done : size - done);
  }
}

void lepida_tape_resource(LepidaTape *tape, void *pointer) {
  LepidaResource *resource;
  memcpy(&resource, pointer, sizeof resource);
  if (tape->mode == LEPIDA_TAPE_WRITE) {
    tape->resources[tape->resource_count] = lepida_retain(resource);
  } else if (tape->mode == LEPIDA_TAPE_READ) {
    const LepidaResource *saved = lepida_retain(tape->resources[tape->resource_count]);
    lepida_release(resource);
    memcpy(pointer, &saved, sizeof saved);
  }
  tape->resource_count++;
}

bool lepida_tape_array(LepidaTape *tape, void *array, size_t *count, size_t item_size,
                       LepidaError *error) {
  size_t saved = *count;
  LEPIDA_TAPE(tape, saved);
  if (lepida_tape_reads(tape)) {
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
