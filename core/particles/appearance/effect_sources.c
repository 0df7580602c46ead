#include "particles/appearance/effect_sources.h"

#include "particles/state/custom_data.h"
#include "particles/state/custom_data_kernels.h"

LepidaEffectSources lepida_effect_sources(const LepidaSwarm *swarm, const LepidaRecord *effect) {
  const LepidaDefinition *definition = lepida_effect_definition(effect);
  const bool is_per_particle = swarm && lepida_effect_uses_custom(effect);
  LepidaEffectSources sources = {swarm, definition};
  for (int i = 0; i < definition->custom_count; i++) {
    const LepidaCustomInput *input = &definition->custom[i];
    sources.custom_slots[i] = is_per_particle ? lepida_custom_find(swarm, input->name) : -1;
    if (is_per_particle && input->default_value.width == 1) {
      sources.custom_outputs[i] =
          lepida_swarm_find_output(swarm, input->name, LEPIDA_OUTPUT_CUSTOM);
    }
  }
  for (int i = 0; is_per_particle && i < definition->clock_count; i++) {
    if (definition->clocks[i].per_instance) {
      sources.clock_outputs[i] =
          lepida_swarm_find_output(swarm, definition->clocks[i].name, LEPIDA_OUTPUT_CLOCK);
    }
  }
  return sources;
}

bool lepida_effect_custom_varies(const LepidaEffectSources *sources, int index) {
  return sources->custom_outputs[index] || sources->custom_slots[index] >= 0;
}

// Returns the swarm's slot for a term of a clock's rate, or -1.
static int slot_of(const LepidaEffectSources *sources, const LepidaTerm *term) {
  return term->source == LEPIDA_TERM_CUSTOM ? sources->custom_slots[term->index] : -1;
}

bool lepida_effect_clock_varies(const LepidaEffectSources *sources, int index) {
  const LepidaTerms *rate = &sources->definition->clocks[index].rate;
  bool varies = sources->clock_outputs[index];
  for (int i = 0; i < rate->count; i++) {
    varies |= slot_of(sources, &rate->terms[i]) >= 0;
  }
  return varies;
}

void lepida_effect_read_custom(const LepidaEffectSources *sources, int index, int component,
                               LepidaBlock rows, float default_value, float *target,
                               size_t stride) {
  if (sources->custom_outputs[index]) {
    sources->custom_outputs[index]->read(sources->swarm, rows, target, stride);
  } else {
    lepida_custom_read_component(sources->swarm, sources->custom_slots[index], component, rows,
                                 default_value, target, stride);
  }
}

void lepida_effect_read_clock(const LepidaEffectSources *sources, int index, LepidaBlock rows,
                              float default_value, LepidaSimd simd, float *target, size_t stride) {
  if (sources->clock_outputs[index]) {
    sources->clock_outputs[index]->read(sources->swarm, rows, target, stride);
    return;
  }
  const LepidaTerms *rate = &sources->definition->clocks[index].rate;
  double clocks[LEPIDA_BLOCK];
  for (size_t i = 0; i < rows.count; i++) {
    clocks[i] = default_value;
  }
  for (const LepidaTerm *term = rate->terms; term < rate->terms + rate->count; term++) {
    const int slot = slot_of(sources, term);
    if (slot >= 0) {
      const LepidaValue *default_rate = &sources->definition->custom[term->index].default_value;
      lepida_custom_add_integrals(sources->swarm, slot, rows, default_rate->components[0], simd,
                                  clocks);
    }
  }
  lepida_custom_kernels(simd)->wrap_angles(clocks, rows.count, target, stride);
}

void lepida_effect_read_row(const LepidaEffectSources *sources, const LepidaEffectInputs *defaults,
                            size_t row, LepidaEffectInputs *inputs) {
  const LepidaDefinition *definition = sources->definition;
  const LepidaBlock rows = {.first = row, .count = 1};
  float value;
  for (int i = 0; i < definition->custom_count; i++) {
    for (int component = 0; component < definition->custom[i].default_value.width; component++) {
      lepida_effect_read_custom(sources, i, component, rows, (float)defaults->custom[i][component],
                                &value, 1);
      inputs->custom[i][component] = value;
    }
  }
  for (int i = 0; i < definition->clock_count; i++) {
    lepida_effect_read_clock(sources, i, rows, (float)defaults->clocks[i], LEPIDA_SIMD_SCALAR,
                             &value, 1);
    inputs->clocks[i] = value;
  }
}
