#include "render/resources/sprite_resources.h"

#include "render/resources/screen.h"

static bool reserve_colors(LepidaSpriteResources *sprites, const LepidaFrameSetup *setup,
                           LepidaError *error) {
  if (sprites->width == setup->width && sprites->height == setup->height) {
    return true;
  }
  lepida_gpu_texture_delete(sprites->colors);
  sprites->colors = lepida_gpu_texture_new((LepidaGpuTextureDesc){
      setup->width, setup->height, 1, .format = LEPIDA_GPU_RGBA32F, .filter = LEPIDA_GPU_NEAREST});
  const bool ok = lepida_gpu_check(error);
  sprites->width = ok ? setup->width : 0;
  sprites->height = setup->height;
  return ok;
}

bool lepida_sprite_resources_prepare(LepidaSpriteResources *sprites, const LepidaFrame *frame,
                                     const LepidaPoseTables *tables, LepidaError *error) {
  if (frame->sprites.layer_count == 0) {
    return true;
  }
  const LepidaScreenDraw merge = {"post/sprite_merge.frag"};
  sprites->merge = lepida_screen_program(frame->setup.cache, &merge, (LepidaFeatures){0}, error);
  return sprites->merge && lepida_sprites_prepare(&sprites->cpu, frame, tables, error) &&
         reserve_colors(sprites, &frame->setup, error);
}

void lepida_sprite_resources_free(LepidaSpriteResources *sprites, bool delete_gpu_objects) {
  if (delete_gpu_objects) {
    lepida_gpu_texture_delete(sprites->colors);
  }
  lepida_sprites_free(&sprites->cpu);
}
