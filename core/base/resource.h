// The reference-counted header that everything a script can hold begins with.
// The counts are not atomic: a resource belongs to one Lua state, and kernels only read.
#pragma once

#include "base/error.h"

#include <stddef.h>
#include <stdint.h>

typedef struct LepidaResource LepidaResource;

typedef struct LepidaType {
  const char *name;   // as a script spells it after "lepida.", such as "light.sun"
  const char *family; // what an option that takes it asks for, such as "node"
  bool is_record;     // the type is the head of a LepidaSchema
  void (*destroy)(LepidaResource *resource); // frees what the resource owns; may be NULL
} LepidaType;

struct LepidaResource {
  const LepidaType *type;
  union {
    uint64_t serial;        // never reused, unlike an address
    LepidaResource *doomed; // after its last release, the next that waits to be destroyed
  };
  uint32_t references;
  uint32_t cache_references; // the part of `references` that renderers' caches hold
};

// Whether the type has this name, or is of this family.
bool lepida_type_is(const LepidaType *type, const char *name);

// Returns `size` zeroed bytes that begin with a header, holding one reference.
void *lepida_resource_new(const LepidaType *type, size_t size, LepidaError *error);

// Both take any struct that begins with a header, or NULL.
void *lepida_retain(const void *resource);
void lepida_release(const void *resource);

// A number greater than every earlier one, for serials and revisions.
uint64_t lepida_serial_next(void);
