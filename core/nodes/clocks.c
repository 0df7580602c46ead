#include "nodes/clocks.h"

#include "base/kernel_math.h"
#include "nodes/object.h"

static bool has_own_custom(const LepidaRecord *node, const LepidaRecord *effect) {
  return lepida_effect_uses_custom(effect) && lepida_record_schema(node) == &lepida_object_schema;
}

static LepidaValue rate_of(const LepidaRecord *node, const LepidaRecord *effect,
                           const LepidaTerm *term) {
  if (term->source == LEPIDA_TERM_CONSTANT) {
    return lepida_value_number(term->constant);
  }
  if (term->source == LEPIDA_TERM_UNIFORM) {
    return effect->values[term->index];
  }
  const LepidaCustomInput *input = &lepida_effect_definition(effect)->custom[term->index];
  if (!has_own_custom(node, effect)) {
    return input->neutral;
  }
  const LepidaValue *own = lepida_object_custom(node, input->name);
  return own ? *own : input->neutral;
}

static double radians_of(const LepidaValue *rate, double time, LepidaTicks loop) {
  return LEPIDA_TAU * lepida_value_turns(rate, 1 / LEPIDA_TAU, time, loop);
}

static LepidaAnchor *find_anchor(const LepidaAnchors *anchors, const LepidaRecord *effect,
                                 const LepidaTerm *term) {
  for (size_t i = 0; i < anchors->count; i++) {
    if (anchors->items[i].effect == effect->resource.serial && anchors->items[i].term == term) {
      return &anchors->items[i];
    }
  }
  return NULL;
}

static bool follow_term(LepidaAnchors *anchors, const LepidaRecord *node,
                        const LepidaRecord *effect, const LepidaTerm *term, double time,
                        LepidaTicks loop, LepidaError *error) {
  const LepidaValue rate = rate_of(node, effect, term);
  LepidaAnchor *anchor = find_anchor(anchors, effect, term);
  if (!anchor) {
    if (!LEPIDA_RESERVE(anchors->items, anchors->count + 1, error)) {
      return false;
    }
    anchor = &anchors->items[anchors->count++];
    *anchor = (LepidaAnchor){.effect = effect->resource.serial, .term = term};
  } else if (!lepida_value_equal(&anchor->rate, &rate)) {
    const double lost = radians_of(&anchor->rate, time, loop) - radians_of(&rate, time, loop);
    anchor->offset = lepida_wrap_angle(anchor->offset + lost);
  }
  lepida_value_assign(&anchor->rate, rate);
  anchor->in_use = true;
  return true;
}

static void drop_unused(LepidaAnchors *anchors) {
  size_t kept = 0;
  for (size_t i = 0; i < anchors->count; i++) {
    if (anchors->items[i].in_use) {
      anchors->items[kept] = anchors->items[i];
      anchors->items[kept++].in_use = false;
    } else {
      lepida_release(anchors->items[i].rate.resource);
    }
  }
  anchors->count = kept;
}

bool lepida_anchors_follow(LepidaAnchors *anchors, const LepidaRecord *node, double time,
                           LepidaTicks loop, LepidaError *error) {
  const LepidaStack stack = lepida_object_stack(node);
  for (int slot = 0; slot < stack.count; slot++) {
    for (int clock = 0; clock < stack.definitions[slot]->clock_count; clock++) {
      const LepidaTerms *rate = &stack.definitions[slot]->clocks[clock].rate;
      for (int i = 0; i < rate->count; i++) {
        if (!follow_term(anchors, node, stack.effects[slot], &rate->terms[i], time, loop, error)) {
          return false;
        }
      }
    }
  }
  drop_unused(anchors);
  return true;
}

bool lepida_anchors_tape(LepidaAnchors *anchors, LepidaTape *tape, LepidaError *error) {
  if (!LEPIDA_TAPE_ARRAY(tape, anchors->items, anchors->count, error)) {
    return false;
  }
  for (size_t i = 0; i < anchors->count; i++) {
    LepidaAnchor *anchor = &anchors->items[i];
    LEPIDA_TAPE(tape, anchor->effect);
    LEPIDA_TAPE(tape, anchor->term);
    LEPIDA_TAPE(tape, anchor->offset);
    lepida_value_tape(&anchor->rate, tape);
  }
  return true;
}

void lepida_anchors_free(LepidaAnchors *anchors) {
  for (size_t i = 0; i < anchors->count; i++) {
    lepida_release(anchors->items[i].rate.resource);
  }
  lepida_free(anchors->items);
  *anchors = (LepidaAnchors){0};
}

void lepida_anchors_inputs(const LepidaAnchors *anchors, const LepidaRecord *node,
                           const LepidaRecord *effect, double time, LepidaTicks loop,
                           LepidaEffectInputs *inputs) {
  const LepidaDefinition *definition = lepida_effect_definition(effect);
  lepida_effect_inputs(effect, time, inputs);
  for (int clock = 0; clock < definition->clock_count; clock++) {
    const LepidaTerms *terms = &definition->clocks[clock].rate;
    double sum = 0;
    for (int i = 0; i < terms->count; i++) {
      const LepidaAnchor *anchor = anchors ? find_anchor(anchors, effect, &terms->terms[i]) : NULL;
      const LepidaValue rate = anchor ? anchor->rate : rate_of(node, effect, &terms->terms[i]);
      sum += (anchor ? anchor->offset : 0) + radians_of(&rate, time, loop);
    }
    inputs->clocks[clock] = lepida_wrap_angle(sum);
  }
  for (int i = 0; has_own_custom(node, effect) && i < definition->custom_count; i++) {
    const LepidaValue *own = lepida_object_custom(node, definition->custom[i].name);
    if (own) {
      lepida_value_sample(own, (LepidaSample){.time = time}, inputs->custom[i]);
    }
  }
}
