// A scene's sky and its fog.
#pragma once

#include "scene/scene.h"

enum {
  LEPIDA_SKY_ZENITH,
  LEPIDA_SKY_HORIZON,
  LEPIDA_SKY_GROUND,
  LEPIDA_SKY_AMBIENT,
  LEPIDA_SKY_HALO,
  LEPIDA_SKY_MODEL,
  LEPIDA_SKY_TEXTURE,
  LEPIDA_SKY_ROTATION,
  LEPIDA_SKY_INTENSITY,
  LEPIDA_SKY_HAZE,
  LEPIDA_SKY_CLOUDS,
  LEPIDA_SKY_GROUND_ALBEDO,
  LEPIDA_SKY_PROPERTY_COUNT,
};

typedef enum LepidaSkyModel {
  LEPIDA_SKY_AUTO,
  LEPIDA_SKY_GRADIENT,
  LEPIDA_SKY_PHYSICAL,
  LEPIDA_SKY_PANORAMA, // has no name: `auto` with a texture
} LepidaSkyModel;

enum { LEPIDA_FOG_HALF_DISTANCE, LEPIDA_FOG_START, LEPIDA_FOG_COLOR };

extern const LepidaSchema lepida_sky_schema, lepida_fog_schema;

// Returns the sRGB background colour at the scene's time.
vec4s lepida_scene_background(const LepidaScene *scene);

// Storage for a sky with default options.
typedef struct LepidaDefaultSky {
  LepidaRecord record;
  LepidaValue values[LEPIDA_SKY_PROPERTY_COUNT];
} LepidaDefaultSky;

// Returns the scene's sky, or NULL. If the scene has neither sky nor background and a behaviour
// asks for a sky, this builds the default one in `storage`.
const LepidaRecord *lepida_scene_sky(const LepidaScene *scene, LepidaDefaultSky *storage);

// Returns what kind of sky it is in this scene, which is never LEPIDA_SKY_AUTO.
LepidaSkyModel lepida_sky_model(const LepidaRecord *sky, const LepidaScene *scene);
