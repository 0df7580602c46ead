#include "scene/presets/species.h"

#include "base/suggest.h"

static const LepidaProperty properties[] = {
    [LEPIDA_SPECIES_TEXTURE] = {"texture", LEPIDA_IS_RESOURCE("texture"),
                                .help = "From above, head at the top. Its alpha is the outline."},
    [LEPIDA_SPECIES_BACK_TEXTURE] = {"back_texture", LEPIDA_IS_RESOURCE("texture"),
                                     .help = "The underside. Defaults to `texture`."},
    [LEPIDA_SPECIES_SPAN] = {"span", LEPIDA_IS_NUMBER(1),
                             .help = "The picture's width, relative to a monarch's wingspan."},
    [LEPIDA_SPECIES_BEAT] = {"beat", LEPIDA_IS_NUMBER(10), .help = "Real wingbeats per second."},
    [LEPIDA_SPECIES_GLIDE_TIME] = {"glide_time", LEPIDA_IS_NONNEGATIVE(0.5),
                                   .help = "Mean seconds of a glide."},
};

static const LepidaSchema schema = {
    LEPIDA_SCHEMA("species", "species", properties), .help = "A kind of butterfly.",
    .extra_size = sizeof(LepidaPresetSpecies) - sizeof(LepidaRecord)};

const LepidaProperty lepida_species_property = {"species", LEPIDA_IS_GROUP(&schema)};

static const struct {
  const char *name;
  double span, beat, glide_time;
} builtins[] = {
    {"monarch", 1, 10, 0.7},
    {"blue_morpho", 1.3, 7, 0.6},
    {"swallowtail", 1.1, 9, 0.5},
    {"cabbage_white", 0.65, 13, 0.1},
};

LepidaPresetSpecies *lepida_species_named(const char *name, LepidaError *error) {
  LepidaSuggestion suggestion = {.unknown = name};
  size_t i = 0;
  for (; i < LEPIDA_COUNT(builtins) && strcmp(builtins[i].name, name) != 0; i++) {
    lepida_suggestion_consider(&suggestion, builtins[i].name);
  }
  if (i == LEPIDA_COUNT(builtins)) {
    lepida_error_set(error, "unknown species '%s'%s", name, lepida_suggestion_hint(&suggestion));
    return NULL;
  }
  LepidaPresetSpecies *species = (LepidaPresetSpecies *)lepida_record_new(&schema, error);
  if (species) {
    species->name = builtins[i].name;
    LepidaValue *values = species->record.values;
    values[LEPIDA_SPECIES_SPAN] = lepida_value_number(builtins[i].span);
    values[LEPIDA_SPECIES_BEAT] = lepida_value_number(builtins[i].beat);
    values[LEPIDA_SPECIES_GLIDE_TIME] = lepida_value_number(builtins[i].glide_time);
  }
  return species;
}

bool lepida_species_check(const LepidaPresetSpecies *species, LepidaError *error) {
  for (int i = LEPIDA_SPECIES_SPAN; i <= LEPIDA_SPECIES_BEAT; i++) {
    if (species->record.values[i].components[0] <= 0) {
      return lepida_fail(error, ".%s must be a number above 0", properties[i].name);
    }
  }
  return species->name || lepida_record_has(&species->record, LEPIDA_SPECIES_TEXTURE) ||
         lepida_fail(error, " needs a name or a texture");
}

bool lepida_species_type_error(const char *actual, LepidaError *error) {
  return lepida_fail(error, " must be a name or a table with a texture, not %s", actual);
}
