// The species that the butterfly preset takes: built-in ones, and a user's own pictures.
#pragma once

#include "properties/record.h"

enum {
  LEPIDA_SPECIES_TEXTURE,
  LEPIDA_SPECIES_BACK_TEXTURE,
  LEPIDA_SPECIES_SPAN,
  LEPIDA_SPECIES_BEAT,
  LEPIDA_SPECIES_GLIDE_TIME,
};

typedef struct LepidaPresetSpecies {
  LepidaRecord record;
  const char *name; // of a built-in one, or NULL
} LepidaPresetSpecies;

// A user's own species, as a table of options.
extern const LepidaProperty lepida_species_property;

LepidaPresetSpecies *lepida_species_named(const char *name, LepidaError *error);

// The messages of these two need the option's name in front, such as "species[2]".
bool lepida_species_check(const LepidaPresetSpecies *species, LepidaError *error);
bool lepida_species_type_error(const char *actual, LepidaError *error);
