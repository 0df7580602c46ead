#include "assets/butterfly/individual.h"

#include "base/kernel_math.h"

enum { SWEEP, ARCH, STRETCH, BALANCE, BULGE, FLARE, HUE, SATURATION, BOLDNESS, SPOTS };

static float either_way(LepidaKey key, uint64_t n) {
  return 2 * lepida_random_float(key, n) - 1;
}

LepidaIndividual lepida_individual_pick(const LepidaSpecies *species, int64_t seed) {
  if (seed == 0) {
    return (LepidaIndividual){.is_typical = true};
  }
  const LepidaKey key = lepida_key(0, (uint64_t)seed);
  return (LepidaIndividual){
      .key = key,
      // With all at their limits, the tip of the swallowtail's tail is still inside the square.
      .warp = {.sweep = 0.05F * either_way(key, SWEEP),
               .arch = 0.08F * either_way(key, ARCH),
               .stretch = 0.09F * either_way(key, STRETCH),
               .balance = 0.05F * either_way(key, BALANCE),
               .bulge = 0.12F * either_way(key, BULGE),
               .flare = 0.2F * either_way(key, FLARE)},
      .hue = species->hue_leeway / 360 * either_way(key, HUE),
      .saturation = species->saturation_leeway * either_way(key, SATURATION),
      .boldness = either_way(key, BOLDNESS),
  };
}

// Turns and scales the colour about the grey axis, so that blacks and whites stay as they are.
static uint32_t tinted(const LepidaIndividual *individual, uint32_t color) {
  const float rgb[3] = {color >> 24, color >> 16 & 255, color >> 8 & 255};
  const float grey = (rgb[0] + rgb[1] + rgb[2]) / 3;
  const float cosine = lepida_cosine(individual->hue);
  const float sine = lepida_sine(individual->hue);
  uint32_t result = color & 255;
  for (int channel = 0; channel < 3; channel++) {
    const float across = (rgb[(channel + 2) % 3] - rgb[(channel + 1) % 3]) / sqrtf(3);
    const float chroma = (rgb[channel] - grey) * cosine + across * sine;
    const float value = grey + chroma * (1 + individual->saturation);
    result |= (uint32_t)lrintf(LEPIDA_CLAMP(value, 0, 255)) << (24 - 8 * channel);
  }
  return result;
}

LepidaPaint lepida_individual_paint(const LepidaIndividual *individual, LepidaPaint paint) {
  if (individual->is_typical) {
    return paint;
  }
  const LepidaKnot centre = lepida_warp_knot(&individual->warp, (LepidaKnot){paint.x, paint.y, 0});
  paint.x = centre.x;
  paint.y = centre.y;
  paint.color = tinted(individual, paint.color);
  paint.far_color = tinted(individual, paint.far_color);
  return paint;
}

float lepida_individual_spot(const LepidaIndividual *individual, float x, float y) {
  if (individual->is_typical) {
    return 0;
  }
  const LepidaKey column = lepida_key(lepida_key(individual->key, SPOTS), (uint64_t)lrintf(x));
  return lepida_mix(individual->boldness, either_way(column, (uint64_t)lrintf(y)), 0.4);
}
