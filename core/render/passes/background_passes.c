// The passes that start the opaque framebuffer.
#include "base/srgb.h"
#include "render/passes/pass.h"

// In a host, the scene is drawn against a copy of the host's depth buffer.
static void clear(LepidaPassContext *context) {
  const LepidaGpuFramebuffer *opaque = &context->resources->target.opaque;
  context->resources->target.is_resolved = false;
  lepida_gpu_framebuffer_bind(opaque);
  vec4s background = context->frame->background;
  if (lepida_frame_is_hdr(context->frame) && context->frame->lighting.is_linear) {
    lepida_srgb_decode_color(background.raw);
  }
  lepida_gpu_clear(LEPIDA_GPU_COLOR | LEPIDA_GPU_DEPTH, background);
  if (context->host && context->host->depth) {
    lepida_gpu_blit(&context->host->framebuffer, opaque, LEPIDA_GPU_DEPTH);
  }
}

const LepidaPass lepida_clear_pass = {.draw = clear};

static bool has_sky(const LepidaPassContext *context) {
  return context->frame->lighting.has_sky && !context->frame->setup.options.transparent;
}

static void draw_sky(LepidaPassContext *context) {
  lepida_gpu_program_use(context->program->gpu);
  lepida_pass_fullscreen(context, (LepidaGpuState){0});
}

const LepidaPass lepida_sky_pass = {has_sky, draw_sky, "post/sky.frag"};
