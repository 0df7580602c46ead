#include "properties/property.h"

#include "animation/birth_function.h"
#include "animation/curve.h"
#include "base/kernel_math.h"
#include "base/suggest.h"

#include <stdio.h>

const char *lepida_schema_group_with(const LepidaSchema *schema, const char *name) {
  for (int i = 0; i < schema->count; i++) {
    const LepidaProperty *group = &schema->properties[i];
    for (int j = 0; group->kind == LEPIDA_KIND_GROUP && j < group->schema->count; j++) {
      if (strcmp(group->schema->properties[j].name, name) == 0) {
        return group->name;
      }
    }
  }
  return NULL;
}

int lepida_schema_find(const LepidaSchema *schema, const char *name, LepidaError *error) {
  for (int i = 0; i < schema->count; i++) {
    if (strcmp(schema->properties[i].name, name) == 0) {
      return i;
    }
  }
  const char *group = lepida_schema_group_with(schema, name);
  if (group) {
    lepida_error_set(error, "unknown option '%s'; did you mean '%s.%s'?", name, group, name);
    return -1;
  }
  LepidaSuggestion suggestion = {.unknown = name};
  for (int i = 0; i < schema->count; i++) {
    lepida_suggestion_consider(&suggestion, schema->properties[i].name);
  }
  lepida_error_set(error, "unknown option '%s'%s", name, lepida_suggestion_hint(&suggestion));
  return -1;
}

bool lepida_property_type_error(const LepidaProperty *property, const char *actual,
                                LepidaError *error) {
  static const char *const kinds[] = {
      [LEPIDA_KIND_BOOLEAN] = "true or false",
      [LEPIDA_KIND_NUMBER] = "a number",
      [LEPIDA_KIND_COLOR] = "a colour such as \"#ff8000\" or {1, 0.5, 0}",
      [LEPIDA_KIND_QUANTITY] = "a number, a vector or a colour",
      [LEPIDA_KIND_STRING] = "a string",
      [LEPIDA_KIND_GROUP] = "a table of options",
      [LEPIDA_KIND_LIST] = "a list",
      [LEPIDA_KIND_MAP] = "a table of named values",
  };
  char expected[640] = "";
  if (property->kind == LEPIDA_KIND_VECTOR) {
    snprintf(expected, sizeof expected, "a vector of %d numbers%s", property->width,
             property->flags & LEPIDA_OR_SCALAR ? " or one number" : "");
  } else if (property->kind == LEPIDA_KIND_ENUM) {
    const char *const *names = property->choices;
    for (size_t i = 0, used = 0; names[i] && used < sizeof expected; i++) {
      const char *before = i == 0 ? "" : names[i + 1] ? ", " : " or ";
      used += snprintf(expected + used, sizeof expected - used, "%s\"%s\"", before, names[i]);
    }
  } else if (property->kind == LEPIDA_KIND_NUMBER && property->family) {
    snprintf(expected, sizeof expected, "a number or a %s", property->family);
  } else if (property->kind == LEPIDA_KIND_RESOURCE) {
    snprintf(expected, sizeof expected, "%s %s", strchr("aeiou", property->family[0]) ? "an" : "a",
             property->family);
  } else {
    snprintf(expected, sizeof expected, "%s", kinds[property->kind]);
  }
  return lepida_fail(error, " must be %s, not %s", expected, actual);
}

static bool wrong_type(const LepidaProperty *property, const LepidaValue *value,
                       LepidaError *error) {
  char actual[64];
  return lepida_property_type_error(property, lepida_value_describe(value, actual), error);
}

static bool has_right_type(const LepidaProperty *property, const LepidaValue *value) {
  const bool is_number = value->kind == LEPIDA_VALUE_NUMBER;
  const bool is_vector = value->kind == LEPIDA_VALUE_VECTOR;
  switch (property->kind) {
  case LEPIDA_KIND_NUMBER:
    return is_number;
  case LEPIDA_KIND_VECTOR:
    return is_vector ? value->width == property->width
                     : is_number && property->flags & LEPIDA_OR_SCALAR;
  case LEPIDA_KIND_COLOR:
    return value->kind == LEPIDA_VALUE_COLOR || (is_vector && value->width >= 3);
  default:
    return is_number || is_vector || value->kind == LEPIDA_VALUE_COLOR;
  }
}

static bool check_constant(const LepidaProperty *property, const LepidaValue *value,
                           LepidaError *error) {
  if (!has_right_type(property, value)) {
    return wrong_type(property, value, error);
  }
  bool is_zero = true;
  for (int i = 0; i < value->width; i++) {
    const double number = value->components[i];
    if (isnan(number)) {
      return lepida_fail(error, " must not be NaN");
    }
    const bool ignores_limits = number == INFINITY && property->flags & LEPIDA_OR_INFINITY;
    if (!ignores_limits && (number < property->min || number > property->max)) {
      return lepida_fail(error, " must be from %.10g to %.10g, not %.10g", property->min,
                         property->max, number);
    }
    if (property->flags & LEPIDA_INTEGER && number != floor(number)) {
      return lepida_fail(error, " must be a whole number, not %.10g", number);
    }
    is_zero &= number == 0;
  }
  return !(is_zero && property->flags & LEPIDA_NOT_ZERO) || lepida_fail(error, " must not be zero");
}

static bool check_quantity(const LepidaProperty *property, const LepidaValue *value,
                           LepidaError *error) {
  const LepidaCurve *curve = lepida_value_curve(value);
  const LepidaList *random = lepida_value_as_random(value);
  if (curve && property->axis == LEPIDA_AXIS_NONE) {
    return lepida_fail(error, " cannot follow a curve");
  }
  if (random && !(property->flags & LEPIDA_PER_PARTICLE)) {
    return lepida_fail(error, " cannot be a %s, which only a per-particle option takes",
                       value->resource->type->name);
  }
  for (size_t i = 0; curve && i < curve->count; i++) {
    if (!check_constant(property, &curve->keys[i].value, error)) {
      return lepida_fail_prefixed(error, ", at key %zu of its curve,", i + 1);
    }
  }
  for (size_t i = 0; random && i < random->count; i++) {
    if (!check_quantity(property, &random->items[i].value, error)) {
      return false;
    }
  }
  return curve || random ||
         (property->family && value->resource &&
          lepida_type_is(value->resource->type, property->family)) ||
         (property->flags & LEPIDA_OR_FUNCTION && lepida_value_function(value)) ||
         (property->flags & LEPIDA_OR_BOOLEAN && value->kind == LEPIDA_VALUE_BOOLEAN) ||
         check_constant(property, value, error);
}

static bool check_items(const LepidaProperty *property, const LepidaList *list,
                        LepidaError *error) {
  if ((double)list->count > property->max) {
    return lepida_fail(error, " can hold %g at most, not %zu", property->max, list->count);
  }
  for (size_t i = 0; i < list->count; i++) {
    const LepidaItem *item = &list->items[i];
    const bool ok = item->value.kind == LEPIDA_VALUE_NONE
                        ? wrong_type(property->item, &item->value, error)
                        : lepida_property_check(property->item, &item->value, error);
    if (!ok) {
      return item->name ? lepida_fail_prefixed(error, ".%s", item->name->characters)
                        : lepida_fail_prefixed(error, "[%zu]", i + 1);
    }
  }
  return true;
}

static bool check_resource(const LepidaProperty *property, const LepidaValue *value,
                           LepidaError *error) {
  const LepidaList *choice = lepida_value_as(value, &lepida_choice_type);
  const LepidaValue *first = choice ? &choice->items[0].value : value;
  if (!first->resource || !lepida_type_is(first->resource->type, property->family)) {
    return wrong_type(property, first, error);
  }
  return !choice || property->flags & LEPIDA_PER_PARTICLE ||
         lepida_fail(error, " cannot be a choice, which only a per-particle option takes");
}

bool lepida_property_check(const LepidaProperty *property, const LepidaValue *value,
                           LepidaError *error) {
  const LepidaList *list = lepida_value_as(value, &lepida_list_type);
  bool ok = false;
  if (value->kind == LEPIDA_VALUE_NONE) {
    ok = property->initial.kind == LEPIDA_VALUE_NONE && !property->schema;
  } else if (property->kind == LEPIDA_KIND_BOOLEAN) {
    ok = value->kind == LEPIDA_VALUE_BOOLEAN;
  } else if (property->kind <= LEPIDA_KIND_QUANTITY) {
    return check_quantity(property, value, error);
  } else if (property->kind == LEPIDA_KIND_ENUM) {
    ok = value->kind == LEPIDA_VALUE_NUMBER;
  } else if (property->kind == LEPIDA_KIND_STRING) {
    ok = lepida_value_as(value, &lepida_string_type);
  } else if (property->kind == LEPIDA_KIND_RESOURCE) {
    return check_resource(property, value, error);
  } else if (property->kind == LEPIDA_KIND_GROUP) {
    ok = lepida_value_as(value, &property->schema->type);
  } else if (list) {
    return check_items(property, list, error);
  }
  return ok || wrong_type(property, value, error);
}

void lepida_property_coerce(const LepidaProperty *property, LepidaValue *constant) {
  if (property->kind == LEPIDA_KIND_COLOR && constant->width >= 3) {
    constant->kind = LEPIDA_VALUE_COLOR;
    constant->width = 4;
  }
}

void lepida_property_sample(const LepidaProperty *property, const LepidaValue *value, double time,
                            LepidaRandomKeys random_keys, double components[4]) {
  const LepidaSample at = {time, random_keys, property->kind == LEPIDA_KIND_COLOR};
  lepida_value_sample(value, at, components);
  // Keys are within the limits, but slopes and easings can overshoot them.
  for (int i = 0; value->resource && i < 4; i++) {
    if (components[i] != INFINITY || !(property->flags & LEPIDA_OR_INFINITY)) {
      components[i] = LEPIDA_CLAMP(components[i], property->min, property->max);
    }
  }
}
