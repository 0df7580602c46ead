// Reads the per-instance inputs of a renderable's effects: custom data, clocks, age and velocity.
#pragma once

#include "particles/appearance/effect_sources.h"
#include "render/shading/instance_layout.h"
#include "scene/renderable.h"

typedef struct LepidaInputReader {
  const LepidaRenderable *renderable;
  LepidaSimd simd;
  LepidaInstanceLayout layout;
  float defaults[4 * LEPIDA_MAX_INSTANCE_TEXELS]; // by offset in the instance
  LepidaEffectSources sources[LEPIDA_MAX_EFFECTS];
} LepidaInputReader;

void lepida_input_reader_init(LepidaInputReader *reader, const LepidaRenderable *renderable,
                              bool has_extra_texel, LepidaSimd simd);

// Returns false if every particle has the field's default. `field` is one of the reader's layout.
bool lepida_input_may_vary(const LepidaInputReader *reader, const LepidaInstanceField *field);

// Writes one component of a field of a swarm's rows to every `stride`th float of `target`. Only the
// velocity is read from `poses`, in which the rows begin at `first_pose`.
void lepida_input_read(const LepidaInputReader *reader, const LepidaInstanceField *field,
                       int component, LepidaBlock rows, const LepidaPoses *poses, size_t first_pose,
                       float *target, size_t stride);
