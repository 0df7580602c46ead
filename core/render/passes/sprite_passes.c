// Draws layers of sprites: reads the depths of a layer's region, has the CPU blend its sprites, and
// blends the result with the target.
#include "render/passes/pass.h"

static bool has_layers(const LepidaPassContext *context) {
  return context->frame->sprites.layer_count > 0;
}

// The driver draws the opaque surfaces in the meantime.
static void set_up(LepidaPassContext *context) {
  LepidaResources *resources = context->resources;
  LepidaSprites *sprites = &resources->sprites.cpu;
  for (int map = 0; sprites->needs_shadows && map < context->frame->lighting.shadow_count; map++) {
    const LepidaShadowDepths *shadow = &sprites->job.shadows[map];
    lepida_read_shadow_depths(&resources->depth_reader, &resources->screen, &resources->target, map,
                              (LepidaGpuPixels){sprites->shadow_depths[map], LEPIDA_GPU_DEPTH32F,
                                                shadow->size, shadow->size, shadow->stride});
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

static void read_depths(const LepidaPassContext *context, LepidaRegion region) {
  const LepidaResources *resources = context->resources;
  const LepidaSpriteTarget *target = &resources->sprites.cpu.job.target;
  for (int sample = 0; sample < target->samples; sample++) {
    lepida_read_sample_depths(&resources->depth_reader, &resources->screen, &resources->target,
                              sample, pixels_of(target, region, sample, LEPIDA_GPU_DEPTH32F));
  }
}

// If nothing has been drawn yet, there is nothing to blend with. GL cannot copy pixels to a
// multisample texture.
static void write_colors(const LepidaPassContext *context, LepidaRegion region,
                         const LepidaGpuFramebuffer *output, bool is_first) {
  const LepidaSpriteResources *sprites = &context->resources->sprites;
  const LepidaSpriteTarget *target = &sprites->cpu.job.target;
  LepidaScreenDraw merge = {.output = *output, .inputs = {{"source", sprites->colors}}};
  merge.output.x = region.left;
  merge.output.y = region.bottom;
  merge.output.width = region.right - region.left;
  merge.output.height = region.top - region.bottom;
  for (int sample = 0; sample < target->samples; sample++) {
    const LepidaGpuPixels colors = pixels_of(target, region, sample, LEPIDA_GPU_RGBA32F);
    if (is_first && target->samples == lepida_gpu_layer_count(output)) {
      lepida_gpu_texture_upload(output->color, sample, colors);
    } else {
      lepida_gpu_texture_upload(sprites->colors, 0, colors);
      merge.state = (LepidaGpuState){.blends = true, .sample_mask = 1U << sample};
      lepida_screen_draw(&context->resources->screen, &merge, sprites->merge);
    }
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
  context->draw_calls++;
}
