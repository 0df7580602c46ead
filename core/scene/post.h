// A scene's post-processing: what is done to its light once it has been drawn.
#pragma once

#include "scene/scene.h"

// shaders/post/tone_mapping.glsl has the same numbers.
typedef enum LepidaToneMapping {
  LEPIDA_TONE_MAPPING_NEUTRAL,
  LEPIDA_TONE_MAPPING_AGX,
  LEPIDA_TONE_MAPPING_NONE,
} LepidaToneMapping;

// The options at one time. It is zeroed for a scene without `post`.
typedef struct LepidaPost {
  bool is_on;
  vec3s gain; // of red, green and blue, from the exposure and the white balance
  LepidaToneMapping tone_mapping;
  float bloom, contrast, saturation;
  float vignette; // in stops
  float occlusion, occlusion_distance;
} LepidaPost;

extern const LepidaSchema lepida_post_schema;

// Samples the options at the scene's time.
LepidaPost lepida_scene_post(const LepidaScene *scene);
