#include "render/lighting.h"

#include "base/srgb.h"
#include "nodes/light.h"

vec4s lepida_lighting_color(const LepidaLighting *lighting, const LepidaRecord *record, int index,
                            double time) {
  vec4s color = lepida_record_vec4(record, index, time);
  for (int channel = 0; lighting->is_linear && channel < 3; channel++) {
    color.raw[channel] = lepida_srgb_decode(color.raw[channel]);
  }
  return color;
}

static void read_colors(const LepidaLighting *lighting, const LepidaRecord *light, double time,
                        vec4s *color, vec4s *specular) {
  const float intensity = (float)lepida_record_number(light, LEPIDA_LIGHT_INTENSITY, time);
  const int highlight = lepida_record_has(light, LEPIDA_LIGHT_SPECULAR_COLOR)
                            ? LEPIDA_LIGHT_SPECULAR_COLOR
                            : LEPIDA_LIGHT_COLOR;
  *color =
      glms_vec4_scale(lepida_lighting_color(lighting, light, LEPIDA_LIGHT_COLOR, time), intensity);
  *specular = glms_vec4_scale(lepida_lighting_color(lighting, light, highlight, time), intensity);
}

static bool add_sun(LepidaLighting *lighting, const LepidaRecord *sun, double time,
                    LepidaError *error) {
  if (lighting->sun_count == LEPIDA_MAX_SUNS) {
    return lepida_fail(error, "a scene has at most %d visible suns", LEPIDA_MAX_SUNS);
  }
  int index = lighting->sun_count++;
  if (lepida_record_flag(sun, LEPIDA_SUN_SHADOWS)) {
    lighting->block.suns[index] = lighting->block.suns[lighting->shadow_count];
    index = lighting->shadow_count++;
    lighting->shadow_sizes[index] = lepida_record_integer(sun, LEPIDA_SUN_SHADOW_SIZE);
  }
  lighting->block.suns[index].towards =
      glms_vec4(glms_vec3_negate(lepida_sun_direction(sun, time)), 0);
  read_colors(lighting, sun, time, &lighting->block.suns[index].color,
              &lighting->block.suns[index].specular);
  return true;
}

static bool add_lamp(LepidaLighting *lighting, const LepidaRecord *lamp, double time,
                     LepidaError *error) {
  if (lighting->lamp_count == LEPIDA_MAX_LAMPS) {
    return lepida_fail(error, "a scene has at most %d visible point lights", LEPIDA_MAX_LAMPS);
  }
  const int index = lighting->lamp_count++;
  const float range = (float)lepida_record_number(lamp, LEPIDA_POINT_LIGHT_RANGE, time);
  lighting->block.lamps[index].position =
      glms_vec4(glms_vec3(lepida_node_transform(lamp, time).col[3]), range > 0 ? 1 / range : 0);
  read_colors(lighting, lamp, time, &lighting->block.lamps[index].color,
              &lighting->block.lamps[index].specular);
  return true;
}

static void add_usual_sun(LepidaLighting *lighting, const LepidaLens *lens) {
  const vec3s towards = glms_vec3_normalize((vec3s){{-0.4F, 0.6F, 0.7F}});
  lighting->sun_count = 1;
  lighting->block.suns[0].towards = glms_vec4(lepida_transform_vector(lens->pose, towards), 0);
  lighting->block.suns[0].color = lighting->block.suns[0].specular = glms_vec4_broadcast(0.75F);
}

bool lepida_lighting_gather(const LepidaScene *scene, const LepidaLens *lens,
                            const LepidaTarget *target, LepidaLighting *lighting,
                            LepidaError *error) {
  const LepidaRecord *options = &scene->record;
  const double time = lepida_scene_time(scene);
  *lighting = (LepidaLighting){
      .block = {.eye = glms_vec4(lepida_lens_position(lens), (float)target->height),
                .backward = glms_vec4(lepida_lens_backward(lens), lens->ortho_height > 0),
                .depths = {{lens->near, lens->far}}},
      .is_linear =
          lepida_record_integer(options, LEPIDA_SCENE_COLOR_SPACE) == LEPIDA_COLOR_SPACE_LINEAR,
      .samples = target->samples,
  };
  for (int i = 0; i < target->samples; i++) {
    const vec2s place = target->sample_places[i];
    lighting->block.samples[i] = (vec4s){{place.x - 0.5F, place.y - 0.5F}};
  }
  lighting->block.ambient =
      glms_vec4_scale(lepida_lighting_color(lighting, options, LEPIDA_SCENE_AMBIENT_COLOR, time),
                      (float)lepida_record_number(options, LEPIDA_SCENE_AMBIENT, time));
  lighting->block.ambient.w = (float)time;

  bool has_light = false;
  for (size_t i = 0; i < scene->cast.count; i++) {
    const LepidaRecord *node = scene->cast.members[i].node;
    const bool is_sun = lepida_record_schema(node) == &lepida_sun_schema;
    if (is_sun || lepida_record_schema(node) == &lepida_point_light_schema) {
      has_light = true;
      if (lepida_node_is_visible(node) &&
          !(is_sun ? add_sun : add_lamp)(lighting, node, time, error)) {
        return false;
      }
    }
  }
  if (!has_light) {
    add_usual_sun(lighting, lens);
  }
  return true;
}

void lepida_lighting_set_shadow(LepidaLighting *lighting, int sun, const LepidaView *view) {
  const vec3s half = glms_vec3_broadcast(0.5F);
  const mat4s clip_to_texture = lepida_transform(half, glms_vec3_zero(), half);
  lighting->block.suns[sun].to_shadow = glms_mat4_mul(clip_to_texture, view->view_projection);
  lighting->block.suns[sun].towards.w = 1 / view->pixels;
}
