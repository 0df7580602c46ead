#include "scene/atmosphere.h"

#include "particles/behaviors/behavior_outputs.h"

static const char *const models[] = {"auto", "gradient", "physical", NULL};

// clang-format off
static const LepidaProperty sky_properties[] = {
  [LEPIDA_SKY_ZENITH] = {"zenith", LEPIDA_IS_COLOR(0.2, 0.45, 0.8), LEPIDA_ANIMATED,
    .help = "Gradient: the colour straight up."},
  [LEPIDA_SKY_HORIZON] = {"horizon", LEPIDA_IS_COLOR(0.78, 0.87, 0.94), LEPIDA_ANIMATED,
    .help = "Gradient: the colour at the horizon."},
  [LEPIDA_SKY_GROUND] = {"ground", LEPIDA_IS_COLOR(0.45, 0.55, 0.35), LEPIDA_ANIMATED,
    .help = "Gradient: the colour straight down."},
  [LEPIDA_SKY_AMBIENT] = {"ambient", LEPIDA_IS_NONNEGATIVE(0.7), LEPIDA_ANIMATED,
    .help = "Gradient: the linear intensity of its light."},
  [LEPIDA_SKY_HALO] = {"halo", LEPIDA_IS_NONNEGATIVE(0.3), LEPIDA_ANIMATED,
    .help = "Gradient: the strength of the glow around the first sun."},
  [LEPIDA_SKY_MODEL] = {"model", LEPIDA_IS_ENUM(models),
    .help = "Auto is the `texture`, or else physical given `post` and no gradient option."},
  [LEPIDA_SKY_TEXTURE] = {"texture", LEPIDA_IS_RESOURCE("texture"),
    .help = "An equirectangular panorama, such as a .hdr or .exr file."},
  [LEPIDA_SKY_ROTATION] = {"rotation", LEPIDA_IS_NUMBER(0), LEPIDA_ANIMATED,
    .help = "Turns the panorama, or the clouds, about the Y axis. In degrees."},
  [LEPIDA_SKY_INTENSITY] = {"intensity", LEPIDA_IS_NUMBER_IN(1, 0, 1e6), LEPIDA_ANIMATED,
    .help = "Linear multiplier of the background and of its light."},
  [LEPIDA_SKY_HAZE] = {"haze", LEPIDA_IS_NUMBER_IN(0.2, 0, 1), LEPIDA_ANIMATED,
    .help = "Physical: from 0 for clear mountain air to 1 for a milky sky."},
  [LEPIDA_SKY_CLOUDS] = {"clouds", LEPIDA_IS_NUMBER_IN(0, 0, 1), LEPIDA_ANIMATED,
    .help = "Physical: about how much of the background is cloud. Clouds do not change the light."},
  [LEPIDA_SKY_GROUND_ALBEDO] = {"ground_albedo", LEPIDA_IS_COLOR(0.4, 0.43, 0.3), LEPIDA_ANIMATED,
    .help = "Physical: the colour of the land, which reflects light upwards."},
};
// clang-format on

static const LepidaProperty fog[] = {
    [LEPIDA_FOG_HALF_DISTANCE] = {"half_distance", LEPIDA_IS_NUMBER_IN(100, 1e-6, LEPIDA_HUGE),
                                  LEPIDA_ANIMATED,
                                  .help =
                                      "Distance over which a surface's own colour fades by half."},
    [LEPIDA_FOG_START] = {"start", LEPIDA_IS_NONNEGATIVE(0), LEPIDA_ANIMATED,
                          .help = "Distance from the camera at which the fog begins."},
    [LEPIDA_FOG_COLOR] = {"color", LEPIDA_IS_OPTIONAL_COLOR, LEPIDA_ANIMATED,
                          .help =
                              "Defaults to the colour of the sky behind, or of the background."},
};

const LepidaSchema lepida_sky_schema = {
    LEPIDA_SCHEMA("sky", "atmosphere", sky_properties),
    .help = "A panorama, a physical sky or a gradient: the background and the ambient light."};
const LepidaSchema lepida_fog_schema = {LEPIDA_SCHEMA("fog", "atmosphere", fog),
                                        .help = "Exponential distance fog."};

vec4s lepida_scene_background(const LepidaScene *scene) {
  return lepida_record_has(&scene->record, LEPIDA_SCENE_BACKGROUND)
             ? lepida_record_vec4(&scene->record, LEPIDA_SCENE_BACKGROUND, lepida_scene_time(scene))
             : (vec4s){{0, 0, 0, 1}};
}

const LepidaRecord *lepida_scene_sky(const LepidaScene *scene, LepidaDefaultSky *storage) {
  bool wants_sky = false;
  for (size_t i = 0; i < scene->nodes.count; i++) {
    const LepidaSwarm *swarm = lepida_as_swarm(scene->nodes.entries[i].node);
    wants_sky |= swarm && lepida_swarm_wants_sky(swarm);
  }
  const LepidaRecord *assigned = lepida_record_resource(&scene->record, LEPIDA_SCENE_SKY);
  if (assigned || !wants_sky || lepida_record_has(&scene->record, LEPIDA_SCENE_BACKGROUND)) {
    return assigned;
  }
  storage->record =
      (LepidaRecord){.resource.type = &lepida_sky_schema.type, .values = storage->values};
  for (size_t i = 0; i < LEPIDA_COUNT(sky_properties); i++) {
    storage->values[i] = sky_properties[i].initial;
  }
  return &storage->record;
}

LepidaSkyModel lepida_sky_model(const LepidaRecord *sky, const LepidaScene *scene) {
  const LepidaSkyModel model = lepida_record_integer(sky, LEPIDA_SKY_MODEL);
  if (model != LEPIDA_SKY_AUTO) {
    return model;
  }
  if (lepida_record_has(sky, LEPIDA_SKY_TEXTURE)) {
    return LEPIDA_SKY_PANORAMA;
  }
  bool is_physical = lepida_record_has(&scene->record, LEPIDA_SCENE_POST);
  for (int option = LEPIDA_SKY_ZENITH; option <= LEPIDA_SKY_HALO; option++) {
    is_physical &= !sky->values[option].is_given;
  }
  return is_physical ? LEPIDA_SKY_PHYSICAL : LEPIDA_SKY_GRADIENT;
}
