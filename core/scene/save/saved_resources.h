// The resources of a save while it is restored. They are parsed, then matched with those that exist
// (see matching.h), and then built: what has no match is made from the save.
#pragma once

#include "properties/record.h"
#include "scene/save/assets.h"

// Lists, ranges and choices nest less deeply than this.
enum { LEPIDA_MAX_SAVED_NESTING = 8 };

// An option of a record, or an item of a list. Text points into the save's bytes.
typedef struct LepidaSavedItem {
  const char *name; // or NULL
  LepidaField value;
  bool is_given, is_edited;
} LepidaSavedItem;

typedef enum LepidaSavedKind {
  LEPIDA_SAVED_RECORD,
  LEPIDA_SAVED_LIST,
  LEPIDA_SAVED_CURVE,
  LEPIDA_SAVED_ASSET,
} LepidaSavedKind;

typedef struct LepidaSaved {
  LepidaSavedKind kind;
  const char *type;
  LepidaArchive fields; // positioned in its group
  LepidaSavedItem *items;
  size_t item_count;
  LepidaKey origin;              // of a record
  LepidaTicks removed_from;      // of a node
  LepidaFingerprint fingerprint; // of an asset
  LepidaResource *resource;      // retained: what stands for it; NULL until it is matched or built
  const LepidaResource *similar; // of a list or a curve: what the scene has in its place
  bool is_new;                   // a record that was made from the save
} LepidaSaved;

typedef struct LepidaSavedResources {
  LepidaArchive archive; // first, so that its hooks lead back here
  LepidaSaved *items;
  size_t count;
} LepidaSavedResources;

// Parses the resources of an open archive, and sets its hooks.
void lepida_saved_resources_parse(LepidaSavedResources *resources);
void lepida_saved_resources_free(LepidaSavedResources *resources);

// Returns what a field refers to, or NULL if it is not a reference.
LepidaSaved *lepida_saved_referent(LepidaSavedResources *resources, LepidaField field);

// Returns the record's option of this name, or NULL.
const LepidaSavedItem *lepida_saved_option(const LepidaSaved *record, const char *name);

// Returns an owned value, which is nil after a failure. `property` may be NULL. Every record and
// asset that the value leads to must have its `resource`.
LepidaValue lepida_saved_value(LepidaSavedResources *resources, LepidaField field,
                               const LepidaProperty *property);
