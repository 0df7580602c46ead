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

void lepida_release(const void *resource) {
  LepidaResource *header = (LepidaResource *)resource;
  if (!header || --header->references > 0) {
    return;
  }
  if (header->type->destroy) {
    header->type->destroy(header);
  }
  lepida_free(header);
}

uint64_t lepida_serial_next(void) {
  static atomic_uint_fast64_t last;
  return ++last;
}
