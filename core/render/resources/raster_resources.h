// Prepares the native rasteriser for a frame, with the textures that carry its image to GL.
#pragma once

#include "gpu/gpu.h"
#include "render/raster/raster.h"

// Starts zeroed.
typedef struct LepidaRasterResources {
  LepidaRaster cpu;
  LepidaFloor floor; // only in a tiled image, or a direct one with one sample
  // The image is copied straight into the target's attachments. Otherwise it is copied to these
  // two textures, which have a layer for each sample, and a pass merges them with the target.
  bool is_direct;
  LepidaGpuTexture colors, depths;
  LepidaGpuTextureDesc desc; // of `colors`
  // Or else it is written to this buffer, and joins the target's samples as they are resolved.
  bool is_tiled;
  LepidaGpuBuffer tiled;
  LepidaScreenTiles tiles;
  LepidaGpuTexture contents; // of the tiles, in its red bytes; the screen owns it
} LepidaRasterResources;

static inline size_t lepida_tiled_bytes(const LepidaScreenTiles *tiles) {
  return (size_t)tiles->columns * (size_t)tiles->rows * 2 * LEPIDA_TILE_SAMPLES * sizeof(uint32_t);
}

// `tables` has an item for each draw item.
bool lepida_raster_resources_prepare(LepidaRasterResources *raster, const LepidaFrame *frame,
                                     const LepidaPoseTables *tables, LepidaError *error);

void lepida_raster_resources_free(LepidaRasterResources *raster, bool delete_gpu_objects);
