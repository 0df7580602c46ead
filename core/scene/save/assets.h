// The resources that a save refers to but does not always hold: meshes, textures, birth functions
// and effect definitions. It knows each by a fingerprint, and holds only primitives and small
// textures.
#pragma once

#include "base/archive.h"
#include "base/resource.h"

typedef struct LepidaFingerprint {
  uint64_t size, content; // equal assets have equal sizes, which are quicker to compare
} LepidaFingerprint;

bool lepida_is_asset(const LepidaResource *resource);
uint64_t lepida_asset_size(const LepidaResource *asset);
uint64_t lepida_asset_content(const LepidaResource *asset);

// Writes the fingerprint. If `may_be_missing`, a small texture is written too.
void lepida_asset_write(const LepidaResource *asset, bool may_be_missing, LepidaArchive *archive);
LepidaFingerprint lepida_asset_read_fingerprint(LepidaArchive *archive);

// Returns a new asset if the current group holds one, or else NULL.
LepidaResource *lepida_asset_read(LepidaArchive *archive);
