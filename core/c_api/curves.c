#include "c_api/curves.h"

#include "c_api/convert.h"
#include "properties/value_api.h"

#include <stdio.h>

static const LepidaValueArguments *const arguments = &lepida_value_arguments;

// Returns the option that the row names, or else its default.
static LepidaValue read_optional(LepidaCall *call, const LepValue *input,
                                 const LepidaProperty *row) {
  LepidaValue value = row->initial;
  if (input->kind != LEP_KIND_NIL) {
    lepida_convert_checked(call, input, row, row->name, &value);
  }
  return value;
}

static LepidaValue read_option(LepidaCall *call, const LepOption *options,
                               const LepidaProperty *row) {
  return read_optional(call, lepida_convert_find(options, row->name), row);
}

static const LepValue *require_list(LepidaCall *call, const LepOption *options, const char *name) {
  const LepValue *list = options ? lepida_convert_find(options, name) : NULL;
  if (list && (list->kind != LEP_KIND_LIST || (list->count > 0 && !list->items))) {
    lepida_call_fail(call, LEP_ERROR_VALUE, "%s must be a list with items", name);
    return NULL;
  }
  return list;
}

static bool read_key(LepidaCall *call, const LepValue *input, const LepidaCurve *curve,
                     LepidaCurveKey *key) {
  LepValue parts[4] = {lep_number(input->numbers[0]), lep_number(input->numbers[1])};
  if (input->kind == LEP_KIND_LIST && input->items && input->count >= 2 && input->count <= 4) {
    memcpy(parts, input->items, input->count * sizeof *parts);
  } else if (input->kind != LEP_KIND_VECTOR || input->count != 2) {
    return lepida_call_fail(call, LEP_ERROR_VALUE, "it must be a list of a time and a value");
  }
  LepidaValue time;
  lepida_convert_checked(call, &parts[0], &arguments->key_time, "the time", &time);
  lepida_convert_checked(call, &parts[1], lepida_curve_value_property(curve), "the value",
                         &key->value);
  key->time = time.components[0];
  key->in_slope = read_optional(call, &parts[2], &arguments->in_slope);
  key->out_slope = read_optional(call, &parts[3], &arguments->out_slope);
  return call->ok;
}

LepidaCurve *lepida_construct_curve(LepidaCall *call, const LepidaType *type,
                                    const LepOption *options) {
  static const char *const names[] = {"keys", "interpolation", "wrap", NULL};
  options = lepida_convert_known_options(call, options, names);
  const LepValue *keys = require_list(call, options, "keys");
  LepidaCurve *curve =
      keys ? lepida_call_keep(call, lepida_curve_new(type, keys->count, &call->error)) : NULL;
  if (!curve) {
    return NULL;
  }
  curve->interpolation =
      (int)read_option(call, options, lepida_curve_interpolation_property(curve)).components[0];
  const double wrap = read_option(call, options, &arguments->wrap).components[0];
  for (size_t i = 0; call->ok && i < curve->count; i++) {
    if (!read_key(call, &keys->items[i], curve, &curve->keys[i])) {
      lepida_error_prefix(&call->error, "key %zu: ", i + 1);
    }
  }
  if (!call->ok) {
    return NULL;
  }
  curve->wrap = (LepidaWrap)wrap;
  return lepida_curve_finish(curve, &call->error) ? curve : NULL;
}

static bool read_item(LepidaCall *call, const LepValue *input, size_t index, LepidaValue *owned) {
  char name[32];
  snprintf(name, sizeof name, "value %zu", index + 1);
  LepidaValue value;
  if (!lepida_convert(call, input, &arguments->random_value, &value)) {
    return lepida_fail_prefixed(&call->error, "%s", name);
  }
  lepida_value_assign(owned, value);
  return lepida_call_constant(call, value, lepida_random_item_property(value.resource), name);
}

LepidaList *lepida_construct_random(LepidaCall *call, const LepidaType *type,
                                    const LepOption *options) {
  static const char *const range_names[] = {"values", NULL};
  static const char *const choice_names[] = {"values", "weights", "link", NULL};
  static const LepidaProperty link = {"link", LEPIDA_KIND_STRING};
  const bool is_range = type == &lepida_range_type;
  options = lepida_convert_known_options(call, options, is_range ? range_names : choice_names);
  const LepValue *values = require_list(call, options, "values");
  if (!values || (is_range && values->count != 2 &&
                  !lepida_fail(&call->error, "it takes two values, not %zu", values->count))) {
    return NULL;
  }
  LepidaList *list = lepida_call_keep(call, lepida_list_new(type, values->count, &call->error));
  for (size_t i = 0; list && i < list->count; i++) {
    if (!read_item(call, &values->items[i], i, &list->items[i].value)) {
      return NULL;
    }
  }
  const LepidaList *weights =
      (LepidaList *)read_option(call, options, &arguments->weights).resource;
  const LepidaResource *name = read_option(call, options, &link).resource;
  if (!list || !call->ok || (weights && !lepida_choice_set_weights(list, weights, &call->error))) {
    return NULL;
  }
  list->link = lepida_retain(name);
  return lepida_list_finish_random(list, &call->error) ? list : NULL;
}
