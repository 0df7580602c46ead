#include "properties/weak_reference.h"

const LepidaType lepida_weak_reference_type = {"weak reference", "weak reference"};

bool lepida_value_weaken(const LepidaProperty *property, LepidaValue *value, LepidaError *error) {
  if (!property->weak_type || !value->resource ||
      !lepida_type_is(value->resource->type, property->weak_type)) {
    return true;
  }
  LepidaRecord *record = (LepidaRecord *)value->resource;
  if (!record->weak) {
    record->weak = lepida_resource_new(&lepida_weak_reference_type, sizeof *record->weak, error);
    if (!record->weak) {
      return false;
    }
    record->weak->target = record;
  }
  *value = lepida_value_of(record->weak);
  return true;
}

LepidaValue lepida_value_resolve(LepidaValue value) {
  const LepidaWeakReference *weak = lepida_value_as(&value, &lepida_weak_reference_type);
  return weak ? lepida_value_of(weak->target) : value;
}

void lepida_weak_reference_clear(LepidaRecord *record) {
  if (record->weak) {
    record->weak->target = NULL;
    lepida_release(record->weak);
    record->weak = NULL;
  }
}
