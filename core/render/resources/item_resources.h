// Finds or creates the programs, textures and LODs that a draw item is drawn with.
#pragma once

#include "render/resources/mesh_cache.h"
#include "render/resources/program_cache.h"

// What the item does not use is zero.
typedef struct LepidaItemResources {
  const LepidaProgram *programs[2][LEPIDA_PATH_COUNT]; // for the camera, and for shadow maps
  LepidaGpuTexture textures[LEPIDA_UNIT_COUNT];        // by texture unit
  LepidaGpuTexture splat_texture;                      // the material's, if it is prefiltered
  const LepidaCachedLod *lods[LEPIDA_MAX_LOD_BANDS];   // by band
  const LepidaCachedLod *edges[LEPIDA_MAX_LOD_BANDS];  // for a wireframe that is drawn as lines
} LepidaItemResources;

bool lepida_item_resources(const LepidaFrame *frame, const LepidaDrawItem *item,
                           LepidaItemResources *resources, LepidaError *error);

// The same for reading vertices back. It gives one program, and one LOD as band 0.
bool lepida_item_capture_resources(const LepidaFrame *frame, const LepidaDrawItem *item,
                                   const LepidaShaders *shaders, int level,
                                   LepidaItemResources *resources, LepidaError *error);
