#include "assets/image/patch_maps.h"

#include "base/memory.h"
#include "base/srgb.h"

enum { SIZE = LEPIDA_PATCH_SIZE, SAMPLES_PER_CELL = 4 };

// Weighted sums. `color` is weighted by area, and `normal` has the weight of the others in w.
typedef struct Sums {
  vec4s color, surface, normal;
  float area;
} Sums;

static void accumulate(Sums *total, const Sums *part, float weight) {
  total->color = glms_vec4_muladds(part->color, weight, total->color);
  total->surface = glms_vec4_muladds(part->surface, weight, total->surface);
  total->normal = glms_vec4_muladds(part->normal, weight, total->normal);
  total->area += part->area * weight;
}

static const uint8_t *texel_at(const LepidaTexture *image, vec2s at) {
  static const uint8_t white[] = {255, 255, 255, 255};
  return image ? lepida_texture_texel(image, (int)(at.x * (float)image->width),
                                      (int)(at.y * (float)image->height))
               : white;
}

static Sums sample_maps(const LepidaSurfaceMaps *maps, const float decoded[256], vec2s at) {
  const uint8_t *color = texel_at(maps->color, at);
  const uint8_t *metal = texel_at(maps->metallic_roughness, at);
  const vec3s base = {{decoded[color[0]], decoded[color[1]], decoded[color[2]]}};
  const float weight = (base.r + base.g + base.b) / 3 + 0.05F;
  const vec4s surface = {
      {texel_at(maps->occlusion, at)[0], metal[1], metal[2], texel_at(maps->iridescence, at)[0]}};
  const vec3s normal =
      maps->normal ? lepida_normal_decode(texel_at(maps->normal, at)) : (vec3s){{0, 0, 1}};
  return (Sums){glms_vec4(base, (float)metal[2] / 255), glms_vec4_scale(surface, weight),
                glms_vec4_scale(glms_vec4(normal, 1), weight), 1};
}

// The samples follow the R2 sequence, as a regular grid would alias with a regular pattern.
static void fill_cells(const LepidaSurfaceMaps *maps, const LepidaTexture *outline,
                       bool decodes_srgb, Sums *cells) {
  float decoded[256];
  for (int i = 0; i < 256; i++) {
    decoded[i] = decodes_srgb ? lepida_srgb_decode((float)i / 255) : (float)i / 255;
  }
  for (uint32_t i = 0; i < SIZE * SIZE * SAMPLES_PER_CELL; i++) {
    const uint32_t cell = i / SAMPLES_PER_CELL;
    const uint32_t row = cell / SIZE;
    const vec2s at = {{((float)(cell % SIZE) + (float)(i * 773 % 1024) / 1024) / SIZE,
                       ((float)row + (float)(i * 583 % 1024) / 1024) / SIZE}};
    const Sums sample = sample_maps(maps, decoded, at);
    accumulate(&cells[cell], &sample, (float)texel_at(outline, at)[3] + 0.01F);
  }
}

// In place: each cell is written after the last read of it.
static void halve_cells(Sums *cells, int half) {
  for (int i = 0; i < half * half; i++) {
    const Sums *corner = &cells[i / half * 4 * half + i % half * 2];
    Sums sum = {0};
    for (int j = 0; j < 4; j++) {
      accumulate(&sum, &corner[j / 2 * 2 * half + j % 2], 1);
    }
    cells[i] = sum;
  }
}

// Returns the sum over a box four cells wide, cut off at the edges of the image.
static Sums sum_box(const Sums *cells, int size, int x, int y) {
  Sums sum = {0};
  for (int v = LEPIDA_MAX(y - 2, 0); v <= LEPIDA_MIN(y + 2, size - 1); v++) {
    for (int u = LEPIDA_MAX(x - 2, 0); u <= LEPIDA_MIN(x + 2, size - 1); u++) {
      const float across = u == x - 2 || u == x + 2 ? 0.5F : 1;
      const float down = v == y - 2 || v == y + 2 ? 0.5F : 1;
      accumulate(&sum, &cells[v * size + u], across * down);
    }
  }
  return sum;
}

static uint8_t byte_of(float fraction) {
  return (uint8_t)(255 * LEPIDA_CLAMP(fraction, 0, 1) + 0.5F);
}

static void store_means(const Sums *sums, LepidaMipmaps *mipmaps, int level, size_t offset) {
  uint8_t *color = &mipmaps[LEPIDA_PATCH_COLOR].levels[level]->pixels[offset];
  uint8_t *surface = &mipmaps[LEPIDA_PATCH_SURFACE].levels[level]->pixels[offset];
  uint8_t *bump = &mipmaps[LEPIDA_PATCH_NORMAL].levels[level]->pixels[offset];
  for (int channel = 0; channel < 4; channel++) {
    const float mean = sums->color.raw[channel] / sums->area;
    color[channel] = byte_of(channel < 3 ? sqrtf(mean) : mean);
    surface[channel] = byte_of(sums->surface.raw[channel] / (255 * sums->normal.w));
  }
  const vec3s normal = glms_vec3_divs(glms_vec3(sums->normal), sums->normal.w);
  lepida_normal_encode(normal, bump);
  bump[3] = byte_of(sqrtf(LEPIDA_MAX(1 - glms_vec3_norm2(normal), 0)));
}

static bool add_level(const Sums *cells, int size, LepidaMipmaps *mipmaps, LepidaError *error) {
  const int level = mipmaps[0].count;
  for (int kind = 0; kind < LEPIDA_PATCH_KINDS; kind++) {
    if (!(mipmaps[kind].levels[level] = lepida_texture_new(size, size, error))) {
      return false;
    }
    mipmaps[kind].count++;
  }
  for (int i = 0; i < size * size; i++) {
    const Sums sums = level == 0 ? cells[i] : sum_box(cells, size, i % size, i / size);
    store_means(&sums, mipmaps, level, 4 * (size_t)i);
  }
  return true;
}

bool lepida_patch_mipmaps(const LepidaSurfaceMaps *maps, const LepidaTexture *outline,
                          bool decodes_srgb, LepidaMipmaps mipmaps[LEPIDA_PATCH_KINDS],
                          LepidaError *error) {
  memset(mipmaps, 0, LEPIDA_PATCH_KINDS * sizeof *mipmaps);
  Sums *cells = lepida_allocate((size_t)SIZE * SIZE, sizeof *cells, error);
  bool ok = cells != NULL;
  if (ok) {
    fill_cells(maps, outline, decodes_srgb, cells);
  }
  for (int size = SIZE; ok && size > 0; size /= 2) {
    ok = add_level(cells, size, mipmaps, error);
    halve_cells(cells, size / 2);
  }
  lepida_free(cells);
  return ok;
}
