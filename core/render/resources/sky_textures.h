// The GPU's copies of a panorama or of the physical sky.
#pragma once

#include "gpu/gpu.h"
#include "render/plan/frame.h"

// The cache owns these.
typedef struct LepidaSkyTextures {
  LepidaGpuTexture map;        // a mip level for each roughness
  LepidaGpuTexture background; // the whole panorama, or the daylight's view
  LepidaGpuTexture clouds;     // noise, once a sky has had clouds
} LepidaSkyTextures;

// Finds or fills the textures of the frame's environment, if it has one, and binds the map.
bool lepida_sky_textures_upload(LepidaSkyTextures *textures, const LepidaFrame *frame,
                                LepidaError *error);

// The height of a panorama's background. Few screens have the pixels to show more.
static inline int lepida_panorama_background_rows(const LepidaTexture *panorama) {
  return LEPIDA_MIN(panorama->height, 4096);
}
