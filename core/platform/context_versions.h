// The kinds of GL context that a renderer asks for, best first.
#pragma once

#include "gpu/gpu.h"

typedef struct LepidaContextVersion {
  LepidaGpuApi api;
  int major, minor;
} LepidaContextVersion;

// 4.3 has compute shaders, and 4.1 tessellation.
static const LepidaContextVersion LEPIDA_CONTEXT_VERSIONS[] = {{LEPIDA_GPU_API_GL, 4, 3},
                                                               {LEPIDA_GPU_API_GL, 4, 1},
                                                               {LEPIDA_GPU_API_GL, 3, 3},
                                                               {LEPIDA_GPU_API_ES, 3, 0}};
enum {
  LEPIDA_CONTEXT_VERSION_COUNT = sizeof LEPIDA_CONTEXT_VERSIONS / sizeof(LepidaContextVersion)
};

static inline bool lepida_context_version_suits(LepidaContextVersion version, LepidaGpuApi api) {
  return api == LEPIDA_GPU_API_AUTO || api == version.api;
}
