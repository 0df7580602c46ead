#include "scene/timeline/undo_log.h"

#include "base/kernel_math.h"
#include "properties/hierarchy.h"
#include "properties/references.h"

#include <stdlib.h>
#include <string.h>

static size_t lower_bound(const LepidaUndoLog *undo_log, const LepidaRecord *record, int property) {
  size_t low = 0;
  for (size_t high = undo_log->count; low < high;) {
    const size_t middle = (low + high) / 2;
    const LepidaUndoEntry *entry = &undo_log->entries[middle];
    if (entry->record == record ? entry->property < property
                                : entry->record->resource.serial < record->resource.serial) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

// The only scene in a log is its owner. Retaining that would be a reference cycle.
static LepidaRecord *retained_record(LepidaRecord *record) {
  return record && !lepida_type_is(record->resource.type, "scene") ? record : NULL;
}

// Returns whether the property has been assigned since the last call.
static bool test_and_clear_written(const LepidaUndoEntry *entry) {
  const uint64_t bit = entry->record->written & (uint64_t)1 << entry->property;
  entry->record->written ^= bit;
  return bit != 0;
}

// Releases the watched records that no script can reach any more, and adjacent duplicates.
static void prune_watched(LepidaUndoLog *undo_log) {
  LepidaRecord **records = undo_log->watched.records;
  size_t kept = 0;
  for (size_t i = 0; i < undo_log->watched.count; i++) {
    undo_log->watched.revision = LEPIDA_MAX(undo_log->watched.revision, records[i]->revision);
    const bool is_repeated = i + 1 < undo_log->watched.count && records[i + 1] == records[i];
    if (is_repeated || records[i]->resource.references == 1) {
      lepida_release(records[i]);
    } else {
      records[kept++] = records[i];
    }
  }
  undo_log->watched.count = kept;
}

static int compare_serials(const void *a, const void *b) {
  const uint64_t first = (*(LepidaRecord *const *)a)->resource.serial;
  const uint64_t second = (*(LepidaRecord *const *)b)->resource.serial;
  return (first > second) - (first < second);
}

typedef struct Watch {
  LepidaUndoLog *undo_log;
  LepidaError *error;
} Watch;

static bool watch_record(void *context, const LepidaRecord *record) {
  const Watch *watch = context;
  LepidaUndoLog *undo_log = watch->undo_log;
  if (!lepida_reserve(&undo_log->watched.records, undo_log->watched.count + 1, sizeof(void *),
                      watch->error)) {
    return false;
  }
  undo_log->watched.records[undo_log->watched.count++] = lepida_retain(record);
  return true;
}

bool lepida_undo_log_watch(LepidaUndoLog *undo_log, LepidaValue value, LepidaError *error) {
  const LepidaList *list = lepida_value_as(&value, &lepida_list_type);
  for (size_t i = 0; i < lepida_list_count(list); i++) {
    if (!lepida_undo_log_watch(undo_log, list->items[i].value, error)) {
      return false;
    }
  }
  if (!value.resource || !value.resource->type->is_record) {
    return true;
  }
  if (undo_log->watched.count > 2 * undo_log->watched.unique_count + 16) {
    qsort((void *)undo_log->watched.records, undo_log->watched.count, sizeof(void *),
          compare_serials);
    prune_watched(undo_log);
    undo_log->watched.unique_count = undo_log->watched.count;
  }
  return lepida_record_walk((LepidaRecord *)value.resource, watch_record,
                            &(Watch){undo_log, error});
}

void lepida_undo_log_note(LepidaUndoLog *undo_log, LepidaRecord *record, int property,
                          LepidaValue before) {
  const size_t index = lower_bound(undo_log, record, property);
  LepidaUndoEntry *entry = &undo_log->entries[index];
  if (index == undo_log->count || entry->record != record || entry->property != property) {
    memmove(entry + 1, entry, (undo_log->count++ - index) * sizeof *entry);
    *entry = (LepidaUndoEntry){.record = record, .property = property};
    lepida_retain(retained_record(record));
    lepida_value_assign(&entry->original, before);
  }
  test_and_clear_written(entry);
  lepida_value_assign(&entry->latest, record->values[property]);
}

bool lepida_undo_log_set(LepidaUndoLog *undo_log, LepidaRecord *record, int property,
                         LepidaValue value, LepidaError *error) {
  const LepidaValue before = record->values[property];
  if (!LEPIDA_RESERVE(undo_log->entries, undo_log->count + 1, error) ||
      !lepida_undo_log_watch(undo_log, before, error)) {
    return false;
  }
  const uint64_t revision = record->revision;
  lepida_retain(before.resource);
  const bool ok = lepida_record_set(record, property, value, error);
  record->revision = revision;
  lepida_undo_log_note(undo_log, record, property, before);
  lepida_release(before.resource);
  return ok;
}

static bool is_allowed(LepidaRecord *record, int property, LepidaValue value) {
  LepidaError ignored;
  const LepidaValue current = record->values[property];
  lepida_retain(current.resource);
  const bool ok = lepida_record_init_value(record, property, value, &ignored) &&
                  lepida_record_check(record, &ignored);
  lepida_record_set_unchecked(record, property, current);
  lepida_release(current.resource);
  return ok;
}

// If the edited items do not fit into the original list, the whole edited list replaces it.
static bool apply_edit(LepidaUndoEntry *entry, LepidaError *error) {
  const LepidaValue current = entry->record->values[entry->property];
  const LepidaList *list = lepida_value_as(&current, &lepida_list_type);
  const LepidaList *before = lepida_value_as(&entry->latest, &lepida_list_type);
  LepidaList *merged = NULL;
  if (lepida_list_is_copy_of(list, before)) {
    const LepidaList *original = lepida_value_as(&entry->original, &lepida_list_type);
    if (!(merged = lepida_list_merge(original, before, list, error))) {
      return false;
    }
  }
  const bool fits = merged && is_allowed(entry->record, entry->property, lepida_value_of(merged));
  lepida_value_assign(&entry->original, fits ? lepida_value_of(merged) : current);
  lepida_value_assign(&entry->latest, current);
  lepida_release(merged);
  return true;
}

// A callback that assigns a group, such as `start`, makes a new record that a rewind discards. The
// original group is newer than its owner, so its own entries come later and see these writes.
static void apply_group_edits(const LepidaUndoEntry *entry) {
  LepidaRecord *group = (LepidaRecord *)entry->latest.resource;
  LepidaRecord *original = (LepidaRecord *)entry->original.resource;
  if (!group || !original || group == original ||
      lepida_record_schema(entry->record)->properties[entry->property].kind != LEPIDA_KIND_GROUP) {
    return;
  }
  for (int i = 0; i < lepida_record_schema(group)->count; i++) {
    LepidaError ignored; // a value that the original cannot take lasts only as long as the group
    if (group->written >> i & 1) {
      lepida_record_set(original, i, group->values[i], &ignored);
    }
  }
  group->written = 0;
}

bool lepida_undo_log_apply_edits(LepidaUndoLog *undo_log, LepidaError *error) {
  for (size_t i = 0; i < undo_log->count; i++) {
    LepidaUndoEntry *entry = &undo_log->entries[i];
    const LepidaValue *current = &entry->record->values[entry->property];
    if (test_and_clear_written(entry) || !lepida_value_equal(current, &entry->latest)) {
      undo_log->was_edited = true;
      if (!apply_edit(entry, error)) {
        return false;
      }
    }
    apply_group_edits(entry);
  }
  return true;
}

const LepidaValue *lepida_undo_log_original(LepidaUndoLog *undo_log, const LepidaRecord *record,
                                            int property, LepidaError *error) {
  if (!lepida_undo_log_apply_edits(undo_log, error)) {
    return NULL;
  }
  const size_t index = lower_bound(undo_log, record, property);
  const LepidaUndoEntry *entry = index < undo_log->count ? &undo_log->entries[index] : NULL;
  const bool is_logged = entry && entry->record == record && entry->property == property;
  return is_logged ? &entry->original : &record->values[property];
}

uint64_t lepida_undo_log_revision(LepidaUndoLog *undo_log) {
  prune_watched(undo_log);
  uint64_t latest = undo_log->watched.revision;
  for (size_t i = 0; i < undo_log->count; i++) {
    const uint64_t revision = lepida_record_revision(undo_log->entries[i].record, true);
    const uint64_t original = lepida_value_revision(&undo_log->entries[i].original, true);
    latest = LEPIDA_MAX(latest, revision);
    latest = LEPIDA_MAX(latest, original);
  }
  return latest;
}

static void clear_entries(LepidaUndoLog *undo_log) {
  for (size_t i = 0; i < undo_log->count; i++) {
    lepida_release(retained_record(undo_log->entries[i].record));
    lepida_release(undo_log->entries[i].original.resource);
    lepida_release(undo_log->entries[i].latest.resource);
  }
  undo_log->count = 0;
}

// Edits made in the meantime can leave a restored value, such as a parent, in a reference cycle or
// in too deep a hierarchy. Such a property is reset to its default.
static void break_cycles(const LepidaUndoLog *undo_log) {
  for (size_t i = 0; i < undo_log->count; i++) {
    LepidaRecord *record = undo_log->entries[i].record;
    const int property = undo_log->entries[i].property;
    LepidaError ignored;
    const bool is_parent = lepida_record_schema(record)->properties[property].flags & LEPIDA_PARENT;
    if (lepida_value_refers_to(&record->values[property], record) ||
        (is_parent && !lepida_hierarchy_check(record, record->hierarchy.parent, &ignored))) {
      lepida_record_reset(record, property, &ignored);
    }
  }
}

void lepida_undo_log_undo(LepidaUndoLog *undo_log) {
  for (size_t i = 0; i < undo_log->count; i++) {
    const LepidaUndoEntry *entry = &undo_log->entries[i];
    lepida_record_set_unchecked(entry->record, entry->property, entry->original);
  }
  break_cycles(undo_log);
  clear_entries(undo_log);
}

bool lepida_undo_log_serialize(LepidaUndoLog *undo_log, LepidaSerializer *serializer,
                               LepidaError *error) {
  if (!LEPIDA_SERIALIZE_ARRAY(serializer, NULL, undo_log->entries, undo_log->count, error)) {
    return false;
  }
  for (size_t i = 0; i < undo_log->count; i++) {
    LepidaUndoEntry *entry = &undo_log->entries[i];
    LepidaRecord *reference = retained_record(entry->record);
    lepida_serialize_resource(serializer, &reference);
    lepida_serialize_bytes(serializer, &entry->record, sizeof(void *));
    LEPIDA_SERIALIZE(serializer, entry->property);
    lepida_value_serialize(&entry->original, NULL, serializer);
    lepida_value_serialize(&entry->latest, NULL, serializer);
    LEPIDA_SERIALIZE(serializer, entry->original.is_given);
    LEPIDA_SERIALIZE(serializer, entry->latest.is_given);
    if (lepida_serializer_is_reading(serializer)) {
      lepida_record_set_unchecked(entry->record, entry->property, entry->latest);
      test_and_clear_written(entry);
    }
  }
  break_cycles(undo_log);
  return true;
}

void lepida_undo_log_free(LepidaUndoLog *undo_log) {
  clear_entries(undo_log);
  lepida_free(undo_log->entries);
  for (size_t i = 0; i < undo_log->watched.count; i++) {
    lepida_release(undo_log->watched.records[i]);
  }
  lepida_free((void *)undo_log->watched.records);
}
