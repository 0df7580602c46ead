#include "render/resources/sky_textures.h"

#include "assets/sky/cloud_noise.h"
#include "render/resources/program_cache.h"

enum { MAX_BACKGROUND_WIDTH = 8192, MIN_BACKGROUND_SIDE = 128 };

typedef struct CachedSky {
  LepidaCacheEntry entry;
  LepidaSkyTextures textures;
  uint64_t version; // of the daylight that they hold
} CachedSky;

static void delete_gpu_objects(LepidaCacheEntry *entry) {
  const LepidaSkyTextures *textures = &((CachedSky *)entry)->textures;
  lepida_gpu_texture_delete(textures->map);
  lepida_gpu_texture_delete(textures->background);
  lepida_gpu_texture_delete(textures->clouds);
}

static LepidaGpuTexture new_texture(int width, int height, int levels, LepidaGpuWrap across,
                                    LepidaGpuWrap down) {
  return lepida_gpu_texture_new((LepidaGpuTextureDesc){
      width, height, levels, .format = LEPIDA_GPU_RGBA16F, .wrap = {across, down}});
}

static bool upload_panorama(const LepidaTexture *panorama, LepidaGpuTexture *texture,
                            LepidaError *error) {
  const int width = LEPIDA_MIN(panorama->width, MAX_BACKGROUND_WIDTH);
  const int height = lepida_panorama_background_rows(panorama);
  vec4s *row = lepida_allocate((size_t)width, sizeof *row, error);
  if (!row) {
    return false;
  }
  int levels = 1;
  while (LEPIDA_MIN(width, height) >> levels >= MIN_BACKGROUND_SIDE) {
    levels++;
  }
  *texture = new_texture(width, height, levels, LEPIDA_GPU_REPEAT, LEPIDA_GPU_CLAMP);
  for (int level = 0; level < levels; level++) {
    for (int y = 0; y < height >> level; y++) {
      lepida_panorama_row(panorama, width >> level, height >> level, y, row);
      lepida_panorama_limit(row, (size_t)(width >> level));
      lepida_gpu_texture_write_floats(*texture, level, y, width >> level, 1, row);
    }
  }
  lepida_free(row);
  return true;
}

static bool upload_clouds(LepidaGpuTexture *texture, LepidaError *error) {
  enum { SIZE = LEPIDA_CLOUD_NOISE_SIZE, LEVELS = 6 };
  vec4s *texels = lepida_allocate((size_t)SIZE * SIZE, sizeof *texels, error);
  if (!texels) {
    return false;
  }
  *texture = new_texture(SIZE, SIZE, LEVELS, LEPIDA_GPU_REPEAT, LEPIDA_GPU_REPEAT);
  for (int level = 0; level < LEVELS; level++) {
    lepida_cloud_noise(SIZE >> level, texels);
    lepida_gpu_texture_write_floats(*texture, level, 0, SIZE >> level, SIZE >> level, texels);
  }
  lepida_free(texels);
  return true;
}

static void write_map(LepidaGpuTexture map, const LepidaSkyLight *light) {
  for (int level = 0; level < light->level_count; level++) {
    const LepidaSkyImage *image = &light->levels[level];
    lepida_gpu_texture_write_floats(map, level, 0, image->width, image->height, image->texels);
  }
}

static CachedSky *cached_sky(LepidaCache *cache, const LepidaEnvironment *environment,
                             LepidaError *error) {
  CachedSky cached = {lepida_cache_describe("sky textures", NULL, 0)};
  if (environment->panorama) {
    lepida_cache_add_source(&cached.entry, environment->panorama);
  }
  CachedSky *found = lepida_cache_find(cache, &cached.entry);
  if (found) {
    return found;
  }
  if (!environment->panorama) {
    cached.textures.background = new_texture(LEPIDA_DAYLIGHT_SIZE, LEPIDA_DAYLIGHT_SIZE, 1,
                                             LEPIDA_GPU_CLAMP, LEPIDA_GPU_CLAMP);
  } else if (!upload_panorama(environment->panorama, &cached.textures.background, error)) {
    return NULL;
  }
  const LepidaSkyLight *light = environment->light;
  cached.textures.map = new_texture(light->levels[0].width, light->levels[0].height,
                                    light->level_count, LEPIDA_GPU_REPEAT, LEPIDA_GPU_CLAMP);
  if (environment->panorama) {
    write_map(cached.textures.map, light);
  }
  cached.entry.delete_gpu_objects = delete_gpu_objects;
  return lepida_cache_add(cache, &cached.entry, sizeof cached, error);
}

bool lepida_sky_textures_upload(LepidaSkyTextures *textures, const LepidaFrame *frame,
                                LepidaError *error) {
  const LepidaEnvironment *environment = &frame->lighting.environment;
  if (environment->kind == LEPIDA_ENVIRONMENT_NONE) {
    return true;
  }
  CachedSky *cached = cached_sky(frame->setup.cache, environment, error);
  if (!cached || (environment->has_clouds && !cached->textures.clouds.name &&
                  !upload_clouds(&cached->textures.clouds, error))) {
    return false;
  }
  *textures = cached->textures;
  if (cached->version != environment->version) {
    cached->version = environment->version;
    write_map(textures->map, environment->light);
    lepida_gpu_texture_write_floats(textures->background, 0, 0, LEPIDA_DAYLIGHT_SIZE,
                                    LEPIDA_DAYLIGHT_SIZE, &environment->daylight->view[0][0]);
  }
  lepida_gpu_texture_bind(textures->map, LEPIDA_UNIT_ENVIRONMENT);
  return true;
}
