// Finds what stands for each resource of a save, so that a script's handles stay valid after a
// restore. In order of preference, a saved record is:
// 1. the very record, if this is the scene's latest save (see pins.h);
// 2. the record of the same origin in the same place of a record that is already matched;
// 3. any other of the same origin in the scene, or that the host holds;
// 4. a new one.
// An asset is the one in the same place, unless that option was edited; or any with its
// fingerprint.
#pragma once

#include "scene/save/saved_resources.h"
#include "scene/scene.h"

// What a restore may draw on besides the scene.
typedef struct LepidaHeld {
  LepidaEngine *engine;
  LepidaResource *const *resources; // that the host holds
  size_t count;
} LepidaHeld;

typedef struct LepidaCandidate {
  LepidaResource *resource;
  uint64_t content; // of an asset; 0 until it is needed
} LepidaCandidate;

typedef struct LepidaMatcher {
  LepidaSavedResources *resources;
  LepidaScene *scene;
  LepidaHeld held;
  bool ignores_origins; // the save is from another release, whose presets may differ
  bool lacks_asset;     // that is why it failed
  LepidaHashMap taken;  // the serials of the records that are matched, or in another scene
  LepidaHashMap listed; // the serials of the candidates
  LepidaCandidate *candidates;
  size_t candidate_count;
  size_t *pending; // the indices of matched records whose options are yet to be matched
  size_t pending_count;
} LepidaMatcher;

// Matches the scene itself and its pins.
void lepida_matcher_begin(LepidaMatcher *matcher);

// Returns whether the record could stand for the saved one.
bool lepida_matcher_fits(const LepidaMatcher *matcher, const LepidaSaved *saved,
                         const LepidaRecord *record);

// Matches the two if they fit and neither is matched yet.
void lepida_matcher_try(LepidaMatcher *matcher, LepidaSaved *saved, const LepidaRecord *record);

// Afterwards every record and asset has its `resource`, unless the archive has failed.
void lepida_matcher_finish(LepidaMatcher *matcher);
void lepida_matcher_free(LepidaMatcher *matcher);
