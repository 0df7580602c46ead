// Fits a sun's shadow map to the region in which a caster can shadow something in view.
#pragma once

#include "render/plan/lighting.h"
#include "render/plan/view.h"

// Boxes in world space.
typedef struct LepidaShadowBounds {
  LepidaBox casters, receivers; // both without the floor
  // The largest flat caster. It cannot shadow itself, so a wide floor need not fill the map.
  LepidaBox floor;
  bool floor_receives;
} LepidaShadowBounds;

// Returns the view of a map of `size` texels a side. If no shadow can show, it culls everything.
// - `to_sun` is the sun's `to_light` uniform.
// - `max_penumbra` gets the radius of the widest penumbra for which the map has all the casters.
LepidaView lepida_shadow_fit(const LepidaShadowBounds *bounds, const LepidaView *camera,
                             vec4s to_sun, int size, float *max_penumbra);

// The values of the shader feature SOFT_SHADOWS.
typedef enum LepidaShadowSoftness {
  LEPIDA_SHADOWS_HARD,
  LEPIDA_SHADOWS_NARROW_SUN,
  LEPIDA_SHADOWS_WIDE_SUN,
} LepidaShadowSoftness;

// Returns what the widest sun of the fitted maps needs.
LepidaShadowSoftness lepida_shadow_softness(const LepidaLighting *lighting);
