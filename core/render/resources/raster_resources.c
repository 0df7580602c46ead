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
  return !has_image || raster->is_direct || reserve_textures(raster, frame, error);
}

void lepida_raster_resources_free(LepidaRasterResources *raster, bool delete_gpu_objects) {
  if (delete_gpu_objects) {
    delete_textures(raster);
  }
  lepida_raster_free(&raster->cpu);
}
