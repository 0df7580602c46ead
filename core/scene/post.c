#include "scene/post.h"

enum {
  EXPOSURE,
  TONE_MAPPING,
  BLOOM,
};

static const char *const tone_mappings[] = {[LEPIDA_TONE_MAPPING_NEUTRAL] = "neutral",
                                            [LEPIDA_TONE_MAPPING_AGX] = "agx",
                                            [LEPIDA_TONE_MAPPING_NONE] = "none",
                                            NULL};

static const LepidaProperty properties[] = {
    [EXPOSURE] = {"exposure", LEPIDA_IS_NUMBER_IN(0, -20, 20), LEPIDA_ANIMATED,
                  .help = "In stops: each one doubles the light."},
    [TONE_MAPPING] = {"tone_mapping", LEPIDA_IS_ENUM(tone_mappings),
                      .help = "How bright light is fitted to the display: Khronos PBR Neutral, "
                              "AgX, or clipping."},
    [BLOOM] = {"bloom", LEPIDA_IS_NUMBER_IN(0.05, 0, 1), LEPIDA_ANIMATED,
               .help = "Fraction of all light that is spread into a glow."},
};

const LepidaSchema lepida_post_schema = {LEPIDA_SCHEMA("post", "atmosphere", properties),
                                         .help = "Post-processing of HDR light."};

LepidaPost lepida_scene_post(const LepidaScene *scene) {
  const LepidaRecord *post = lepida_record_resource(&scene->record, LEPIDA_SCENE_POST);
  if (!post) {
    return (LepidaPost){0};
  }
  const double time = lepida_scene_time(scene);
  return (LepidaPost){
      .is_on = true,
      .exposure = (float)lepida_record_number(post, EXPOSURE, time),
      .tone_mapping = (LepidaToneMapping)lepida_record_integer(post, TONE_MAPPING),
      .bloom = (float)lepida_record_number(post, BLOOM, time),
  };
}
