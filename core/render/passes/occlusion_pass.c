// Screen-space ambient occlusion: see shaders/occlusion/. The pass finds each pixel's visibility,
// and the passes that read the opaque framebuffer apply it.
#include "render/passes/pass.h"

static bool has_occlusion(const LepidaPassContext *context) {
  return lepida_frame_has_occlusion(context->frame);
}

static vec4s settings_of(const LepidaPassContext *context) {
  const LepidaFrame *frame = context->frame;
  const float depth_step =
      context->resources->target.format.depth == LEPIDA_GPU_DEPTH16 ? 0x1p-16F : 0x1p-24F;
  const float pixel = frame->camera.ortho_height > 0
                          ? frame->camera.ortho_height / (float)frame->setup.height
                          : glms_vec3_norm(frame->lighting.uniforms.ray_per_y);
  return (vec4s){{pixel, frame->post.occlusion_distance, frame->post.occlusion, depth_step}};
}

static void record_occlusion(const LepidaPassContext *context, LepidaScreen *screen) {
  const LepidaFrameSetup *setup = &context->frame->setup;
  const int width = (setup->width + 1) / 2;
  const int height = (setup->height + 1) / 2;
  const LepidaGpuFramebuffer distances =
      lepida_screen_framebuffer(screen, width, height, LEPIDA_GPU_R32F);
  const LepidaGpuFramebuffer coarse =
      lepida_screen_framebuffer(screen, width, height, LEPIDA_GPU_RGBA32F);
  const LepidaGpuFramebuffer scratch =
      lepida_screen_framebuffer(screen, width, height, LEPIDA_GPU_RGBA32F);
  const LepidaGpuFramebuffer fine =
      lepida_screen_framebuffer(screen, setup->width, setup->height, LEPIDA_GPU_R32F);
  const LepidaGpuTexture depths = context->resources->target.opaque.depth;
  LepidaScreenDraw draws[] = {
      {"occlusion/distances.frag", distances, {{"depths", depths}}},
      {"occlusion/search.frag", coarse, {{"distances", distances.color}}},
      {"occlusion/blur.frag", scratch, {{"occlusion", coarse.color}}, .variant = 0},
      {"occlusion/blur.frag", coarse, {{"occlusion", scratch.color}}, .variant = 1},
      {"occlusion/upsample.frag", fine, {{"occlusion", coarse.color}, {"depths", depths}}},
  };
  for (size_t i = 0; i < LEPIDA_COUNT(draws); i++) {
    draws[i].uniforms[0].name = "settings";
    draws[i].uniforms[0].value = settings_of(context);
    lepida_screen_record(screen, draws[i]);
  }
  screen->ambient_visibility = fine.color;
}

static void bind_visibility(LepidaPassContext *context) {
  lepida_gpu_texture_bind(context->resources->screen.ambient_visibility, LEPIDA_UNIT_OCCLUSION);
}

const LepidaPass lepida_occlusion_pass = {has_occlusion, bind_visibility,
                                          .record = record_occlusion};
