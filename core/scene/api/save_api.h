// What a binding calls to save a scene and to restore it. Both fail inside a callback.
#pragma once

#include "scene/scene.h"

// Syncs the scene, and gives all its state as bytes, which the caller frees with `lepida_free`.
bool lepida_engine_save(LepidaEngine *engine, LepidaScene *scene, uint8_t **bytes, size_t *size,
                        LepidaError *error);

// Takes such bytes in a scene that the same script built. A failure changes nothing.
// `held` lists what the host holds, and may be NULL. The nodes, materials, meshes and textures that
// the save needs and the scene lacks are looked for there.
bool lepida_engine_restore(LepidaEngine *engine, LepidaScene *scene, const void *bytes, size_t size,
                           LepidaResource *const *held, size_t held_count, LepidaError *error);
