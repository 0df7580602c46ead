// Resources that are slow to make from a script's own, such as the mesh of a butterfly's picture.
// Each is kept for as long as the script keeps all of its sources, so a renderer need not upload it
// again.
#pragma once

#include "animation/list.h"

typedef struct LepidaDerived {
  LepidaKey key;
  LepidaResource *resource;
  int source_count;
  LepidaResource *sources[LEPIDA_MAX_ASSET_CHOICES];
  bool holds_sources; // the resource has one reference of its own to each source, as a choice has
} LepidaDerived;

// Starts zeroed.
typedef struct LepidaDerivedCache {
  LepidaDerived *entries;
  size_t count;
} LepidaDerivedCache;

// Returns the resource with this key, or NULL.
void *lepida_derived_find(const LepidaDerivedCache *cache, LepidaKey key);

// Retains the resource and its sources.
bool lepida_derived_add(LepidaDerivedCache *cache, const LepidaDerived *entry, LepidaError *error);

// Evicts the entries of which only caches hold a source.
void lepida_derived_sweep(LepidaDerivedCache *cache);
void lepida_derived_free(LepidaDerivedCache *cache);
