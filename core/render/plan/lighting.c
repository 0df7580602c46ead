#include "render/plan/lighting.h"

#include "base/srgb.h"
#include "nodes/light.h"
#include "scene/atmosphere.h"

static vec4s to_lighting_space(const LepidaLighting *lighting, vec4s color) {
  if (lighting->is_linear) {
    lepida_srgb_decode_color(color.raw);
  }
  return color;
}

vec4s lepida_lighting_color(const LepidaLighting *lighting, const LepidaRecord *record, int index,
                            double time) {
  return to_lighting_space(lighting, lepida_record_vec4(record, index, time));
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

static bool add_shadows(LepidaLighting *lighting, const LepidaRecord *sun, int index, double time,
                        LepidaError *error) {
  const int count = lepida_record_integer(sun, LEPIDA_SUN_SHADOW_CASCADES);
  const bool is_limited = lepida_record_has(sun, LEPIDA_SUN_SHADOW_DISTANCE);
  if (lighting->shadow_count + count > LEPIDA_MAX_SHADOW_MAPS) {
    return lepida_fail(error, "a scene's suns have at most %d shadow_cascades among them",
                       LEPIDA_MAX_SHADOW_MAPS);
  }
  lighting->has_cascades |= count > 1 || is_limited;
  const int size = lepida_record_integer(sun, LEPIDA_SUN_SHADOW_SIZE);
  lighting->max_shadow_size = size > lighting->max_shadow_size ? size : lighting->max_shadow_size;
  for (int farther = count; farther-- > 0;) {
    lighting->shadows[lighting->shadow_count++] = (LepidaCascade){
        index, size, farther,
        is_limited ? (float)lepida_record_number(sun, LEPIDA_SUN_SHADOW_DISTANCE, time) : INFINITY};
  }
  return true;
}

static bool add_sun(LepidaLighting *lighting, const LepidaRecord *sun, double time,
                    LepidaError *error) {
  if (lighting->sun_count == LEPIDA_MAX_SUNS) {
    return lepida_fail(error, "a scene has at most %d visible suns", LEPIDA_MAX_SUNS);
  }
  int index = lighting->sun_count++;
  if (lepida_record_flag(sun, LEPIDA_SUN_SHADOWS)) {
    lighting->uniforms.suns[index] = lighting->uniforms.suns[lighting->shadowing_suns];
    index = lighting->shadowing_suns++;
    if (!add_shadows(lighting, sun, index, time, error)) {
      return false;
    }
  }
  SunUniforms *uniforms = &lighting->uniforms.suns[index];
  uniforms->to_light =
      glms_vec4(glms_vec3_negate(lepida_sun_direction(sun, time)), lepida_sun_tangent(sun, time));
  read_colors(lighting, sun, time, &uniforms->color, &uniforms->specular);
  return true;
}

static bool add_point_light(LepidaLighting *lighting, const LepidaRecord *light, double time,
                            LepidaError *error) {
  if (lighting->point_light_count == LEPIDA_MAX_POINT_LIGHTS) {
    return lepida_fail(error, "a scene has at most %d visible point lights",
                       LEPIDA_MAX_POINT_LIGHTS);
  }
  PointLightUniforms *uniforms = &lighting->uniforms.point_lights[lighting->point_light_count++];
  const float range = (float)lepida_record_number(light, LEPIDA_POINT_LIGHT_RANGE, time);
  uniforms->position = glms_vec3(lepida_node_transform(light, time).col[3]);
  uniforms->inverse_range = range > 0 ? 1 / range : 0;
  read_colors(lighting, light, time, &uniforms->color, &uniforms->specular);
  return true;
}

static void add_default_sun(LepidaLighting *lighting, const LepidaCameraState *camera) {
  const vec3s to_light = glms_vec3_normalize((vec3s){{-0.4F, 0.6F, 0.7F}});
  lighting->sun_count = 1;
  SunUniforms *sun = &lighting->uniforms.suns[0];
  sun->to_light = glms_vec4(lepida_transform_vector(camera->pose, to_light), 0);
  sun->color = sun->specular = glms_vec4_broadcast(0.75F);
}

static void add_sky(LepidaLighting *lighting, const LepidaRecord *sky, double time) {
  LepidaFrameUniforms *uniforms = &lighting->uniforms;
  const float halo = (float)lepida_record_number(sky, LEPIDA_SKY_HALO, time);
  lighting->has_sky = true;
  uniforms->sky_zenith = lepida_lighting_color(lighting, sky, LEPIDA_SKY_ZENITH, time);
  uniforms->sky_horizon = lepida_lighting_color(lighting, sky, LEPIDA_SKY_HORIZON, time);
  uniforms->sky_ground = lepida_lighting_color(lighting, sky, LEPIDA_SKY_GROUND, time);
  uniforms->sky_halo = glms_vec4_scale(uniforms->suns[0].color, halo);
  const float ambient = (float)lepida_record_number(sky, LEPIDA_SKY_AMBIENT, time);
  uniforms->ambient = glms_vec3_broadcast(ambient);
}

static void add_fog(LepidaLighting *lighting, const LepidaScene *scene, double time) {
  const LepidaRecord *fog = lepida_record_resource(&scene->record, LEPIDA_SCENE_FOG);
  const bool has_color = lepida_record_has(fog, LEPIDA_FOG_COLOR);
  lighting->has_fog = true;
  LepidaFrameUniforms *uniforms = &lighting->uniforms;
  const vec4s color =
      has_color ? lepida_record_vec4(fog, LEPIDA_FOG_COLOR, time) : lepida_scene_background(scene);
  uniforms->fog_color = glms_vec3(to_lighting_space(lighting, color));
  uniforms->fog_uses_sky = lighting->has_sky && !has_color;
  uniforms->fog_start = (float)lepida_record_number(fog, LEPIDA_FOG_START, time);
  uniforms->fog_halvings_per_unit =
      1 / (float)lepida_record_number(fog, LEPIDA_FOG_HALF_DISTANCE, time);
}

bool lepida_lighting_gather(const LepidaScene *scene, const LepidaCameraState *camera,
                            LepidaLighting *lighting, LepidaError *error) {
  const LepidaRecord *options = &scene->record;
  const double time = lepida_scene_time(scene);
  const int space = lepida_record_integer(options, LEPIDA_SCENE_COLOR_SPACE);
  *lighting = (LepidaLighting){.uniforms.time = (float)time,
                               .is_linear = space == LEPIDA_COLOR_SPACE_LINEAR};
  const vec4s ambient = lepida_lighting_color(lighting, options, LEPIDA_SCENE_AMBIENT_COLOR, time);
  lighting->uniforms.ambient = glms_vec3_scale(
      glms_vec3(ambient), (float)lepida_record_number(options, LEPIDA_SCENE_AMBIENT, time));

  bool has_light = false;
  for (size_t i = 0; i < scene->nodes.count; i++) {
    const LepidaRecord *node = scene->nodes.entries[i].node;
    const bool is_sun = lepida_record_schema(node) == &lepida_sun_schema;
    if (is_sun || lepida_record_schema(node) == &lepida_point_light_schema) {
      has_light = true;
      if (lepida_node_is_visible(node) &&
          !(is_sun ? add_sun : add_point_light)(lighting, node, time, error)) {
        return false;
      }
    }
  }
  if (!has_light) {
    add_default_sun(lighting, camera);
  }
  LepidaDefaultSky default_sky;
  const LepidaRecord *sky = lepida_scene_sky(scene, &default_sky);
  if (sky) {
    add_sky(lighting, sky, time);
  }
  if (lepida_record_has(options, LEPIDA_SCENE_FOG)) {
    add_fog(lighting, scene, time);
  }
  return true;
}

bool lepida_lighting_has_shadows(const LepidaScene *scene) {
  bool has_shadows = false;
  for (size_t i = 0; i < scene->nodes.count; i++) {
    const LepidaRecord *node = scene->nodes.entries[i].node;
    has_shadows |= lepida_record_schema(node) == &lepida_sun_schema &&
                   lepida_record_flag(node, LEPIDA_SUN_SHADOWS) && lepida_node_is_visible(node);
  }
  return has_shadows;
}
