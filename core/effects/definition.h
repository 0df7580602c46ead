// The definition of a kind of effect, built in or made by `effect.define`. It has one or two hooks,
// which are GLSL functions that the renderer's shaders call, and three kinds of input to them:
// - A uniform is an option of the effect. An effect is a record whose properties are the uniforms.
// - Custom data is a per-instance value, found by name in the object's or particle's `custom`.
// - A clock is a phase in radians. It integrates a rate, so it does not jump when the rate changes.
#pragma once

#include "assets/mesh/mesh.h"
#include "effects/source.h"
#include "properties/record.h"

enum {
  LEPIDA_MAX_UNIFORMS = 32,
  LEPIDA_MAX_EFFECT_CUSTOM = 16,
  LEPIDA_MAX_CLOCKS = 8,
  LEPIDA_MAX_INPUTS = LEPIDA_MAX_UNIFORMS + LEPIDA_MAX_EFFECT_CUSTOM + LEPIDA_MAX_CLOCKS,
  LEPIDA_MAX_TERMS = 8,
  LEPIDA_MAX_CHOICES = 16, // names of an enum uniform
};

// The vertex hook is `deform`, and the fragment hook is `shade`.
typedef enum LepidaHook { LEPIDA_HOOK_VERTEX, LEPIDA_HOOK_FRAGMENT, LEPIDA_HOOK_COUNT } LepidaHook;

// One operand of a sum (a clock's rate) or of a product (the reach).
typedef struct LepidaTerm {
  enum { LEPIDA_TERM_CONSTANT, LEPIDA_TERM_UNIFORM, LEPIDA_TERM_CUSTOM } source;
  int index; // of the uniform or the custom input
  double constant;
} LepidaTerm;

typedef struct LepidaTerms {
  int count;
  LepidaTerm terms[LEPIDA_MAX_TERMS];
} LepidaTerms;

typedef struct LepidaClock {
  const char *name;
  LepidaTerms rate;  // summed, in radians per second
  bool per_instance; // at least one term is custom data
} LepidaClock;

typedef struct LepidaCustomInput {
  const char *name;
  LepidaValue default_value; // for an instance that has no value under this name
  bool in_glsl;              // false if only clocks and the reach read it
} LepidaCustomInput;

// The values of an effect's inputs for one instance at one time, indexed as in the definition.
typedef struct LepidaEffectInputs {
  double uniforms[LEPIDA_MAX_UNIFORMS][4];
  double custom[LEPIDA_MAX_EFFECT_CUSTOM][4];
  double clocks[LEPIDA_MAX_CLOCKS];
  LepidaWingAxes wing_axes; // of the node's first mesh
} LepidaEffectInputs;

// The C version of a built-in's vertex hook, for the simulation, which has no GPU. The reaches of
// stacked effects are added up. So wherever earlier effects have moved a vertex, `deform` must add
// at most `reach` to its distance from its rest position.
typedef struct LepidaCpuEffect {
  double (*reach)(const LepidaEffectInputs *inputs, const LepidaMesh *mesh);
  void (*deform)(const LepidaEffectInputs *inputs, LepidaVertex *vertex);
  // Optional, where it is less than the reach: the most that the effect by itself adds to a
  // vertex's distance from the origin, given one instance's inputs.
  double (*growth)(const LepidaEffectInputs *inputs, const LepidaMesh *mesh);
} LepidaCpuEffect;

typedef struct LepidaDefinition {
  LepidaResource resource;
  LepidaSchema schema; // of the effects; its properties are `uniforms`
  const char *name;

  LepidaProperty uniforms[LEPIDA_MAX_UNIFORMS];
  const char *choices[LEPIDA_MAX_UNIFORMS][LEPIDA_MAX_CHOICES + 1];
  int use_custom_index; // of the uniform "use_custom_data", or -1
  LepidaCustomInput custom[LEPIDA_MAX_EFFECT_CUSTOM];
  LepidaClock clocks[LEPIDA_MAX_CLOCKS];
  int custom_count, clock_count;

  LepidaTerms reach; // their product bounds the displacement of a vertex; empty means unbounded
  bool has_crease;
  float crease; // the texture coordinate u along which the mesh is split, so that it can fold
  LepidaSource hooks[LEPIDA_HOOK_COUNT]; // `glsl` is NULL for a hook that the effect lacks
  bool reads_age, reads_velocity, reads_time;
  const LepidaCpuEffect *cpu; // NULL for a user's effect

  LepidaString **strings; // owns all the text that the fields above point to
  size_t string_count;
} LepidaDefinition;

extern const LepidaType lepida_definition_type;

// Call these in order to build a definition. They copy all text. It is immutable after `finish`.
LepidaDefinition *lepida_definition_new(const char *name, LepidaError *error);
bool lepida_definition_add_uniform(LepidaDefinition *definition, const LepidaProperty *uniform,
                                   LepidaError *error);
bool lepida_definition_add_custom(LepidaDefinition *definition, const char *name,
                                  LepidaValue default_value, LepidaError *error);
bool lepida_definition_add_clock(LepidaDefinition *definition, const char *name,
                                 const LepidaTerms *rate, LepidaError *error);
bool lepida_definition_set_hook(LepidaDefinition *definition, LepidaHook hook, LepidaSource source,
                                LepidaError *error);
bool lepida_definition_finish(LepidaDefinition *definition, LepidaError *error);

// Appends a term: the uniform or custom input called `name`, or `constant` if `name` is NULL.
bool lepida_definition_add_term(const LepidaDefinition *definition, LepidaTerms *terms,
                                const char *name, double constant, LepidaError *error);

// Writes the names of all uniforms, custom inputs and clocks, in that order, and returns the count.
size_t lepida_definition_input_names(const LepidaDefinition *definition,
                                     const char *names[LEPIDA_MAX_INPUTS]);

static inline const LepidaDefinition *lepida_effect_definition(const LepidaRecord *effect) {
  return (const LepidaDefinition *)lepida_record_schema(effect)->owner;
}

// Returns false if the effect's `use_custom_data` is off, so that all instances get the defaults.
bool lepida_effect_uses_custom(const LepidaRecord *effect);

// Returns the reach: an upper bound on how far the effect moves any vertex of the mesh, for bounds
// and culling. It is infinite if unknown. Custom inputs must be the largest among the instances.
double lepida_effect_reach(const LepidaRecord *effect, const LepidaEffectInputs *inputs,
                           const LepidaMesh *mesh);
