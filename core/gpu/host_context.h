// Drawing in a GL context that belongs to the host program, made by any window system.
#pragma once

#include "gpu/gpu.h"

typedef struct LepidaHostContext LepidaHostContext;

// Attaches to the current context.
LepidaHostContext *lepida_host_context_new(LepidaError *error);
// Takes NULL too. If the context is not current, two small GL objects stay in it.
void lepida_host_context_free(LepidaHostContext *host);

// Returns whether the current context is the one that it attached to.
bool lepida_host_context_is_current(const LepidaHostContext *host);

// Drawing goes between these two. The first saves the host's GL state, discards its pending errors
// and sets GL's defaults; the second restores the state.
void lepida_host_context_begin(LepidaHostContext *host);
void lepida_host_context_end(const LepidaHostContext *host);

// The state that decides what a host's clip coordinates mean.
typedef struct LepidaHostClipping {
  bool is_zero_to_one, is_top_down; // from glClipControl
  float depth_range[2];
  bool keeps_greater; // its depth test does
} LepidaHostClipping;

// Call it outside `begin` and `end`, with the context current.
LepidaHostClipping lepida_host_clipping(const LepidaHostContext *host);

// The framebuffer that the host had bound, and its viewport.
typedef struct LepidaHostFramebuffer {
  LepidaGpuFramebuffer framebuffer;
  int samples;
  LepidaGpuFormat depth;       // if it has a depth buffer
  float near_depth, far_depth; // what that holds for the camera's planes; the caller sets them
  bool is_float;
  bool encodes;   // what it is given, to sRGB
  bool is_linear; // it takes linear values
  bool is_fixed;  // those two hold even for a scene that is lit in sRGB
} LepidaHostFramebuffer;

// Call it after `begin`. It fails if the framebuffer cannot be drawn into.
bool lepida_host_framebuffer(LepidaHostContext *host, LepidaHostFramebuffer *framebuffer,
                             LepidaError *error);
