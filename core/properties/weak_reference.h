// A weak reference stands for a record in a property with a `weak_type`. It does not keep the
// record alive, so two records may refer to each other, and no walk follows it.
#pragma once

#include "properties/record_data.h"

typedef struct LepidaWeakReference {
  LepidaResource resource;
  LepidaRecord *target; // NULL once that is destroyed
} LepidaWeakReference;

extern const LepidaType lepida_weak_reference_type;

// Replaces a record by its weak reference, if the property holds that type weakly. The result is
// borrowed from the record.
bool lepida_value_weaken(const LepidaProperty *property, LepidaValue *value, LepidaError *error);

// Returns the record that a weak reference stands for, or nil. Any other value is unchanged.
LepidaValue lepida_value_resolve(LepidaValue value);

// Call it when a record is destroyed.
void lepida_weak_reference_clear(LepidaRecord *record);
