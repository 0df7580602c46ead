// The memory layout of a record, for the modules that record.c builds on. Others include record.h.
#pragma once

#include "properties/property.h"

// Links that hierarchy.c maintains. They hold no references.
typedef struct LepidaHierarchy {
  LepidaRecord *parent, *first_child;
  LepidaRecord *previous, *next; // siblings
} LepidaHierarchy;

struct LepidaRecord {
  LepidaResource resource; // its type is the first member of the record's schema
  LepidaRecord *container; // if the record is a group, the record that contains it; or NULL
  uint64_t revision;       // increases with every `lepida_record_set`
  uint64_t written;        // a dirty bit for each property, which the scene's undo log clears
  uint64_t edited;         // a bit for each property that has been assigned since construction
  LepidaKey origin;        // see origin.h; 0 until it is computed
  struct {
    uint64_t mark;      // identifies the last walk that visited the record
    LepidaRecord *next; // in the walk's stack
    bool is_pending;    // it is in that stack
  } walk;               // scratch space for references.c
  LepidaHierarchy hierarchy;
  struct LepidaWeakReference *weak; // owned; NULL until a property holds the record weakly
  LepidaTicks removed_from;         // of a node: see lepida_node_note_removal
  LepidaValue *values;              // owned; one for each property
};

static inline const LepidaSchema *lepida_record_schema(const LepidaRecord *record) {
  return (const LepidaSchema *)record->resource.type;
}
