// The butterfly preset: a swarm with its models, material and flight, from a few options.
#pragma once

#include "scene/engine.h"
#include "scene/presets/species.h"

#define LEPIDA_BUTTERFLIES "presets.butterflies"

// The option whose value is a list of LepidaPresetSpecies. If it is empty, all four are used.
enum { LEPIDA_BUTTERFLIES_SPECIES };

// Returns the schema of the preset's options: its own, and then all those of a swarm.
// It lasts as long as the engine.
const LepidaSchema *lepida_butterflies_schema(LepidaEngine *engine, LepidaError *error);

// Returns a swarm. `options` is a record of that schema, whose species have been checked.
LepidaRecord *lepida_butterflies_new(LepidaEngine *engine, const LepidaRecord *options,
                                     LepidaError *error);
