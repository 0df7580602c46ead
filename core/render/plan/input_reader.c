#include "render/plan/input_reader.h"

static void prepare_effect(LepidaInputReader *reader, int slot) {
  const LepidaRenderable *renderable = reader->renderable;
  reader->sources[slot] = lepida_effect_sources(renderable->swarm, renderable->stack.effects[slot]);
  LepidaEffectInputs inputs;
  lepida_renderable_inputs(renderable, slot, &inputs);
  for (int i = 0; i < reader->layout.field_count; i++) {
    const LepidaInstanceField *field = &reader->layout.fields[i];
    if (field->kind < LEPIDA_FIELD_CUSTOM || field->slot != slot) {
      continue;
    }
    const bool is_clock = field->kind == LEPIDA_FIELD_CLOCK;
    const double *components =
        is_clock ? &inputs.clocks[field->index] : inputs.custom[field->index];
    for (int component = 0; component < field->width; component++) {
      reader->defaults[field->offset + component] = (float)components[component];
    }
  }
}

void lepida_input_reader_init(LepidaInputReader *reader, const LepidaRenderable *renderable,
                              bool has_extra_texel, LepidaSimd simd) {
  reader->simd = simd;
  reader->renderable = renderable;
  lepida_instance_layout(&renderable->stack, has_extra_texel, &reader->layout);
  memset(reader->defaults, 0, (size_t)reader->layout.texels * sizeof(vec4s));
  for (int slot = 0; slot < renderable->stack.count; slot++) {
    prepare_effect(reader, slot);
  }
}

bool lepida_input_may_vary(const LepidaInputReader *reader, const LepidaInstanceField *field) {
  const LepidaEffectSources *sources = &reader->sources[field->slot];
  return field->kind == LEPIDA_FIELD_CLOCK    ? lepida_effect_clock_varies(sources, field->index)
         : field->kind == LEPIDA_FIELD_CUSTOM ? lepida_effect_custom_varies(sources, field->index)
                                              : true;
}

void lepida_input_read(const LepidaInputReader *reader, const LepidaInstanceField *field,
                       int component, LepidaBlock rows, const LepidaPoses *poses, size_t first_pose,
                       float *target, size_t stride) {
  const LepidaRenderable *renderable = reader->renderable;
  const LepidaEffectSources *sources = &reader->sources[field->slot];
  const float default_value = reader->defaults[field->offset + component];
  if (field->kind == LEPIDA_FIELD_CLOCK) {
    lepida_effect_read_clock(sources, field->index, rows, default_value, reader->simd, target,
                             stride);
  } else if (field->kind == LEPIDA_FIELD_CUSTOM) {
    lepida_effect_read_custom(sources, field->index, component, rows, default_value, target,
                              stride);
  } else if (field->kind == LEPIDA_FIELD_AGE) {
    const double *births = &renderable->swarm->columns.birth[rows.first];
    for (size_t i = 0; i < rows.count; i++) {
      target[i * stride] = (float)(renderable->time - births[i]);
    }
  } else {
    for (size_t i = 0; i < rows.count; i++) {
      const vec3s velocity = lepida_pose_vec3(poses->velocity, first_pose + i);
      target[i * stride] = lepida_transform_vector(renderable->transform, velocity).raw[component];
    }
  }
}
