// Writes all of a scene's state as bytes. restore.h reads them.
#pragma once

#include "scene/scene.h"

// The scene must be synced. The caller frees the bytes with `lepida_free`.
bool lepida_scene_save(LepidaScene *scene, uint8_t **bytes, size_t *size, LepidaError *error);
