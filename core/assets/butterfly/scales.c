#include "assets/butterfly/scales.h"

#include "assets/butterfly/relief.h"
#include "base/geometry.h"

// In canvas units. Real scales are about three quarters of this size.
#define ROW_SPACING 3.2F
#define SCALE_SPACING 1.9F
#define FRINGE_WIDTH 9.0F
#define MAX_PIXEL_WIDTH 1.7F // at which scales are drawn

enum { HAIRS = 1500, HAIR_SEGMENTS = 6, SCRATCHES = 7, SCRATCH_SEGMENTS = 30 };

// A scale's random streams.
enum { SHIFT, REACH, TURN, SIZE, TONE, DEPTH, LOST, STRAY, STRAY_X, STRAY_Y, PITCH, ROLL };

// A rounded rectangle, whose value changes linearly towards its tip and towards its side.
typedef struct Scale {
  float x, y;
  float dx, dy; // the unit vector towards its tip
  float half_length, half_width;
  float value[3], along[3], across[3];
} Scale;

static float random_signed(LepidaKey key, uint64_t n) {
  return 2 * lepida_random_float(key, n) - 1;
}

static LepidaPixelRect pixels_near(LepidaPixelGrid grid, vec2s center, vec2s reach) {
  const float left = (center.x - reach.x - grid.x) / grid.spacing + 0.5F;
  const float top = (center.y - reach.y - grid.y) / grid.spacing + 0.5F;
  const float right = (center.x + reach.x - grid.x) / grid.spacing + 1.5F;
  const float bottom = (center.y + reach.y - grid.y) / grid.spacing + 1.5F;
  return (LepidaPixelRect){LEPIDA_MAX((int)left, 0), LEPIDA_MAX((int)top, 0),
                           LEPIDA_MIN((int)right, grid.width),
                           LEPIDA_MIN((int)bottom, grid.height)};
}

static void draw_scale(LepidaCanvas *canvas, Scale scale, float opacity) {
  const LepidaPixelGrid grid = canvas->grid;
  const float straight = scale.half_length - scale.half_width;
  const vec2s reach = {{fabsf(scale.dx) * straight + scale.half_width,
                        fabsf(scale.dy) * straight + scale.half_width}};
  const LepidaPixelRect rect = pixels_near(grid, (vec2s){{scale.x, scale.y}}, reach);
  const float edge = scale.half_width + grid.spacing / 2;
  uint8_t *pixels = canvas->half->pixels;
  const float sharpness = 1 / grid.spacing;
  for (int row = rect.top; row < rect.bottom; row++) {
    const float y = grid.y + row * grid.spacing - scale.y;
    uint8_t *pixel = &pixels[4 * lepida_pixel_index(grid, rect.left, row)];
    for (int column = rect.left; column < rect.right; column++, pixel += 4) {
      const float x = grid.x + column * grid.spacing - scale.x;
      const float along = x * scale.dx + y * scale.dy;
      const float across = y * scale.dx - x * scale.dy;
      const float past = LEPIDA_MAX(fabsf(along) - straight, 0);
      const float square = past * past + across * across;
      if (square < edge * edge) {
        const float coverage = LEPIDA_MIN((edge - sqrtf(square)) * sharpness, 1) * opacity;
        const int weight = (int)(coverage * 256);
        for (int c = 0; c < 3; c++) {
          const int value =
              (int)(scale.value[c] + scale.along[c] * along + scale.across[c] * across + 0.5F);
          pixel[c] =
              (uint8_t)((pixel[c] * (256 - weight) + LEPIDA_CLAMP(value, 0, 255) * weight + 128) >>
                        8);
        }
      }
    }
  }
}

// Most scales take the value just under them. A few take one from further away, which dusts each
// marking with the colours of its neighbours.
static const uint8_t *pattern_under(const LepidaScales *scales, const Scale *scale, LepidaKey key) {
  const float stray = lepida_random_float(key, STRAY);
  float spread = 0.7F;
  if (stray < 0.08F && scales->value != LEPIDA_SCALE_NORMAL) {
    spread = stray < 0.008F ? 16 : 4;
  }
  const LepidaPixelGrid grid = scales->pattern->grid;
  const float x = scale->x + scale->dx + spread * random_signed(key, STRAY_X);
  const float y = scale->y + scale->dy + spread * random_signed(key, STRAY_Y);
  const float half = grid.spacing / 2;
  return &scales->pattern->half->pixels[4 * lepida_pixel_point(grid, x + half, y + half).index];
}

// A scale is darkest where it comes out from under the row before. The part that shows is centred
// one unit from the middle, so that is where it has the pattern's colour.
static void shade_color(Scale *scale, LepidaKey key, float contrast) {
  // A few are lost, and leave the paler membrane.
  const bool is_lost = lepida_random_float(key, LOST) < 0.004F;
  const float tone = random_signed(key, TONE) + (is_lost ? 3 : 0);
  const float depth = 0.09F * random_signed(key, DEPTH) + (is_lost ? 0.2F : 0);
  const float peak = 1 + LEPIDA_MAX(scale->value[0], scale->value[2]);
  const float roll = random_signed(key, ROLL);
  for (int c = 0; c < 3; c++) {
    // Dark scales vary too, by their gloss. Bright ones have little room to.
    const float swing = (0.8F * scale->value[c] + 75) * LEPIDA_MIN(1, 0.5F + (255 - peak) / 130);
    scale->along[c] = 0.052F * contrast * swing;
    scale->across[c] = 0.03F * contrast * roll * swing;
    scale->value[c] +=
        swing * (0.05F * tone + depth * (1 - scale->value[c] / peak)) - 1.1F * scale->along[c];
  }
}

// Each scale is tilted at random, and is convex.
static void shade_normal(Scale *scale, LepidaKey key, float contrast) {
  const float pitch = 15 * random_signed(key, PITCH);
  const float roll = 17 * random_signed(key, ROLL);
  const float forward[2] = {scale->dx, -scale->dy};
  const float sideways[2] = {-scale->dy, -scale->dx};
  for (int c = 0; c < 2; c++) {
    scale->along[c] = 7 * contrast * forward[c];
    scale->across[c] = 10 * contrast * sideways[c];
    scale->value[c] += pitch * forward[c] + roll * sideways[c] - 1.1F * scale->along[c];
  }
}

static void paint_scale(const LepidaScales *scales, LepidaCanvas *canvas, vec2s at, LepidaKey key) {
  const float depth = -lepida_sdf2d_at(scales->outline, at.x, at.y);
  if (depth < 1) {
    return;
  }
  const LepidaGrainPoint point = lepida_grain_at(scales->grain, at.x, at.y);
  // Rows wander, and now and then one runs into the next.
  const float shift = 5 * lepida_grain_noise(point, 60, 55, 3) +
                      1.3F * lepida_grain_noise(point, 9, 14, 4) + 0.7F * random_signed(key, REACH);
  const float turn = 0.13F * random_signed(key, TURN);
  const float size = 1 + 0.12F * random_signed(key, SIZE);
  const bool is_fringe = depth < FRINGE_WIDTH;
  const float forward = shift * glm_clamp_zo(depth / 30);
  Scale scale = {.x = at.x + point.dx * forward,
                 .y = at.y + point.dy * forward,
                 .dx = point.dx - turn * point.dy,
                 .dy = point.dy + turn * point.dx,
                 .half_length = size * (is_fringe ? 5.5F : 2.7F),
                 .half_width = size * (is_fringe ? 0.75F : 1.05F)};
  const float from_vein = lepida_sdf2d_at(scales->veins, scale.x, scale.y);
  const float cover = 0.3F + 0.7F * glm_clamp_zo(from_vein - lepida_vein_radius(at.x, at.y) + 0.5F);
  const uint8_t *under = pattern_under(scales, &scale, key);
  if (under[3] < 255) {
    return;
  }
  for (int c = 0; c < 3; c++) {
    scale.value[c] = under[c];
  }
  const float pixels_per_row = ROW_SPACING / canvas->grid.spacing;
  const float contrast = glm_clamp_zo((pixels_per_row - 2) / 2) * (is_fringe ? 0.4F : 1);
  if (scales->value == LEPIDA_SCALE_COLOR) {
    shade_color(&scale, key, contrast);
  } else if (scales->value == LEPIDA_SCALE_NORMAL) {
    shade_normal(&scale, key, contrast);
  } else if (scale.value[1] > 0) { // green is roughness, which a map of iridescence lacks
    scale.value[1] += 16 * random_signed(key, TONE);
  }
  draw_scale(canvas, scale, cover);
}

void lepida_scales_paint(const LepidaScales *scales, LepidaCanvas *canvas) {
  if (canvas->grid.spacing > MAX_PIXEL_WIDTH) {
    return;
  }
  const LepidaGrain grain = scales->grain;
  const LepidaPixelGrid grid = scales->outline->grid;
  const float top = grid.y + scales->outline->bounds.top * grid.spacing;
  const float bottom = grid.y + scales->outline->bounds.bottom * grid.spacing;
  for (int row = (int)((1250 - grain.x) / ROW_SPACING); row > 2; row--) {
    const float radius = row * ROW_SPACING;
    const LepidaKey row_key = lepida_key(scales->key, (uint64_t)row);
    const int count = (int)(radius * LEPIDA_PI / SCALE_SPACING);
    // The even scales of a row lie under the odd ones.
    for (int n = 0; n < 2 * (count / 2); n++) {
      const int place = n < count / 2 ? 2 * n : 2 * (n - count / 2) + 1;
      const LepidaKey key = lepida_key(row_key, (uint64_t)place);
      const float turns = (place + 0.22F * random_signed(key, SHIFT)) / count / 2 - 0.25F;
      const float y = grain.y + radius * lepida_sine_float(turns);
      if (y > top && y < bottom) {
        const float x = grain.x + radius * lepida_sine_float(turns + 0.25F);
        if (x > 0 && x < 1000) {
          paint_scale(scales, canvas, (vec2s){{x, y}}, key);
        }
      }
    }
  }
}

// A hair is finer than a pixel, so it is drawn a pixel wide and fainter, as a chain of thin scales.
static void paint_hair(const LepidaScales *scales, uint32_t color, LepidaCanvas *canvas,
                       LepidaKey key) {
  const float distance =
      50 + 330 * lepida_random_float(key, REACH) * lepida_random_float(key, STRAY);
  const float spread = random_signed(key, SHIFT);
  // They crowd towards the abdomen, and are combed that way.
  const float turns = 0.235F - 0.4F * spread * spread;
  vec2s at = {{distance * lepida_sine_float(turns + 0.25F),
               -90 + distance * lepida_sine_float(turns) * (turns > 0 ? 1.5F : 0.7F)}};
  float heading = turns + 0.02F + 0.025F * random_signed(key, TURN);
  const float bend = 0.002F + 0.006F * random_signed(key, ROLL);
  const float step = (65 + 30 * random_signed(key, SIZE)) / HAIR_SEGMENTS;
  const float half_width = fmaxf(0.3F, canvas->grid.spacing / 2);
  const float opacity = (float)(color & 255) / 255 * 0.3F / half_width;
  Scale piece = {.half_length = step / 2 + half_width / 2, .half_width = half_width};
  for (int c = 0; c < 3; c++) {
    piece.value[c] = (float)(color >> (24 - 8 * c) & 255) * (1 + 0.3F * random_signed(key, TONE));
  }
  for (int i = 0; i < HAIR_SEGMENTS && lepida_sdf2d_at(scales->outline, at.x, at.y) < 0; i++) {
    piece.dx = lepida_sine_float(heading + 0.25F);
    piece.dy = lepida_sine_float(heading);
    piece.x = at.x + piece.dx * step / 2;
    piece.y = at.y + piece.dy * step / 2;
    draw_scale(canvas, piece, opacity * (1 - (float)(i * i) / (HAIR_SEGMENTS * HAIR_SEGMENTS)));
    at = (vec2s){{at.x + piece.dx * step, at.y + piece.dy * step}};
    heading += bend;
  }
}

void lepida_hairs_paint(const LepidaScales *scales, uint32_t color, LepidaCanvas *canvas) {
  const LepidaKey hairs = lepida_key_named(scales->key, "hairs");
  for (int i = 0; i < HAIRS; i++) {
    paint_hair(scales, color, canvas, lepida_key(hairs, (uint64_t)i));
  }
}

// A scratch is a broken, curved line where the pale membrane shows. About half miss the wing.
static void paint_scratch(const LepidaScales *scales, LepidaCanvas *canvas, LepidaKey key) {
  const float distance = 520 + 230 * random_signed(key, REACH);
  const float turns = 0.035F + 0.15F * random_signed(key, SHIFT);
  float heading = turns + 0.22F * random_signed(key, TURN);
  const float bend = 0.003F * random_signed(key, ROLL);
  const float step = 3.4F + 1.6F * random_signed(key, SIZE);
  Scale piece = {.x = distance * lepida_sine_float(turns + 0.25F),
                 .y = -70 + distance * lepida_sine_float(turns),
                 .value = {232, 212, 172}};
  for (int i = 0; i < SCRATCH_SEGMENTS; i++, heading += bend) {
    piece.dx = lepida_sine_float(heading + 0.25F);
    piece.dy = lepida_sine_float(heading);
    piece.x += piece.dx * step;
    piece.y += piece.dy * step;
    const float pressure = lepida_sine_float(0.5F * i / SCRATCH_SEGMENTS) *
                           lepida_random_float(lepida_key(key, LOST), (uint64_t)i);
    const float half_width = 0.5F + 1.3F * pressure;
    piece.half_width = fmaxf(half_width, canvas->grid.spacing / 2);
    piece.half_length = step / 2 + piece.half_width;
    if (lepida_sdf2d_at(scales->outline, piece.x, piece.y) < -6) {
      draw_scale(canvas, piece, 0.4F * pressure * half_width / piece.half_width);
    }
  }
}

void lepida_scratches_paint(const LepidaScales *scales, LepidaCanvas *canvas, bool is_underside) {
  const LepidaKey scratches = lepida_key_named(scales->key, is_underside ? "below" : "above");
  for (int i = 0; i < SCRATCHES; i++) {
    paint_scratch(scales, canvas, lepida_key(scratches, (uint64_t)i));
  }
}
