#include "particles/state/custom_data.h"

#include "animation/birth_function.h"
#include "particles/state/custom_data_kernels.h"
#include "particles/state/row_sampling.h"

enum { DRIFT = 1 }; // a number's second column

static int first_column(int slot) {
  return LEPIDA_CUSTOM + slot * LEPIDA_COLUMNS_PER_CUSTOM;
}

int lepida_custom_find(const LepidaSwarm *swarm, const char *name) {
  for (int slot = 0; slot < LEPIDA_MAX_CUSTOM; slot++) {
    if (swarm->custom[slot].name && strcmp(swarm->custom[slot].name->characters, name) == 0) {
      return slot;
    }
  }
  return -1;
}

static void drop_values(LepidaSwarm *swarm, int slot) {
  lepida_columns_drop(&swarm->columns, first_column(slot), LEPIDA_COLUMNS_PER_CUSTOM);
  swarm->custom[slot].prototype = (LepidaValue){0};
}

void lepida_custom_clear(LepidaSwarm *swarm) {
  for (int slot = 0; slot < LEPIDA_MAX_CUSTOM; slot++) {
    drop_values(swarm, slot);
    lepida_custom_slot_free(&swarm->custom[slot]);
  }
}

static bool fail_too_many_names(LepidaError *error) {
  return lepida_fail(error, "a swarm has at most %d names of custom data", LEPIDA_MAX_CUSTOM);
}

// Returns -1 if the name is new and no slot is free.
static int find_or_add_slot(LepidaSwarm *swarm, LepidaString *name) {
  int slot = lepida_custom_find(swarm, name->characters);
  for (int i = 0; slot < 0 && i < LEPIDA_MAX_CUSTOM; i++) {
    if (!swarm->custom[i].name) {
      swarm->custom[i].name = lepida_retain(name);
      slot = i;
    }
  }
  return slot;
}

static bool check_type(const LepidaCustomSlot *custom, LepidaValue prototype, LepidaError *error) {
  char words[2][64];
  return custom->prototype.kind == LEPIDA_VALUE_NONE ||
         prototype.width == custom->prototype.width ||
         (custom->prototype.kind == LEPIDA_VALUE_COLOR && prototype.width == 3) ||
         lepida_fail(error, "custom.%s holds %s, and cannot also hold %s", custom->name->characters,
                     lepida_value_describe(&custom->prototype, words[0]),
                     lepida_value_describe(&prototype, words[1]));
}

// Gives a slot its type and its columns, or checks the type that it already has.
static bool require_type(LepidaSwarm *swarm, int slot, LepidaValue prototype, LepidaError *error) {
  LepidaCustomSlot *custom = &swarm->custom[slot];
  if (custom->prototype.kind != LEPIDA_VALUE_NONE) {
    return check_type(custom, prototype, error);
  }
  for (int i = 0; i < LEPIDA_MAX(prototype.width, DRIFT + 1); i++) {
    if (!lepida_columns_fill(&swarm->columns, first_column(slot) + i, i == 0 ? NAN : 0, error)) {
      return false;
    }
  }
  custom->prototype = prototype;
  return true;
}

// A write of one value to some rows of one slot.
typedef struct Write {
  LepidaSwarm *swarm;
  int slot;
  const LepidaValue *value;
  size_t first, count;
  double time;        // at which curves are sampled
  double change_time; // at which the old value ends, for the drift
  bool are_new;       // the rows have no old value
} Write;

// In a live scene, a swarm's clocks count from when it was added.
static double clock_origin(const LepidaSwarm *swarm) {
  return swarm->clock.config.is_live ? lepida_seconds(swarm->clock.config.origin) : 0;
}

static double clock_time(const LepidaSwarm *swarm, size_t row, double time) {
  return time - (swarm->clock.config.loop > 0 ? swarm->columns.birth[row] : clock_origin(swarm));
}

static void write_row(const Write *write, size_t row, const double components[4]) {
  float *const *columns = &write->swarm->columns.floats[first_column(write->slot)];
  const int width = write->swarm->custom[write->slot].prototype.width;
  if (width == 1 && write->are_new) {
    columns[DRIFT][row] = 0;
  } else if (width == 1) {
    const double old = isnan(columns[0][row]) ? 0 : columns[0][row];
    const double time = clock_time(write->swarm, row, write->change_time);
    const double drift = columns[DRIFT][row] + (old - (float)components[0]) * time;
    columns[DRIFT][row] = (float)lepida_wrap_angle(drift);
  }
  for (int component = 0; component < width; component++) {
    columns[component][row] = (float)components[component];
  }
}

static LepidaRandomKeys row_keys(const LepidaSwarm *swarm, int slot, size_t row) {
  const uint64_t id = swarm->columns.id[row];
  LepidaRandomKeys keys = lepida_swarm_random_keys(swarm, id, LEPIDA_STREAM_CUSTOM);
  keys.key = lepida_key_named(keys.key, swarm->custom[slot].name->characters);
  return keys;
}

static void sample_row(const LepidaSwarm *swarm, int slot, const LepidaValue *value, size_t row,
                       double time, double components[4]) {
  const LepidaSample at = {lepida_swarm_normalized_age(swarm, row, time),
                           row_keys(swarm, slot, row),
                           swarm->custom[slot].prototype.kind == LEPIDA_VALUE_COLOR};
  lepida_value_sample(value, at, components);
}

static void write_block(void *context, LepidaBlock block) {
  const Write *write = context;
  for (size_t i = 0, row = write->first + block.first; i < block.count; i++, row++) {
    double components[4] = {NAN, 0, 0, 0};
    if (write->value->kind != LEPIDA_VALUE_NONE) {
      sample_row(write->swarm, write->slot, write->value, row, write->time, components);
    }
    write_row(write, row, components);
  }
}

static void update_peaks(const Write *write) {
  LepidaCustomSlot *custom = &write->swarm->custom[write->slot];
  for (int component = 0; component < custom->prototype.width; component++) {
    const float *column = write->swarm->columns.floats[first_column(write->slot) + component];
    float peak = custom->peaks[component];
    for (size_t row = write->first; row < write->first + write->count; row++) {
      peak = LEPIDA_MAX(fabsf(column[row]), peak);
    }
    custom->peaks[component] = peak;
  }
}

// A script's function is called on this thread, in order of id. Other values use the workers.
static bool apply(Write write, LepidaWorkers *workers, LepidaError *error) {
  static const LepidaProperty constant = {LEPIDA_IS_QUANTITY};
  LepidaSwarm *swarm = write.swarm;
  const char *name = swarm->custom[write.slot].name->characters;
  const LepidaBirthFunction *function = lepida_value_function(write.value);
  for (size_t row = write.first; function && row < write.first + write.count; row++) {
    LepidaValue result;
    const uint64_t id = lepida_id_in_loop(swarm->columns.id[row]);
    if (!function->call(function, id, row_keys(swarm, write.slot, row).key, &result, error)) {
      return lepida_fail_prefixed(error, "the function of custom.%s failed: ", name);
    }
    if (!lepida_property_check(&constant, &result, error)) {
      return lepida_fail_prefixed(error, "what the function of custom.%s returns", name);
    }
    if (!require_type(swarm, write.slot, result, error)) {
      return false;
    }
    write_row(&write, row, result.components);
  }
  if (!function) {
    lepida_workers_run(workers, write.count, write_block, &write);
  }
  update_peaks(&write);
  return true;
}

static bool apply_edit(LepidaSwarm *swarm, const LepidaItem *item, LepidaWorkers *workers,
                       LepidaError *error) {
  const int slot = find_or_add_slot(swarm, item->name);
  if (slot < 0 || lepida_value_equal(&swarm->custom[slot].source, &item->value)) {
    return slot >= 0 || fail_too_many_names(error);
  }
  LepidaCustomSlot *custom = &swarm->custom[slot];
  const LepidaValue prototype = lepida_value_prototype(&item->value);
  if (prototype.kind != LEPIDA_VALUE_NUMBER || custom->prototype.kind != LEPIDA_VALUE_NUMBER) {
    drop_values(swarm, slot);
  }
  lepida_value_assign(&custom->source, item->value);
  memset(custom->peaks, 0, sizeof custom->peaks);
  const double now = lepida_swarm_now(swarm);
  const Write write = {swarm, slot, &item->value, 0, swarm->columns.rows, now, now, false};
  return (prototype.kind == LEPIDA_VALUE_NONE || require_type(swarm, slot, prototype, error)) &&
         apply(write, workers, error);
}

bool lepida_custom_apply_edits(LepidaSwarm *swarm, LepidaWorkers *workers, LepidaError *error) {
  for (int slot = 0; slot < LEPIDA_MAX_CUSTOM; slot++) {
    LepidaCustomSlot *custom = &swarm->custom[slot];
    if (custom->source.kind != LEPIDA_VALUE_NONE &&
        !lepida_object_custom(&swarm->record, custom->name->characters)) {
      drop_values(swarm, slot);
      lepida_custom_slot_free(custom);
    }
  }
  const LepidaList *table = lepida_swarm_option(swarm, LEPIDA_OBJECT_CUSTOM);
  for (size_t i = 0; i < lepida_list_count(table); i++) {
    if (!apply_edit(swarm, &table->items[i], workers, error)) {
      return false;
    }
  }
  return true;
}

bool lepida_custom_spawn(LepidaSwarm *swarm, size_t first, LepidaWorkers *workers,
                         LepidaError *error) {
  Write write = {swarm, .first = first, .count = swarm->columns.rows - first, .are_new = true};
  for (write.time = lepida_swarm_step_time(swarm); write.slot < LEPIDA_MAX_CUSTOM; write.slot++) {
    write.value = &swarm->custom[write.slot].source;
    if (swarm->custom[write.slot].name && !apply(write, workers, error)) {
      return false;
    }
  }
  return true;
}

void lepida_custom_evaluate_curves(LepidaSwarm *swarm, LepidaWorkers *workers) {
  Write write = {swarm, .count = swarm->columns.rows, .time = lepida_swarm_step_time(swarm)};
  // Changing the value half way through the step integrates it by the trapezium rule.
  write.change_time = write.time - lepida_swarm_dt(swarm) / 2;
  for (; write.slot < LEPIDA_MAX_CUSTOM; write.slot++) {
    write.value = &swarm->custom[write.slot].source;
    if (write.value->resource && lepida_value_has_curve(write.value)) {
      lepida_workers_run(workers, write.count, write_block, &write);
      update_peaks(&write);
    }
  }
}

// Every value is checked first, so that a bad one allocates no slot.
bool lepida_custom_prepare(LepidaSwarm *swarm, const LepidaList *values, LepidaError *error) {
  int names = 0;
  for (int slot = 0; slot < LEPIDA_MAX_CUSTOM; slot++) {
    names += swarm->custom[slot].name != NULL;
  }
  for (size_t i = 0; i < lepida_list_count(values); i++) {
    const LepidaItem *item = &values->items[i];
    const int slot = lepida_custom_find(swarm, item->name->characters);
    if (slot < 0) {
      names++;
    } else if (!check_type(&swarm->custom[slot], lepida_value_prototype(&item->value), error)) {
      return false;
    } else if (lepida_value_has_curve(&swarm->custom[slot].source)) {
      return lepida_fail(error, "custom.%s is a curve over life, so it cannot be given a value",
                         item->name->characters);
    }
  }
  bool ok = names <= LEPIDA_MAX_CUSTOM || fail_too_many_names(error);
  for (size_t i = 0; ok && i < lepida_list_count(values); i++) {
    const int slot = find_or_add_slot(swarm, values->items[i].name);
    ok = require_type(swarm, slot, lepida_value_prototype(&values->items[i].value), error);
  }
  return ok;
}

void lepida_custom_override(LepidaSwarm *swarm, const LepidaList *values, size_t first,
                            size_t count, bool are_new) {
  const double now = lepida_swarm_now(swarm);
  for (size_t i = 0; i < lepida_list_count(values); i++) {
    const int slot = lepida_custom_find(swarm, values->items[i].name->characters);
    Write write = {swarm, slot, &values->items[i].value, first, count, now, now, are_new};
    write_block(&write, (LepidaBlock){.count = count});
    update_peaks(&write);
  }
}

void lepida_custom_assign(LepidaSwarm *swarm, int slot, size_t row, const double components[4]) {
  const Write write = {swarm, slot, NULL, row, 1, .change_time = lepida_swarm_now(swarm)};
  write_row(&write, row, components);
  update_peaks(&write);
}

void lepida_custom_read_component(const LepidaSwarm *swarm, int slot, int component,
                                  LepidaBlock rows, float default_value, float *target,
                                  size_t stride) {
  const LepidaCustomSlot *custom = slot >= 0 ? &swarm->custom[slot] : NULL;
  if (!custom || custom->prototype.kind == LEPIDA_VALUE_NONE) {
    for (size_t i = 0; i < rows.count; i++) {
      target[i * stride] = default_value;
    }
  } else if (lepida_swarm_remainder(swarm) > 0 && lepida_value_has_curve(&custom->source)) {
    for (size_t i = 0; i < rows.count; i++) {
      double sample[4];
      sample_row(swarm, slot, &custom->source, rows.first + i, lepida_swarm_now(swarm), sample);
      target[i * stride] = (float)sample[component];
    }
  } else {
    float *const *columns = &swarm->columns.floats[first_column(slot)];
    const bool has_column = component < custom->prototype.width;
    const float *firsts = columns[0] + rows.first;
    const float *values = has_column ? columns[component] + rows.first : firsts;
    for (size_t i = 0; i < rows.count; i++) {
      const float value = lepida_select(has_column, values[i], 1);
      target[i * stride] = lepida_select(isnan(firsts[i]), default_value, value);
    }
  }
}

void lepida_custom_add_integrals(const LepidaSwarm *swarm, int slot, LepidaBlock rows,
                                 double default_value, LepidaSimd simd, double *sums) {
  if (swarm->custom[slot].prototype.kind != LEPIDA_VALUE_NUMBER) {
    return;
  }
  float *const *columns = &swarm->columns.floats[first_column(slot)];
  const LepidaRateRows rates = {
      columns[0] + rows.first, columns[DRIFT] + rows.first,
      swarm->clock.config.loop > 0 ? swarm->columns.birth + rows.first : NULL, rows.count};
  lepida_custom_kernels(simd)->add_integrals(rates, default_value,
                                             lepida_swarm_now(swarm) - clock_origin(swarm), sums);
}
