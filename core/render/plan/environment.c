#include "render/plan/environment.h"

#include "base/srgb.h"
#include "scene/atmosphere.h"

// A sun without an `angle` is drawn at the size of the real one.
static const float REAL_SUN_TANGENT = 0.00465F;

_Static_assert(LEPIDA_LOBES == LEPIDA_SKY_LOBES, "the uniforms hold every lobe");

typedef struct CachedPanorama {
  LepidaCacheEntry entry;
  LepidaSkyLight light;
  LepidaPanoramaSun sun;
} CachedPanorama;

// A renderer keeps one, and recomputes the parts whose inputs have changed.
typedef struct CachedDaylight {
  LepidaCacheEntry entry;
  struct Daylight {
    float haze, sun_height;
    vec3s ground_albedo;
    uint64_t version; // 0 before the first use
    LepidaAir air;
    LepidaDaylight daylight;
    LepidaSkyLight light;
    vec4s texels[];
  } * state;
} CachedDaylight;

// `angle` turns the sky anticlockwise, as seen from above.
static void set_light(LepidaFrameUniforms *uniforms, const LepidaSkyLight *light, vec3s scale,
                      float angle) {
  uniforms->sky_scale = scale;
  uniforms->sky_turn = (vec4s){{cosf(angle), sinf(angle)}};
  const LepidaIrradiance *irradiance = &light->irradiance;
  for (int i = 0; i < LEPIDA_HARMONICS; i++) {
    uniforms->sky_irradiance[i] = glms_vec4(glms_vec3_mul(irradiance->harmonics[i], scale), 0);
  }
  for (int i = 0; i < LEPIDA_LOBES; i++) {
    uniforms->sky_lobe_directions[i] = glms_vec4(irradiance->lobes[i].direction, 0);
    uniforms->sky_lobe_colors[i] = glms_vec4(glms_vec3_mul(irradiance->lobes[i].color, scale), 0);
  }
}

static const CachedPanorama *cached_panorama(LepidaCache *cache, const LepidaTexture *texture,
                                             LepidaError *error) {
  CachedPanorama cached = {lepida_cache_describe("panorama", NULL, 0)};
  lepida_cache_add_source(&cached.entry, texture);
  const CachedPanorama *found = lepida_cache_find(cache, &cached.entry);
  if (found) {
    return found;
  }
  cached.entry.memory =
      lepida_allocate(lepida_sky_light_texels(LEPIDA_SKY_MAX_WIDTH), sizeof(vec4s), error);
  if (!cached.entry.memory) {
    return NULL;
  }
  lepida_sky_light_init(&cached.light, LEPIDA_SKY_MAX_WIDTH, cached.entry.memory);
  cached.sun = lepida_panorama_light(texture, &cached.light);
  return lepida_cache_add(cache, &cached.entry, sizeof cached, error);
}

bool lepida_environment_from_panorama(LepidaEnvironment *environment, LepidaFrameUniforms *uniforms,
                                      const LepidaRecord *sky, double time, LepidaCache *cache,
                                      LepidaError *error) {
  const LepidaTexture *texture = lepida_record_resource(sky, LEPIDA_SKY_TEXTURE);
  const CachedPanorama *cached = cached_panorama(cache, texture, error);
  if (!cached) {
    return false;
  }
  *environment = (LepidaEnvironment){LEPIDA_ENVIRONMENT_PANORAMA, &cached->light, texture};
  const float intensity = (float)lepida_record_number(sky, LEPIDA_SKY_INTENSITY, time);
  const float angle =
      glm_rad((float)fmod(lepida_record_number(sky, LEPIDA_SKY_ROTATION, time), 360));
  set_light(uniforms, &cached->light, glms_vec3_broadcast(intensity), angle);
  uniforms->sky_to_sun = glms_vec3_rotate(cached->sun.direction, angle, (vec3s){{0, 1, 0}});
  uniforms->sky_sun_tangent = cached->sun.tangent;
  uniforms->sky_sun_color = glms_vec3_scale(cached->sun.color, intensity);
  return true;
}

static struct Daylight *cached_daylight(LepidaCache *cache, LepidaError *error) {
  CachedDaylight cached = {lepida_cache_describe("daylight", NULL, 0)};
  const CachedDaylight *found = lepida_cache_find(cache, &cached.entry);
  if (found) {
    return found->state;
  }
  const size_t texels = lepida_sky_light_texels(LEPIDA_DAYLIGHT_MAP_WIDTH);
  cached.entry.memory = cached.state =
      lepida_allocate(1, sizeof *cached.state + texels * sizeof(vec4s), error);
  if (!cached.state) {
    return NULL;
  }
  lepida_sky_light_init(&cached.state->light, LEPIDA_DAYLIGHT_MAP_WIDTH, cached.state->texels);
  return lepida_cache_add(cache, &cached.entry, sizeof cached, error) ? cached.state : NULL;
}

static void update_daylight(struct Daylight *state, float haze, float sun_height, vec3s albedo) {
  if (state->version == 0 || haze != state->haze) {
    lepida_air_init(&state->air, haze);
  } else if (sun_height == state->sun_height && glms_vec3_eqv(albedo, state->ground_albedo)) {
    return;
  }
  state->haze = haze;
  state->sun_height = sun_height;
  state->ground_albedo = albedo;
  state->version++;
  lepida_daylight_init(&state->daylight, &state->air, sun_height, albedo);
  lepida_daylight_paint(&state->daylight, &state->light.levels[0]);
  lepida_sky_light_filter(&state->light, false);
}

bool lepida_environment_from_sun(LepidaEnvironment *environment, LepidaFrameUniforms *uniforms,
                                 const LepidaRecord *sky, double time, SunUniforms sun,
                                 LepidaCache *cache, LepidaError *error) {
  struct Daylight *state = cached_daylight(cache, error);
  if (!state) {
    return false;
  }
  vec4s albedo = lepida_record_vec4(sky, LEPIDA_SKY_GROUND_ALBEDO, time);
  lepida_srgb_decode_color(albedo.raw);
  update_daylight(state, (float)lepida_record_number(sky, LEPIDA_SKY_HAZE, time),
                  glm_clamp(sun.to_light.y, -1, 1), glms_vec3(albedo));
  const LepidaDaylight *daylight = &state->daylight;
  const float clouds = (float)lepida_record_number(sky, LEPIDA_SKY_CLOUDS, time);
  *environment = (LepidaEnvironment){
      LEPIDA_ENVIRONMENT_DAYLIGHT, &state->light, NULL, daylight, state->version, clouds > 0};
  const vec3s scale = glms_vec3_scale(glms_vec3(sun.color),
                                      (float)lepida_record_number(sky, LEPIDA_SKY_INTENSITY, time));
  set_light(uniforms, &state->light, scale, atan2f(-sun.to_light.x, -sun.to_light.z));
  uniforms->sky_to_sun = glms_vec3(sun.to_light);
  uniforms->sky_sun_tangent = sun.to_light.w > 0 ? sun.to_light.w : REAL_SUN_TANGENT;
  uniforms->sky_sun_color = glms_vec3_mul(daylight->sunlight, glms_vec3(sun.color));
  uniforms->sky_ground = glms_vec4(glms_vec3_mul(daylight->ground, scale), 1);
  uniforms->cloud_sunlight = glms_vec3_mul(daylight->cloud_sunlight, scale);
  uniforms->cloud_cover = clouds;
  const double turn =
      glm_rad((float)fmod(lepida_record_number(sky, LEPIDA_SKY_ROTATION, time), 360));
  uniforms->sky_turn.z = (float)cos(turn);
  uniforms->sky_turn.w = (float)sin(turn);
  return true;
}
