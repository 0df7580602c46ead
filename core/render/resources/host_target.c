#include "render/resources/host_target.h"

// A projection without a far plane may be rounded by this much.
static const float DEPTH_ROUNDING = 5e-7F;

static bool has_same_depths(const LepidaHostFramebuffer *host, const LepidaRenderOptions *options) {
  return !options->flips_x && !options->flips_y && fabsf(host->near_depth) < DEPTH_ROUNDING &&
         fabsf(host->far_depth - 1) < DEPTH_ROUNDING;
}

// The copy has the viewport where the host has it. It only grows, for a host with a split screen.
bool lepida_target_reserve_host_depths(LepidaTarget *target, const LepidaHostFramebuffer *host,
                                       LepidaError *error) {
  LepidaGpuFramebuffer *copy = &target->host_depths;
  const LepidaGpuFramebuffer *area = &host->framebuffer;
  const LepidaGpuFramebufferDesc desc = {
      LEPIDA_MAX(area->x + area->width, LEPIDA_MAX(copy->width, 1)),
      LEPIDA_MAX(area->y + area->height, LEPIDA_MAX(copy->height, 1)),
      target->format.merges_samples ? 1 : host->samples, .depth = host->depth};
  if (!target->format.converts_depths ||
      (desc.width == copy->width && desc.height == copy->height)) {
    return true;
  }
  lepida_gpu_framebuffer_delete(copy);
  return lepida_gpu_framebuffer_init(copy, desc, error);
}

bool lepida_target_fit_host(LepidaTarget *target, const LepidaHostFramebuffer *host,
                            const LepidaRenderOptions *options, LepidaError *error) {
  const LepidaGpuInfo gpu = lepida_gpu_info();
  const int samples = LEPIDA_MIN(host->samples, gpu.max_samples);
  const bool merges = samples != host->samples || (samples > 1 && !gpu.has_multisample_textures);
  const bool can_blit = !merges && (host->depth != LEPIDA_GPU_DEPTH32 || gpu.has_fixed_depth32);
  const LepidaTargetFormat format = {
      host->framebuffer.width,
      host->framebuffer.height,
      samples,
      host->depth,
      .converts_depths = host->depth && !(can_blit && has_same_depths(host, options)),
      .merges_samples = merges};
  if (memcmp(&format, &target->format, sizeof format) != 0 &&
      !lepida_target_resize(target, format, error)) {
    return false;
  }
  return target->format.samples == samples ||
         lepida_fail(error, "the host's framebuffer has %d samples, and the GL driver gives %d",
                     samples, target->format.samples);
}
