// The thin lens of Potmesil and Chakravarty, "A Lens and Aperture Camera Model for Synthetic Image
// Generation", 1981, sampled as in Haeberli and Akeley, "The Accumulation Buffer", 1990.
#include "render/plan/lens.h"

#include "base/kernel_math.h"

static const float DEFAULT_FOCUS = 10;
// The formula has no limit as the focus nears the focal length. Macro lenses end at about this.
static const float MAX_MAGNIFICATION = 5;
static const double GOLDEN_FRACTION = 0.6180339887498949;
// The discs of n samples, each with a radius of this over sqrt(n), overlap enough to look even.
static const float GAP_RADIUS = 2.3F;

// Each of these visits the sequence in its own order, so that it is independent of the others and
// of the time, which rises with the index. The steps are those of Roberts's R3 sequence.
typedef enum Dimension { APERTURE, SUN, PIXEL } Dimension;
static const double STEPS[] = {0.8191725133961645, 0.6710436067037893, 0.5497004779019703};

static float focus_distance(const LepidaCameraState *camera, const vec3s *subject) {
  if (subject) {
    const vec3s offset = glms_vec3_sub(lepida_camera_position(camera), *subject);
    const float ahead = glms_vec3_dot(offset, lepida_camera_backward(camera));
    return fmaxf(ahead, camera->near);
  }
  return camera->lens.focus > 0        ? camera->lens.focus
         : camera->target_distance > 0 ? camera->target_distance
                                       : DEFAULT_FOCUS;
}

// In pixels: the distance from the lens at which a pixel is one unit wide.
static float image_distance(const LepidaCameraState *camera, int height) {
  return (float)height / (2 * tanf(glm_rad(camera->fov) / 2));
}

LepidaDefocus lepida_lens_defocus(const LepidaCameraState *camera, const vec3s *subject, int width,
                                  int height) {
  if (camera->lens.f_stop == 0) {
    return (LepidaDefocus){0};
  }
  const float focal_length = lepida_camera_focal_length(camera, (float)width / (float)height);
  const float focus = focus_distance(camera, subject);
  const float magnification =
      focal_length / fmaxf(focus - focal_length, focal_length / MAX_MAGNIFICATION);
  const float aperture_radius = focal_length / (2 * camera->lens.f_stop);
  return (LepidaDefocus){aperture_radius * (1 + magnification) * image_distance(camera, height),
                         1 / focus};
}

static int greatest_common_divisor(int a, int b) {
  return b == 0 ? a : greatest_common_divisor(b, a % b);
}

static int shuffled_index(LepidaJitter jitter, Dimension dimension) {
  int step = (int)(STEPS[dimension] * jitter.count);
  while (greatest_common_divisor(jitter.count, step) != 1) {
    step--;
  }
  return jitter.index * step % jitter.count;
}

// The Fibonacci lattice in the unit square.
static vec2s lattice_point(int index, int count) {
  return (vec2s){{((float)index + 0.5F) / (float)count, (float)fmod(index * GOLDEN_FRACTION, 1)}};
}

// Evenly spaced rings in the unit disc, each with points in proportion to its area. Unlike a
// spiral, they give the bokeh of a bright point a round rim.
static vec2s ring_point(int index, int count) {
  const int rings = (int)lrint(sqrt(count / LEPIDA_PI));
  int ring = 0;
  int first = 0;
  int end = 0;
  while (end <= index) {
    ring++;
    first = end;
    end = (count * ring * ring + rings * rings / 2) / (rings * rings);
  }
  // So few points may not be shuffled. Opposite ones then take turns, and do not follow the time.
  const int place = rings == 1 ? index / 2 + index % 2 * ((count + 1) / 2) : index - first;
  const double turns = (double)place / (end - first) + ring * GOLDEN_FRACTION;
  const float angle = (float)(2 * LEPIDA_PI * turns);
  return glms_vec2_scale((vec2s){{cosf(angle), sinf(angle)}},
                         sqrtf((float)(first + end) / (float)(2 * count)));
}

static vec2s point_in_shape(int index, int count, Dimension dimension) {
  return dimension == PIXEL ? lattice_point(index, count) : ring_point(index, count);
}

// Returns a point of the unit disc, or of a pixel. The points' mean is 0, so nothing is displaced.
static vec2s sample(LepidaJitter jitter, Dimension dimension) {
  vec2s sum = glms_vec2_zero();
  for (int i = 0; i < jitter.count; i++) {
    sum = glms_vec2_add(sum, point_in_shape(i, jitter.count, dimension));
  }
  return glms_vec2_sub(point_in_shape(shuffled_index(jitter, dimension), jitter.count, dimension),
                       glms_vec2_divs(sum, (float)jitter.count));
}

// Splits the unit disc into a sample, in x and y, and a radius around it, in z. Together they have
// the disc's variance.
static vec3s sample_disc(LepidaJitter jitter, Dimension dimension) {
  const float radius = fminf(GAP_RADIUS / sqrtf((float)jitter.count), 1);
  const vec2s center = glms_vec2_scale(sample(jitter, dimension), sqrtf(1 - radius * radius));
  return (vec3s){{center.x, center.y, radius}};
}

void lepida_jitter_camera(LepidaJitter jitter, int width, int height, LepidaCameraState *camera,
                          LepidaDefocus *defocus) {
  if (jitter.count < 2) {
    return;
  }
  const vec3s disc = sample_disc(jitter, APERTURE);
  const float aperture_radius = defocus->scale / image_distance(camera, height);
  const vec3s offset = {{disc.x * aperture_radius, disc.y * aperture_radius, 0}};
  camera->pose.col[3] = glms_vec4(lepida_transform_point(camera->pose, offset), 1);
  // The shift holds the plane of focus still.
  const vec2s pixels = glms_vec2_muladds(
      (vec2s){{disc.x, disc.y}}, -defocus->scale * defocus->inverse_focus, sample(jitter, PIXEL));
  camera->shift.x += 2 * pixels.x / (float)width;
  camera->shift.y += 2 * pixels.y / (float)height;
  defocus->scale *= disc.z;
}

vec4s lepida_jitter_sun(LepidaJitter jitter, vec4s to_light) {
  if (jitter.count < 2 || to_light.w == 0) {
    return to_light;
  }
  const vec3s disc = glms_vec3_scale(sample_disc(jitter, SUN), to_light.w);
  const mat4s basis = lepida_transform_look_at(glms_vec3_zero(), glms_vec3(to_light), GLMS_YUP);
  const vec3s direction = lepida_transform_vector(basis, (vec3s){{disc.x, disc.y, -1}});
  return glms_vec4(glms_vec3_normalize(direction), disc.z);
}
