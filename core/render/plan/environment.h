// The skies that are images: panoramas and the physical sky. What is computed for them is cached,
// and depends on neither their rotation nor their intensity.
#pragma once

#include "assets/sky/daylight.h"
#include "assets/sky/panorama.h"
#include "render/cache.h"
#include "render/shading/layouts.h"

// The macro ENVIRONMENT in the GLSL.
typedef enum LepidaEnvironmentKind {
  LEPIDA_ENVIRONMENT_NONE,
  LEPIDA_ENVIRONMENT_PANORAMA,
  LEPIDA_ENVIRONMENT_DAYLIGHT,
} LepidaEnvironmentKind;

// Its pointers are valid for one frame.
typedef struct LepidaEnvironment {
  LepidaEnvironmentKind kind;
  const LepidaSkyLight *light;
  const LepidaTexture *panorama;
  const LepidaDaylight *daylight;
  uint64_t version; // changes whenever the daylight does
  bool has_clouds;
} LepidaEnvironment;

// Both fill in the environment and the sky's uniforms, from a sky's options.
bool lepida_environment_from_panorama(LepidaEnvironment *environment, LepidaFrameUniforms *uniforms,
                                      const LepidaRecord *sky, double time, LepidaCache *cache,
                                      LepidaError *error);
// The sun's colour is in linear light.
bool lepida_environment_from_sun(LepidaEnvironment *environment, LepidaFrameUniforms *uniforms,
                                 const LepidaRecord *sky, double time, SunUniforms sun,
                                 LepidaCache *cache, LepidaError *error);
