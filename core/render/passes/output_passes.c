// The passes that combine the opaque and blended framebuffers into the finished image.
#include "render/passes/pass.h"

enum { HAS_VIGNETTE = 1, IS_ANTIALIASED = 2, IS_OPAQUE = 4 }; // in the variants of post/finish

static bool is_opaque(const LepidaPassContext *context) {
  return context->frame->background.w == 1;
}

// Starts a draw whose shader includes post/composite.
static LepidaScreenDraw from_samples(const LepidaPassContext *context, const char *shader,
                                     LepidaGpuFramebuffer output) {
  const LepidaTarget *target = &context->resources->target;
  return (LepidaScreenDraw){shader, output,
                            .inputs = {{"opaque_colors", target->opaque.color},
                                       {"blended_colors", target->blended.color}}};
}

static bool needs_resolve(const LepidaPassContext *context) {
  return !context->host && !lepida_frame_is_hdr(context->frame) &&
         !context->resources->raster.is_tiled &&
         (context->frame->setup.samples > 1 || context->frame->blended_count > 0);
}

static void resolve(const LepidaPassContext *context, LepidaScreen *screen) {
  lepida_screen_record(
      screen, from_samples(context, "post/resolve.frag", context->resources->target.resolved));
}

static void finish_image(LepidaPassContext *context) {
  context->resources->target.is_resolved = true;
}

const LepidaPass lepida_resolve_pass = {needs_resolve, finish_image, .record = resolve};

// Depth of field resolves the samples itself.
static bool needs_light(const LepidaPassContext *context) {
  return (lepida_frame_is_filtered(context->frame) || context->frame->post.bloom > 0) &&
         !lepida_frame_has_dof(context->frame);
}

static void resolve_light(const LepidaPassContext *context, LepidaScreen *screen) {
  const LepidaFrameSetup *setup = &context->frame->setup;
  const LepidaFeatures *features = &screen->features;
  if (setup->samples == 1 && features->LINEAR_LIGHT && !features->BLENDED && !features->OCCLUSION &&
      is_opaque(context)) {
    screen->light = context->resources->target.opaque.color; // which needs no change
    return;
  }
  const LepidaGpuFramebuffer light = lepida_screen_framebuffer(
      screen, setup->width, setup->height, lepida_screen_light_format(setup->is_software));
  lepida_screen_record(screen, from_samples(context, "post/resolve_light.frag", light));
  screen->light = light.color;
}

const LepidaPass lepida_resolve_light_pass = {needs_light, .record = resolve_light};

static bool is_blurred(const LepidaPassContext *context) {
  return lepida_frame_is_blurred(context->frame);
}

static void copy_light(LepidaScreen *screen, LepidaGpuFramebuffer output, float share, bool adds) {
  lepida_screen_record(
      screen,
      (LepidaScreenDraw){"post/accumulate.frag", output, .inputs = {{"light", screen->light}},
                         .uniforms = {{"share", glms_vec4_broadcast(share)}}, .state.adds = adds});
  screen->light = output.color;
}

static void accumulate(const LepidaPassContext *context, LepidaScreen *screen) {
  const LepidaFrame *frame = context->frame;
  const LepidaRenderOptions *options = &frame->setup.options;
  const LepidaGpuFramebuffer sum = context->resources->target.accumulated;
  const float share = 1 / (float)options->subframes;
  if (options->subframe == 0 || lepida_gpu_info().blends_floats) {
    copy_light(screen, sum, share, options->subframe > 0);
  } else { // a shader may not draw into the texture that it reads
    const LepidaGpuFramebuffer next =
        lepida_screen_framebuffer(screen, sum.width, sum.height, LEPIDA_GPU_RGBA32F);
    lepida_screen_record(
        screen,
        (LepidaScreenDraw){"post/accumulate.frag", next,
                           .inputs = {{"light", screen->light}, {"sum", sum.color}},
                           .uniforms = {{"share", glms_vec4_broadcast(share)}}, .variant = 1});
    screen->light = next.color;
    copy_light(screen, sum, 1, false);
  }
  // Bloom filters the light, which not every driver can do with 32-bit floats.
  if (frame->post.bloom > 0 && lepida_frame_is_last_subframe(frame)) {
    copy_light(screen, lepida_screen_framebuffer(screen, sum.width, sum.height, LEPIDA_GPU_RGBA16F),
               1, false);
  }
}

const LepidaPass lepida_accumulate_pass = {is_blurred, .record = accumulate};

// The inverse of a size that is rounded up to an even one, as bloom halves it.
static float per_even(int size) {
  return 1 / (float)(size + (size & 1));
}

LepidaScreenDraw lepida_pass_from_light(const LepidaPassContext *context, LepidaScreen *screen,
                                        const char *shader, LepidaGpuFramebuffer output) {
  const LepidaPost *post = &context->frame->post;
  screen->features.FILTERED = lepida_frame_is_filtered(context->frame);
  screen->features.POST = post->is_on;
  screen->features.GRADED = post->is_on && (post->contrast != 1 || post->saturation != 1);
  screen->features.BLOOM = screen->bloom.name != 0;
  screen->features.TONE_MAPPING = post->is_on ? post->tone_mapping : LEPIDA_TONE_MAPPING_NONE;
  screen->features.FLOAT_OUTPUT = context->frame->setup.has_float_output;
  // In an HDR frame the sky cannot dither itself.
  const bool dithers = post->is_on || (context->frame->lighting.has_sky &&
                                       !context->frame->setup.options.transparent);
  const bool is_antialiased = context->frame->setup.samples > 1 || is_blurred(context);
  const LepidaTarget *target = &context->resources->target;
  return (LepidaScreenDraw){
      shader, output,
      .inputs = {{"opaque_colors", target->opaque.color},
                 {"blended_colors", target->blended.color},
                 {"light", screen->light},
                 {"bloom", screen->bloom}},
      .uniforms = {{"viewport", {{output.x, output.y, output.width, output.height}}},
                   {"scale", {{per_even(output.width), per_even(output.height)}}},
                   {"gain", glms_vec4(post->gain, post->bloom)},
                   {"grading", {{post->contrast, post->saturation, post->vignette, dithers}}}},
      .variant = (post->vignette != 0 ? HAS_VIGNETTE : 0) | (is_antialiased ? IS_ANTIALIASED : 0) |
                 (is_opaque(context) ? IS_OPAQUE : 0)};
}

static bool needs_tone_mapping(const LepidaPassContext *context) {
  return !context->host && lepida_frame_is_hdr(context->frame) &&
         lepida_frame_is_last_subframe(context->frame);
}

static void tone_map(const LepidaPassContext *context, LepidaScreen *screen) {
  lepida_screen_record(screen, lepida_pass_from_light(context, screen, "post/tone_map.frag",
                                                      context->resources->target.resolved));
}

const LepidaPass lepida_tone_map_pass = {needs_tone_mapping, finish_image, .record = tone_map};
