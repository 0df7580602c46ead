#include "assets/butterfly/canvas.h"

#include "base/geometry.h"
#include "base/random.h"
#include "base/srgb.h"

// Coverage from a distance field is wrong for details finer than a pixel, so a small texture is
// supersampled to at least this size. Errors show less in a map of numbers.
enum { MIN_COLOR_SIZE = 400, MIN_NUMBERS_SIZE = 200 };

bool lepida_canvas_init(LepidaCanvas *canvas, int size, bool is_color, LepidaError *error) {
  const int samples = ((is_color ? MIN_COLOR_SIZE : MIN_NUMBERS_SIZE) + size - 1) / size;
  const int side = size * samples;
  const int first_column = side / 2; // with an odd side, it lies on the centre line
  const float center = (float)(side - 1) / 2;
  const float spacing = 2000.0F / (float)(side - 2 * samples);
  *canvas = (LepidaCanvas){
      .grid = {.width = side - first_column,
               .height = side,
               .x = (first_column - center) * spacing,
               .y = -center * spacing,
               .spacing = spacing},
      .size = size,
      .samples = samples,
      .is_color = is_color,
      .half = lepida_texture_new(side - first_column, side, error),
  };
  return canvas->half != NULL;
}

static float channel_at(const LepidaPaint *paint, int channel, float t) {
  const int shift = 24 - 8 * channel;
  return lepida_mix(paint->color >> shift & 255, paint->outer_color >> shift & 255, t);
}

// Returns smooth noise from 0 to 1, on a lattice of unit spacing.
static float value_noise(float x, float y) {
  const float left = floorf(x);
  const float top = floorf(y);
  const uint64_t row = (uint64_t)(int64_t)top;
  float sides[2];
  for (int side = 0; side < 2; side++) {
    const LepidaKey column = lepida_key(0, (uint64_t)((int64_t)left + side));
    sides[side] = lepida_mix(lepida_random_float(column, row), lepida_random_float(column, row + 1),
                             glm_smooth(y - top));
  }
  return lepida_mix(sides[0], sides[1], glm_smooth(x - left));
}

// The noise is in canvas units, not pixels, so that the pattern is the same at every texture size.
static float apply_noise(const LepidaPaint *paint, float dx, float dy, float alpha) {
  if (paint->streaks > 0) {
    const float direction = dy / (fabsf(dx) + fabsf(dy) + 1);
    const float distance = sqrtf(dx * dx + dy * dy);
    const float broad = value_noise(direction * 26, distance / 300);
    const float fine = value_noise(direction * 110, distance / 90);
    alpha *= 1 - paint->streaks * (broad + fine) / 2;
  }
  if (paint->speckle > 0) {
    // The lattice is rotated, so that it does not alias with the pixel grid.
    const float scale = value_noise(0.22F * dx + 0.14F * dy, 0.22F * dy - 0.14F * dx);
    alpha += paint->speckle * (4 * scale - 2) * alpha * (1 - alpha / 255);
  }
  return LEPIDA_CLAMP(alpha, 0, 255);
}

// Blends sRGB-encoded values, as a painting program does, so that gradients look even.
static void blend(uint8_t pixel[4], const LepidaPaint *paint, float x, float y, float coverage) {
  const float dx = x - paint->x;
  const float dy = y - paint->y;
  const float t =
      paint->radius > 0 ? glm_smooth(glm_clamp_zo(sqrtf(dx * dx + dy * dy) / paint->radius)) : 0;
  const float source_alpha = apply_noise(paint, dx, dy, channel_at(paint, 3, t) * coverage);
  if (source_alpha < 0.5F) {
    return;
  }
  const float alpha = source_alpha + pixel[3] * (1 - source_alpha / 255);
  for (int channel = 0; channel < 3; channel++) {
    pixel[channel] =
        lrint(lepida_mix(pixel[channel], channel_at(paint, channel, t), source_alpha / alpha));
  }
  pixel[3] = lrintf(alpha);
}

void lepida_canvas_fill(LepidaCanvas *canvas, const LepidaSdf2d *shape, const LepidaSdf2d *clip,
                        LepidaPaint paint) {
  const LepidaPixelGrid grid = canvas->grid;
  const float edge = fmaxf(paint.feather, grid.spacing);
  for (int row = shape->bounds.top; row < shape->bounds.bottom; row++) {
    for (int column = shape->bounds.left; column < shape->bounds.right; column++) {
      const size_t i = lepida_pixel_index(grid, column, row);
      const float inside = glm_clamp_zo(0.5F - (shape->distances[i] + paint.inset) / edge);
      const float unclipped = clip ? glm_clamp_zo(0.5F - clip->distances[i] / grid.spacing) : 1;
      const float coverage = (paint.feather > 0 ? glm_smooth(inside) : inside) * unclipped;
      if (coverage > 0) {
        blend(&canvas->half->pixels[4 * i], &paint, grid.x + column * grid.spacing,
              grid.y + row * grid.spacing, coverage);
      }
    }
  }
}

// Returns a pixel of the full square, on either side of the centre line.
static const uint8_t *pixel_at(const LepidaCanvas *canvas, int column, int row) {
  const int side = canvas->grid.height;
  const int mirrored = LEPIDA_MAX(column, side - 1 - column) - side / 2;
  return &canvas->half->pixels[lepida_texture_offset(canvas->half, mirrored, row)];
}

// Averages colours in linear light. Otherwise fine dark lines would muddy the colours between them.
// `decoded` has the linear value of each byte, or is NULL for a map of numbers.
static void downsample(const LepidaCanvas *canvas, const float *decoded, int x, int y,
                       uint8_t texel[4]) {
  const int samples = canvas->samples;
  float light[3] = {0};
  float alpha = 0;
  for (int i = 0; i < samples * samples; i++) {
    const uint8_t *pixel = pixel_at(canvas, x * samples + i % samples, y * samples + i / samples);
    for (int channel = 0; channel < 3; channel++) {
      light[channel] += (decoded ? decoded[pixel[channel]] : pixel[channel] / 255.0F) * pixel[3];
    }
    alpha += pixel[3];
  }
  for (int channel = 0; channel < 3; channel++) {
    const float mean = alpha > 0 ? light[channel] / alpha : 0;
    texel[channel] = lrintf(255 * (decoded ? lepida_srgb_encode(mean) : mean));
  }
  texel[3] = lrintf(alpha / (float)(samples * samples));
}

LepidaTexture *lepida_canvas_resolve(const LepidaCanvas *canvas, LepidaError *error) {
  float decoded[256];
  for (int byte = 0; byte < 256; byte++) {
    decoded[byte] = lepida_srgb_decode(byte / 255.0F);
  }
  const int size = canvas->size;
  LepidaTexture *texture = lepida_texture_new(size, size, error);
  for (int y = 0; texture && y < size; y++) {
    for (int x = size / 2; x < size; x++) {
      uint8_t *texel = &texture->pixels[lepida_texture_offset(texture, x, y)];
      if (canvas->samples > 1) {
        downsample(canvas, canvas->is_color ? decoded : NULL, x, y, texel);
      } else {
        memcpy(texel, pixel_at(canvas, x, y), 4);
      }
      memmove(&texture->pixels[lepida_texture_offset(texture, size - 1 - x, y)], texel, 4);
    }
  }
  return texture;
}
