#include "scene/post.h"

enum {
  EXPOSURE,
  TONE_MAPPING,
  BLOOM,
  WHITE_BALANCE,
  CONTRAST,
  SATURATION,
  VIGNETTE,
  OCCLUSION,
  OCCLUSION_DISTANCE,
};

enum { NEUTRAL_KELVIN = 6500 };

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
    [WHITE_BALANCE] =
        {"white_balance", LEPIDA_IS_NUMBER_IN(NEUTRAL_KELVIN, 2500, 15000), LEPIDA_ANIMATED,
         .help = "Colour temperature, in kelvin, of the light that looks white. Higher is warmer."},
    [CONTRAST] = {"contrast", LEPIDA_IS_NUMBER_IN(1, 0.5, 2), LEPIDA_ANIMATED,
                  .help = "Multiplies the stops between each luminance and middle grey."},
    [SATURATION] = {"saturation", LEPIDA_IS_NUMBER_IN(1, 0, 2), LEPIDA_ANIMATED,
                    .help = "Scales colourfulness. 0 is black and white."},
    [VIGNETTE] = {"vignette", LEPIDA_IS_NUMBER_IN(0, 0, 10), LEPIDA_ANIMATED,
                  .help = "Stops by which the corners are darker than the centre."},
    [OCCLUSION] = {"ambient_occlusion", LEPIDA_IS_NUMBER_IN(0, 0, 4), LEPIDA_ANIMATED,
                   .help = "Strength of screen-space ambient occlusion (SSAO). 1 is physical."},
    [OCCLUSION_DISTANCE] = {"ambient_occlusion_distance", LEPIDA_IS_NUMBER_IN(1, 1e-6, 1e6),
                            LEPIDA_ANIMATED,
                            .help = "Distance within which surfaces block ambient light."},
};

const LepidaSchema lepida_post_schema = {LEPIDA_SCHEMA("post", "atmosphere", properties),
                                         .help = "Post-processing of HDR light."};

// Returns the linear sRGB of a black body, with a luminance of 1. Its chromaticity is from Krystek,
// "An algorithm to calculate correlated colour temperature", 1985.
static vec3s black_body(float kelvin) {
  const float u = (0.860117757F + kelvin * (1.54118254e-4F + kelvin * 1.28641212e-7F)) /
                  (1 + kelvin * (8.42420235e-4F + kelvin * 7.08145163e-7F));
  const float v = (0.317398726F + kelvin * (4.22806245e-5F + kelvin * 4.20481691e-8F)) /
                  (1 + kelvin * (-2.89741816e-5F + kelvin * 1.61456053e-7F));
  const float x = 1.5F * u / v;
  const float z = (2 - 0.5F * u) / v - 5;
  return (vec3s){{3.2406F * x - 1.5372F - 0.4986F * z, -0.9689F * x + 1.8758F + 0.0415F * z,
                  0.0557F * x - 0.2040F + 1.0570F * z}};
}

// Scales each channel, as a camera does. Grey keeps its luminance.
static vec3s gain_of(float exposure, float kelvin) {
  const vec3s balance = glms_vec3_div(black_body(NEUTRAL_KELVIN), black_body(kelvin));
  const float luminance = glms_vec3_dot(balance, (vec3s){{0.2126F, 0.7152F, 0.0722F}});
  return glms_vec3_scale(balance, exp2f(exposure) / luminance);
}

LepidaPost lepida_scene_post(const LepidaScene *scene) {
  const LepidaRecord *post = lepida_record_resource(&scene->record, LEPIDA_SCENE_POST);
  if (!post) {
    return (LepidaPost){0};
  }
  const double time = lepida_scene_time(scene);
  return (LepidaPost){
      .is_on = true,
      .gain = gain_of((float)lepida_record_number(post, EXPOSURE, time),
                      (float)lepida_record_number(post, WHITE_BALANCE, time)),
      .tone_mapping = (LepidaToneMapping)lepida_record_integer(post, TONE_MAPPING),
      .bloom = (float)lepida_record_number(post, BLOOM, time),
      .contrast = (float)lepida_record_number(post, CONTRAST, time),
      .saturation = (float)lepida_record_number(post, SATURATION, time),
      .vignette = (float)lepida_record_number(post, VIGNETTE, time),
      .occlusion = (float)lepida_record_number(post, OCCLUSION, time),
      .occlusion_distance = (float)lepida_record_number(post, OCCLUSION_DISTANCE, time),
  };
}
