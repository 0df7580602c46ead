#include "assets/butterfly/canvas.h"

#include "base/kernel_math.h"
#include "base/random.h"
#include "base/srgb.h"

// Coverage taken from a distance is wrong for details finer than a pixel, so a small texture is
// painted at least this large and then shrunk.
enum { SMALLEST_SIDE = 400 };

bool lepida_canvas_init(LepidaCanvas *canvas, int size, LepidaError *error) {
  const int samples = (SMALLEST_SIDE + size - 1) / size;
  const int side = size * samples;
  const int first_column = side / 2; // with an odd side, it lies on the centre line
  const float middle = (float)(side - 1) / 2;
  const float pitch = 2000.0F / (float)(side - 2 * samples);
  *canvas = (LepidaCanvas){
      .grid = {.width = side - first_column,
               .height = side,
               .x = (first_column - middle) * pitch,
               .y = -middle * pitch,
               .pitch = pitch},
      .size = size,
      .samples = samples,
      .half = lepida_texture_new(side - first_column, side, error),
  };
  return canvas->half != NULL;
}

void lepida_canvas_free(LepidaCanvas *canvas) {
  lepida_release(canvas->half);
  canvas->half = NULL;
}

static float ramp(float x) {
  return LEPIDA_CLAMP(x, 0, 1);
}

static float ease(float t) {
  return t * t * (3 - 2 * t);
}

static float channel_at(const LepidaPaint *paint, int channel, float t) {
  const int shift = 24 - 8 * channel;
  return lepida_mix(paint->color >> shift & 255, paint->far_color >> shift & 255, t);
}

// Smooth, from 0 to 1, with features one unit apart.
static float noise(float x, float y) {
  const float left = floorf(x);
  const float top = floorf(y);
  const uint64_t row = (uint64_t)(int64_t)top;
  float sides[2];
  for (int side = 0; side < 2; side++) {
    const LepidaKey column = lepida_key(0, (uint64_t)((int64_t)left + side));
    sides[side] = lepida_mix(lepida_random_float(column, row), lepida_random_float(column, row + 1),
                             ease(y - top));
  }
  return lepida_mix(sides[0], sides[1], ease(x - left));
}

// The noise is in the drawing's units and not in pixels, so that every size shows the same scales.
static float roughen(const LepidaPaint *paint, float dx, float dy, float alpha) {
  if (paint->streaks > 0) {
    const float bearing = dy / (fabsf(dx) + fabsf(dy) + 1);
    const float distance = sqrtf(dx * dx + dy * dy);
    const float broad = noise(bearing * 26, distance / 300);
    const float fine = noise(bearing * 110, distance / 90);
    alpha *= 1 - paint->streaks * (broad + fine) / 2;
  }
  if (paint->dust > 0) {
    // The lattice is turned, or its rows would beat against those of the pixels.
    const float scale = noise(0.22F * dx + 0.14F * dy, 0.22F * dy - 0.14F * dx);
    alpha += paint->dust * (4 * scale - 2) * alpha * (1 - alpha / 255);
  }
  return LEPIDA_CLAMP(alpha, 0, 255);
}

// Mixes the encoded values, as a painting program does, so that gradients look even.
static void blend(uint8_t pixel[4], const LepidaPaint *paint, float x, float y, float coverage) {
  const float dx = x - paint->x;
  const float dy = y - paint->y;
  const float t = paint->radius > 0 ? ease(ramp(sqrtf(dx * dx + dy * dy) / paint->radius)) : 0;
  const float added = roughen(paint, dx, dy, channel_at(paint, 3, t) * coverage);
  if (added < 0.5F) {
    return;
  }
  const float alpha = added + pixel[3] * (1 - added / 255);
  for (int channel = 0; channel < 3; channel++) {
    pixel[channel] =
        lrint(lepida_mix(pixel[channel], channel_at(paint, channel, t), added / alpha));
  }
  pixel[3] = lrintf(alpha);
}

void lepida_canvas_fill(LepidaCanvas *canvas, const LepidaStencil *shape, const LepidaStencil *clip,
                        LepidaPaint paint) {
  const LepidaGrid grid = canvas->grid;
  const float edge = fmaxf(paint.blur, grid.pitch);
  for (int row = shape->region.top; row < shape->region.bottom; row++) {
    for (int column = shape->region.left; column < shape->region.right; column++) {
      const size_t i = lepida_grid_index(grid, column, row);
      const float inside = ramp(0.5F - (shape->distances[i] + paint.inset) / edge);
      const float unclipped = clip ? ramp(0.5F - clip->distances[i] / grid.pitch) : 1;
      const float coverage = (paint.blur > 0 ? ease(inside) : inside) * unclipped;
      if (coverage > 0) {
        blend(&canvas->half->pixels[4 * i], &paint, grid.x + column * grid.pitch,
              grid.y + row * grid.pitch, coverage);
      }
    }
  }
}

// The pixel at a column of the whole picture, on either side of the centre line.
static const uint8_t *pixel_at(const LepidaCanvas *canvas, int column, int row) {
  const int side = canvas->grid.height;
  const int folded = LEPIDA_MAX(column, side - 1 - column) - side / 2;
  return &canvas->half->pixels[lepida_texture_offset(canvas->half, folded, row)];
}

// Averages light rather than bytes, or fine dark lines would muddy the colours between them.
static void shrink(const LepidaCanvas *canvas, int x, int y, uint8_t texel[4]) {
  const int samples = canvas->samples;
  float light[3] = {0};
  float alpha = 0;
  for (int i = 0; i < samples * samples; i++) {
    const uint8_t *pixel = pixel_at(canvas, x * samples + i % samples, y * samples + i / samples);
    for (int channel = 0; channel < 3; channel++) {
      light[channel] += lepida_srgb_decode(pixel[channel] / 255.0F) * pixel[3];
    }
    alpha += pixel[3];
  }
  for (int channel = 0; channel < 3; channel++) {
    texel[channel] = alpha > 0 ? lrintf(255 * lepida_srgb_encode(light[channel] / alpha)) : 0;
  }
  texel[3] = lrintf(alpha / (float)(samples * samples));
}

LepidaTexture *lepida_canvas_mirrored(const LepidaCanvas *canvas, LepidaError *error) {
  const int size = canvas->size;
  LepidaTexture *texture = lepida_texture_new(size, size, error);
  if (!texture) {
    return NULL;
  }
  for (int y = 0; y < size; y++) {
    for (int x = size / 2; x < size; x++) {
      uint8_t *texel = &texture->pixels[lepida_texture_offset(texture, x, y)];
      if (canvas->samples > 1) {
        shrink(canvas, x, y, texel);
      } else {
        memcpy(texel, pixel_at(canvas, x, y), 4);
      }
      memmove(&texture->pixels[lepida_texture_offset(texture, size - 1 - x, y)], texel, 4);
    }
  }
  return texture;
}
