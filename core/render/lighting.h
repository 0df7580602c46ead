// A scene's lights and camera, as the shaders read them.
#pragma once

#include "render/target.h"
#include "render/view.h"
#include "scene/scene.h"

// The uniform block Frame in shaders/common.glsl.
typedef struct LepidaFrameBlock {
  vec4s eye, backward, ambient, depths;
  vec4s samples[LEPIDA_MAX_SAMPLES];
  struct {
    vec4s towards, color, specular;
    mat4s to_shadow;
  } suns[LEPIDA_MAX_SUNS];
  struct {
    vec4s position, color, specular;
  } lamps[LEPIDA_MAX_LAMPS];
} LepidaFrameBlock;

typedef struct LepidaLighting {
  LepidaFrameBlock block;
  bool is_linear;
  int samples;
  int sun_count, lamp_count;
  int shadow_count; // the suns with shadows come first
  int shadow_sizes[LEPIDA_MAX_SUNS];
} LepidaLighting;

// A scene without any light gets a sun over the camera's shoulder.
bool lepida_lighting_gather(const LepidaScene *scene, const LepidaLens *lens,
                            const LepidaTarget *target, LepidaLighting *lighting,
                            LepidaError *error);

void lepida_lighting_set_shadow(LepidaLighting *lighting, int sun, const LepidaView *view);

// A colour property at a time, in the space that the scene is lit in.
vec4s lepida_lighting_color(const LepidaLighting *lighting, const LepidaRecord *record, int index,
                            double time);
