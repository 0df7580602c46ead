// Restores a scene from the bytes of a save, which are not trusted. All that can fail comes first,
// and is undone if it does: matching resources, assigning options, and reading each node's state.
#pragma once

#include "scene/save/matching.h"

// An ordinary scene may lack what its own callbacks make. It then seeks, so that they run.
bool lepida_scene_restore(LepidaScene *scene, const void *bytes, size_t size, LepidaHeld held,
                          LepidaError *error);
