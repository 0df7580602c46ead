// The fields that a scene's callbacks have assigned, with what they held before, so that seeking
// back can undo them. A field has one entry however often it is assigned.
#pragma once

#include "properties/record.h"

typedef struct LepidaJournalEntry {
  LepidaRecord *record; // all three are owned, but for the scene itself
  LepidaValue original, latest;
  int property;
} LepidaJournalEntry;

// Starts zeroed.
typedef struct LepidaJournal {
  LepidaJournalEntry *entries; // in order of the record's serial, and then of property
  size_t count;
} LepidaJournal;

// Assigns a field through the one setter. It is no edit, so the record's revision stays.
bool lepida_journal_set(LepidaJournal *journal, LepidaRecord *record, int property,
                        LepidaValue value, LepidaError *error);

// A field that a script has assigned since a callback did keeps that value as its original.
// Returns whether there was one.
bool lepida_journal_follow_edits(LepidaJournal *journal);

// The latest revision of the records that callbacks have assigned to, and of those they displaced.
uint64_t lepida_journal_revision(const LepidaJournal *journal);

// Puts back every original, and empties the journal.
void lepida_journal_undo(LepidaJournal *journal);

// Reading needs an empty journal, and assigns the latest values.
bool lepida_journal_tape(LepidaJournal *journal, LepidaTape *tape, LepidaError *error);

// Leaves the fields as they are.
void lepida_journal_free(LepidaJournal *journal);
