#include "render/resources/upload.h"

void lepida_upload_uniforms(LepidaResources *resources, const LepidaFrame *frame) {
  const LepidaFrameUniforms *uniforms = &frame->lighting.uniforms;
  lepida_gpu_buffer_bind(&resources->uniforms, LEPIDA_GPU_UNIFORMS, sizeof *uniforms);
  lepida_gpu_buffer_write(&resources->uniforms, uniforms, sizeof *uniforms);
}

bool lepida_upload_frame(LepidaResources *resources, const LepidaFrame *frame, LepidaError *error) {
  lepida_upload_uniforms(resources, frame);
  bool ok = lepida_sky_textures_upload(&resources->sky, frame, error) &&
            LEPIDA_RESERVE(resources->items, frame->item_count, error);
  for (size_t i = 0; ok && i < frame->item_count; i++) {
    ok = lepida_item_resources(frame, &frame->items[i], &resources->items[i], error);
  }
  return ok &&
         lepida_raster_resources_prepare(&resources->raster, frame, resources->pose_tables,
                                         error) &&
         lepida_sprite_resources_prepare(&resources->sprites, frame, resources->pose_tables,
                                         error) &&
         lepida_target_reserve(&resources->target, frame, error) &&
         lepida_depth_reader_prepare(&resources->depth_reader, frame, error) &&
         lepida_instances_upload(&resources->instances, frame, error);
}

void lepida_resources_free(LepidaResources *resources, bool delete_gpu_objects) {
  if (delete_gpu_objects) {
    lepida_gpu_buffer_delete(&resources->uniforms);
    lepida_gpu_buffer_delete(&resources->splats);
    lepida_gpu_framebuffer_delete(&resources->depth_reader.bytes);
  }
  lepida_target_free(&resources->target, delete_gpu_objects);
  lepida_screen_free(&resources->screen, delete_gpu_objects);
  lepida_instances_free(&resources->instances, delete_gpu_objects);
  lepida_raster_resources_free(&resources->raster, delete_gpu_objects);
  lepida_sprite_resources_free(&resources->sprites, delete_gpu_objects);
  lepida_free(resources->items);
  lepida_free(resources->captured);
}
