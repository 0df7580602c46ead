#include "particles/state/row_sampling.h"

#include "animation/curve.h"

// Up to this many keys, a pass over the block for each segment is faster than a search per row.
enum { MAX_KERNEL_KEYS = 16 };

typedef struct Sampling {
  const LepidaRows *rows;
  const LepidaSamplingKernels *kernels;
  const LepidaProperty *property;
  int stream, width;
  const float *at; // each row's position on the property's axis; NULL if that is scene time
} Sampling;

double lepida_swarm_normalized_age(const LepidaSwarm *swarm, size_t row, double time) {
  const double age = time - swarm->columns.birth[row];
  const double lifetime = swarm->columns.floats[LEPIDA_LIFETIME][row];
  return age >= lifetime ? 1 : LEPIDA_MAX(age, 0) / fmax(lifetime, 1e-30);
}

// True for a constant, and for a curve that the kernels can evaluate.
static bool has_kernel(const Sampling *sampling, const LepidaValue *value) {
  const LepidaCurve *curve = lepida_value_curve(value);
  if (!curve) {
    return !value->resource;
  }
  return !sampling->at || (curve->count <= MAX_KERNEL_KEYS && curve->wrap == LEPIDA_WRAP_CLAMP &&
                           curve->interpolation < LEPIDA_FIRST_EASING);
}

// Returns the Hermite segment that starts at a key. It is constant for a step, and after the end.
static LepidaCubic cubic_after(const LepidaProperty *property, const LepidaCurve *curve,
                               size_t index, int component) {
  const LepidaCurveKey *key = &curve->keys[index];
  LepidaCubic cubic = {.start = (float)key->time,
                       .terms = {(float)key->value.components[component]},
                       .min = (float)property->min,
                       .max = (float)property->max};
  if (index + 1 == curve->count || key[1].time - key->time < 1e-30 ||
      curve->interpolation == LEPIDA_INTERPOLATION_STEP) {
    return cubic;
  }
  const double span = key[1].time - key->time;
  const double rise = key[1].value.components[component] - key->value.components[component];
  const bool is_smooth = curve->interpolation == LEPIDA_INTERPOLATION_SMOOTH;
  const double out_tangent = is_smooth ? span * key->out_slope.components[component] : rise;
  const double in_tangent = is_smooth ? span * key[1].in_slope.components[component] : rise;
  cubic.inverse_span = (float)(1 / span);
  cubic.terms[1] = (float)out_tangent;
  cubic.terms[2] = (float)(3 * rise - 2 * out_tangent - in_tangent);
  cubic.terms[3] = (float)(out_tangent + in_tangent - 2 * rise);
  return cubic;
}

static void sample_kernel(const Sampling *sampling, const LepidaValue *value, int component,
                          float *values) {
  const size_t count = sampling->rows->block.count;
  const LepidaCurve *curve = sampling->at ? lepida_value_curve(value) : NULL;
  double components[4];
  lepida_property_sample(sampling->property, curve ? &curve->keys[0].value : value,
                         sampling->rows->time, (LepidaRandomKeys){0}, components);
  sampling->kernels->fill(values, count, (float)components[component]);
  for (size_t key = 0; curve && key < curve->count; key++) {
    sampling->kernels->evaluate(cubic_after(sampling->property, curve, key, component),
                                sampling->at, count, values);
  }
}

// Uses the same random numbers as lepida_value_sample.
static void sample_range(const Sampling *sampling, const LepidaList *range,
                         float (*values)[LEPIDA_BLOCK]) {
  const size_t count = sampling->rows->block.count;
  const LepidaSwarm *swarm = sampling->rows->swarm;
  const bool per_axis =
      range->prototype.kind == LEPIDA_VALUE_VECTOR && sampling->property->kind != LEPIDA_KIND_COLOR;
  float amounts[LEPIDA_BLOCK];
  float highs[LEPIDA_BLOCK];
  for (int i = 0; i < sampling->width; i++) {
    if (i == 0 || per_axis) {
      sampling->kernels->random(swarm->columns.id + sampling->rows->block.first, count,
                                lepida_swarm_key(swarm), (uint64_t)sampling->stream, i, amounts);
    }
    sample_kernel(sampling, &range->items[0].value, i, values[i]);
    sample_kernel(sampling, &range->items[1].value, i, highs);
    sampling->kernels->lerp(values[i], highs, amounts, count);
  }
}

static void sample_each_row(const Sampling *sampling, const LepidaValue *value,
                            float (*values)[LEPIDA_BLOCK]) {
  const LepidaRows *rows = sampling->rows;
  const uint64_t *ids = rows->swarm->columns.id + rows->block.first;
  for (size_t i = 0; i < rows->block.count; i++) {
    double sample[4];
    lepida_property_sample(sampling->property, value, sampling->at ? sampling->at[i] : rows->time,
                           lepida_swarm_random_keys(rows->swarm, ids[i], sampling->stream), sample);
    for (int component = 0; component < sampling->width; component++) {
      values[component][i] = (float)sample[component];
    }
  }
}

// Gets the ends of each item, if the value is a choice of constant numbers and of ranges of them.
static bool find_choice_ends(const LepidaValue *value, double ends[LEPIDA_MAX_ASSET_CHOICES][2]) {
  const LepidaList *choice = lepida_value_as(value, &lepida_choice_type);
  bool ok = choice && choice->count <= LEPIDA_MAX_ASSET_CHOICES;
  for (size_t i = 0; ok && i < choice->count; i++) {
    const LepidaValue *item = &choice->items[i].value;
    const LepidaList *range = lepida_value_as(item, &lepida_range_type);
    for (int end = 0; ok && end < 2; end++) {
      const LepidaValue *number = range ? &range->items[end].value : item;
      ends[i][end] = number->components[0];
      ok = number->kind == LEPIDA_VALUE_NUMBER && isfinite(ends[i][end]);
    }
  }
  return ok;
}

// Gives exactly what lepida_value_sample does, without a branch that depends on the pick.
static void sample_choice(const Sampling *sampling, const LepidaValue *choice,
                          double ends[LEPIDA_MAX_ASSET_CHOICES][2], float *values) {
  const LepidaRows *rows = sampling->rows;
  const uint64_t *ids = rows->swarm->columns.id + rows->block.first;
  uint8_t picks[LEPIDA_BLOCK];
  lepida_rows_pick(rows, choice, sampling->stream, picks);
  bool has_range = false;
  for (size_t item = 0; item < lepida_value_as_random(choice)->count; item++) {
    has_range |= ends[item][0] != ends[item][1];
  }
  for (size_t i = 0; i < rows->block.count; i++) {
    double amount = 0;
    if (has_range) {
      const LepidaKey key = lepida_swarm_random_keys(rows->swarm, ids[i], sampling->stream).key;
      amount = lepida_random(lepida_key(key, 4), 0);
    }
    const double number = lepida_mix(ends[picks[i]][0], ends[picks[i]][1], amount);
    values[i] = (float)LEPIDA_CLAMP(number, sampling->property->min, sampling->property->max);
  }
}

void lepida_rows_sample(const LepidaRows *rows, const LepidaRecord *record, int index, int stream,
                        float (*values)[LEPIDA_BLOCK]) {
  lepida_rows_sample_value(rows, &lepida_record_schema(record)->properties[index],
                           &record->values[index], stream, values);
}

void lepida_rows_sample_value(const LepidaRows *rows, const LepidaProperty *property,
                              const LepidaValue *value, int stream, float (*values)[LEPIDA_BLOCK]) {
  Sampling sampling = {rows, lepida_sampling_kernels(rows->simd), property, stream};
  sampling.width = property->kind == LEPIDA_KIND_COLOR ? 4 : LEPIDA_MAX(property->width, 1);
  sampling.at = property->axis == LEPIDA_AXIS_SPEED ? rows->speeds : NULL;
  float ages[LEPIDA_BLOCK];
  if (property->axis == LEPIDA_AXIS_AGE && lepida_value_has_curve(value)) {
    sampling.kernels->normalized_age(&rows->swarm->columns, rows->block, rows->time, ages);
    sampling.at = ages;
  }
  const LepidaList *range = lepida_value_as(value, &lepida_range_type);
  double ends[LEPIDA_MAX_ASSET_CHOICES][2] = {0};
  if (has_kernel(&sampling, value)) {
    for (int i = 0; i < sampling.width; i++) {
      sample_kernel(&sampling, value, i, values[i]);
    }
  } else if (range && has_kernel(&sampling, &range->items[0].value) &&
             has_kernel(&sampling, &range->items[1].value)) {
    sample_range(&sampling, range, values);
  } else if (sampling.width == 1 && find_choice_ends(value, ends)) {
    sample_choice(&sampling, value, ends, values[0]);
  } else {
    sample_each_row(&sampling, value, values);
  }
}

double lepida_sample_number(const LepidaRecord *record, int index, double at,
                            LepidaRandomKeys keys) {
  const LepidaProperty *property = &lepida_record_schema(record)->properties[index];
  double components[4];
  lepida_property_sample(property, &record->values[index], at, keys, components);
  return components[0];
}

double lepida_swarm_sample(const LepidaSwarm *swarm, size_t row, const LepidaRecord *record,
                           int index, int stream) {
  if (!record->values[index].resource) {
    return record->values[index].components[0];
  }
  return lepida_sample_number(record, index, lepida_swarm_step_time(swarm),
                              lepida_swarm_random_keys(swarm, swarm->columns.id[row], stream));
}

void lepida_rows_over_life(const LepidaRows *rows, int index, float (*values)[LEPIDA_BLOCK]) {
  lepida_rows_sample(rows, lepida_swarm_option(rows->swarm, LEPIDA_SWARM_OVER_LIFE), index,
                     LEPIDA_STREAM_OVER_LIFE + index, values);
}

// A vectorised lepida_choice_pick, which uses the same random numbers.
void lepida_rows_pick(const LepidaRows *rows, const LepidaValue *assets, int stream,
                      uint8_t *picks) {
  const LepidaList *choice = lepida_value_as_random(assets);
  const size_t count = rows->block.count;
  memset(picks, 0, count);
  if (!choice) {
    return;
  }
  float fractions[LEPIDA_BLOCK];
  lepida_sampling_kernels(rows->simd)
      ->random(rows->swarm->columns.id + rows->block.first, count, lepida_swarm_key(rows->swarm),
               choice->link ? choice->link_stream : (uint64_t)stream, 0, fractions);
  for (size_t item = 1; item < choice->count; item++) {
    const float threshold = lepida_choice_threshold(choice, item);
    for (size_t i = 0; i < count; i++) {
      picks[i] += fractions[i] >= threshold;
    }
  }
}

size_t lepida_swarm_pick(const LepidaSwarm *swarm, size_t row, const LepidaValue *assets,
                         int stream) {
  const LepidaList *choice = lepida_value_as_random(assets);
  if (!choice || !swarm) {
    return 0;
  }
  const uint64_t id = swarm->columns.id[row];
  return lepida_choice_pick(choice, lepida_swarm_random_keys(swarm, id, stream));
}
