// Alpha test coverage is preserved as in Castaño, "Computing Alpha Mipmaps", 2010. Where
// the holes are finer than a level, alpha is dithered, as in Yuksel, "Alpha Distribution for Alpha
// Testing", 2018.
#include "assets/image/mipmaps.h"

#include "base/srgb.h"

// Under MIN_CUTOUT_SIZE a level passes the alpha test entirely or not at all, so it is dropped.
enum { MIN_CUTOUT_SIZE = 4, MAX_PREFILTERED_SIZE = 128, MAX_UNRESOLVED_RANGE = 96 };

static void fill_srgb_table(float linear[256]) {
  for (int i = 0; i < 256; i++) {
    linear[i] = lepida_srgb_decode((float)i / 255);
  }
}

// Returns one of the four texels that a bilinear filter reads at (u, v), and gets its weight.
static const uint8_t *bilinear_tap(const LepidaTexture *image, float u, float v, int corner,
                                   float *weight) {
  const float x = u * (float)image->width + 0.5F;
  const float y = v * (float)image->height + 0.5F;
  const int column = (int)x + corner % 2;
  const int row = (int)y + corner / 2;
  *weight = (1 - fabsf(x - (float)column)) * (1 - fabsf(y - (float)row));
  return lepida_texture_texel(image, column - 1, row - 1);
}

static void downsample(const LepidaTexture *image, bool weighted, LepidaTexture *half) {
  float linear[256];
  fill_srgb_table(linear);
  const int width = image->width;
  const int height = image->height;
  uint8_t *target = half->pixels;
  for (int y = 0; y < half->height; y++) {
    for (int x = 0; x < half->width; x++, target += 4) {
      // With an odd size, some boxes are three texels wide, so that every texel contributes.
      float color[3] = {0};
      float weights = 0;
      int alpha = 0;
      int count = 0;
      for (int v = y * height / half->height; v < (y + 1) * height / half->height; v++) {
        for (int u = x * width / half->width; u < (x + 1) * width / half->width; u++) {
          const uint8_t *texel = lepida_texture_texel(image, u, v);
          const float weight = weighted ? texel[3] + 1e-3F : 1;
          for (int channel = 0; channel < 3; channel++) {
            color[channel] += weight * linear[texel[channel]];
          }
          weights += weight;
          alpha += texel[3];
          count++;
        }
      }
      for (int channel = 0; channel < 3; channel++) {
        target[channel] = (uint8_t)lrintf(255 * lepida_srgb_encode(color[channel] / weights));
      }
      // Alpha stays above 0 if any source texel is visible, which `bleed_colors` relies on.
      target[3] = (uint8_t)(alpha > 0 ? LEPIDA_MAX((alpha + count / 2) / count, 1) : 0);
    }
  }
}

// `rows` are a texel's own, and those above and below it.
static bool has_visible_neighbor(const uint8_t *const rows[3], int x, int width) {
  const size_t columns[] = {(size_t)LEPIDA_MAX(x - 1, 0), (size_t)x,
                            (size_t)LEPIDA_MIN(x + 1, width - 1)};
  int alphas = 0;
  for (int i = 0; i < 9; i++) {
    alphas |= rows[i / 3][4 * columns[i % 3] + 3];
  }
  return alphas != 0;
}

// Gives each transparent texel the colour of its visible neighbours, or else of the next level.
static void bleed_colors(LepidaTexture *image, const LepidaTexture *half) {
  uint8_t *target = image->pixels;
  const int width = image->width;
  for (int y = 0; y < image->height; y++) {
    const uint8_t *const rows[] = {lepida_texture_texel(image, 0, y - 1), target,
                                   lepida_texture_texel(image, 0, y + 1)};
    for (int x = 0; x < width; x++, target += 4) {
      if (target[3] > 0) {
        continue;
      }
      if (!has_visible_neighbor(rows, x, width)) {
        memcpy(target, lepida_texture_texel(half, x / 2, y / 2), 3);
        continue;
      }
      int sums[3] = {0};
      int weights = 0;
      for (int i = 0; i < 9; i++) {
        const uint8_t *texel = lepida_texture_texel(image, x + i % 3 - 1, y + i / 3 - 1);
        for (int channel = 0; channel < 3; channel++) {
          sums[channel] += texel[channel] * texel[3];
        }
        weights += texel[3];
      }
      for (int channel = 0; channel < 3; channel++) {
        target[channel] = (uint8_t)(sums[channel] / LEPIDA_MAX(weights, 1));
      }
    }
  }
}

// Returns the fraction of the image that passes the alpha test under bilinear filtering, with alpha
// scaled by `gain`. The samples lie on a Fibonacci lattice, because a regular grid would alias with
// the texels.
static float measure_coverage(const LepidaTexture *image, float gain, float cutoff) {
  enum { SAMPLES = 4181, STRIDE = 2584 };
  int passed = 0;
  for (int i = 0; i < SAMPLES; i++) {
    const float u = ((float)i + 0.5F) / SAMPLES;
    const float v = ((float)(i * STRIDE % SAMPLES) + 0.5F) / SAMPLES;
    float alpha = 0;
    for (int corner = 0; corner < 4; corner++) {
      float weight;
      const uint8_t *texel = bilinear_tap(image, u, v, corner, &weight);
      alpha += weight * LEPIDA_MIN(gain * texel[3], 255);
    }
    passed += alpha >= 255 * cutoff - 1e-3F;
  }
  return (float)passed / SAMPLES;
}

static void preserve_coverage(LepidaTexture *image, float coverage, float cutoff) {
  // The search starts at a gain of 1, so a level that already has the right coverage is unchanged.
  float gain = 1;
  float stride = 4;
  for (int i = 0; i < 11; i++) {
    const float excess = measure_coverage(image, gain, cutoff) - coverage;
    if (fabsf(excess) <= 0.005F * coverage) {
      break;
    }
    gain = excess > 0 ? gain / stride : gain * stride;
    stride = sqrtf(stride);
  }
  // With uniform alpha, coverage is either 0 or 1, and the search may end at the wrong one.
  if (coverage > 0.5F && measure_coverage(image, gain, cutoff) == 0) {
    gain *= 2;
  }
  for (size_t i = 3; i < lepida_texture_size(image); i += 4) {
    image->pixels[i] = (uint8_t)lrintf(LEPIDA_MIN(gain * image->pixels[i], 255));
  }
}

// Returns the next level of a coverage map, whose alpha is the fraction of the full-size texels
// that pass the alpha test. If `cutoff` is above 0, `source` is the full-size image.
static LepidaTexture *halve_coverage(const LepidaTexture *source, float cutoff,
                                     LepidaError *error) {
  LepidaTexture *half = lepida_texture_new(LEPIDA_MAX(source->width / 2, 1),
                                           LEPIDA_MAX(source->height / 2, 1), error);
  for (int y = 0; half && y < half->height; y++) {
    for (int x = 0; x < half->width; x++) {
      int sum = 0;
      int count = 0;
      for (int v = y * source->height / half->height; v < (y + 1) * source->height / half->height;
           v++) {
        for (int u = x * source->width / half->width; u < (x + 1) * source->width / half->width;
             u++) {
          const int alpha = lepida_texture_texel(source, u, v)[3];
          sum += cutoff > 0 ? 255 * ((float)alpha >= 255 * cutoff - 1e-3F) : alpha;
          count++;
        }
      }
      half->pixels[lepida_texture_offset(half, x, y) + 3] =
          (uint8_t)((sum + count / 2) / LEPIDA_MAX(count, 1));
    }
  }
  return half;
}

// Returns whether a texel and its neighbours are all partly covered, to much the same degree. No
// threshold finds an edge there, so all of them would pass the alpha test, or none.
static bool is_unresolved(const LepidaTexture *coverage, int x, int y) {
  int min = 255;
  int max = 0;
  for (int i = 0; i < 9; i++) {
    const int alpha = lepida_texture_texel(coverage, x + i % 3 - 1, y + i / 3 - 1)[3];
    min = LEPIDA_MIN(min, alpha);
    max = LEPIDA_MAX(max, alpha);
  }
  return min > 0 && max < 255 && max - min < MAX_UNRESOLVED_RANGE;
}

// The threshold is a slanting triangle wave, which is uniformly distributed, and long enough to
// survive filtering. Filtering within and between levels narrows it, so the coverage is narrowed
// too. Adjacent levels slant different ways, or one wave would be a harmonic of the other.
static void dither_unresolved(LepidaTexture *image, const LepidaTexture *coverage, int level,
                              float cutoff) {
  if (LEPIDA_MIN(image->width, image->height) < MIN_CUTOUT_SIZE) {
    return;
  }
  const float amplitude = 1.2F * LEPIDA_MAX(LEPIDA_MIN(cutoff, 1 - cutoff), 0.05F);
  for (int y = 0; y < image->height; y++) {
    for (int x = 0; x < image->width; x++) {
      if (is_unresolved(coverage, x, y)) {
        const double phase =
            0.2451223 * (level % 2 ? x : y) + 0.1396473 * (level % 2 ? y : -x) + 0.1;
        const float threshold = (float)fabs(2 * (phase - floor(phase)) - 1) - 0.5F;
        const float covered = (float)lepida_texture_texel(coverage, x, y)[3] / 255 - 0.5F;
        const float alpha = cutoff + amplitude * (0.65F * covered - threshold);
        image->pixels[lepida_texture_offset(image, x, y) + 3] =
            (uint8_t)lrintf(255 * LEPIDA_CLAMP(alpha, 0, 1));
      }
    }
  }
}

static bool prepare_cutout(LepidaMipmaps *mipmaps, float cutoff, LepidaError *error) {
  LepidaTexture **levels = mipmaps->levels;
  const float coverage = measure_coverage(levels[0], 1, cutoff);
  while (coverage < 1 && mipmaps->count > 1 &&
         LEPIDA_MAX(levels[mipmaps->count - 1]->width, levels[mipmaps->count - 1]->height) <
             MIN_CUTOUT_SIZE) {
    lepida_release(levels[--mipmaps->count]);
  }
  LepidaTexture *map = NULL;
  for (int i = 1; i < mipmaps->count; i++) {
    LepidaTexture *half = halve_coverage(map ? map : levels[0], map ? 0 : cutoff, error);
    lepida_release(map);
    map = half;
    if (!map) {
      return false;
    }
    // The search for a gain must count the dithered texels, but the gain is only for the others.
    dither_unresolved(levels[i], map, i, cutoff);
    preserve_coverage(levels[i], coverage, cutoff);
    dither_unresolved(levels[i], map, i, cutoff);
  }
  lepida_release(map);
  return true;
}

bool lepida_mipmaps_build(const LepidaTexture *texture, LepidaAlphaMode mode,
                          LepidaMipmaps *mipmaps, LepidaError *error) {
  const bool uses_alpha = mode.cutoff > 0 || mode.blends;
  *mipmaps = (LepidaMipmaps){0};
  LepidaTexture *image = lepida_texture_new(texture->width, texture->height, error);
  if (!image) {
    return false;
  }
  memcpy(image->pixels, texture->pixels, lepida_texture_size(texture));
  mipmaps->levels[mipmaps->count++] = image;
  while (image->width > 1 || image->height > 1) {
    LepidaTexture *half = lepida_texture_new(LEPIDA_MAX(image->width / 2, 1),
                                             LEPIDA_MAX(image->height / 2, 1), error);
    if (!half) {
      return false;
    }
    downsample(image, uses_alpha, half);
    mipmaps->levels[mipmaps->count++] = image = half;
  }
  for (int i = mipmaps->count - 2; uses_alpha && i >= 0; i--) {
    bleed_colors(mipmaps->levels[i], mipmaps->levels[i + 1]);
  }
  return !uses_alpha || mode.blends || prepare_cutout(mipmaps, mode.cutoff, error);
}

static LepidaTexture *upsample(const LepidaTexture *image, int width, int height,
                               float (*encode)(float), LepidaError *error) {
  LepidaTexture *large = lepida_texture_new(width, height, error);
  float linear[256];
  fill_srgb_table(linear);
  for (int y = 0; large && y < height; y++) {
    for (int x = 0; x < width; x++) {
      uint8_t *target = &large->pixels[lepida_texture_offset(large, x, y)];
      float sums[4] = {0};
      for (int corner = 0; corner < 4; corner++) {
        float weight;
        const uint8_t *texel = bilinear_tap(image, ((float)x + 0.5F) / (float)width,
                                            ((float)y + 0.5F) / (float)height, corner, &weight);
        for (int channel = 0; channel < 4; channel++) {
          sums[channel] += weight * (channel < 3 ? linear[texel[channel]] : (float)texel[3]);
        }
      }
      for (int channel = 0; channel < 4; channel++) {
        target[channel] = (uint8_t)lrintf(channel < 3 ? 255 * encode(sums[channel]) : sums[3]);
      }
    }
  }
  return large;
}

bool lepida_mipmaps_enlarge(LepidaMipmaps *mipmaps, int width, int height, LepidaAlphaMode mode,
                            LepidaError *error) {
  if (mipmaps->levels[0]->width == width && mipmaps->levels[0]->height == height) {
    return true;
  }
  LepidaTexture *large = upsample(mipmaps->levels[0], width, height, lepida_srgb_encode, error);
  if (!large) {
    return false;
  }
  lepida_mipmaps_free(mipmaps);
  const bool ok = lepida_mipmaps_build(large, mode, mipmaps, error);
  lepida_release(large);
  return ok;
}

bool lepida_mipmaps_prefilter(LepidaMipmaps *mipmaps, bool sqrt_encoded, LepidaError *error) {
  LepidaTexture **levels = mipmaps->levels;
  while (LEPIDA_MAX(levels[0]->width, levels[0]->height) > MAX_PREFILTERED_SIZE) {
    lepida_release(levels[0]);
    memmove(levels, levels + 1, (size_t)--mipmaps->count * sizeof *levels);
  }
  const int width = levels[0]->width << LEPIDA_PREFILTER_OCTAVES;
  const int height = levels[0]->height << LEPIDA_PREFILTER_OCTAVES;
  for (int i = 0; i < mipmaps->count; i++) {
    LepidaTexture *large =
        upsample(levels[i], LEPIDA_MAX(width >> i, 1), LEPIDA_MAX(height >> i, 1),
                 sqrt_encoded ? sqrtf : lepida_srgb_encode, error);
    if (!large) {
      return false;
    }
    lepida_release(levels[i]);
    levels[i] = large;
  }
  return true;
}

void lepida_mipmaps_free(LepidaMipmaps *mipmaps) {
  while (mipmaps->count > 0) {
    lepida_release(mipmaps->levels[--mipmaps->count]);
  }
}
