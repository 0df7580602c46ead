#include "render/resources/depth_reader.h"

#include "render/resources/depth_transfer.h"

enum { SAMPLES, SHADOW_MAPS }; // the shader's variants

static bool find_program(const LepidaFrameSetup *setup, int variant, LepidaGpuProgram *program,
                         LepidaError *error) {
  const LepidaScreenDraw draw = {"post/read_depths.frag", .variant = variant};
  *program = lepida_screen_program(setup->cache, &draw, (LepidaFeatures){.SAMPLES = setup->samples},
                                   error);
  return *program != 0;
}

// Sprites and the native rasteriser need what GL has drawn in the maps.
static bool reads_shadow_maps(const LepidaFrame *frame) {
  bool reads = false;
  for (int view = 1; view < frame->view_count; view++) {
    const bool is_native = frame->has_native_splats[0] || frame->has_native_splats[view];
    reads |= frame->sprites.layer_count > 0 || (is_native && frame->has_instances[view]);
  }
  return reads;
}

bool lepida_depth_reader_prepare(LepidaDepthReader *reader, const LepidaFrame *frame,
                                 LepidaError *error) {
  const LepidaFrameSetup *setup = &frame->setup;
  const bool is_direct = lepida_gpu_info().reads_depths;
  const bool draws_samples = frame->sprites.layer_count > 0 && (!is_direct || setup->samples > 1);
  const bool draws_maps = !is_direct && reads_shadow_maps(frame);
  *reader = (LepidaDepthReader){reader->bytes, .simd = lepida_workers_simd(setup->workers)};
  if ((draws_samples && !find_program(setup, SAMPLES, &reader->of_samples, error)) ||
      (draws_maps && !find_program(setup, SHADOW_MAPS, &reader->of_shadow_maps, error))) {
    return false;
  }
  const int map_size = draws_maps ? frame->lighting.max_shadow_size : 0;
  const int width = LEPIDA_MAX(draws_samples ? setup->width : 0, map_size);
  const int height = LEPIDA_MAX(draws_samples ? setup->height : 0, map_size);
  if (width <= reader->bytes.width && height <= reader->bytes.height) {
    return true;
  }
  const LepidaGpuFramebufferDesc desc = {LEPIDA_MAX(width, reader->bytes.width),
                                         LEPIDA_MAX(height, reader->bytes.height), 1,
                                         LEPIDA_GPU_RGBA8};
  lepida_gpu_framebuffer_delete(&reader->bytes);
  return lepida_gpu_framebuffer_init(&reader->bytes, desc, error);
}

static void read_as_colors(const LepidaDepthReader *reader, const LepidaScreen *screen,
                           LepidaGpuProgram program, LepidaGpuTexture texture, int index,
                           LepidaGpuPixels depths) {
  const LepidaScreenDraw draw = {
      .output = {reader->bytes.name, depths.x, depths.y, depths.width, depths.height},
      .inputs = {{"depths", texture}},
      .uniforms = {{"index", {{(float)index}}}}};
  lepida_screen_draw(screen, &draw, program);
  depths.format = LEPIDA_GPU_RGBA8;
  lepida_gpu_read_pixels(&reader->bytes, depths);
}

void lepida_read_sample_depths(const LepidaDepthReader *reader, const LepidaScreen *screen,
                               const LepidaTarget *target, int sample, LepidaGpuPixels depths) {
  if (reader->of_samples) {
    read_as_colors(reader, screen, reader->of_samples, target->opaque.depth, sample, depths);
  } else {
    lepida_depths_read(&target->opaque, target->depth_format, depths, reader->simd);
  }
}

void lepida_read_shadow_depths(const LepidaDepthReader *reader, const LepidaScreen *screen,
                               const LepidaTarget *target, int map, LepidaGpuPixels depths) {
  if (reader->of_shadow_maps) {
    lepida_gpu_texture_compare(target->shadow_texture, false);
    read_as_colors(reader, screen, reader->of_shadow_maps, target->shadow_texture, map, depths);
    lepida_gpu_texture_compare(target->shadow_texture, true);
  } else {
    lepida_depths_read(&target->shadow_maps[map], target->shadow_format, depths, reader->simd);
  }
}
