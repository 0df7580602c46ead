// Follows Karis, "Real Shading in Unreal Engine 4".
//
// The GGX lobe is integrated, not sampled, so a small bright light leaves no fireflies. The lobe is
// cut into rings, each twice as wide as the last and summed over an image of half the size.
#include "assets/sky/sky_light.h"

enum { IRRADIANCE_WIDTH = 64, MAX_MIPMAPS = LEPIDA_SKY_MAX_LEVELS - 1 };
static const double RING_TEXELS = 5; // the outer radius of a ring

static LepidaSkyImage take_image(vec4s **texels, int width) {
  const LepidaSkyImage image = {width, width / 2, *texels};
  *texels += (size_t)width * (size_t)image.height;
  return image;
}

// The levels take 2/3 of the texels. The scratch is for two chains of mipmaps, of 1/6 each.
void lepida_sky_light_init(LepidaSkyLight *light, int width, vec4s *texels) {
  *light = (LepidaSkyLight){0};
  for (; width >= LEPIDA_SKY_MIN_WIDTH; width /= 2) {
    light->levels[light->level_count++] = take_image(&texels, width);
  }
  light->scratch = texels;
}

static void halve(const LepidaSkyImage *image, const LepidaSkyImage *half) {
  for (int y = 0; y < half->height; y++) {
    const float upper_area = lepida_sky_image_solid_angle(image, 2 * y);
    const float lower_area = lepida_sky_image_solid_angle(image, 2 * y + 1);
    const float lower_share = lower_area / (upper_area + lower_area);
    const vec4s *upper = lepida_sky_image_row(image, 2 * y);
    const vec4s *lower = lepida_sky_image_row(image, 2 * y + 1);
    vec4s *row = lepida_sky_image_row(half, y);
    for (int x = 0; x < half->width; x++, upper += 2, lower += 2) {
      row[x] = glms_vec4_scale(glms_vec4_lerp(glms_vec4_add(upper[0], upper[1]),
                                              glms_vec4_add(lower[0], lower[1]), lower_share),
                               0.5F);
    }
  }
}

static void add_scaled(float *restrict sum, const float *restrict values, int count, float scale) {
  for (int i = 0; i < count; i++) {
    sum[i] += scale * values[i];
  }
}

// Adds a row, rotated left by 0 to `width` texels.
static void add_rotated(vec4s *sum, const vec4s *row, int width, int shift, float scale) {
  add_scaled((float *)sum, (const float *)(row + shift), 4 * (width - shift), scale);
  add_scaled((float *)(sum + width - shift), (const float *)row, 4 * shift, scale);
}

// Falls smoothly from 1 at half the radius to 0 at the radius.
static double fade(double distance, double radius) {
  const double t = LEPIDA_CLAMP(2 - 2 * distance / radius, 0, 1);
  return t * t * (3 - 2 * t);
}

// Adds one ring of the lobe to a row of `sum`. Every texel of a row has the same weights.
static void add_ring(const LepidaSkyImage *source, const LepidaSkyImage *sum, int y, double alpha,
                     bool is_innermost) {
  const int width = source->width;
  const double step = LEPIDA_TAU / width;
  // The last ring takes the rest of the lobe. Distances are chords, which are at most 2.
  const double radius = width == LEPIDA_SKY_MIN_WIDTH ? 4 : RING_TEXELS * step;
  const double polar = lepida_sky_image_polar_angle(source, y + 0.5);
  const int reach = (int)ceil(1.2 * radius / step);
  for (int from = LEPIDA_MAX(y - reach, 0); from <= y + reach && from < source->height; from++) {
    const double other = lepida_sky_image_polar_angle(source, from + 0.5);
    const double along = cos(polar) * cos(other);
    const double across = sin(polar) * sin(other);
    const double area = lepida_sky_image_solid_angle(source, from);
    for (int shift = 0; shift <= width / 2; shift++) {
      const double cosine = along + across * cos(shift * step);
      const double chord = sqrt(fmax(2 - 2 * cosine, 0));
      if (chord >= radius || cosine <= 0) {
        break;
      }
      const double ring =
          fade(chord, radius) - (is_innermost ? 0 : fade(chord, RING_TEXELS * step / 2));
      const double root = alpha / ((1 + cosine) * (alpha * alpha - 1) + 2);
      const float weight = (float)(ring * root * root * cosine * area);
      const vec4s *row = lepida_sky_image_row(source, from);
      add_rotated(lepida_sky_image_row(sum, y), row, width, shift, weight);
      if (shift > 0 && shift < width / 2) {
        add_rotated(lepida_sky_image_row(sum, y), row, width, width - shift, weight);
      }
    }
  }
}

// Interpolates along a row, at a column of the image of twice the size. The row beyond a pole is
// the one before it, half a turn on.
static vec4s between_columns(const LepidaSkyImage *half, int x, int y) {
  const int clamped = LEPIDA_CLAMP(y, 0, half->height - 1);
  const vec4s *row = lepida_sky_image_row(half, clamped);
  const int nearest = x / 2 + (clamped == y ? half->width : half->width / 2);
  const int mask = half->width - 1;
  return glms_vec4_lerp(row[nearest & mask], row[(nearest + (x % 2 ? 1 : -1)) & mask], 0.25F);
}

static void enlarge(const LepidaSkyImage *half, const LepidaSkyImage *image) {
  for (int y = 0; y < image->height; y++) {
    for (int x = 0; x < image->width; x++) {
      lepida_sky_image_row(image, y)[x] =
          glms_vec4_lerp(between_columns(half, x, y / 2),
                         between_columns(half, x, y / 2 + (y % 2 ? 1 : -1)), 0.25F);
    }
  }
}

// `sources` and `sums` are `count` mipmaps, of which the first has the size of the result. The
// weights add up in w.
static void blur(const LepidaSkyImage *sources, const LepidaSkyImage *sums, int count, double alpha,
                 const LepidaSkyImage *result) {
  const LepidaSkyImage *coarsest = &sums[count - 1];
  memset(coarsest->texels, 0, sizeof(vec4s) * (size_t)(coarsest->width * coarsest->height));
  for (int i = count - 1; i >= 0; i--) {
    if (i < count - 1) {
      enlarge(&sums[i + 1], &sums[i]);
    }
    for (int y = 0; y < sums[i].height; y++) {
      add_ring(&sources[i], &sums[i], y, alpha, i == 0);
    }
  }
  for (int i = 0; i < result->width * result->height; i++) {
    result->texels[i] = glms_vec4_scale(sums->texels[i], 1 / sums->texels[i].w);
  }
}

// A GPU clamps to the row at a pole, so the pole would be pinched unless that has one colour.
static void average_row(const LepidaSkyImage *image, int y) {
  vec4s *row = lepida_sky_image_row(image, y);
  vec4s mean = glms_vec4_zero();
  for (int x = 0; x < image->width; x++) {
    mean = glms_vec4_muladds(row[x], 1 / (float)image->width, mean);
  }
  for (int x = 0; x < image->width; x++) {
    row[x] = mean;
  }
}

// The inverse of `sky_level` in environment.glsl.
static double roughness_of(const LepidaSkyImage *level) {
  const double index = log2((double)LEPIDA_SKY_MAX_WIDTH / level->width);
  return (pow(5, index / (LEPIDA_SKY_MAX_LEVELS - 1)) - 1) / 4;
}

void lepida_sky_light_filter(LepidaSkyLight *light, bool fits_lobes) {
  LepidaSkyImage sources[MAX_MIPMAPS];
  LepidaSkyImage sums[MAX_MIPMAPS];
  const int count = light->level_count - 1;
  vec4s *scratch = light->scratch;
  for (int i = 0; i < count; i++) {
    sources[i] = take_image(&scratch, light->levels[i + 1].width);
    sums[i] = take_image(&scratch, sources[i].width);
    halve(i == 0 ? &light->levels[0] : &sources[i - 1], &sources[i]);
    if (sources[i].width == IRRADIANCE_WIDTH) {
      light->irradiance = lepida_irradiance_project(&sources[i]);
      if (fits_lobes) {
        lepida_irradiance_fit_lobes(&light->irradiance, &sources[i]);
      }
    }
  }
  for (int i = 0; i < count; i++) {
    const double roughness = roughness_of(&sources[i]);
    blur(&sources[i], &sums[i], count - i, roughness * roughness, &light->levels[i + 1]);
  }
  for (int i = 0; i < light->level_count; i++) {
    average_row(&light->levels[i], 0);
    average_row(&light->levels[i], light->levels[i].height - 1);
  }
}
