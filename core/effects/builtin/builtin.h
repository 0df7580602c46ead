// The built-in effects. Each has its GLSL in shaders/effects/NAME.glsl. This folder has the options
// that a user would pass to `effect.define`, and a C version of the GLSL. A test compares the two.
#pragma once

#include "base/kernel_math.h"
#include "effects/definition.h"

// Each array ends at its first entry without a name.
typedef struct LepidaBuiltin {
  const char *name, *help;
  const char *library; // another file of shaders/effects to put before the effect's own, or NULL
  LepidaProperty uniforms[9];
  LepidaCustomInput custom[8];
  struct {
    const char *name;
    const char *rate[3]; // the inputs whose sum is the rate
  } clocks[3];
  bool has_crease;
  float crease;
  LepidaCpuEffect cpu;
} LepidaBuiltin;

extern const LepidaBuiltin lepida_wobble, lepida_ripple, lepida_flap, lepida_wings;
extern const LepidaBuiltin lepida_twist, lepida_bend, lepida_sway, lepida_noise;
extern const LepidaBuiltin *const lepida_builtins[]; // ends with NULL

// The C version of shaders/effects/wing_uv.glsl.
static inline vec2s lepida_wing_uv(const LepidaWingAxes *axes, const LepidaVertex *vertex) {
  const float u = lepida_wing_coordinate(axes->u, vertex->position);
  const float v = lepida_wing_coordinate(axes->v, vertex->position);
  return axes->up.w > 0 ? (vec2s){{LEPIDA_CLAMP(u, -0.01F, 1.01F), v}} : vertex->uv;
}

LepidaDefinition *lepida_builtin_define(const LepidaBuiltin *builtin, LepidaError *error);
