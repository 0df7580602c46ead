#include "scene/derived_cache.h"

void *lepida_derived_find(const LepidaDerivedCache *cache, LepidaKey key) {
  for (size_t i = 0; i < cache->count; i++) {
    if (cache->entries[i].key == key) {
      return cache->entries[i].resource;
    }
  }
  return NULL;
}

bool lepida_derived_add(LepidaDerivedCache *cache, const LepidaDerived *entry, LepidaError *error) {
  lepida_derived_sweep(cache);
  if (!LEPIDA_RESERVE(cache->entries, cache->count + 1, error)) {
    return false;
  }
  cache->entries[cache->count++] = *entry;
  lepida_retain(entry->resource);
  for (int i = 0; i < entry->source_count; i++) {
    lepida_retain(entry->sources[i]);
    entry->sources[i]->cache_references += 1U + entry->holds_sources;
  }
  return true;
}

static void release_entry(const LepidaDerived *entry) {
  for (int i = 0; i < entry->source_count; i++) {
    entry->sources[i]->cache_references -= 1U + entry->holds_sources;
    lepida_release(entry->sources[i]);
  }
  lepida_release(entry->resource);
}

void lepida_derived_sweep(LepidaDerivedCache *cache) {
  for (size_t i = cache->count; i-- > 0;) {
    LepidaDerived *entry = &cache->entries[i];
    bool is_in_use = true;
    for (int j = 0; j < entry->source_count; j++) {
      is_in_use &= entry->sources[j]->references > entry->sources[j]->cache_references;
    }
    if (!is_in_use) {
      release_entry(entry);
      *entry = cache->entries[--cache->count];
    }
  }
}

void lepida_derived_free(LepidaDerivedCache *cache) {
  while (cache->count > 0) {
    release_entry(&cache->entries[--cache->count]);
  }
  lepida_free(cache->entries);
  cache->entries = NULL;
}
