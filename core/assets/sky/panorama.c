#include "assets/sky/panorama.h"

// The sun is what exceeds its surroundings within SUN_RADIUS of the brightest point, in radians.
static const float SUN_RADIUS = 0.1F, SURROUNDINGS_RADIUS = 0.15F;
static const float MIN_SUN_SHARE = 0.01F; // of all the light

// The range of the source that a texel covers. It is at least one texel, which interpolates.
typedef struct Span {
  double start, end;
} Span;

static Span span_of(int index, int count, int source_count) {
  const double ratio = (double)source_count / count;
  const double reach = LEPIDA_MAX(ratio, 1) / 2;
  return (Span){(index + 0.5) * ratio - reach, (index + 0.5) * ratio + reach};
}

static float overlap(Span span, int index) {
  return (float)(LEPIDA_MIN(span.end, index + 1) - LEPIDA_MAX(span.start, index));
}

void lepida_panorama_row(const LepidaTexture *texture, int width, int height, int y, vec4s *row) {
  const LepidaSkyImage source = {texture->width, texture->height};
  const Span rows = span_of(y, height, texture->height);
  memset(row, 0, (size_t)width * sizeof *row);
  for (int j = LEPIDA_MAX((int)rows.start, 0); j < rows.end && j < texture->height; j++) {
    const float row_weight = overlap(rows, j) * lepida_sky_image_solid_angle(&source, j);
    for (int x = 0; x < width; x++) {
      const Span columns = span_of(x, width, texture->width);
      for (int i = (int)(columns.start + 1) - 1; i < columns.end; i++) {
        const int wrapped = i < 0 ? i + texture->width : i < texture->width ? i : 0;
        vec4s color = {.w = 1};
        lepida_texture_light(texture, wrapped, j, color.raw);
        row[x] = glms_vec4_muladds(color, row_weight * overlap(columns, i), row[x]);
      }
    }
  }
  for (int x = 0; x < width; x++) {
    row[x] = glms_vec4_divs(row[x], row[x].w);
  }
}

void lepida_panorama_limit(vec4s *texels, size_t count) {
  for (size_t i = 0; i < count; i++) {
    texels[i] = glms_vec4_minv(texels[i], glms_vec4_broadcast(65000));
  }
}

static float luminance_at(const LepidaSkyImage *image, int x, int y) {
  return lepida_sky_luminance(glms_vec3(lepida_sky_image_row(image, y)[x]));
}

// Returns the direction of the brightest block of texels, so that a lone glint is passed over.
static vec3s find_peak(const LepidaSkyImage *image, float *total) {
  enum { BLOCK = 4 };
  const LepidaSkyImage blocks = {image->width / BLOCK, image->height / BLOCK};
  float brightest = -1;
  ivec2s peak = {0};
  *total = 0;
  for (int y = 0; y < blocks.height; y++) {
    float row_sum = 0;
    for (int x = 0; x < blocks.width; x++) {
      float mean = 0;
      for (int i = 0; i < BLOCK * BLOCK; i++) {
        mean += luminance_at(image, BLOCK * x + i % BLOCK, BLOCK * y + i / BLOCK) / (BLOCK * BLOCK);
      }
      row_sum += mean;
      peak = mean > brightest ? (ivec2s){{x, y}} : peak;
      brightest = fmaxf(mean, brightest);
    }
    *total += row_sum * lepida_sky_image_solid_angle(&blocks, y);
  }
  return lepida_sky_image_direction(&blocks, peak.x, peak.y);
}

// The sums over the texels near the peak.
typedef struct SunSearch {
  vec3s peak;
  float threshold; // of luminance
  bool removes;
  double surroundings, surroundings_area;
  double power, moment[3]; // of the luminance above the threshold
  vec3s color;
} SunSearch;

static void visit_texel(SunSearch *search, vec4s *texel, vec3s direction, float area) {
  const float distance = glms_vec3_distance(direction, search->peak);
  const float luminance = lepida_sky_luminance(glms_vec3(*texel));
  if (distance > SUN_RADIUS && distance < SURROUNDINGS_RADIUS) {
    search->surroundings += luminance * area;
    search->surroundings_area += area;
  } else if (distance <= SUN_RADIUS && luminance > search->threshold) {
    const float kept = search->threshold / luminance;
    const double power = (luminance - search->threshold) * area;
    search->power += power;
    for (int axis = 0; axis < 3; axis++) {
      search->moment[axis] += power * direction.raw[axis];
    }
    search->color = glms_vec3_muladds(glms_vec3(*texel), (1 - kept) * area, search->color);
    if (search->removes) {
      *texel = glms_vec4(glms_vec3_scale(glms_vec3(*texel), kept), 1);
    }
  }
}

static SunSearch visit(const LepidaSkyImage *image, SunSearch search) {
  const float polar = acosf(search.peak.y);
  for (int y = 0; y < image->height; y++) {
    const float area = lepida_sky_image_solid_angle(image, y);
    const bool is_near =
        fabs(lepida_sky_image_polar_angle(image, y + 0.5) - polar) < SURROUNDINGS_RADIUS;
    for (int x = 0; is_near && x < image->width; x++) {
      visit_texel(&search, &lepida_sky_image_row(image, y)[x],
                  lepida_sky_image_direction(image, x, y), area);
    }
  }
  return search;
}

static LepidaPanoramaSun remove_sun(const LepidaSkyImage *image) {
  float total;
  const vec3s peak = find_peak(image, &total);
  const SunSearch around = visit(image, (SunSearch){peak, INFINITY});
  const float threshold = (float)(3 * around.surroundings / around.surroundings_area);
  if (visit(image, (SunSearch){peak, threshold}).power <= MIN_SUN_SHARE * total) {
    return (LepidaPanoramaSun){.direction = {{0, 1, 0}}, .tangent = SUN_RADIUS};
  }
  const SunSearch sun = visit(image, (SunSearch){peak, threshold, .removes = true});
  const double length = hypot(hypot(sun.moment[0], sun.moment[1]), sun.moment[2]);
  // Over a disc of radius r, the mean cosine to its centre is 1 - r * r / 4.
  const float radius = (float)(2 * sqrt(fmax(1 - length / sun.power, 0)));
  return (LepidaPanoramaSun){{{(float)(sun.moment[0] / length), (float)(sun.moment[1] / length),
                               (float)(sun.moment[2] / length)}},
                             glms_vec3_scale(sun.color, (float)(1 / LEPIDA_PI)),
                             fmaxf(radius, (float)LEPIDA_PI / (float)image->width)};
}

LepidaPanoramaSun lepida_panorama_light(const LepidaTexture *texture, LepidaSkyLight *light) {
  const LepidaSkyImage *image = &light->levels[0];
  for (int y = 0; y < image->height; y++) {
    lepida_panorama_row(texture, image->width, image->height, y, lepida_sky_image_row(image, y));
  }
  const LepidaPanoramaSun sun = remove_sun(image);
  lepida_sky_light_filter(light, true);
  for (; image < light->levels + light->level_count; image++) {
    lepida_panorama_limit(image->texels, (size_t)image->width * (size_t)image->height);
  }
  return sun;
}
