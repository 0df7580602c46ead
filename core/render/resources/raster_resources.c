#include "render/resources/raster_resources.h"

static void delete_textures(const LepidaRasterResources *raster) {
  lepida_gpu_texture_delete(raster->colors);
  lepida_gpu_texture_delete(raster->depths);
}

static bool reserve_textures(LepidaRasterResources *raster, const LepidaFrame *frame,
                             LepidaError *error) {
  const LepidaFrameSetup *setup = &frame->setup;
  LepidaGpuTextureDesc desc = {setup->width,
                               setup->height,
                               1,
                               setup->samples,
                               .filter = LEPIDA_GPU_NEAREST,
                               .format = lepida_frame_is_hdr(frame) ? LEPIDA_GPU_RGBA16F
                                                                    : LEPIDA_GPU_RGBA8};
  if (desc.width == raster->desc.width && desc.height == raster->desc.height &&
      desc.layers == raster->desc.layers && desc.format == raster->desc.format) {
    return true;
  }
  delete_textures(raster);
  raster->desc = desc;
  raster->colors = lepida_gpu_texture_new(desc);
  desc.format = LEPIDA_GPU_R32F;
  raster->depths = lepida_gpu_texture_new(desc);
  const bool ok = lepida_gpu_check(error);
  raster->desc.width *= ok;
  return ok;
}

// llvmpipe takes longer to merge samples than the native rasteriser takes to draw them. That can be
// left to the resolve if no pass before it reads the depths or the colours.
static bool can_tile(const LepidaScreenTiles *tiles, const LepidaFrame *frame) {
  const LepidaFrameSetup *setup = &frame->setup;
  return setup->is_llvmpipe && lepida_gpu_info().has_buffer_textures &&
         setup->samples == LEPIDA_TILED_SAMPLES && !setup->has_host &&
         !lepida_frame_is_hdr(frame) && frame->blended_count == 0 &&
         lepida_tiled_bytes(tiles) / sizeof(vec4s) <= setup->max_instance_texels;
}

static bool reserve_tiles(LepidaRasterResources *raster, const LepidaFrame *frame,
                          LepidaError *error) {
  LepidaScreenTiles *tiles = &raster->tiles;
  const size_t count = (size_t)tiles->columns * (size_t)tiles->rows;
  if (!LEPIDA_RESERVE(tiles->contents, count, error) ||
      !LEPIDA_RESERVE(tiles->planes, count, error)) {
    return false;
  }
  lepida_screen_tiles_mark(tiles, frame, raster->floor.item);
  lepida_gpu_buffer_bind(&raster->tiled, LEPIDA_GPU_TEXELS, lepida_tiled_bytes(tiles));
  const bool ok = lepida_gpu_check(error);
  raster->tiled.capacity *= ok;
  return ok;
}

bool lepida_raster_resources_prepare(LepidaRasterResources *raster, const LepidaFrame *frame,
                                     const LepidaPoseTables *tables, LepidaError *error) {
  if (!lepida_raster_plan(&raster->cpu, frame, tables, error)) {
    return false;
  }
  // GL cannot copy pixels to a multisample texture, and a host's depths have to be tested against.
  const bool has_image = lepida_raster_draws_in(&raster->cpu, 0);
  raster->is_direct = has_image &&
                      (frame->setup.samples == 1 || !lepida_gpu_info().has_multisample_textures) &&
                      !frame->setup.has_host_depth;
  // The contents are copied to a texture, which takes an even number of columns.
  raster->tiles.size = LEPIDA_TILE_SIZE;
  raster->tiles.columns = (frame->setup.width - 1) / (2 * LEPIDA_TILE_SIZE) * 2 + 2;
  raster->tiles.rows = (frame->setup.height - 1) / LEPIDA_TILE_SIZE + 1;
  raster->is_tiled = has_image && !raster->is_direct && can_tile(&raster->tiles, frame);
  raster->floor.item = NULL;
  if ((raster->is_tiled || (raster->is_direct && frame->setup.samples == 1)) &&
      !lepida_floor_plan(&raster->floor, frame, error)) {
    return false;
  }
  return !has_image || raster->is_direct ||
         (raster->is_tiled ? reserve_tiles : reserve_textures)(raster, frame, error);
}

void lepida_raster_resources_free(LepidaRasterResources *raster, bool delete_gpu_objects) {
  if (delete_gpu_objects) {
    delete_textures(raster);
    lepida_gpu_buffer_delete(&raster->tiled);
  }
  lepida_free(raster->tiles.contents);
  lepida_free(raster->tiles.planes);
  lepida_raster_free(&raster->cpu);
}
