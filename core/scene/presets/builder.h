// Builds a preset's records and values without a check after every call. After a failure each
// function does nothing and returns nil. What they return lasts until the pool is freed.
#pragma once

#include "base/pool.h"
#include "scene/engine.h"

// Start with `ok` true.
typedef struct LepidaBuilder {
  LepidaEngine *engine;
  LepidaError *error;
  bool ok;
  LepidaPool pool;
} LepidaBuilder;

// A list of these ends with a NULL name.
typedef struct LepidaNamedValue {
  const char *name;
  LepidaValue value;
} LepidaNamedValue;

// Takes over the result of a constructor, which has set the builder's error if it is NULL.
LepidaValue lepida_build_keep(LepidaBuilder *builder, void *resource);

// Stores the options that are not nil, as a constructor does.
void lepida_build_fill(LepidaBuilder *builder, LepidaRecord *record,
                       const LepidaNamedValue *options);

// `type` is a name that lepida_engine_find_schema knows.
LepidaValue lepida_build_record(LepidaBuilder *builder, const char *type,
                                const LepidaNamedValue *options);

// The same for a generated mesh or texture.
LepidaValue lepida_build_asset(LepidaBuilder *builder, const char *type,
                               const LepidaNamedValue *options);

// Returns a list, range or choice of nil items, or NULL.
LepidaList *lepida_build_list(LepidaBuilder *builder, const LepidaType *type, size_t count);

// Returns a plain list of `first` and then the items of `rest`, which may be NULL.
LepidaValue lepida_build_prepend(LepidaBuilder *builder, LepidaValue first, const LepidaList *rest);

// Finishes a range or a choice whose items are assigned. `link` may be NULL.
LepidaValue lepida_build_random(LepidaBuilder *builder, LepidaList *list, const char *link);

LepidaValue lepida_build_range(LepidaBuilder *builder, double low, double high);

// Gives a resource to the engine to keep under a key, and returns it.
LepidaValue lepida_build_share(LepidaBuilder *builder, const char *key, LepidaValue value);
