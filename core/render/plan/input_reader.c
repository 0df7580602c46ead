#include "render/plan/input_reader.h"

#include "base/kernel_math.h"
#include "particles/state/custom_data.h"
#include "particles/state/custom_data_kernels.h"

static void prepare_effect(LepidaInputReader *reader, int slot) {
  const LepidaRenderable *renderable = reader->renderable;
  const LepidaDefinition *definition = renderable->stack.definitions[slot];
  const bool is_per_particle =
      renderable->swarm && lepida_effect_uses_custom(renderable->stack.effects[slot]);
  for (int i = 0; i < definition->custom_count; i++) {
    reader->custom_slots[slot][i] =
        is_per_particle ? lepida_custom_find(renderable->swarm, definition->custom[i].name) : -1;
  }
  LepidaEffectInputs inputs;
  lepida_renderable_inputs(renderable, slot, &inputs);
  for (int i = 0; i < reader->layout.field_count; i++) {
    const LepidaInstanceField *field = &reader->layout.fields[i];
    if (field->kind < LEPIDA_FIELD_CUSTOM || field->slot != slot) {
      continue;
    }
    const bool is_clock = field->kind == LEPIDA_FIELD_CLOCK;
    if (is_per_particle && field->width == 1) {
      reader->outputs[i] = lepida_swarm_find_output(
          renderable->swarm, field->name, is_clock ? LEPIDA_OUTPUT_CLOCK : LEPIDA_OUTPUT_CUSTOM);
    }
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
  memset(reader->outputs, 0, (size_t)reader->layout.field_count * sizeof *reader->outputs);
  for (int slot = 0; slot < renderable->stack.count; slot++) {
    prepare_effect(reader, slot);
  }
}

static const LepidaTerms *rate_of(const LepidaInputReader *reader,
                                  const LepidaInstanceField *clock) {
  return &reader->renderable->stack.definitions[clock->slot]->clocks[clock->index].rate;
}

// Returns the swarm's slot for a term of a clock's rate, or -1.
static int slot_of(const LepidaInputReader *reader, const LepidaInstanceField *clock,
                   const LepidaTerm *term) {
  return term->source == LEPIDA_TERM_CUSTOM ? reader->custom_slots[clock->slot][term->index] : -1;
}

bool lepida_input_may_vary(const LepidaInputReader *reader, const LepidaInstanceField *field) {
  if (field->kind < LEPIDA_FIELD_CUSTOM || reader->outputs[field - reader->layout.fields]) {
    return true;
  }
  if (field->kind == LEPIDA_FIELD_CUSTOM) {
    return reader->custom_slots[field->slot][field->index] >= 0;
  }
  const LepidaTerms *rate = rate_of(reader, field);
  bool may_vary = false;
  for (int i = 0; i < rate->count; i++) {
    may_vary |= slot_of(reader, field, &rate->terms[i]) >= 0;
  }
  return may_vary;
}

static void read_clock(const LepidaInputReader *reader, const LepidaInstanceField *field,
                       LepidaBlock rows, float *target, size_t stride) {
  const LepidaRenderable *renderable = reader->renderable;
  const LepidaDefinition *definition = renderable->stack.definitions[field->slot];
  const LepidaTerms *rate = rate_of(reader, field);
  double clocks[LEPIDA_BLOCK];
  for (size_t i = 0; i < rows.count; i++) {
    clocks[i] = reader->defaults[field->offset];
  }
  for (const LepidaTerm *term = rate->terms; term < rate->terms + rate->count; term++) {
    const int slot = slot_of(reader, field, term);
    if (slot >= 0) {
      const double default_value = definition->custom[term->index].default_value.components[0];
      lepida_custom_add_integrals(renderable->swarm, slot, rows, default_value, reader->simd,
                                  clocks);
    }
  }
  lepida_custom_kernels(reader->simd)->wrap_angles(clocks, rows.count, target, stride);
}

void lepida_input_read(const LepidaInputReader *reader, const LepidaInstanceField *field,
                       int component, LepidaBlock rows, const LepidaPoses *poses, size_t first_pose,
                       float *target, size_t stride) {
  const LepidaRenderable *renderable = reader->renderable;
  const LepidaBehaviorOutput *output = reader->outputs[field - reader->layout.fields];
  if (output) {
    output->read(renderable->swarm, rows, target, stride);
  } else if (field->kind == LEPIDA_FIELD_CLOCK) {
    read_clock(reader, field, rows, target, stride);
  } else if (field->kind == LEPIDA_FIELD_CUSTOM) {
    lepida_custom_read_component(renderable->swarm, reader->custom_slots[field->slot][field->index],
                                 component, rows, reader->defaults[field->offset + component],
                                 target, stride);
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
