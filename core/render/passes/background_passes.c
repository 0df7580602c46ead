// The passes that fill the opaque framebuffer where there is no surface.
#include "base/srgb.h"
#include "render/passes/pass.h"

static void clear(LepidaPassContext *context) {
  const LepidaGpuFramebuffer *opaque = &context->resources->target.opaque;
  context->resources->target.is_resolved = false;
  lepida_gpu_framebuffer_bind(opaque);
  if (context->resources->raster.is_direct) {
    return; // its image has the background
  }
  vec4s background = context->frame->background;
  if (lepida_frame_is_hdr(context->frame) && context->frame->lighting.is_linear) {
    lepida_srgb_decode_color(background.raw);
  }
  lepida_gpu_clear(opaque, LEPIDA_GPU_COLOR | LEPIDA_GPU_DEPTH, background);
}

const LepidaPass lepida_clear_pass = {.draw = clear};

static bool has_sky(const LepidaPassContext *context) {
  return context->frame->lighting.has_sky && !context->frame->setup.options.transparent;
}

// A sky that takes texture lookups is drawn after the opaque surfaces, only where it shows, as is
// one that the native rasteriser's image would overwrite. That cannot be done against a host's
// depths, which the sky covers.
static bool has_late_sky(const LepidaPassContext *context) {
  return has_sky(context) &&
         (context->frame->lighting.environment.kind != LEPIDA_ENVIRONMENT_NONE ||
          context->resources->raster.is_direct) &&
         !(context->host && context->host->depth);
}

static bool has_early_sky(const LepidaPassContext *context) {
  return has_sky(context) && !has_late_sky(context);
}

static void show_panorama(const LepidaFrame *frame, LepidaScreenDraw *draw) {
  const float pixel_angle = glms_vec3_norm(frame->lighting.uniforms.ray_per_y);
  const int rows = lepida_panorama_background_rows(frame->lighting.environment.panorama);
  const float level = log2f(pixel_angle * (float)rows / GLM_PIf);
  draw->shader = "post/sky_panorama.frag";
  draw->uniforms[0].name = "level";
  draw->uniforms[0].value.x = level;
  draw->variant = level < -1.5F;
}

static void record_sky(const LepidaPassContext *context, LepidaScreen *screen) {
  const LepidaEnvironment *environment = &context->frame->lighting.environment;
  const LepidaSkyTextures *textures = &context->resources->sky;
  LepidaScreenDraw draw = {"post/sky.frag", context->resources->target.opaque};
  if (environment->kind != LEPIDA_ENVIRONMENT_NONE) {
    draw = (LepidaScreenDraw){
        "post/sky_daylight.frag",
        draw.output,
        {{"background", textures->background}, {"cloud_noise", textures->clouds}},
        .variant = environment->has_clouds};
  }
  if (environment->kind == LEPIDA_ENVIRONMENT_PANORAMA) {
    show_panorama(context->frame, &draw);
  }
  draw.vertex_shader = "post/sky.vert";
  draw.state.depth = has_late_sky(context) ? LEPIDA_GPU_DEPTH_READ : LEPIDA_GPU_DEPTH_OFF;
  lepida_screen_record(screen, draw);
}

const LepidaPass lepida_sky_pass = {has_early_sky, .record = record_sky};
const LepidaPass lepida_late_sky_pass = {has_late_sky, .record = record_sky};
