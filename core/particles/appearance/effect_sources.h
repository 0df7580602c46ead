// Where a swarm's particles get the custom inputs and clocks of an effect: from a behaviour's
// output, from their custom data, or else from the effect's defaults.
#pragma once

#include "particles/behaviors/behavior_outputs.h"

typedef struct LepidaEffectSources {
  const LepidaSwarm *swarm;
  const LepidaDefinition *definition;
  int custom_slots[LEPIDA_MAX_EFFECT_CUSTOM]; // in the swarm, or -1
  const LepidaBehaviorOutput *custom_outputs[LEPIDA_MAX_EFFECT_CUSTOM];
  const LepidaBehaviorOutput *clock_outputs[LEPIDA_MAX_CLOCKS];
} LepidaEffectSources;

// `swarm` is NULL for an object, which has only the defaults.
LepidaEffectSources lepida_effect_sources(const LepidaSwarm *swarm, const LepidaRecord *effect);

// These return false if every particle has the default. `index` is the definition's.
bool lepida_effect_custom_varies(const LepidaEffectSources *sources, int index);
bool lepida_effect_clock_varies(const LepidaEffectSources *sources, int index);

// These write the rows' values at the scene time to every `stride`th float of `target`.
void lepida_effect_read_custom(const LepidaEffectSources *sources, int index, int component,
                               LepidaBlock rows, float default_value, float *target, size_t stride);
void lepida_effect_read_clock(const LepidaEffectSources *sources, int index, LepidaBlock rows,
                              float default_value, LepidaSimd simd, float *target, size_t stride);

// Overwrites the custom inputs and clocks of `inputs` with one row's.
void lepida_effect_read_row(const LepidaEffectSources *sources, const LepidaEffectInputs *defaults,
                            size_t row, LepidaEffectInputs *inputs);
