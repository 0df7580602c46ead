// What a binding calls to construct values: enums, curves, ranges and choices.
#pragma once

#include "animation/curve.h"
#include "base/suggest.h"
#include "properties/property.h"

// Returns the index of an enum's choice. If there is none, returns -1 with a message that
// continues from the option's name and suggests the nearest choice.
int lepida_enum_find(const LepidaProperty *property, const char *name, LepidaError *error);

// The types, limits and defaults of the constructors' arguments.
typedef struct LepidaValueArguments {
  LepidaProperty key_time, curve_value, gradient_value, in_slope, out_slope;
  LepidaProperty curve_interpolation, gradient_interpolation, wrap;
  LepidaProperty from, to, samples;     // of a sampled curve
  LepidaProperty random_value, weights; // of a range or choice
} LepidaValueArguments;
extern const LepidaValueArguments lepida_value_arguments;

// The limits of an argument that is a point or a direction, and of one that is a radius.
extern const LepidaProperty lepida_point_property, lepida_radius_property;

// Returns the property for an item of a range or choice. `resource` is the item's, or NULL.
const LepidaProperty *lepida_random_item_property(const LepidaResource *resource);

// Returns a curve of evenly spaced keys, for the caller to fill with a function's values.
LepidaCurve *lepida_curve_new_sampled(double from, double to, size_t count, LepidaError *error);

// Fits the slopes of such a curve to its values, and finishes it.
bool lepida_curve_finish_sampled(LepidaCurve *curve, LepidaError *error);

// Copies a list of numbers, one for each item, into a choice that is not yet finished.
bool lepida_choice_set_weights(LepidaList *choice, const LepidaList *weights, LepidaError *error);

// These return the property for a key's value, and for the interpolation, of a curve or gradient.
const LepidaProperty *lepida_curve_value_property(const LepidaCurve *curve);
const LepidaProperty *lepida_curve_interpolation_property(const LepidaCurve *curve);

// Reads "#rrggbb" or "#rrggbbaa", of `length` characters. Returns false for any other text.
bool lepida_color_parse(const char *text, size_t length, LepidaValue *color);

// Returns the record to assign to a property that is a group. A group belongs to one record, so it
// is a copy of `original` if there is one. With `has_options`, it is ready to store a table's.
LepidaRecord *lepida_group_new(const LepidaProperty *property, const LepidaRecord *original,
                               bool has_options, LepidaError *error);

// Fails, with a hint, unless an option's name is one of `names`, which end with NULL.
bool lepida_option_check_name(const char *name, const char *const *names, LepidaError *error);

// Returns the index of the type's property with this name, or -1.
int lepida_type_find_field(const LepidaType *type, const char *name);

// To fail for an unknown field, call the first, consider the binding's own names, and call the
// second.
void lepida_type_suggest_fields(const LepidaType *type, LepidaSuggestion *suggestion);
bool lepida_type_field_error(const LepidaType *type, LepidaSuggestion *suggestion,
                             LepidaError *error);
