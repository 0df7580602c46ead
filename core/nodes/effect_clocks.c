#include "nodes/effect_clocks.h"

#include "base/kernel_math.h"
#include "nodes/object.h"

// Returns an object's value for a custom input, or else the default. A swarm gets the default,
// because its custom data belongs to its particles.
static const LepidaValue *custom_of(const LepidaRecord *node, const LepidaRecord *effect, int i) {
  const LepidaCustomInput *input = &lepida_effect_definition(effect)->custom[i];
  const bool applies =
      lepida_effect_uses_custom(effect) && lepida_record_schema(node) == &lepida_object_schema;
  const LepidaValue *value = applies ? lepida_object_custom(node, input->name) : NULL;
  return value ? value : &input->default_value;
}

static LepidaValue term_rate(const LepidaRecord *node, const LepidaRecord *effect,
                             const LepidaTerm *term) {
  return term->source == LEPIDA_TERM_UNIFORM  ? effect->values[term->index]
         : term->source == LEPIDA_TERM_CUSTOM ? *custom_of(node, effect, term->index)
                                              : lepida_value_number(term->constant);
}

static double integrate(const LepidaValue *rate, double time, LepidaTicks loop) {
  return LEPIDA_TAU * lepida_value_phase(rate, 1 / LEPIDA_TAU, time, loop);
}

static LepidaKey term_key(const LepidaClock *clock, int index) {
  return lepida_key(lepida_key_named(0, clock->name), (uint64_t)index);
}

static LepidaClockOffset *find_offset(const LepidaClockOffsets *offsets, const LepidaRecord *effect,
                                      LepidaKey term) {
  for (size_t i = 0; offsets && i < offsets->count; i++) {
    LepidaClockOffset *offset = &offsets->items[i];
    if (offset->effect_serial == effect->resource.serial && offset->term == term) {
      return offset;
    }
  }
  return NULL;
}

static bool update_term(LepidaClockOffsets *offsets, const LepidaRecord *node,
                        const LepidaRecord *effect, const LepidaClock *clock, int index,
                        double time, LepidaTicks loop, bool begins_now, LepidaError *error) {
  const LepidaValue rate = term_rate(node, effect, &clock->rate.terms[index]);
  const LepidaKey term = term_key(clock, index);
  LepidaClockOffset *offset = find_offset(offsets, effect, term);
  if (!offset) {
    if (!LEPIDA_RESERVE(offsets->items, offsets->count + 1, error)) {
      return false;
    }
    offset = &offsets->items[offsets->count++];
    *offset = (LepidaClockOffset){.effect_serial = effect->resource.serial, .term = term};
    offset->radians = begins_now ? lepida_wrap_angle(-integrate(&rate, time, loop)) : 0;
  } else if (!lepida_value_equal(&offset->rate, &rate)) {
    const double jump = integrate(&offset->rate, time, loop) - integrate(&rate, time, loop);
    offset->radians = lepida_wrap_angle(offset->radians + jump);
  }
  lepida_value_assign(&offset->rate, rate);
  offset->in_use = true;
  return true;
}

static void remove_unused(LepidaClockOffsets *offsets) {
  size_t kept = 0;
  for (size_t i = 0; i < offsets->count; i++) {
    if (offsets->items[i].in_use) {
      offsets->items[kept] = offsets->items[i];
      offsets->items[kept++].in_use = false;
    } else {
      lepida_release(offsets->items[i].rate.resource);
    }
  }
  offsets->count = kept;
}

bool lepida_clock_offsets_update(LepidaClockOffsets *offsets, const LepidaRecord *node, double time,
                                 LepidaTicks loop, bool begins_now, LepidaError *error) {
  const LepidaEffectStack stack = lepida_object_stack(node);
  for (int slot = 0; slot < stack.count; slot++) {
    for (int number = 0; number < stack.definitions[slot]->clock_count; number++) {
      const LepidaClock *clock = &stack.definitions[slot]->clocks[number];
      for (int i = 0; i < clock->rate.count; i++) {
        if (!update_term(offsets, node, stack.effects[slot], clock, i, time, loop, begins_now,
                         error)) {
          return false;
        }
      }
    }
  }
  remove_unused(offsets);
  return true;
}

bool lepida_clock_offsets_serialize(LepidaClockOffsets *offsets, LepidaSerializer *serializer,
                                    LepidaError *error) {
  if (!LEPIDA_SERIALIZE_ARRAY(serializer, "clock", offsets->items, offsets->count, error)) {
    return false;
  }
  for (size_t i = 0; i < offsets->count; i++) {
    LepidaClockOffset *offset = &offsets->items[i];
    lepida_serialize_begin(serializer, "clock");
    lepida_serialize_serial(serializer, "effect", &offset->effect_serial);
    LEPIDA_FIELD(serializer, "term", offset->term);
    LEPIDA_FIELD(serializer, "radians", offset->radians);
    lepida_value_serialize(&offset->rate, "rate", serializer);
    lepida_serialize_end(serializer);
    if (serializer->archive) {
      const bool is_number = lepida_value_prototype(&offset->rate).kind == LEPIDA_VALUE_NUMBER;
      lepida_archive_require(serializer->archive, is_number, "a clock's rate");
    }
  }
  return true;
}

void lepida_clock_offsets_free(LepidaClockOffsets *offsets) {
  for (size_t i = 0; i < offsets->count; i++) {
    lepida_release(offsets->items[i].rate.resource);
  }
  lepida_free(offsets->items);
  *offsets = (LepidaClockOffsets){0};
}

void lepida_node_effect_inputs(const LepidaClockOffsets *offsets, const LepidaRecord *node,
                               const LepidaRecord *effect, double time, LepidaTicks loop,
                               LepidaEffectInputs *inputs) {
  const LepidaDefinition *definition = lepida_effect_definition(effect);
  for (int i = 0; i < definition->schema.count; i++) {
    if (definition->uniforms[i].kind != LEPIDA_KIND_RESOURCE) {
      lepida_record_sample(effect, i, time, inputs->uniforms[i]);
    }
  }
  for (int i = 0; i < definition->custom_count; i++) {
    lepida_value_sample(custom_of(node, effect, i), (LepidaSample){time}, inputs->custom[i]);
  }
  const LepidaMesh *mesh = lepida_value_asset(&node->values[LEPIDA_OBJECT_MESH], 0);
  inputs->wing_axes = mesh ? mesh->wing_axes : (LepidaWingAxes){0};
  memset(inputs->clocks, 0, sizeof inputs->clocks);
  for (int clock = 0; clock < definition->clock_count; clock++) {
    const LepidaTerms *terms = &definition->clocks[clock].rate;
    double sum = 0;
    for (int i = 0; i < terms->count; i++) {
      const LepidaClockOffset *offset =
          find_offset(offsets, effect, term_key(&definition->clocks[clock], i));
      const LepidaValue rate = offset ? offset->rate : term_rate(node, effect, &terms->terms[i]);
      sum += (offset ? offset->radians : 0) + integrate(&rate, time, loop);
    }
    inputs->clocks[clock] = lepida_wrap_angle(sum);
  }
}
