// The state that all scenes of one host share. A binding keeps one, as Lua does for each state.
#pragma once

#include "os/workers.h"
#include "properties/record.h"
#include "scene/derived_cache.h"

typedef struct LepidaEngine {
  LepidaWorkers *workers;             // NULL until it is configured
  struct LepidaScene *callback_scene; // the scene whose callback is running, or NULL
  bool in_birth_function;
  LepidaList *shared; // a map of immutable resources that are slow to make, or NULL
  LepidaDerivedCache derived;
  LepidaRecord *pick_display; // see platform/picking.h; NULL until it is needed
} LepidaEngine;

extern const LepidaSchema lepida_configure_schema;

// Replaces the worker pool. `options` is a record of that schema, or NULL for the defaults.
bool lepida_engine_configure(LepidaEngine *engine, const LepidaRecord *options, LepidaError *error);

// Frees what the engine holds, and leaves it as it was before it was configured.
void lepida_engine_free(LepidaEngine *engine);

// Returns the resource that the engine keeps under a key, or NULL.
void *lepida_engine_shared(const LepidaEngine *engine, const char *key);

// Retains a resource under a new key, until the engine is freed.
bool lepida_engine_share(LepidaEngine *engine, const char *key, const void *resource,
                         LepidaError *error);

// Fails inside a birth function, which runs in the middle of a step. Call it before changing a
// scene or reading its simulated state.
bool lepida_engine_check_reentry(const LepidaEngine *engine, LepidaError *error);

// Fails if a binding may not let go of the resource now, as the call that is running a callback may
// be using it.
bool lepida_engine_check_release(const LepidaEngine *engine, const LepidaResource *resource,
                                 LepidaError *error);
