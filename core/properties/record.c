#include "properties/record.h"

#include "properties/hierarchy.h"
#include "properties/origin.h"
#include "properties/references.h"
#include "properties/weak_reference.h"

static const LepidaProperty *property_of(const LepidaRecord *record, int index) {
  return &lepida_record_schema(record)->properties[index];
}

static void set_container(LepidaRecord *record, int index, LepidaRecord *container) {
  LepidaRecord *group = lepida_record_resource(record, index);
  if (group && property_of(record, index)->kind == LEPIDA_KIND_GROUP) {
    group->container = container;
  }
}

void lepida_record_set_unchecked(LepidaRecord *record, int index, LepidaValue value) {
  if (property_of(record, index)->flags & LEPIDA_PARENT) {
    lepida_hierarchy_set_parent(record, (LepidaRecord *)value.resource);
  }
  set_container(record, index, NULL);
  lepida_value_assign(&record->values[index], value);
  set_container(record, index, record);
}

bool lepida_record_reset(LepidaRecord *record, int index, LepidaError *error) {
  const LepidaProperty *property = property_of(record, index);
  LepidaRecord *nested = property->schema ? lepida_record_new(property->schema, error) : NULL;
  if (property->schema && !nested) {
    return false;
  }
  lepida_record_set_unchecked(record, index, nested ? lepida_value_of(nested) : property->initial);
  lepida_release(nested);
  return true;
}

LepidaRecord *lepida_record_new(const LepidaSchema *schema, LepidaError *error) {
  const size_t values_offset = sizeof(LepidaRecord) + schema->extra_size;
  const size_t size = values_offset + (size_t)schema->count * sizeof(LepidaValue);
  LepidaRecord *record = lepida_resource_new(&schema->type, size, error);
  if (!record) {
    return NULL;
  }
  lepida_retain(schema->owner);
  record->values = (LepidaValue *)((char *)record + values_offset);
  bool ok = true;
  for (int i = 0; ok && i < schema->count; i++) {
    ok = lepida_record_reset(record, i, error);
  }
  if (!ok || (schema->initialize && !schema->initialize(record, error))) {
    lepida_release(record);
    return NULL;
  }
  return record;
}

void lepida_record_destroy(LepidaResource *resource) {
  LepidaRecord *record = (LepidaRecord *)resource;
  const LepidaSchema *schema = lepida_record_schema(record);
  lepida_weak_reference_clear(record);
  if (schema->finalize) {
    schema->finalize(record);
  }
  for (int i = 0; i < schema->count; i++) {
    lepida_record_set_unchecked(record, i, (LepidaValue){0});
  }
  lepida_release(schema->owner);
}

LepidaRecord *lepida_record_copy(const LepidaRecord *record, LepidaError *error) {
  const LepidaSchema *schema = lepida_record_schema(record);
  LepidaRecord *copy = lepida_record_new(schema, error);
  for (int i = 0; copy && i < schema->count; i++) {
    lepida_record_set_unchecked(copy, i, record->values[i]);
  }
  return copy;
}

bool lepida_record_init_value(LepidaRecord *record, int index, LepidaValue value,
                              LepidaError *error) {
  const LepidaProperty *property = property_of(record, index);
  if (!lepida_property_check(property, &value, error)) {
    return lepida_fail_prefixed(error, "%s", property->name);
  }
  if (!lepida_value_weaken(property, &value, error)) {
    return false;
  }
  if (lepida_value_refers_to(&value, record)) {
    return lepida_fail(error, "%s would make a cycle: it refers back to this %s", property->name,
                       record->resource.type->name);
  }
  if (property->flags & LEPIDA_PARENT &&
      !lepida_hierarchy_check(record, (const LepidaRecord *)value.resource, error)) {
    return false;
  }
  value.is_given = true;
  lepida_record_set_unchecked(record, index, value);
  return true;
}

bool lepida_record_check(const LepidaRecord *record, LepidaError *error) {
  for (; record; record = record->container) {
    const LepidaSchema *schema = lepida_record_schema(record);
    if (schema->check && !schema->check(record, error)) {
      return false;
    }
  }
  return true;
}

bool lepida_record_set(LepidaRecord *record, int index, LepidaValue value, LepidaError *error) {
  const LepidaProperty *property = property_of(record, index);
  if (property->flags & LEPIDA_CONSTRUCTOR_ONLY) {
    return lepida_fail(error, "%s can be given only to the constructor", property->name);
  }
  lepida_record_origin(record);
  const LepidaValue previous = record->values[index];
  lepida_retain(previous.resource);
  const bool ok =
      lepida_record_init_value(record, index, value, error) && lepida_record_check(record, error);
  if (ok) {
    record->revision = lepida_serial_next();
    record->written |= (uint64_t)1 << index;
    record->edited |= (uint64_t)1 << index;
  } else {
    lepida_record_set_unchecked(record, index, previous);
  }
  lepida_release(previous.resource);
  return ok;
}

void lepida_record_sample(const LepidaRecord *record, int index, double time,
                          double components[4]) {
  lepida_property_sample(property_of(record, index), &record->values[index], time,
                         (LepidaRandomKeys){0}, components);
}

double lepida_record_number(const LepidaRecord *record, int index, double time) {
  double components[4];
  lepida_record_sample(record, index, time, components);
  return components[0];
}

vec3s lepida_record_vec3(const LepidaRecord *record, int index, double time) {
  return glms_vec3(lepida_record_vec4(record, index, time));
}

vec4s lepida_record_vec4(const LepidaRecord *record, int index, double time) {
  double components[4];
  lepida_record_sample(record, index, time, components);
  return glms_vec4(lepida_vec3(components), (float)components[3]);
}

bool lepida_record_is_initial(const LepidaRecord *record, int index) {
  return lepida_value_equal(&record->values[index], &property_of(record, index)->initial);
}

const char *lepida_record_string(const LepidaRecord *record, int index) {
  const LepidaString *string = lepida_record_resource(record, index);
  return string ? string->characters : NULL;
}
