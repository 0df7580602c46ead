// Finds the callback that stands for each one in a save, and plans the scene's new list of them.
#pragma once

#include "scene/save/saved_resources.h"
#include "scene/save/saved_scene.h"

typedef struct LepidaRestoredCallback {
  LepidaSavedCallback saved;
  LepidaCallback *callback; // NULL if none was found
} LepidaRestoredCallback;

typedef struct LepidaRestoredCallbacks {
  LepidaRestoredCallback *items;
  size_t count;
  const LepidaSavedCallback *missing; // that is why it failed; or NULL
  LepidaCallbackEntry *entries;       // for the scene; they hold no references yet
  size_t entry_count;
} LepidaRestoredCallbacks;

// The save's records must be matched. It changes nothing but the scene's reserved room.
void lepida_restored_callbacks_plan(LepidaRestoredCallbacks *restored, LepidaScene *scene,
                                    LepidaSavedResources *resources, uint64_t built);

// It cannot fail.
void lepida_restored_callbacks_commit(LepidaRestoredCallbacks *restored, LepidaScene *scene,
                                      uint64_t built);
void lepida_restored_callbacks_free(LepidaRestoredCallbacks *restored);
