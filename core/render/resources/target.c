#include "render/resources/target.h"

#include "render/plan/shadow_fit.h"

// Estimates the driver's memory: a colour and a depth for each sample, and the resolved images.
static ptrdiff_t bytes_of(const LepidaTarget *target) {
  const LepidaTargetFormat format = target->format;
  return (ptrdiff_t)format.width * format.height *
         (target->is_hdr ? 12 * format.samples + 16 : 8 * format.samples + 4);
}

static LepidaGpuFramebufferDesc describe(const LepidaTarget *target, LepidaGpuFormat color,
                                         bool has_depth) {
  const LepidaTargetFormat format = target->format;
  return (LepidaGpuFramebufferDesc){format.width, format.height, format.samples, color,
                                    has_depth ? target->depth_format : LEPIDA_GPU_NO_FORMAT};
}

static bool reserve(LepidaGpuFramebuffer *framebuffer, LepidaGpuFramebufferDesc desc,
                    LepidaError *error) {
  if (framebuffer->width == desc.width) {
    return true;
  }
  lepida_gpu_framebuffer_delete(framebuffer);
  return lepida_gpu_framebuffer_init(framebuffer, desc, error);
}

static bool reserve_resolved(LepidaTarget *target, LepidaError *error) {
  const LepidaGpuFramebufferDesc desc = {target->format.width, target->format.height, 1,
                                         LEPIDA_GPU_RGBA8};
  return reserve(&target->resolved, desc, error);
}

static bool create(LepidaTarget *target, LepidaTargetFormat format, bool is_hdr,
                   LepidaError *error) {
  const LepidaGpuInfo gpu = lepida_gpu_info();
  format.samples = LEPIDA_MIN(format.samples, gpu.max_samples);
  LepidaTarget next = {format, .is_hdr = is_hdr, .is_resolved = format.samples > 1};
  // See depth_transfer.h. Depths are not copied to a multisample target. llvmpipe samples only 23
  // bits of a fixed-point depth, so the effects of an HDR frame keep their floats.
  next.shadow_format =
      gpu.is_llvmpipe && gpu.has_fixed_depth32 ? LEPIDA_GPU_DEPTH32 : LEPIDA_GPU_DEPTH32F;
  const LepidaGpuFormat own_depth =
      is_hdr || format.samples > 1 ? LEPIDA_GPU_DEPTH32F : next.shadow_format;
  next.depth_format = format.converts_depths ? LEPIDA_GPU_DEPTH32F
                      : format.depth         ? format.depth
                                             : own_depth;
  if ((next.is_resolved && !reserve_resolved(&next, error)) ||
      !reserve(&next.opaque, describe(&next, is_hdr ? LEPIDA_GPU_RGBA16F : LEPIDA_GPU_RGBA8, true),
               error)) {
    lepida_gpu_framebuffer_delete(&next.resolved);
    return false;
  }
  // The driver may have rounded up.
  next.format.samples = lepida_gpu_sample_offsets(&next.opaque, next.sample_offsets);
  lepida_memory_track_external(bytes_of(&next));
  lepida_target_free(target, true);
  *target = next;
  return true;
}

bool lepida_target_resize(LepidaTarget *target, LepidaTargetFormat format, LepidaError *error) {
  return create(target, format, target->is_hdr, error);
}

// A driver may not have 32-bit floats with so many samples, or not blend them.
static bool reserve_blended(LepidaTarget *target, LepidaError *error) {
  LepidaGpuFramebufferDesc full = describe(target, LEPIDA_GPU_RGBA32F, false);
  full.shared_depth = target->opaque.depth;
  LepidaGpuFramebufferDesc half = full;
  half.color = LEPIDA_GPU_RGBA16F;
  return (lepida_gpu_info().blends_floats && reserve(&target->blended, full, error)) ||
         reserve(&target->blended, half, error);
}

static bool reserve_blended_distances(LepidaTarget *target, LepidaError *error) {
  LepidaGpuFramebufferDesc desc = describe(target, LEPIDA_GPU_RGBA16F, false);
  desc.shared_depth = target->opaque.depth;
  return reserve(&target->blended_distances, desc, error);
}

static void delete_shadow_maps(const LepidaTarget *target) {
  for (int map = 0; map < LEPIDA_MAX_SHADOW_MAPS; map++) {
    lepida_gpu_framebuffer_delete(&target->shadow_maps[map]);
  }
  lepida_gpu_texture_delete(target->shadow_texture);
}

static bool reserve_shadow_maps(LepidaTarget *target, const LepidaLighting *lighting,
                                LepidaError *error) {
  bool exist = true;
  for (int map = 0; map < LEPIDA_MAX_SHADOW_MAPS; map++) {
    exist &= target->shadow_maps[map].width == lighting->shadows[map].size;
  }
  if (exist) {
    return true;
  }
  delete_shadow_maps(target);
  memset(target->shadow_maps, 0, sizeof target->shadow_maps);
  const int size = lighting->max_shadow_size;
  target->shadow_texture = lepida_gpu_texture_new(
      (LepidaGpuTextureDesc){size, size, 1, lighting->shadow_count, .format = target->shadow_format,
                             .filter = LEPIDA_GPU_COMPARE});
  bool ok = true;
  for (int map = 0; ok && map < lighting->shadow_count; map++) {
    const LepidaGpuFramebufferDesc desc = {lighting->shadows[map].size, lighting->shadows[map].size,
                                           1, .shared_depth = target->shadow_texture,
                                           .shared_layer = map};
    ok = lepida_gpu_framebuffer_init(&target->shadow_maps[map], desc, error);
  }
  return ok;
}

static bool check_float_targets(const LepidaFrame *frame, LepidaError *error) {
  const bool has_soft_shadows = lepida_shadow_softness(&frame->lighting) != LEPIDA_SHADOWS_HARD;
  const char *feature = frame->post.is_on                ? "scene.post"
                        : lepida_frame_has_dof(frame)    ? "depth of field"
                        : lepida_frame_is_blurred(frame) ? "motion blur or accumulation"
                        : lepida_frame_is_hdr(frame)     ? "a host's float framebuffer"
                        : frame->blended_count > 0       ? "a blended material"
                        : has_soft_shadows               ? "a sun with soft shadows"
                                                         : NULL;
  return !feature || lepida_gpu_info().has_float_targets ||
         lepida_fail(error, "%s needs EXT_color_buffer_float, which this OpenGL ES driver lacks",
                     feature);
}

bool lepida_target_reserve(LepidaTarget *target, const LepidaFrame *frame, LepidaError *error) {
  const bool is_hdr = lepida_frame_is_hdr(frame);
  const LepidaTargetFormat format = target->format;
  const LepidaGpuFramebufferDesc sum = {format.width, format.height, 1, LEPIDA_GPU_RGBA32F};
  return check_float_targets(frame, error) &&
         (target->is_hdr == is_hdr || create(target, format, is_hdr, error)) &&
         (!is_hdr || reserve_resolved(target, error)) &&
         (!lepida_frame_is_blurred(frame) || reserve(&target->accumulated, sum, error)) &&
         (frame->blended_count == 0 ||
          (reserve_resolved(target, error) && reserve_blended(target, error))) &&
         (frame->blended_count == 0 || !lepida_frame_has_dof(frame) ||
          reserve_blended_distances(target, error)) &&
         (!frame->has_soft_edges ||
          reserve(&target->depth_copy, describe(target, LEPIDA_GPU_NO_FORMAT, true), error)) &&
         (frame->lighting.shadow_count == 0 ||
          reserve_shadow_maps(target, &frame->lighting, error));
}

void lepida_target_free(const LepidaTarget *target, bool delete_gpu_objects) {
  lepida_memory_track_external(-bytes_of(target));
  if (delete_gpu_objects) {
    lepida_gpu_framebuffer_delete(&target->opaque);
    lepida_gpu_framebuffer_delete(&target->blended);
    lepida_gpu_framebuffer_delete(&target->blended_distances);
    lepida_gpu_framebuffer_delete(&target->depth_copy);
    lepida_gpu_framebuffer_delete(&target->resolved);
    lepida_gpu_framebuffer_delete(&target->accumulated);
    lepida_gpu_framebuffer_delete(&target->host_depths);
    delete_shadow_maps(target);
  }
}
