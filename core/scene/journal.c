#include "scene/journal.h"

#include "base/kernel_math.h"
#include "properties/lineage.h"
#include "properties/references.h"

#include <string.h>

static size_t place_of(const LepidaJournal *journal, const LepidaRecord *record, int property) {
  size_t low = 0;
  for (size_t high = journal->count; low < high;) {
    const size_t middle = (low + high) / 2;
    const LepidaJournalEntry *entry = &journal->entries[middle];
    if (entry->record == record ? entry->property < property
                                : entry->record->resource.serial < record->resource.serial) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

// The only scene in a journal is the one that holds it, which a reference would keep for ever.
static LepidaRecord *counted(LepidaRecord *record) {
  return record && !lepida_type_is(record->resource.type, "scene") ? record : NULL;
}

// Whether the field has been assigned since this was last asked.
static bool take_written(const LepidaJournalEntry *entry) {
  const uint64_t bit = entry->record->written & (uint64_t)1 << entry->property;
  entry->record->written ^= bit;
  return bit != 0;
}

bool lepida_journal_set(LepidaJournal *journal, LepidaRecord *record, int property,
                        LepidaValue value, LepidaError *error) {
  const size_t place = place_of(journal, record, property);
  if (!LEPIDA_RESERVE(journal->entries, journal->count + 1, error)) {
    return false;
  }
  LepidaJournalEntry *entry = &journal->entries[place];
  if (place == journal->count || entry->record != record || entry->property != property) {
    memmove(entry + 1, entry, (journal->count++ - place) * sizeof *entry);
    *entry = (LepidaJournalEntry){.record = record, .property = property};
    lepida_retain(counted(record));
    lepida_value_assign(&entry->original, record->values[property]);
  }
  const uint64_t revision = record->revision;
  const bool ok = lepida_record_set(record, property, value, error);
  record->revision = revision;
  take_written(entry);
  lepida_value_assign(&entry->latest, record->values[property]);
  return ok;
}

bool lepida_journal_follow_edits(LepidaJournal *journal) {
  bool was_edited = false;
  for (size_t i = 0; i < journal->count; i++) {
    LepidaJournalEntry *entry = &journal->entries[i];
    const LepidaValue *held = &entry->record->values[entry->property];
    if (take_written(entry) || !lepida_value_equal(held, &entry->latest)) {
      lepida_value_assign(&entry->original, *held);
      lepida_value_assign(&entry->latest, *held);
      was_edited = true;
    }
  }
  return was_edited;
}

uint64_t lepida_journal_revision(const LepidaJournal *journal) {
  uint64_t latest = 0;
  for (size_t i = 0; i < journal->count; i++) {
    const uint64_t own = lepida_record_revision(journal->entries[i].record, true);
    const uint64_t displaced = lepida_value_revision(&journal->entries[i].original, true);
    latest = LEPIDA_MAX(latest, own);
    latest = LEPIDA_MAX(latest, displaced);
  }
  return latest;
}

static void forget_entries(LepidaJournal *journal) {
  for (size_t i = 0; i < journal->count; i++) {
    lepida_release(counted(journal->entries[i].record));
    lepida_release(journal->entries[i].original.resource);
    lepida_release(journal->entries[i].latest.resource);
  }
  journal->count = 0;
}

// An edit made since may have turned what is put back, such as a parent, into a descendant, or may
// have given that too many ancestors.
static void break_cycles(const LepidaJournal *journal) {
  for (size_t i = 0; i < journal->count; i++) {
    LepidaRecord *record = journal->entries[i].record;
    const int property = journal->entries[i].property;
    LepidaError ignored;
    const bool is_parent = lepida_record_schema(record)->properties[property].flags & LEPIDA_PARENT;
    if (lepida_value_reaches(&record->values[property], record) ||
        (is_parent && !lepida_lineage_check(record, record->lineage.parent, &ignored))) {
      lepida_record_reset(record, property, &ignored);
    }
  }
}

void lepida_journal_undo(LepidaJournal *journal) {
  for (size_t i = 0; i < journal->count; i++) {
    const LepidaJournalEntry *entry = &journal->entries[i];
    lepida_record_store(entry->record, entry->property, entry->original);
  }
  break_cycles(journal);
  forget_entries(journal);
}

bool lepida_journal_tape(LepidaJournal *journal, LepidaTape *tape, LepidaError *error) {
  if (!LEPIDA_TAPE_ARRAY(tape, journal->entries, journal->count, error)) {
    return false;
  }
  for (size_t i = 0; i < journal->count; i++) {
    LepidaJournalEntry *entry = &journal->entries[i];
    LepidaRecord *reference = counted(entry->record);
    lepida_tape_resource(tape, &reference);
    lepida_tape_bytes(tape, &entry->record, sizeof(void *));
    LEPIDA_TAPE(tape, entry->property);
    lepida_value_tape(&entry->original, tape);
    lepida_value_tape(&entry->latest, tape);
    if (lepida_tape_reads(tape)) {
      lepida_record_store(entry->record, entry->property, entry->latest);
      take_written(entry);
    }
  }
  break_cycles(journal);
  return true;
}

void lepida_journal_free(LepidaJournal *journal) {
  forget_entries(journal);
  lepida_free(journal->entries);
}
