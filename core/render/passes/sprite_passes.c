// Draws layers of sprites: reads the depths of a layer's region, has the CPU blend its sprites, and
// blends the result with the target.
#include "render/passes/pass.h"
#include "render/resources/depth_transfer.h"

static bool has_layers(const LepidaPassContext *context) {
  return context->frame->sprites.layer_count > 0;
}

// The driver draws the opaque surfaces in the meantime.
static void set_up(LepidaPassContext *context) {
  LepidaSprites *sprites = &context->resources->sprites.cpu;
  for (int map = 0; sprites->needs_shadows && map < context->frame->lighting.shadow_count; map++) {
    const LepidaShadowDepths *shadow = &sprites->job.shadows[map];
    lepida_depths_read(&context->resources->target.shadow_maps[map],
                       context->resources->target.shadow_format,
                       (LepidaGpuPixels){sprites->shadow_depths[map], LEPIDA_GPU_DEPTH32F,
                                         shadow->size, shadow->size, shadow->stride},
                       lepida_workers_simd(context->frame->setup.workers));
  }
  lepida_gpu_flush();
  lepida_sprites_set_up(sprites);
}

const LepidaPass lepida_sprite_pass = {has_layers, set_up};

// Returns one sample's colours in a region, or with another format, its depths.
static LepidaGpuPixels pixels_of(const LepidaSpriteTarget *target, LepidaRegion region, int sample,
                                 LepidaGpuFormat format) {
  const size_t first = (size_t)sample * target->plane_size +
                       (size_t)region.bottom * target->stride + (size_t)region.left;
  return (LepidaGpuPixels){format == LEPIDA_GPU_RGBA32F ? target->colors[first]
                                                        : &target->depths[first],
                           format,
                           region.right - region.left,
                           region.top - region.bottom,
                           (int)target->stride,
                           region.left,
                           region.bottom};
}

// Sets up a program that reads one texture, to run over a region of `output`.
static void bind(LepidaGpuProgram program, LepidaGpuTexture source, LepidaGpuFramebuffer output,
                 LepidaRegion region) {
  lepida_gpu_program_use(program);
  lepida_gpu_texture_bind(source, LEPIDA_UNIT_EFFECTS);
  lepida_gpu_set_int(lepida_gpu_uniform_find(program, "source"), LEPIDA_UNIT_EFFECTS);
  lepida_gpu_framebuffer_bind(&(LepidaGpuFramebuffer){output.name, region.left, region.bottom,
                                                      region.right - region.left,
                                                      region.top - region.bottom});
}

static void read_depths(const LepidaPassContext *context, LepidaRegion region) {
  const LepidaSpriteResources *sprites = &context->resources->sprites;
  const LepidaSpriteTarget *target = &sprites->cpu.job.target;
  const LepidaGpuFramebuffer *opaque = &context->resources->target.opaque;
  if (target->samples == 1) {
    lepida_depths_read(opaque, context->resources->target.depth_format,
                       pixels_of(target, region, 0, LEPIDA_GPU_DEPTH32F),
                       lepida_workers_simd(context->frame->setup.workers));
    return;
  }
  bind(sprites->copy_depths, opaque->depth, sprites->depths, region);
  for (int sample = 0; sample < target->samples; sample++) {
    lepida_gpu_set_int(lepida_gpu_uniform_find(sprites->copy_depths, "sample_index"), sample);
    lepida_pass_fullscreen(context, (LepidaGpuState){0});
    lepida_gpu_read_pixels(&sprites->depths, pixels_of(target, region, sample, LEPIDA_GPU_RGBA8));
  }
}

// If nothing has been drawn yet, there is nothing to blend with. GL cannot copy pixels to a
// multisample texture.
static void write_colors(const LepidaPassContext *context, LepidaRegion region,
                         const LepidaGpuFramebuffer *output, bool is_first) {
  const LepidaSpriteResources *sprites = &context->resources->sprites;
  const LepidaSpriteTarget *target = &sprites->cpu.job.target;
  if (is_first && target->samples == 1) {
    lepida_gpu_texture_upload(output->color, 0, pixels_of(target, region, 0, LEPIDA_GPU_RGBA32F));
    return;
  }
  for (int sample = 0; sample < target->samples; sample++) {
    lepida_gpu_texture_upload(sprites->colors.color, 0,
                              pixels_of(target, region, sample, LEPIDA_GPU_RGBA32F));
    bind(sprites->merge, sprites->colors.color, *output, region);
    lepida_pass_fullscreen(context, (LepidaGpuState){.blends = true, .sample_mask = 1U << sample});
  }
}

void lepida_draw_sprite_layer(LepidaPassContext *context, const LepidaBlendedRun *run,
                              const LepidaGpuFramebuffer *output) {
  LepidaSprites *sprites = &context->resources->sprites.cpu;
  const LepidaRegion region = lepida_sprites_bin(sprites, run->layer);
  if (region.right <= region.left) {
    return;
  }
  read_depths(context, region);
  lepida_sprites_fill(sprites, run->layer, region,
                      output == &context->resources->target.blended_distances);
  write_colors(context, region, output, run == context->frame->blended);
  lepida_gpu_framebuffer_bind(output);
  context->draw_calls++;
}
