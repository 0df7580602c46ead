// Runs the native rasteriser, and hands its shadow maps and its image to GL.
#include "render/passes/pass.h"
#include "render/resources/depth_transfer.h"

static bool has_patches(const LepidaPassContext *context) {
  return context->resources->raster.cpu.batch_count > 0;
}

static LepidaGpuPixels plane_of(const LepidaRasterView *view, LepidaGpuFormat format, void *samples,
                                int sample) {
  const size_t sample_size = format == LEPIDA_GPU_RGBA16F ? 8 : 4;
  return (LepidaGpuPixels){(char *)samples + (size_t)sample * view->plane_size * sample_size,
                           format, view->width, view->height, (int)view->stride};
}

// Adds to what GL has drawn in each shadow map. The camera's depths are found along with them.
static void draw_patches(LepidaPassContext *context) {
  const LepidaFrame *frame = context->frame;
  const LepidaTarget *target = &context->resources->target;
  LepidaRaster *raster = &context->resources->raster.cpu;
  const LepidaSimd simd = lepida_workers_simd(frame->setup.workers);
  LepidaGpuPixels maps[LEPIDA_MAX_SHADOW_MAPS];
  for (int map = 0; map < frame->lighting.shadow_count; map++) {
    const LepidaRasterView *view = &raster->views[1 + map];
    maps[map] = plane_of(view, LEPIDA_GPU_DEPTH32F, view->depths, 0);
    if (view->width > 0 && frame->has_instances[1 + map]) {
      lepida_read_shadow_depths(&context->resources->depth_reader, &context->resources->screen,
                                target, map, maps[map]);
    }
  }
  lepida_raster_draw(raster, frame);
  for (int map = 0; map < frame->lighting.shadow_count; map++) {
    if (lepida_raster_draws_in(raster, 1 + map)) {
      lepida_depths_upload(target->shadow_texture, target->shadow_format, map, maps[map], simd);
    }
  }
}

const LepidaPass lepida_raster_pass = {has_patches, draw_patches};

static const LepidaFloor *floor_of(const LepidaRasterResources *raster) {
  return raster->floor.item ? &raster->floor : NULL;
}

static bool has_image(const LepidaPassContext *context) {
  const LepidaRasterResources *raster = &context->resources->raster;
  return lepida_raster_draws_in(&raster->cpu, 0) && !raster->is_tiled;
}

static void draw_image(LepidaPassContext *context) {
  LepidaRasterResources *raster = &context->resources->raster;
  const LepidaGpuFramebuffer *opaque = &context->resources->target.opaque;
  const LepidaRasterView *view = &raster->cpu.views[0];
  const LepidaGpuFormat color =
      lepida_frame_is_hdr(context->frame) ? LEPIDA_GPU_RGBA16F : LEPIDA_GPU_RGBA8;
  const LepidaGpuFormat depth = raster->is_direct ? LEPIDA_GPU_DEPTH32F : LEPIDA_GPU_R32F;
  lepida_raster_resolve(&raster->cpu, context->frame, NULL, floor_of(raster));
  for (int sample = 0; sample < view->samples; sample++) {
    lepida_gpu_texture_upload(raster->is_direct ? opaque->color : raster->colors, sample,
                              plane_of(view, color, raster->cpu.pixels, sample));
    lepida_depths_upload(raster->is_direct ? opaque->depth : raster->depths,
                         raster->is_direct ? context->resources->target.depth_format : depth,
                         sample, plane_of(view, depth, view->depths, sample),
                         lepida_workers_simd(context->frame->setup.workers));
  }
}

// One draw that reads gl_SampleID would do, but zink does not always run it for each sample.
static void record_merge(const LepidaPassContext *context, LepidaScreen *screen) {
  const LepidaRasterResources *raster = &context->resources->raster;
  for (int sample = 0; !raster->is_direct && sample < context->frame->setup.samples; sample++) {
    lepida_screen_record(screen, (LepidaScreenDraw){
                                     "post/native_merge.frag",
                                     context->resources->target.opaque,
                                     {{"colors", raster->colors}, {"depths", raster->depths}},
                                     {{"layer", {{(float)sample}}}},
                                     .state = {LEPIDA_GPU_DEPTH_WRITE, .sample_mask = 1U << sample},
                                 });
  }
}

const LepidaPass lepida_raster_image_pass = {has_image, draw_image, .record = record_merge};

static bool has_tiled_image(const LepidaPassContext *context) {
  return context->resources->raster.is_tiled;
}

// The instances have been drawn, so the image can take their texture unit.
static void write_tiled_image(LepidaPassContext *context) {
  LepidaRasterResources *raster = &context->resources->raster;
  const LepidaScreenTiles *tiles = &raster->tiles;
  lepida_gpu_flush();
  lepida_gpu_buffer_bind(&raster->tiled, LEPIDA_GPU_TEXELS, lepida_tiled_bytes(tiles));
  const LepidaTiledImage image = {*tiles,
                                  lepida_gpu_buffer_map(&raster->tiled, lepida_tiled_bytes(tiles))};
  if (image.words) { // or else the driver has reported an error
    lepida_raster_resolve(&raster->cpu, context->frame, &image, floor_of(raster));
    lepida_gpu_buffer_unmap(&raster->tiled);
  }
  lepida_gpu_texture_upload(raster->contents, 0,
                            (LepidaGpuPixels){tiles->contents, LEPIDA_GPU_RGBA8, tiles->columns,
                                              tiles->rows, tiles->columns});
  context->resources->target.is_resolved = true;
}

// Each kind of contents has its own draw, which reads no more of the target than it must.
static void record_resolve(const LepidaPassContext *context, LepidaScreen *screen) {
  LepidaRasterResources *raster = &context->resources->raster;
  const LepidaTarget *target = &context->resources->target;
  const LepidaGpuFramebuffer map = lepida_screen_framebuffer(screen, raster->tiles.columns,
                                                             raster->tiles.rows, LEPIDA_GPU_RGBA8);
  raster->contents = map.color;
  for (int contents = 0; contents < LEPIDA_TILE_CONTENTS_COUNT; contents++) {
    lepida_screen_record(screen, (LepidaScreenDraw){
                                     "post/native_resolve.frag",
                                     target->resolved,
                                     {{"opaque_colors", target->opaque.color},
                                      {"opaque_depths", target->opaque.depth}},
                                     {{"source_size", {{(float)map.width}}}},
                                     .variant = contents,
                                     .region = {map, ((float)contents - 0.5F) / 255,
                                                ((float)contents + 0.5F) / 255, LEPIDA_TILE_SIZE},
                                 });
  }
}

const LepidaPass lepida_raster_resolve_pass = {has_tiled_image, write_tiled_image,
                                               .record = record_resolve};
