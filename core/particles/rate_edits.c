#include "particles/rate_edits.h"

#include "particles/appearance/flipbook.h"
#include "particles/forces/force_field.h"
#include "particles/shapes/shape.h"

_Static_assert(LEPIDA_RATE_OFFSETS + LEPIDA_MAX_FORCES + 1 == LEPIDA_PREDICTION, "see columns.h");

typedef struct Rate {
  uint64_t owner;
  const LepidaValue *value;
  // Either each particle integrates its own sample of this property over its age,
  const LepidaProperty *per_particle;
  int stream;
  // or all share the phases of this force, or else one phase of this scale.
  const LepidaRecord *force;
  double scale;
} Rate;

typedef struct Edit {
  LepidaSwarm *swarm;
  LepidaWorkers *workers;
  const Rate *rate;
  LepidaRateOffset *offset; // it still has the old rate
} Edit;

static void shift_phases(const Edit *edit) {
  const LepidaStepConfig *config = &edit->swarm->clock.config;
  const double now = lepida_swarm_now(edit->swarm);
  double scales[LEPIDA_MAX_PHASES] = {edit->rate->scale};
  if (edit->rate->force) {
    lepida_force_phase_scales(edit->rate->force, config->scene_key, scales);
  }
  for (int i = 0; i < LEPIDA_MAX_PHASES; i++) {
    const double jump = lepida_value_phase(&edit->offset->rate, scales[i], now, config->loop) -
                        lepida_value_phase(edit->rate->value, scales[i], now, config->loop);
    edit->offset->phases[i] = lepida_wrap_turns(edit->offset->phases[i] + jump);
  }
}

static void shift_block(void *context, LepidaBlock block) {
  const Edit *edit = context;
  const Rate *rate = edit->rate;
  const LepidaColumns *columns = &edit->swarm->columns;
  const LepidaRows rows = {edit->swarm, block, lepida_workers_simd(edit->workers),
                           lepida_swarm_now(edit->swarm)};
  float before[LEPIDA_BLOCK];
  float after[LEPIDA_BLOCK];
  lepida_rows_sample_value(&rows, rate->per_particle, &edit->offset->rate, rate->stream, &before);
  lepida_rows_sample_value(&rows, rate->per_particle, rate->value, rate->stream, &after);
  for (size_t i = 0, row = block.first; i < block.count; i++, row++) {
    const double age = rows.time - columns->birth[row];
    columns->floats[edit->offset->column][row] += (float)(((double)before[i] - after[i]) * age);
  }
}

static bool shift_particles(Edit *edit, LepidaError *error) {
  LepidaColumns *columns = &edit->swarm->columns;
  if (edit->offset->column == 0) {
    int column = LEPIDA_RATE_OFFSETS;
    while (columns->floats[column]) {
      column++;
    }
    if (!lepida_columns_require(columns, column, 1, 0, error)) {
      return false;
    }
    edit->offset->column = column;
  }
  lepida_workers_run(edit->workers, columns->rows, shift_block, edit);
  return true;
}

static bool update(LepidaSwarm *swarm, const Rate *rate, LepidaWorkers *workers,
                   LepidaError *error) {
  LepidaRateOffsets *offsets = &swarm->rate_offsets;
  size_t index = 0;
  while (index < offsets->count && offsets->items[index].owner != rate->owner) {
    index++;
  }
  if (index == offsets->count) {
    if (!LEPIDA_RESERVE(offsets->items, index + 1, error)) {
      return false;
    }
    offsets->items[offsets->count++] = (LepidaRateOffset){rate->owner};
    if (swarm->clock.config.is_live && rate->owner == LEPIDA_OWNER_SHAPE) { // a sweep begins now
      const double phase = lepida_value_phase(rate->value, rate->scale, lepida_swarm_now(swarm), 0);
      offsets->items[index].phases[0] = lepida_wrap_turns(-phase);
    }
  } else if (!lepida_value_equal(&offsets->items[index].rate, rate->value)) {
    Edit edit = {swarm, workers, rate, &offsets->items[index]};
    if (!rate->per_particle) {
      shift_phases(&edit);
    } else if (!shift_particles(&edit, error)) {
      return false;
    }
  }
  lepida_value_assign(&offsets->items[index].rate, *rate->value);
  return true;
}

static Rate rate_of(uint64_t owner, const LepidaRecord *record, int index, int stream) {
  const LepidaProperty *property = &lepida_record_schema(record)->properties[index];
  return (Rate){owner, &record->values[index],
                property->flags & LEPIDA_PER_PARTICLE ? property : NULL, stream};
}

// Returns their count.
static size_t list_rates(const LepidaSwarm *swarm, Rate *rates) {
  size_t count = 0;
  const LepidaList *forces = lepida_swarm_option(swarm, LEPIDA_SWARM_FORCES);
  for (size_t i = 0; i < lepida_list_count(forces); i++) {
    const LepidaRecord *force = lepida_list_resource(forces, i);
    const int index = lepida_force_rate(force);
    if (index >= 0) {
      rates[count] = rate_of(force->resource.serial, force, index, lepida_force_speed_stream(i));
      rates[count++].force = force;
    }
  }
  const LepidaRecord *flipbook = lepida_swarm_flipbook(swarm);
  if (flipbook && lepida_record_has(flipbook, LEPIDA_FLIPBOOK_RATE)) {
    rates[count++] =
        rate_of(LEPIDA_OWNER_FLIPBOOK, flipbook, LEPIDA_FLIPBOOK_RATE, LEPIDA_STREAM_FRAME_RATE);
  }
  const LepidaRecord *record = lepida_swarm_option(swarm, LEPIDA_SWARM_SHAPE);
  const LepidaShape shape = record ? lepida_shape_describe(record, 0) : (LepidaShape){0};
  if (shape.order == LEPIDA_ORDER_LOOP || shape.order == LEPIDA_ORDER_PING_PONG) {
    // A ping-pong's phase counts round trips.
    rates[count++] = (Rate){LEPIDA_OWNER_SHAPE, shape.sweep_speed,
                            .scale = shape.order == LEPIDA_ORDER_LOOP ? 1 : 0.5};
  }
  return count;
}

static void remove_unused(LepidaSwarm *swarm, const Rate *rates, size_t count) {
  LepidaRateOffsets *offsets = &swarm->rate_offsets;
  size_t kept = 0;
  for (size_t i = 0; i < offsets->count; i++) {
    const LepidaRateOffset *offset = &offsets->items[i];
    size_t user = 0;
    while (user < count && rates[user].owner != offset->owner) {
      user++;
    }
    if (user < count) {
      offsets->items[kept++] = *offset;
    } else {
      lepida_columns_drop(&swarm->columns, offset->column, offset->column != 0);
      lepida_release(offset->rate.resource);
    }
  }
  offsets->count = kept;
}

bool lepida_rate_edits_apply(LepidaSwarm *swarm, LepidaWorkers *workers, LepidaError *error) {
  Rate rates[LEPIDA_MAX_FORCES + 2];
  const size_t count = list_rates(swarm, rates);
  remove_unused(swarm, rates, count);
  for (size_t i = 0; i < count; i++) {
    if (!update(swarm, &rates[i], workers, error)) {
      return false;
    }
  }
  return true;
}
