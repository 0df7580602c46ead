// Mirrors shaders/include/pbr.glsl.
#pragma once

#include "render/raster/shading/iridescence.h"
#include "render/raster/shading/material.h"

static const float MIN_ROUGHNESS = 0.045F, DIELECTRIC_F0 = 0.04F, MAX_SLOPE = 2;

// In one channel, the light of a specular lobe is F0 * `scaled` + `bias`.
typedef struct Gloss {
  Floats scaled, bias;
} Gloss;

LEPIDA_INLINE Floats cubic(Floats t, float first, float second, float third) {
  return t * (first + t * (second + t * third));
}

LEPIDA_INLINE Gloss lobe_albedo(Floats facing, Floats roughness) {
  const Floats alpha = square(roughness);
  const Floats t = alpha / (alpha + facing);
  const Floats weight = schlick_weight(facing);
  const Floats lost = cubic(t, 0.3568F, 1.5823F, -1.2126F) +
                      cubic(t, -4.6317F, 6.6694F, -6.0966F) * roughness +
                      cubic(t, 10.0344F, -17.535F, 13.8974F) * alpha;
  const Floats albedo = 1 - (1 - t) * lost;
  const Floats fitted = cubic(t, 0.353F, 2.5598F, -3.3877F) * weight +
                        cubic(t, -5.679F, 6.0457F, -0.5646F) * weight * roughness +
                        cubic(t, 0.5735F, -2.007F, 2.1358F) * square(1 - facing);
  const Floats bias = min_floats(at_least((1 - t) * weight + fitted, 0), albedo);
  return (Gloss){albedo - bias, bias};
}

LEPIDA_INLINE void add_highlight(Gloss sums[3], Vectors normal, Vectors to_eye, Floats facing,
                                 Floats alpha_squared, Vectors to_light, Color color) {
  const Floats lit = at_least(dot_vectors(normal, to_light), 0);
  const Vectors halfway = normalize_or_zero(add_vectors(to_eye, to_light));
  const Vectors off_peak = cross_vectors(normal, halfway);
  const Floats spread = mix_to_one(alpha_squared, dot_vectors(off_peak, off_peak));
  const Floats masking = lit * sqrt_floats(mix_to_one(alpha_squared, square(facing))) +
                         facing * sqrt_floats(mix_to_one(alpha_squared, square(lit)));
  const Floats lobe = 0.5F * lit * alpha_squared / (square(spread) * masking);
  const Floats weight = schlick_weight(clamp_floats(dot_vectors(to_eye, halfway), 0, 1));
  FOR_CHANNELS(c) {
    sums[c].scaled += color.of[c] * (lobe * (1 - weight));
    sums[c].bias += color.of[c] * (lobe * weight);
  }
}

LEPIDA_INLINE Floats multiple_scattering(Floats f0, Gloss albedo) {
  return 1 + f0 * (1 / (albedo.scaled + albedo.bias) - 1);
}

// In one channel.
typedef struct Layers {
  Floats diffuse, transmitted, metal_scaled;
  Floats scaled, bias;
  Floats behind_metal;
} Layers;

// For channel `c`. `film` is only for an iridescent material.
LEPIDA_INLINE Layers layers_of(const Uniforms *u, const Material *material, int c, const Film *film,
                               Gloss albedo) {
  const Floats base = clamp_floats(material->base.of[c], 1e-4F, 1);
  const Floats metal_base =
      at_most(base * ((material->metallic + 1e-3F) / (material->metal_area + 1e-3F)), 1);
  Floats dielectric = floats_of(DIELECTRIC_F0);
  Floats metal = metal_base;
  Floats slope = floats_of(1);
  Floats offset = floats_of(0);
  if (film) {
    dielectric = mix(dielectric, coated_f0(film, c, dielectric), material->iridescence);
    metal = mix(metal, coated_f0(film, c, metal), material->iridescence);
    slope = at_most(metal / metal_base, MAX_SLOPE);
    offset = metal - slope * metal_base;
  }
  const Floats dielectric_gain = multiple_scattering(dielectric, albedo);
  const Floats metal_gain = multiple_scattering(metal, albedo);
  const Floats entering = 1 - dielectric_gain * (dielectric * albedo.scaled + albedo.bias);

  Layers layers = {
      .diffuse = (1 - material->metallic) * entering,
      .transmitted = (1 - material->metallic) * entering,
      .metal_scaled = material->metallic * metal_gain * slope,
      .scaled = mix(dielectric_gain * dielectric, metal_gain * offset, material->metal_area),
      .bias = mix(dielectric_gain, metal_gain, material->metal_area),
  };
  if (has_two_layers(u->features)) {
    const Floats far = clamp_floats(material->far_base.of[c], 1e-4F, 1);
    layers.transmitted *= mix_to_one(sqrt_floats(far / base), material->far_metallic);
    layers.behind_metal = material->metal_area * (1 - material->far_metallic) * far * (1 - base);
  }
  return layers;
}

// Sets channel `c` of the light.
LEPIDA_INLINE void respond(const Layers *layers, Floats front, Floats behind, Gloss gloss, int c,
                           Light *light) {
  light->diffuse.of[c] =
      layers->diffuse * front + layers->metal_scaled * gloss.scaled + layers->transmitted * behind;
  light->specular.of[c] = layers->scaled * gloss.scaled + layers->bias * gloss.bias;
}
