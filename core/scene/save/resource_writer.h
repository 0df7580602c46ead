// Writes the resources that a scene leads to: records, lists, curves and assets. Each is written
// once, and referred to by its index, so what is shared in the scene is shared after a restore.
#pragma once

#include "base/hash_map.h"
#include "properties/record.h"

typedef struct LepidaResourceWriter {
  LepidaArchive archive; // first, so that its hooks lead back here
  struct LepidaWrittenResource {
    const LepidaResource *resource;
    const LepidaProperty *property; // that first held it, or NULL
    bool is_late;                   // running the script again may not make it
  } * resources;
  size_t count, written;
  LepidaHashMap indices; // by serial
} LepidaResourceWriter;

LepidaResourceWriter lepida_resource_writer(LepidaError *error);

// Gives the resource an index, unless it has one.
uint32_t lepida_resource_writer_add(LepidaResourceWriter *writer, const void *resource,
                                    bool is_late);

// Writes those that are not written yet, and all that they lead to.
void lepida_resource_writer_flush(LepidaResourceWriter *writer);

// Leaves the archive's bytes to the caller.
void lepida_resource_writer_free(LepidaResourceWriter *writer);
