// The framebuffers that a frame is drawn into.
#pragma once

#include "gpu/gpu.h"
#include "render/plan/frame.h"

typedef struct LepidaTargetFormat {
  int width, height, samples;
  LepidaGpuFormat depth; // a host's, or 0 for the renderer's own choice
  int converts_depths;   // from that format, which the opaque framebuffer then does not have
  int merges_samples;    // they are not the host's own, so each of those gets their mean
} LepidaTargetFormat;

// Starts zeroed.
typedef struct LepidaTarget {
  LepidaTargetFormat format;
  LepidaGpuFormat depth_format, shadow_format;
  vec2s sample_offsets[LEPIDA_MAX_SAMPLES];
  LepidaGpuFramebuffer opaque;      // 8-bit sRGB
  bool is_hdr;                      // that holds the light itself instead, in half floats
  LepidaGpuFramebuffer accumulated; // the sum of the sub-frames so far
  // Blended items go into a float target, in which faint light adds up without rounding. It shares
  // the opaque depth buffer, and soft edges read a copy of that.
  LepidaGpuFramebuffer blended, depth_copy;
  LepidaGpuFramebuffer blended_distances; // for depth of field: see write_blended in mesh/output
  LepidaGpuFramebuffer resolved;          // the finished image, if the resolve pass has run
  bool is_resolved;
  LepidaGpuFramebuffer host_depths; // a copy of a host's depth buffer, if that has to be converted
  // Each shadow map is a layer of one texture, so that all of them take one sampler.
  LepidaGpuTexture shadow_texture;
  LepidaGpuFramebuffer shadow_maps[LEPIDA_MAX_SHADOW_MAPS];
} LepidaTarget;

// Takes the nearest number of samples that the driver has. After a failure it is unchanged.
bool lepida_target_resize(LepidaTarget *target, LepidaTargetFormat format, LepidaError *error);

// Creates the other framebuffers that the frame needs, unless they exist.
bool lepida_target_reserve(LepidaTarget *target, const LepidaFrame *frame, LepidaError *error);

void lepida_target_free(const LepidaTarget *target, bool delete_gpu_objects);

static inline const LepidaGpuFramebuffer *lepida_target_image(const LepidaTarget *target) {
  return target->is_resolved ? &target->resolved : &target->opaque;
}
