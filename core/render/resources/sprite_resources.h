// Prepares a frame's layers of sprites, with what carries their colours to GL.
#pragma once

#include "render/raster/blend/sprites.h"
#include "render/resources/program_cache.h"

// Starts zeroed.
typedef struct LepidaSpriteResources {
  LepidaSprites cpu;
  LepidaGpuTexture colors; // one sample of every pixel
  int width, height;
  LepidaGpuProgram merge;
} LepidaSpriteResources;

// `tables` has an item for each draw item.
bool lepida_sprite_resources_prepare(LepidaSpriteResources *sprites, const LepidaFrame *frame,
                                     const LepidaPoseTables *tables, LepidaError *error);

void lepida_sprite_resources_free(LepidaSpriteResources *sprites, bool delete_gpu_objects);
