// The properties that a scene's callbacks have assigned, with their earlier values, so that seeking
// back can undo them. A property has one entry however often it is assigned.
#pragma once

#include "properties/record.h"

typedef struct LepidaUndoEntry {
  LepidaRecord *record; // retained, unless it is the scene; the two values are retained too
  LepidaValue original, latest;
  int property;
} LepidaUndoEntry;

typedef struct LepidaUndoLog {
  LepidaUndoEntry *entries; // sorted by the record's serial, then by property
  size_t count;
  bool was_edited; // an edit has changed an original value; the owner clears this
  // Records that callbacks have taken out of the scene. A replay uses them again, so editing one is
  // an edit of the scene. Each is retained until nothing else refers to it.
  struct {
    LepidaRecord **records;
    size_t count, unique_count; // now, and when duplicates were last removed
    uint64_t revision;          // the latest of any, including those that have been released
  } watched;
} LepidaUndoLog;

// Logs and assigns a property. This is not an edit, so the record's revision does not change.
bool lepida_undo_log_set(LepidaUndoLog *undo_log, LepidaRecord *record, int property,
                         LepidaValue value, LepidaError *error);

// Logs an assignment that has been made, and the value before it, which must be watched. There must
// be room for an entry.
void lepida_undo_log_note(LepidaUndoLog *undo_log, LepidaRecord *record, int property,
                          LepidaValue before);

// Watches the records that a value refers to. Those of a replaced value are watched automatically.
bool lepida_undo_log_watch(LepidaUndoLog *undo_log, LepidaValue value, LepidaError *error);

// Carries the edits of logged properties over to their original values. An edit of one item of a
// list or map, or of one field of a group, changes only that part of the original.
bool lepida_undo_log_apply_edits(LepidaUndoLog *undo_log, LepidaError *error);

// Applies the edits, and returns the property's value without the assignments that callbacks made.
const LepidaValue *lepida_undo_log_original(LepidaUndoLog *undo_log, const LepidaRecord *record,
                                            int property, LepidaError *error);

// Returns the latest revision of the logged records, their original values and the watched records.
uint64_t lepida_undo_log_revision(LepidaUndoLog *undo_log);

// Restores every original value, and empties the log.
void lepida_undo_log_undo(LepidaUndoLog *undo_log);

// Reading requires an empty log, and assigns the latest values.
bool lepida_undo_log_serialize(LepidaUndoLog *undo_log, LepidaSerializer *serializer,
                               LepidaError *error);

// Does not restore the properties.
void lepida_undo_log_free(LepidaUndoLog *undo_log);
