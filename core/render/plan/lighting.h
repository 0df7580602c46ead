// Gathers a scene's lights, sky and fog into the frame's uniforms.
#pragma once

#include "nodes/camera.h"
#include "render/plan/environment.h"
#include "scene/scene.h"

// One shadow map.
typedef struct LepidaCascade {
  int sun, size;
  int farther;    // the number of the sun's cascades after this one
  float distance; // at which the sun's last cascade ends; infinity if there is no limit
} LepidaCascade;

typedef struct LepidaLighting {
  LepidaFrameUniforms uniforms;
  bool is_linear;
  int sun_count, point_light_count;
  bool has_sky, has_fog;
  LepidaEnvironment environment;
  const LepidaRecord *suns[LEPIDA_MAX_SUNS]; // in the order of the uniforms; NULL for a default one
  // Suns with shadows come first, so without cascades a shadow map has the index of its sun.
  bool has_cascades;
  int shadowing_suns, shadow_count, max_shadow_size;
  LepidaCascade shadows[LEPIDA_MAX_SHADOW_MAPS];
} LepidaLighting;

// Replaces all of `lighting`. A scene without any light or panorama gets a sun.
bool lepida_lighting_gather(const LepidaScene *scene, const LepidaCameraState *camera,
                            LepidaCache *cache, LepidaLighting *lighting, LepidaError *error);

// Samples a colour property, and converts it to the space that the scene is lit in.
vec4s lepida_lighting_color(const LepidaLighting *lighting, const LepidaRecord *record, int index,
                            double time);

// Returns whether a visible sun casts shadows.
bool lepida_lighting_has_shadows(const LepidaScene *scene);
