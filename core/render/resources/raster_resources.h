// Prepares the native rasteriser for a frame, with the textures that carry its image to GL.
#pragma once

#include "gpu/gpu.h"
#include "render/raster/raster.h"

// Starts zeroed.
typedef struct LepidaRasterResources {
  LepidaRaster cpu;
  // The image is copied straight into the target's attachments. Otherwise it is copied to these
  // two textures, which have a layer for each sample, and a pass merges them with the target.
  bool is_direct;
  LepidaGpuTexture colors, depths;
  LepidaGpuTextureDesc desc; // of `colors`
} LepidaRasterResources;

// `tables` has an item for each draw item.
bool lepida_raster_resources_prepare(LepidaRasterResources *raster, const LepidaFrame *frame,
                                     const LepidaPoseTables *tables, LepidaError *error);

void lepida_raster_resources_free(LepidaRasterResources *raster, bool delete_gpu_objects);
