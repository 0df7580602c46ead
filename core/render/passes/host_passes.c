// The passes that read a host's depth buffer, and that put the image and its depths into the host's
// framebuffer. Only they know of its flips and of how it measures depth.
#include "render/passes/pass.h"

enum { MERGES_SAMPLES = 8, NEEDS_LINEAR = 16 }; // in the variants of post/host_placement

static bool has_host(const LepidaPassContext *context) {
  return context->host != NULL;
}

static bool has_host_depth(const LepidaPassContext *context) {
  return context->host && context->host->depth;
}

// Otherwise the depths are blitted, in both directions.
static bool converts_depths(const LepidaPassContext *context) {
  return context->resources->target.format.converts_depths;
}

static bool merges_samples(const LepidaPassContext *context) {
  return context->resources->target.format.merges_samples;
}

// Returns the host's sample that is nearest to where the flips take one of the scene's, of those
// that are not in `taken`.
static int match_sample(const LepidaFrameSetup *setup, int sample, uint32_t taken) {
  const vec2s signs = {{setup->options.flips_x ? -1 : 1, setup->options.flips_y ? -1 : 1}};
  const vec2s flipped = glms_vec2_mul(setup->sample_offsets[sample], signs);
  int nearest = 0;
  float least = INFINITY;
  for (int i = 0; i < setup->samples; i++) {
    const float distance = glms_vec2_distance2(setup->sample_offsets[i], flipped);
    if (!(taken >> i & 1) && distance < least) {
      nearest = i;
      least = distance;
    }
  }
  return nearest;
}

// Records the draw once for each sample of a host, unless they are merged. One draw that reads
// gl_SampleID would need GL 4.0.
static void record_per_sample(const LepidaPassContext *context, LepidaScreen *screen,
                              LepidaScreenDraw draw) {
  const LepidaFrameSetup *setup = &context->frame->setup;
  const bool writes_to_host = draw.output.name == context->host->framebuffer.name;
  const int count = merges_samples(context) ? 1 : setup->samples;
  int last = 0;
  while (draw.uniforms[last].name) {
    last++;
  }
  draw.uniforms[last].name = "placement";
  draw.variant |= merges_samples(context) ? MERGES_SAMPLES : 0;
  uint32_t taken = 0;
  for (int own = 0; own < count; own++) {
    const int hosts = count > 1 ? match_sample(setup, own, taken) : 0;
    taken |= 1U << hosts;
    draw.uniforms[last].value =
        (vec4s){{setup->options.flips_x, setup->options.flips_y, own, hosts}};
    draw.state.sample_mask = count > 1 ? 1U << (writes_to_host ? hosts : own) : 0;
    lepida_screen_record(screen, draw);
  }
}

// Starts a draw whose shader includes post/host_depth.
static LepidaScreenDraw from_depths(const LepidaPassContext *context, const char *shader,
                                    LepidaGpuFramebuffer output) {
  const LepidaHostFramebuffer *host = context->host;
  const LepidaGpuFramebuffer *area = &host->framebuffer;
  return (LepidaScreenDraw){
      shader, output, .inputs = {{"host_depths", context->resources->target.host_depths.depth}},
      .uniforms = {{"viewport", {{area->x, area->y, area->width, area->height}}},
                   {"ramps", {{host->far_depth, host->near_depth - host->far_depth}}}}};
}

// OpenGL ES resolves samples only between rectangles that have the same corners.
static void copy_host_depths(LepidaPassContext *context) {
  const LepidaTarget *target = &context->resources->target;
  LepidaGpuFramebuffer copy = context->host->framebuffer;
  copy.name = target->host_depths.name;
  copy.is_scissored = false;
  lepida_gpu_blit(&context->host->framebuffer, converts_depths(context) ? &copy : &target->opaque,
                  LEPIDA_GPU_DEPTH);
}

static void import_depths(const LepidaPassContext *context, LepidaScreen *screen) {
  if (converts_depths(context)) {
    LepidaScreenDraw draw =
        from_depths(context, "post/host_depth_import.frag", context->resources->target.opaque);
    draw.state = (LepidaGpuState){LEPIDA_GPU_DEPTH_WRITE, .blends = true};
    record_per_sample(context, screen, draw);
  }
}

const LepidaPass lepida_host_depth_pass = {has_host_depth, copy_host_depths,
                                           .record = import_depths};

static void copy_depths_back(LepidaPassContext *context) {
  if (has_host_depth(context) && !converts_depths(context)) {
    lepida_gpu_blit(&context->resources->target.opaque, &context->host->framebuffer,
                    LEPIDA_GPU_DEPTH);
  }
}

static void export_depths(const LepidaPassContext *context, LepidaScreen *screen) {
  const LepidaHostFramebuffer *host = context->host;
  LepidaScreenDraw draw = from_depths(context, "post/host_depth_export.frag", host->framebuffer);
  draw.inputs[1] = (LepidaScreenInput){"scene_depths", context->resources->target.opaque.depth};
  draw.state.depth =
      host->near_depth < host->far_depth ? LEPIDA_GPU_DEPTH_WRITE : LEPIDA_GPU_DEPTH_WRITE_GREATER;
  draw.state.blends = true;
  record_per_sample(context, screen, draw);
}

// Blends the image over the host's.
static void composite(const LepidaPassContext *context, LepidaScreen *screen) {
  LepidaScreenDraw draw = lepida_pass_from_light(context, screen, "post/host_composite.frag",
                                                 context->host->framebuffer);
  const LepidaHostFramebuffer *host = context->host;
  draw.state.blends = true;
  draw.state.encodes_srgb = host->encodes && (host->is_fixed || screen->features.LINEAR_OUTPUT);
  draw.variant |= host->is_fixed && host->is_linear ? NEEDS_LINEAR : 0;
  record_per_sample(context, screen, draw);
  if (converts_depths(context)) {
    export_depths(context, screen);
  }
}

const LepidaPass lepida_host_composite_pass = {has_host, copy_depths_back, .record = composite};
