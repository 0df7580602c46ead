// Mirrors shaders/include/iridescence.glsl.
#pragma once

#include "render/raster/shading/common.h"

typedef struct Film {
  float amplitude;
  Floats outer, inner;
  Color first, second;
} Film;

LEPIDA_INLINE Floats schlick_weight(Floats cosine) {
  const Floats x = 1 - cosine;
  return square(square(x)) * x;
}

LEPIDA_INLINE Color sensitivity_to_rgb(const Floats waves[4]) {
  const Floats x = 0.8466F * waves[0] + 0.1539F * waves[3];
  return (Color){{3.24045F * x - 1.53714F * waves[1] - 0.49853F * waves[2],
                  -0.96927F * x + 1.87601F * waves[1] + 0.04156F * waves[2],
                  0.05564F * x - 0.20403F * waves[1] + 1.05723F * waves[2]}};
}

LEPIDA_INLINE Film film_at(const Uniforms *u, Floats facing) {
  static const float RADIANS_PER_NM[] = {0.010562F, 0.011280F, 0.013876F, 0.014074F};
  static const float DAMPING[] = {1.7086e-7F, 3.6733e-7F, 2.6104e-7F, 1.7877e-7F};
  const float ior = u->material->film_ior_and_thickness[0];
  const Floats inside = sqrt_floats(at_least(1 - (1 - square(facing)) * (1 / (ior * ior)), 0));
  const Floats path = 2 * ior * u->material->film_ior_and_thickness[1] * inside;
  Floats first[4];
  Floats second[4];
  for (int i = 0; i < 4; i++) {
    const Floats wave = cos_turns(RADIANS_PER_NM[i] / (float)LEPIDA_TAU * path);
    const Floats fade = exp2_floats(-1.442695F * at_most(DAMPING[i] * square(path), 16));
    first[i] = wave * fade;
    second[i] = (2 * square(wave) - 1) * square(square(fade));
  }
  return (Film){(ior - 1) / (ior + 1), schlick_weight(facing), schlick_weight(inside),
                sensitivity_to_rgb(first), sensitivity_to_rgb(second)};
}

// For channel `c`.
LEPIDA_INLINE Floats coated_f0(const Film *film, int c, Floats base_f0) {
  const Floats root = sqrt_floats(base_f0);
  const Floats amplitude = (root - film->amplitude) / (1 - root * film->amplitude);
  const Floats top = mix_to_one(floats_of(film->amplitude * film->amplitude), film->outer);
  const Floats bottom = mix_to_one(square(amplitude), film->inner);
  const Floats round_trip = clamp_floats(top * bottom, 1e-10F, 0.9999F);
  const Floats returned = square(1 - top) * bottom / (1 - round_trip);
  const Floats phase = clamp_floats(-200 * amplitude, -1, 1);
  const Floats fringes =
      phase * sqrt_floats(round_trip) * film->first.of[c] + round_trip * film->second.of[c];
  const Floats reflectance = top + returned + 2 * (returned - (1 - top)) * fringes;
  return clamp_floats((reflectance - film->outer) * (1 / (1 - film->outer)), 0, 1);
}
