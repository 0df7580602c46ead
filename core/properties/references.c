#include "properties/references.h"

#include "base/kernel_math.h"

typedef struct Walk {
  uint64_t mark; // even, and greater than any earlier walk's
  uint64_t latest_revision;
  LepidaVisitor *visitor; // may be NULL
  void *context;
  bool has_failed;
} Walk;

static void visit(Walk *walk, const LepidaValue *value, bool looks) {
  const LepidaList *list = lepida_value_as(value, &lepida_list_type);
  for (size_t i = 0; i < lepida_list_count(list); i++) {
    visit(walk, &list->items[i].value, looks);
  }
  // A visit that follows looks goes farther, so it may come after one that did not.
  LepidaRecord *record = (LepidaRecord *)value->resource;
  if (!record || !record->resource.type->is_record || record->visit >= walk->mark + looks) {
    return;
  }
  record->visit = walk->mark + looks;
  walk->latest_revision = LEPIDA_MAX(walk->latest_revision, record->revision);
  walk->has_failed = walk->has_failed || (walk->visitor && !walk->visitor(walk->context, record));
  const LepidaSchema *schema = lepida_record_schema(record);
  for (int i = 0; i < schema->count; i++) {
    const unsigned flags = schema->properties[i].flags;
    if (record->values[i].resource && (looks || !(flags & LEPIDA_LOOKS_ONLY))) {
      visit(walk, &record->values[i], looks || flags & LEPIDA_WITH_LOOKS);
    }
  }
}

static Walk walk_from(const LepidaValue *value, bool looks) {
  Walk walk = {.mark = 2 * lepida_serial_next()};
  visit(&walk, value, looks);
  return walk;
}

bool lepida_record_walk(const LepidaRecord *record, LepidaVisitor *visitor, void *context) {
  const LepidaValue value = lepida_value_of(record);
  Walk walk = {.mark = 2 * lepida_serial_next(), .visitor = visitor, .context = context};
  visit(&walk, &value, true);
  return !walk.has_failed;
}

bool lepida_value_reaches(const LepidaValue *value, const LepidaRecord *record) {
  const Walk walk = walk_from(value, true);
  return record->visit >= walk.mark;
}

uint64_t lepida_value_revision(const LepidaValue *value, bool looks) {
  return walk_from(value, looks).latest_revision;
}

uint64_t lepida_record_revision(const LepidaRecord *record, bool looks) {
  const LepidaValue value = lepida_value_of(record);
  return lepida_value_revision(&value, looks);
}
