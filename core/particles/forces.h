// Forces, and the field of accelerations that a list of them makes at one moment.
#pragma once

#include "properties/record.h"

enum { LEPIDA_MAX_FORCES = 16, LEPIDA_MAX_OCTAVES = 4, LEPIDA_WAVES_PER_OCTAVE = 4 };

// Ends with NULL.
extern const LepidaSchema *const lepida_force_schemas[];

// push * sin(2 pi (wave . position + phase)). The push is across the wave, so the field is a curl:
// it has no sources or sinks, and stirs particles without bunching them.
typedef struct LepidaWave {
  vec3s wave, push;
  float phase;
} LepidaWave;

typedef struct LepidaOctave {
  LepidaWave waves[LEPIDA_WAVES_PER_OCTAVE];
} LepidaOctave;

// Pulls towards a line through `position`, and swirls around it. With no axis, the line is a point.
typedef struct LepidaWell {
  vec3s position, axis;
  float swirl, pull, radius;
} LepidaWell;

typedef struct LepidaField {
  bool is_empty;
  vec3s uniform;
  double drag;
  int octave_count, well_count;
  LepidaOctave octaves[LEPIDA_MAX_FORCES * LEPIDA_MAX_OCTAVES];
  LepidaWell wells[LEPIDA_MAX_FORCES];
} LepidaField;

// `forces` may be NULL. `key` is the scene's, so that swarms which share a noise share its wind.
void lepida_field_build(const LepidaList *forces, double time, LepidaKey key, LepidaField *field);
