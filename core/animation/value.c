#include "animation/value.h"

#include <stdio.h>
#include <string.h>

LepidaValue lepida_value_of(const void *resource) {
  return (LepidaValue){.kind = resource ? LEPIDA_VALUE_RESOURCE : LEPIDA_VALUE_NONE,
                       .resource = (LepidaResource *)resource};
}

void *lepida_value_as(const LepidaValue *value, const LepidaType *type) {
  return value->resource && value->resource->type == type ? value->resource : NULL;
}

void lepida_value_assign(LepidaValue *owned, LepidaValue value) {
  lepida_retain(value.resource);
  lepida_release(owned->resource);
  *owned = value;
}

void lepida_value_serialize(LepidaValue *owned, const char *name, LepidaSerializer *serializer) {
  if (serializer->archive) {
    serializer->archive->value(serializer->archive, name, owned);
    return;
  }
  lepida_serialize_bytes(serializer, owned, offsetof(LepidaValue, resource));
  lepida_serialize_resource(serializer, &owned->resource);
}

bool lepida_value_equal(const LepidaValue *a, const LepidaValue *b) {
  bool equal = a->kind == b->kind && a->width == b->width && a->resource == b->resource;
  for (int i = 0; i < a->width; i++) {
    equal &= a->components[i] == b->components[i];
  }
  return equal;
}

const char *lepida_value_describe(const LepidaValue *value, char text[64]) {
  static const char *const kinds[] = {[LEPIDA_VALUE_NONE] = "nil",
                                      [LEPIDA_VALUE_BOOLEAN] = "a boolean",
                                      [LEPIDA_VALUE_NUMBER] = "a number",
                                      [LEPIDA_VALUE_COLOR] = "a colour"};
  if (value->kind == LEPIDA_VALUE_VECTOR) {
    snprintf(text, 64, "a vector of %d", value->width);
  } else if (value->kind == LEPIDA_VALUE_RESOURCE) {
    const char *name = value->resource->type->name;
    snprintf(text, 64, "%s %s", strchr("aeiou", name[0]) ? "an" : "a", name);
  } else {
    snprintf(text, 64, "%s", kinds[value->kind]);
  }
  return text;
}
