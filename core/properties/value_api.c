#include "properties/value_api.h"

#include "base/kernel_math.h"
#include "base/memory.h"
#include "base/suggest.h"
#include "properties/record.h"

#include <float.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int lepida_enum_find(const LepidaProperty *property, const char *name, LepidaError *error) {
  LepidaSuggestion suggestion = {.unknown = name};
  for (int i = 0; property->choices[i]; i++) {
    if (strcmp(property->choices[i], name) == 0) {
      return i;
    }
    lepida_suggestion_consider(&suggestion, property->choices[i]);
  }
  char actual[192];
  snprintf(actual, sizeof actual, "the string \"%.40s\"%s", name,
           lepida_suggestion_hint(&suggestion));
  lepida_property_type_error(property, actual, error);
  return -1;
}

const LepidaProperty lepida_point_property = {LEPIDA_IS_VEC3(0, 0, 0)};
const LepidaProperty lepida_radius_property = {LEPIDA_IS_NONNEGATIVE(0),
                                               .flags = LEPIDA_OR_INFINITY};

static const LepidaProperty weight = {LEPIDA_IS_NONNEGATIVE(1)};

const LepidaValueArguments lepida_value_arguments = {
    .key_time = {LEPIDA_IS_OPTIONAL_NUMBER(-DBL_MAX, DBL_MAX)},
    .curve_value = {LEPIDA_IS_QUANTITY},
    .gradient_value = {LEPIDA_IS_OPTIONAL_COLOR},
    .in_slope = {"in_slope", LEPIDA_IS_QUANTITY},
    .out_slope = {"out_slope", LEPIDA_IS_QUANTITY},
    .curve_interpolation = {"interpolation", LEPIDA_KIND_ENUM,
                            LEPIDA_NUMBER(LEPIDA_INTERPOLATION_SMOOTH),
                            .choices = lepida_interpolation_names},
    .gradient_interpolation = {"interpolation", LEPIDA_KIND_ENUM,
                               LEPIDA_NUMBER(LEPIDA_INTERPOLATION_LINEAR),
                               .choices = lepida_interpolation_names},
    .wrap = {"wrap", LEPIDA_IS_ENUM(lepida_wrap_names)},
    .from = {"from", LEPIDA_IS_NUMBER(0)},
    .to = {"to", LEPIDA_IS_NUMBER(1)},
    .samples = {"samples", LEPIDA_IS_NUMBER_IN(257, 3, LEPIDA_MAX_CURVE_KEYS),
                .flags = LEPIDA_INTEGER},
    .random_value = {LEPIDA_IS_QUANTITY, .axis = LEPIDA_AXIS_AGE,
                     .flags = LEPIDA_PER_PARTICLE | LEPIDA_OR_INFINITY},
    .weights = {"weights", LEPIDA_IS_LIST(&weight, LEPIDA_HUGE)},
};

const LepidaProperty *lepida_random_item_property(const LepidaResource *resource) {
  static const LepidaProperty assets[] = {{LEPIDA_IS_RESOURCE("mesh")},
                                          {LEPIDA_IS_RESOURCE("texture")}};
  for (size_t i = 0; resource && i < LEPIDA_COUNT(assets); i++) {
    if (lepida_type_is(resource->type, assets[i].family)) {
      return &assets[i];
    }
  }
  return &lepida_value_arguments.random_value;
}

LepidaCurve *lepida_curve_new_sampled(double from, double to, size_t count, LepidaError *error) {
  if (from >= to) {
    lepida_error_set(error, "from (%g) must be less than to (%g)", from, to);
    return NULL;
  }
  LepidaCurve *curve = lepida_curve_new(&lepida_curve_type, count, error);
  for (size_t i = 0; curve && i < count; i++) {
    curve->keys[i].time = lepida_mix(from, to, (double)i / (double)(count - 1));
  }
  return curve;
}

// Each slope is a three-point finite difference, which is exact for a parabola.
bool lepida_curve_finish_sampled(LepidaCurve *curve, LepidaError *error) {
  const double spacing = curve->keys[1].time - curve->keys[0].time;
  for (size_t i = 0; curve->interpolation == LEPIDA_INTERPOLATION_SMOOTH && i < curve->count; i++) {
    const LepidaCurveKey *middle = &curve->keys[LEPIDA_CLAMP(i, 1, curve->count - 2)];
    const double offset = (double)(&curve->keys[i] - middle);
    LepidaValue slope = middle->value;
    slope.kind = slope.width > 1 ? LEPIDA_VALUE_VECTOR : LEPIDA_VALUE_NUMBER;
    for (int c = 0; c < 4; c++) {
      const double before = middle->value.components[c] - middle[-1].value.components[c];
      const double after = middle[1].value.components[c] - middle->value.components[c];
      slope.components[c] = ((before + after) / 2 + offset * (after - before)) / spacing;
    }
    curve->keys[i].in_slope = curve->keys[i].out_slope = slope;
  }
  return lepida_curve_finish(curve, error);
}

bool lepida_choice_set_weights(LepidaList *choice, const LepidaList *weights, LepidaError *error) {
  if (weights->count != choice->count) {
    return lepida_fail(error, "there are %zu values, but %zu weights", choice->count,
                       weights->count);
  }
  const bool ok = lepida_choice_add_weights(choice, error);
  for (size_t i = 0; ok && i < choice->count; i++) {
    choice->weights[i] = weights->items[i].value.components[0];
  }
  return ok;
}

const LepidaProperty *lepida_curve_value_property(const LepidaCurve *curve) {
  return curve->resource.type == &lepida_gradient_type ? &lepida_value_arguments.gradient_value
                                                       : &lepida_value_arguments.curve_value;
}

const LepidaProperty *lepida_curve_interpolation_property(const LepidaCurve *curve) {
  return curve->resource.type == &lepida_gradient_type
             ? &lepida_value_arguments.gradient_interpolation
             : &lepida_value_arguments.curve_interpolation;
}

bool lepida_color_parse(const char *text, size_t length, LepidaValue *color) {
  if ((length != 7 && length != 9) || text[0] != '#' ||
      strspn(text + 1, "0123456789abcdefABCDEF") != length - 1) {
    return false;
  }
  const unsigned long digits = strtoul(text + 1, NULL, 16);
  const unsigned long rgba = length == 7 ? digits << 8 | 0xff : digits;
  *color = (LepidaValue){.kind = LEPIDA_VALUE_COLOR, .width = 4};
  for (int component = 0; component < 4; component++) {
    color->components[component] = (double)(rgba >> (24 - 8 * component) & 0xff) / 255;
  }
  return true;
}

LepidaRecord *lepida_group_new(const LepidaProperty *property, const LepidaRecord *original,
                               bool has_options, LepidaError *error) {
  LepidaRecord *group =
      original ? lepida_record_copy(original, error) : lepida_record_new(property->schema, error);
  if (group && has_options && property->schema->enable) {
    property->schema->enable(group);
  }
  return group;
}

bool lepida_option_check_name(const char *name, const char *const *names, LepidaError *error) {
  LepidaSuggestion suggestion = {.unknown = name};
  for (; *names; names++) {
    if (strcmp(*names, name) == 0) {
      return true;
    }
    lepida_suggestion_consider(&suggestion, *names);
  }
  return lepida_fail(error, "unknown option '%s'%s", name, lepida_suggestion_hint(&suggestion));
}

// A type that is not a record has no properties.
static const LepidaSchema *schema_of(const LepidaType *type) {
  static const LepidaSchema empty = {0};
  return type->is_record ? (const LepidaSchema *)type : &empty;
}

int lepida_type_find_field(const LepidaType *type, const char *name) {
  const LepidaSchema *schema = schema_of(type);
  for (int i = 0; i < schema->count; i++) {
    if (strcmp(schema->properties[i].name, name) == 0) {
      return i;
    }
  }
  return -1;
}

void lepida_type_suggest_fields(const LepidaType *type, LepidaSuggestion *suggestion) {
  const LepidaSchema *schema = schema_of(type);
  for (int i = 0; i < schema->count; i++) {
    lepida_suggestion_consider(suggestion, schema->properties[i].name);
  }
}

bool lepida_type_field_error(const LepidaType *type, LepidaSuggestion *suggestion,
                             LepidaError *error) {
  const char *name = suggestion->unknown;
  const char *group = lepida_schema_group_with(schema_of(type), name);
  return group ? lepida_fail(error, "%s has no field '%s'; did you mean '%s.%s'?", type->name, name,
                             group, name)
               : lepida_fail(error, "%s has no field '%s'%s", type->name, name,
                             lepida_suggestion_hint(suggestion));
}
