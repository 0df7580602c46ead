#include "base/resource.h"

#include "base/memory.h"

#include <stdatomic.h>
#include <string.h>

bool lepida_type_is(const LepidaType *type, const char *name) {
  return strcmp(type->family, name) == 0 || strcmp(type->name, name) == 0;
}

void *lepida_resource_new(const LepidaType *type, size_t size, LepidaError *error) {
  LepidaResource *resource = lepida_allocate(1, size, error);
  if (resource) {
    *resource = (LepidaResource){.type = type, .serial = lepida_serial_next(), .references = 1};
  }
  return resource;
}

void *lepida_retain(const void *resource) {
  LepidaResource *header = (LepidaResource *)resource;
  if (header) {
    header->references++;
  }
  return header;
}

// What a resource releases as it is destroyed waits its turn, so no chain can overflow the stack.
void lepida_release(const void *resource) {
  static _Thread_local LepidaResource *waiting;
  static _Thread_local bool is_destroying;
  LepidaResource *header = (LepidaResource *)resource;
  if (!header || --header->references > 0) {
    return;
  }
  header->doomed = waiting;
  waiting = header;
  if (is_destroying) {
    return;
  }
  is_destroying = true;
  while ((header = waiting)) {
    waiting = header->doomed;
    if (header->type->destroy) {
      header->type->destroy(header);
    }
    lepida_free(header);
  }
  is_destroying = false;
}

uint64_t lepida_serial_next(void) {
  static atomic_uint_fast64_t last;
  return ++last;
}
