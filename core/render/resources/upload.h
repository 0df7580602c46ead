// The second stage of a frame: it creates and fills the GPU objects that the passes use.
#pragma once

#include "render/resources/depth_reader.h"
#include "render/resources/instance_buffer.h"
#include "render/resources/item_resources.h"
#include "render/resources/raster_resources.h"
#include "render/resources/screen.h"
#include "render/resources/sky_textures.h"
#include "render/resources/sprite_resources.h"
#include "render/resources/target.h"

// Starts zeroed.
typedef struct LepidaResources {
  LepidaTarget target;
  LepidaScreen screen;
  LepidaItemResources *items;                 // one for each draw item
  const struct LepidaPoseTables *pose_tables; // one for each draw item, from the pose store
  LepidaInstanceBuffer instances;
  LepidaRasterResources raster;
  LepidaSpriteResources sprites;
  LepidaSkyTextures sky;
  LepidaGpuBuffer uniforms, splats;
  LepidaDepthReader depth_reader;
  vec3s (*captured)[2]; // scratch, for measuring bounds
} LepidaResources;

// A failure leaves the last frame's image as it was.
bool lepida_upload_frame(LepidaResources *resources, const LepidaFrame *frame, LepidaError *error);
void lepida_upload_uniforms(LepidaResources *resources, const LepidaFrame *frame);

void lepida_resources_free(LepidaResources *resources, bool delete_gpu_objects);
