// Follows Hillaire, "A Scalable and Production Ready Sky and Atmosphere Rendering Technique".
// Lengths are in kilometres. The height of a direction is its cosine with the vertical.
#include "assets/sky/daylight.h"

#include "base/kernel_math.h"

enum { STEPS = 20, SIZE = LEPIDA_DAYLIGHT_SIZE };
static const float PI = (float)LEPIDA_PI;
static const double EARTH_RADIUS = 6360;
static const float TOP = 80, EYE_ALTITUDE = 0.1F, CLOUD_ALTITUDE = 4;

// Coefficients where each is densest, for the wavelengths that dominate sRGB's primaries.
static const vec3s RAYLEIGH = {{6.0e-3F, 13.8e-3F, 29.5e-3F}};
static const vec3s OZONE = {{2.2e-3F, 1.8e-3F, 0.12e-3F}};
static const vec3s HAZE_SPECTRUM = {{0.9F, 1, 1.17F}}; // Angstrom's law, with an exponent of 0.9
static const float RAYLEIGH_HEIGHT = 8, HAZE_HEIGHT = 1.2F, HAZE_ALBEDO = 0.92F;
static const float EARTH_ALBEDO = 0.2F;

// One step of a ray. The weights turn the light there into what the ray's origin receives.
typedef struct Step {
  float distance, radius;
  float row, horizon; // its place in the tables, and the height of the horizon there
  vec3s air_weight, haze_weight;
} Step;

typedef struct Ray {
  Step steps[STEPS];
  float radius; // of its origin
  bool hits_ground;
  vec3s transmittance;
} Ray;

static float square(float x) {
  return x * x;
}

static float smoothstep(float t) {
  t = LEPIDA_CLAMP(t, 0, 1);
  return t * t * (3 - 2 * t);
}

static Step step_at(float altitude) {
  const double radius = EARTH_RADIUS + altitude;
  return (Step){.radius = (float)radius,
                .row = sqrtf(altitude / TOP) * (LEPIDA_AIR_ALTITUDES - 1),
                .horizon = (float)(-sqrt(altitude * (radius + EARTH_RADIUS)) / radius)};
}

static float row_altitude(int row) {
  return fmaxf(TOP * square((float)row / (LEPIDA_AIR_ALTITUDES - 1)), 0.005F);
}

static void trace(const LepidaAir *air, float altitude, double height, Ray *ray) {
  const double radius = EARTH_RADIUS + altitude;
  const double closest = radius * radius * (1 - height * height);
  const double top = EARTH_RADIUS + TOP;
  ray->radius = (float)radius;
  ray->hits_ground = height < 0 && closest < EARTH_RADIUS * EARTH_RADIUS;
  const double length =
      -radius * height + (ray->hits_ground ? -sqrt(EARTH_RADIUS * EARTH_RADIUS - closest)
                                           : sqrt(fmax(top * top - closest, 0)));
  ray->transmittance = glms_vec3_one();
  for (int i = 0; i < STEPS; i++) {
    const double t = length * (i * (i + 1) + 0.5) / (STEPS * STEPS);
    const float span = (float)(length * (2 * i + 1) / (STEPS * STEPS));
    const float h = (float)fmax(sqrt(radius * (radius + 2 * t * height) + t * t) - EARTH_RADIUS, 0);
    const float air_density = expf(-h / RAYLEIGH_HEIGHT);
    const float haze_density = air->haze_scattering * expf(-h / HAZE_HEIGHT);
    const float ozone_density = fmaxf(1 - fabsf(h - 25) / 15, 0);
    Step *step = &ray->steps[i];
    *step = step_at(h);
    step->distance = (float)t;
    for (int c = 0; c < 3; c++) {
      const float by_air = RAYLEIGH.raw[c] * air_density;
      const float by_haze = HAZE_SPECTRUM.raw[c] * haze_density;
      const float extinction = by_air + by_haze / HAZE_ALBEDO + OZONE.raw[c] * ozone_density;
      const float lost = -expm1f(-extinction * span) * ray->transmittance.raw[c];
      step->air_weight.raw[c] = lost * by_air / extinction;
      step->haze_weight.raw[c] = lost * by_haze / extinction;
      ray->transmittance.raw[c] -= lost;
    }
  }
}

// `column` is from 0 to 1.
static inline vec3s look_up(const vec3s (*table)[LEPIDA_AIR_ANGLES], float row, float column) {
  column = LEPIDA_CLAMP(column, 0, 1) * (LEPIDA_AIR_ANGLES - 1);
  const int y = LEPIDA_MIN((int)row, LEPIDA_AIR_ALTITUDES - 2);
  const int x = LEPIDA_MIN((int)column, LEPIDA_AIR_ANGLES - 2);
  const float across = column - (float)x;
  return glms_vec3_lerp(glms_vec3_lerp(table[y][x], table[y][x + 1], across),
                        glms_vec3_lerp(table[y + 1][x], table[y + 1][x + 1], across),
                        LEPIDA_MIN(row - (float)y, 1));
}

// The sun sets over about the width of its disc.
static inline vec3s sunlight_at(const LepidaAir *air, const Step *step, float sun_height) {
  const float above = (sun_height - step->horizon) / (1 - step->horizon);
  return glms_vec3_scale(look_up(air->transmittance, step->row, sqrtf(LEPIDA_MAX(above, 0))),
                         smoothstep(above * 100 + 0.5F));
}

// The table of multiple scattering has most of its columns near sunset, and ends at 21 degrees
// below it.
static inline float scattering_column(float sun_height) {
  return (copysignf(sqrtf(fabsf(sun_height)), sun_height) + 0.6F) / 1.6F;
}

static float scattering_sun_height(int column) {
  const float root = 1.6F * (float)column / (LEPIDA_AIR_ANGLES - 1) - 0.6F;
  return root * fabsf(root);
}

// Light that is scattered once towards a ray's origin, before the phase functions, and more often.
typedef struct Scattered {
  vec3s by_air, by_haze, repeatedly;
} Scattered;

static Scattered gather(const LepidaAir *air, const Ray *ray, float sun_height, float cosine) {
  Scattered sum = {0};
  for (const Step *step = ray->steps; step < ray->steps + STEPS; step++) {
    const float height = (ray->radius * sun_height + step->distance * cosine) / step->radius;
    const vec3s direct = sunlight_at(air, step, height);
    const vec3s diffuse = look_up(air->multiple_scattering, step->row, scattering_column(height));
    sum.by_air = glms_vec3_muladd(direct, step->air_weight, sum.by_air);
    sum.by_haze = glms_vec3_muladd(direct, step->haze_weight, sum.by_haze);
    sum.repeatedly = glms_vec3_muladd(diffuse, glms_vec3_add(step->air_weight, step->haze_weight),
                                      sum.repeatedly);
  }
  return sum;
}

static float cosine_between(float height, float other_height, float azimuth_cosine) {
  return height * other_height +
         sqrtf(fmaxf((1 - square(height)) * (1 - square(other_height)), 0)) * azimuth_cosine;
}

// Each order of scattering is taken to be the same fraction of the one before, in all directions.
static void tabulate_scattering(LepidaAir *air, int row) {
  enum { HEIGHTS = 8, AZIMUTHS = 2 };
  const Step ground = step_at(0);
  vec3s second_order[LEPIDA_AIR_ANGLES] = {0};
  vec3s fraction = glms_vec3_zero();
  for (int i = 0; i < HEIGHTS; i++) {
    const float root = (2 * (float)i + 1) / HEIGHTS - 1;
    const float height = root * fabsf(root);
    const float share = 2 * fabsf(root) / HEIGHTS;
    Ray ray;
    trace(air, row_altitude(row), height, &ray);
    for (const Step *step = ray.steps; step < ray.steps + STEPS; step++) {
      fraction =
          glms_vec3_muladds(glms_vec3_add(step->air_weight, step->haze_weight), share, fraction);
    }
    for (int x = 0; x < LEPIDA_AIR_ANGLES * AZIMUTHS; x++) {
      const float sun = scattering_sun_height(x / AZIMUTHS);
      const Scattered once =
          gather(air, &ray, sun, cosine_between(height, sun, x % AZIMUTHS ? 0.707F : -0.707F));
      const float bounce = ray.hits_ground ? EARTH_ALBEDO / PI * fmaxf(sun, 0) : 0;
      const vec3s light = glms_vec3_muladds(
          glms_vec3_mul(sunlight_at(air, &ground, sun), ray.transmittance), bounce,
          glms_vec3_scale(glms_vec3_add(once.by_air, once.by_haze), 1 / (4 * PI)));
      second_order[x / AZIMUTHS] =
          glms_vec3_muladds(light, share / AZIMUTHS, second_order[x / AZIMUTHS]);
    }
  }
  for (int x = 0; x < LEPIDA_AIR_ANGLES; x++) {
    air->multiple_scattering[row][x] =
        glms_vec3_div(second_order[x], glms_vec3_sub(glms_vec3_one(), fraction));
  }
}

void lepida_air_init(LepidaAir *air, float haze) {
  const float optical_depth = 0.004F + square(haze) * (0.45F + 0.55F * square(haze));
  *air = (LepidaAir){.haze_scattering = optical_depth / HAZE_HEIGHT};
  for (int row = 0; row < LEPIDA_AIR_ALTITUDES; row++) {
    const double horizon = step_at(row_altitude(row)).horizon + 1e-6;
    for (int x = 0; x < LEPIDA_AIR_ANGLES; x++) {
      Ray ray;
      trace(air, row_altitude(row),
            lepida_mix(horizon, 1, square((float)x / (LEPIDA_AIR_ANGLES - 1))), &ray);
      air->transmittance[row][x] = ray.transmittance;
    }
  }
  for (int row = 0; row < LEPIDA_AIR_ALTITUDES; row++) {
    tabulate_scattering(air, row);
  }
}

static float henyey_greenstein(float cosine, float g) {
  const float base = 1 + g * g - 2 * g * cosine;
  return (1 - g * g) / (4 * PI * base * sqrtf(base));
}

static vec3s radiance(const LepidaAir *air, const Ray *ray, float sun_height, float cosine) {
  const Scattered light = gather(air, ray, sun_height, cosine);
  const float air_phase = 3 / (16 * PI) * (1 + square(cosine));
  // The narrow lobe is the aureole round the sun.
  const float haze_phase =
      0.85F * henyey_greenstein(cosine, 0.62F) + 0.15F * henyey_greenstein(cosine, 0.9F);
  return glms_vec3_muladds(light.by_air, air_phase,
                           glms_vec3_muladds(light.by_haze, haze_phase, light.repeatedly));
}

// The angle of a row or a column of the view, as a fraction of its range.
static float view_angle(int index) {
  return square((float)index / (SIZE - 1));
}

// Fills in the view for an irradiance of 1 above the air. Returns the sky's mean radiance, weighted
// as level ground receives it.
static vec3s trace_view(LepidaDaylight *daylight, const LepidaAir *air, float sun_height) {
  static const vec3s night = {{1.2e-6F, 2e-6F, 4.5e-6F}};
  vec4s sum = glms_vec4_zero();
  for (int y = 0; y < SIZE; y++) {
    const float height = sinf(PI / 2 * view_angle(y));
    Ray ray;
    // The last degree above the horizon would be a dark band, which land hides in most places.
    trace(air, EYE_ALTITUDE, fminf(hypotf(height, 0.014F), 1), &ray);
    const float row_weight = (float)y * sinf(PI * view_angle(y));
    for (int x = 0; x < SIZE; x++) {
      const float cosine = cosine_between(height, sun_height, cosf(PI * view_angle(x)));
      daylight->view[y][x] =
          glms_vec4(glms_vec3_add(radiance(air, &ray, sun_height, cosine), night), 1);
      sum = glms_vec4_muladds(daylight->view[y][x], row_weight * (float)x, sum);
    }
  }
  return glms_vec3_scale(glms_vec3(sum), 1 / sum.w);
}

void lepida_daylight_init(LepidaDaylight *daylight, const LepidaAir *air, float sun_height,
                          vec3s ground_albedo) {
  const vec3s mean = trace_view(daylight, air, sun_height);
  const Step eye = step_at(EYE_ALTITUDE);
  const Step cloud = step_at(CLOUD_ALTITUDE);
  // The white balance is that of the sun overhead, without the haze.
  const float haze_depth =
      air->haze_scattering / HAZE_ALBEDO * HAZE_HEIGHT * expf(-EYE_ALTITUDE / HAZE_HEIGHT);
  vec3s white = sunlight_at(air, &eye, 1);
  for (int c = 0; c < 3; c++) {
    white.raw[c] = expf(-haze_depth * HAZE_SPECTRUM.raw[c]) / white.raw[c];
  }
  const vec3s sunlight = glms_vec3_mul(sunlight_at(air, &eye, sun_height), white);
  // The exposure makes up for 80% of the stops by which the sky is darker than by day, until night.
  const float dimming = 0.036F / (lepida_sky_luminance(glms_vec3_mul(mean, white)) + 2e-5F);
  const float exposure = powf(1 + square(square(dimming)), 0.8F / 4);
  // A sun of intensity 1 has an irradiance of pi.
  const vec3s scale = glms_vec3_scale(white, PI * exposure);
  for (int i = 0; i < SIZE * SIZE; i++) {
    vec4s *texel = &daylight->view[i / SIZE][i % SIZE];
    *texel = glms_vec4_mul(*texel, glms_vec4(scale, 1));
  }
  daylight->sunlight = glms_vec3_scale(sunlight, 1 / fmaxf(1 / exposure, glms_vec3_max(sunlight)));
  daylight->cloud_sunlight =
      glms_vec3_scale(glms_vec3_mul(sunlight_at(air, &cloud, sun_height), white), exposure);
  daylight->ground =
      glms_vec3_mul(ground_albedo, glms_vec3_muladds(daylight->sunlight, fmaxf(sun_height, 0),
                                                     glms_vec3_mul(mean, scale)));
}

// Splits an angle, as a fraction of its range, into an index of the view and a remainder.
static int view_index(float angle, float *remainder) {
  const float position = sqrtf(angle) * (SIZE - 1);
  const int index = LEPIDA_MIN((int)position, SIZE - 2);
  *remainder = position - (float)index;
  return index;
}

void lepida_daylight_paint(const LepidaDaylight *daylight, const LepidaSkyImage *image) {
  const int half = image->width / 2;
  for (int y = 0; y < image->height; y++) {
    const float elevation = 1 - (2 * (float)y + 1) / (float)image->height;
    float t;
    const int row = view_index(fmaxf(elevation, 0), &t);
    vec4s colors[SIZE];
    for (int x = 0; x < SIZE; x++) {
      // The ground just below the horizon is far away, so it has the horizon's colour.
      colors[x] =
          glms_vec4_lerp(glms_vec4_lerp(daylight->view[row][x], daylight->view[row + 1][x], t),
                         glms_vec4(daylight->ground, 1), smoothstep(-12 * elevation));
    }
    vec4s *middle = lepida_sky_image_row(image, y) + half;
    for (int x = 0; x < half; x++) {
      const int column = view_index(((float)x + 0.5F) / (float)half, &t);
      middle[x] = middle[-1 - x] = glms_vec4_lerp(colors[column], colors[column + 1], t);
    }
  }
}
