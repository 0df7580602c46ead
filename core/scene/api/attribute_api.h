// What a binding calls to read one particle, or to read or write one attribute of all particles.
// The swarm must be synced.
#pragma once

#include "particles/attribute_read.h"
#include "particles/behaviors/behavior_outputs.h"
#include "scene/api/swarm_api.h"

// The swarm's behaviours supply more attributes: see particles/behaviors/behavior_outputs.h.
typedef struct LepidaParticle {
  LepidaValue attributes[LEPIDA_ATTRIBUTE_COUNT];
  LepidaValue custom[LEPIDA_MAX_CUSTOM]; // by the swarm's slots; none where it has no value
  const void *mesh, *texture, *collider; // borrowed, or NULL
} LepidaParticle;

bool lepida_swarm_get(const LepidaSwarm *swarm, size_t row, LepidaWorkers *workers,
                      LepidaParticle *particle, LepidaError *error);

// An attribute found by its name, such as "size" or "custom.phase".
typedef struct LepidaAttribute {
  const char *name;
  const char *custom; // the name after "custom.", or NULL
  int index;          // reading: a custom slot or LEPIDA_ATTRIBUTE_*; writing: a `set` option
  int width;          // reading: numbers per particle
  const LepidaProperty *property; // writing: the type and limits of one value
  // Reading: the behaviour's output, or NULL. If that has `choices`, the numbers index them.
  const LepidaBehaviorOutput *output;
  bool is_active; // if not, the behaviour has yet to take a step, and the output is 0
} LepidaAttribute;

bool lepida_attribute_find_readable(const LepidaSwarm *swarm, const char *name,
                                    LepidaAttribute *attribute, LepidaError *error);
bool lepida_attribute_find_writable(const char *name, LepidaAttribute *attribute,
                                    LepidaError *error);

// Writes `width` numbers for each live particle, in order of id. Missing custom data is NaN.
bool lepida_swarm_get_all(const LepidaSwarm *swarm, const LepidaAttribute *attribute,
                          LepidaWorkers *workers, double *numbers, LepidaError *error);

// Returns an array of `length` numbers to fill in. Fails unless that is one value per particle.
LepidaAttributeArray *lepida_swarm_new_array(const LepidaSwarm *swarm,
                                             const LepidaAttribute *attribute, size_t length,
                                             LepidaError *error);

// Gives each live particle its value from `array`, or if that is NULL, gives them all `value`.
bool lepida_swarm_set_all(LepidaSwarm *swarm, const LepidaAttribute *attribute,
                          const LepidaAttributeArray *array, LepidaValue value,
                          LepidaWorkers *workers, LepidaError *error);
