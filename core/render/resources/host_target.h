// Gives a target the size, samples and depth buffers that drawing into a host's framebuffer needs.
#pragma once

#include "gpu/host_context.h"
#include "render/resources/target.h"

// - Its samples are merged if the driver cannot write each to one of the host's.
// - Its depths have the host's format if they can be blitted as they are, and are converted if not.
bool lepida_target_fit_host(LepidaTarget *target, const LepidaHostFramebuffer *host,
                            const LepidaRenderOptions *options, LepidaError *error);

// Creates `host_depths`, if depths are converted. Call it after `lepida_target_reserve`, which may
// make the whole target again.
bool lepida_target_reserve_host_depths(LepidaTarget *target, const LepidaHostFramebuffer *host,
                                       LepidaError *error);
