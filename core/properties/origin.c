// Saves hold these hashes, so a change here makes a release refuse its own older saves.
#include "properties/origin.h"

#include "animation/curve.h"

// Rounding hides most differences in the last bit between maths libraries.
static LepidaKey with_number(LepidaKey key, double number) {
  uint64_t bits;
  memcpy(&bits, &(double){number + 0.0}, sizeof bits);
  return lepida_key(key, (bits + ((uint64_t)1 << 27)) >> 28);
}

static LepidaKey with_value(LepidaKey key, const LepidaValue *value);

// A node counts only as being one, as chains of nodes can be very long. So does a weak reference.
static LepidaKey with_resource(LepidaKey key, const LepidaValue *value) {
  const LepidaType *type = value->resource->type;
  if (type->is_record && !lepida_type_is(type, "node")) {
    return lepida_key(key, lepida_record_origin((const LepidaRecord *)value->resource));
  }
  const LepidaString *string = lepida_value_as(value, &lepida_string_type);
  key = lepida_key_named(key, string ? string->characters : type->name);
  const LepidaCurve *curve = lepida_value_curve(value);
  for (size_t i = 0; curve && i < curve->count; i++) {
    key = with_value(with_number(key, curve->keys[i].time), &curve->keys[i].value);
  }
  const LepidaList *list = lepida_value_as(value, &lepida_list_type);
  list = list ? list : lepida_value_as_random(value);
  LepidaKey sum = key; // a map's order does not count
  for (size_t i = 0; i < lepida_list_count(list); i++) {
    const LepidaString *name = list->items[i].name;
    sum += with_value(name ? lepida_key_named(key, name->characters) : lepida_key(key, i),
                      &list->items[i].value);
  }
  return sum;
}

static LepidaKey with_value(LepidaKey key, const LepidaValue *value) {
  for (int i = 0; i < value->width; i++) {
    key = with_number(key, value->components[i]);
  }
  return value->resource ? with_resource(key, value) : key;
}

LepidaKey lepida_record_origin(const LepidaRecord *record) {
  if (record->origin == 0) {
    const LepidaSchema *schema = lepida_record_schema(record);
    LepidaKey sum = lepida_key_named(0, schema->type.name);
    for (int i = 0; i < schema->count; i++) {
      if (record->values[i].is_given) {
        sum += with_value(lepida_key_named(0, schema->properties[i].name), &record->values[i]);
      }
    }
    ((LepidaRecord *)record)->origin = sum | 1;
  }
  return record->origin;
}
