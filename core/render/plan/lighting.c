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
    lighting->suns[index] = lighting->suns[lighting->shadowing_suns];
    index = lighting->shadowing_suns++;
    if (!add_shadows(lighting, sun, index, time, error)) {
      return false;
    }
  }
  lighting->suns[index] = sun;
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

static void add_gradient(LepidaLighting *lighting, const LepidaRecord *sky, double time) {
  LepidaFrameUniforms *uniforms = &lighting->uniforms;
  const float intensity = (float)lepida_record_number(sky, LEPIDA_SKY_INTENSITY, time);
  vec4s *const colors[] = {[LEPIDA_SKY_ZENITH] = &uniforms->sky_zenith,
                           [LEPIDA_SKY_HORIZON] = &uniforms->sky_horizon,
                           [LEPIDA_SKY_GROUND] = &uniforms->sky_ground};
  for (int i = 0; i < (int)LEPIDA_COUNT(colors); i++) {
    *colors[i] = glms_vec4_scale(lepida_lighting_color(lighting, sky, i, time), intensity);
  }
  const float halo = (float)lepida_record_number(sky, LEPIDA_SKY_HALO, time);
  uniforms->sky_halo = glms_vec4_scale(uniforms->suns[0].color, halo * intensity);
  const float ambient = (float)lepida_record_number(sky, LEPIDA_SKY_AMBIENT, time);
  uniforms->ambient = glms_vec3_broadcast(ambient);
}

// Multiplies a sun's colours by a linear one.
static void tint_sun(const LepidaLighting *lighting, SunUniforms *sun, vec3s tint) {
  for (int channel = 0; channel < 3; channel++) {
    const float factor =
        lighting->is_linear ? tint.raw[channel] : lepida_srgb_encode(tint.raw[channel]);
    sun->color.raw[channel] *= factor;
    sun->specular.raw[channel] *= factor;
  }
}

static bool add_panorama(LepidaLighting *lighting, const LepidaRecord *sky, double time,
                         LepidaCache *cache, LepidaError *error) {
  LepidaFrameUniforms *uniforms = &lighting->uniforms;
  if (!lepida_environment_from_panorama(&lighting->environment, uniforms, sky, time, cache,
                                        error)) {
    return false;
  }
  const vec3s sunlight = uniforms->sky_sun_color;
  for (int i = 0; i < lighting->sun_count; i++) {
    if (lepida_record_flag(lighting->suns[i], LEPIDA_SUN_FROM_SKY)) {
      SunUniforms *sun = &uniforms->suns[i];
      sun->to_light = glms_vec4(uniforms->sky_to_sun, sun->to_light.w);
      tint_sun(lighting, sun, sunlight);
      uniforms->sky_sun_color = glms_vec3_zero();
    }
  }
  return true;
}

// The sky follows `first_sun`. If that is NULL, it is the sky of a morning sun, which also shines
// unless the scene has lights of its own.
static bool add_daylight(LepidaLighting *lighting, const LepidaRecord *sky, double time,
                         const LepidaRecord *first_sun, bool has_light, LepidaCache *cache,
                         LepidaError *error) {
  int index = 0;
  while (lighting->suns[index] != first_sun) {
    index++;
  }
  SunUniforms *sun = &lighting->uniforms.suns[index];
  if (!first_sun) {
    lighting->sun_count = has_light ? 0 : 1;
    sun->to_light = glms_vec4(glms_vec3_normalize((vec3s){{-0.4F, 0.6F, 0.7F}}), 0);
    sun->color = sun->specular = glms_vec4_one();
    tint_sun(lighting, sun, glms_vec3_broadcast(2.5F));
  }
  SunUniforms linear = *sun;
  if (!lighting->is_linear) {
    lepida_srgb_decode_color(linear.color.raw);
  }
  if (!lepida_environment_from_sun(&lighting->environment, &lighting->uniforms, sky, time, linear,
                                   cache, error)) {
    return false;
  }
  if (lighting->sun_count == 0) {
    lighting->uniforms.sky_sun_color = glms_vec3_zero();
  }
  tint_sun(lighting, sun, lighting->environment.daylight->sunlight);
  return true;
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
                            LepidaCache *cache, LepidaLighting *lighting, LepidaError *error) {
  const LepidaRecord *options = &scene->record;
  const double time = lepida_scene_time(scene);
  const int space = lepida_record_integer(options, LEPIDA_SCENE_COLOR_SPACE);
  *lighting = (LepidaLighting){.uniforms.time = (float)time,
                               .is_linear = space == LEPIDA_COLOR_SPACE_LINEAR};
  const vec4s ambient = lepida_lighting_color(lighting, options, LEPIDA_SCENE_AMBIENT_COLOR, time);
  lighting->uniforms.ambient = glms_vec3_scale(
      glms_vec3(ambient), (float)lepida_record_number(options, LEPIDA_SCENE_AMBIENT, time));

  bool has_light = false;
  const LepidaRecord *first_sun = NULL;
  for (size_t i = 0; i < scene->nodes.count; i++) {
    const LepidaRecord *node = scene->nodes.entries[i].node;
    const bool is_sun = lepida_record_schema(node) == &lepida_sun_schema;
    if (is_sun || lepida_record_schema(node) == &lepida_point_light_schema) {
      has_light = true;
      if (lepida_node_is_visible(node) &&
          !(is_sun ? add_sun : add_point_light)(lighting, node, time, error)) {
        return false;
      }
      first_sun = first_sun ? first_sun : lighting->suns[0];
    }
  }
  LepidaDefaultSky default_sky;
  const LepidaRecord *sky = lepida_scene_sky(scene, &default_sky);
  const LepidaSkyModel model = sky ? lepida_sky_model(sky, scene) : LEPIDA_SKY_GRADIENT;
  lighting->has_sky = sky;
  if (!has_light && model == LEPIDA_SKY_GRADIENT) {
    add_default_sun(lighting, camera);
  }
  if (sky && model == LEPIDA_SKY_GRADIENT) {
    add_gradient(lighting, sky, time);
  }
  if ((model == LEPIDA_SKY_PANORAMA && !add_panorama(lighting, sky, time, cache, error)) ||
      (model == LEPIDA_SKY_PHYSICAL &&
       !add_daylight(lighting, sky, time, first_sun, has_light, cache, error))) {
    return false;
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
