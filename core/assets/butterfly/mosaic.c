#include "assets/butterfly/mosaic.h"

#include "base/geometry.h"
#include "base/random.h"

// In canvas units. A pixel that is wider than a scale averages several, and so is less speckled.
#define SCALE_WIDTH 1.5F

// Pixels of a row that are filled together. Loops over them have no branches, so they vectorise.
enum { RUN = 64 };

typedef struct Fill {
  LepidaPaint paint;
  float inner[4], change[4]; // the colour at the gradient's centre, and from there to its edge
  float sharpness, raggedness;
  float grain; // 0 mixes the paint evenly, and 1 gives each pixel all of it or none
  LepidaKey key;
} Fill;

// Speckled paint mixes as light does, near enough, so that its mean does not depend on the grain.
static void blend(const Fill *fill, float t, float alpha, uint8_t pixel[4]) {
  float share = alpha;
  if (pixel[3] < 255) {
    const float total = alpha * 255 + pixel[3] * (1 - alpha);
    share = alpha * 255 / total;
    pixel[3] = (uint8_t)(total + 0.5F);
  }
  for (int channel = 0; channel < 3; channel++) {
    const float under = pixel[channel];
    const float over = fill->inner[channel] + fill->change[channel] * t;
    const float mixed = fill->grain > 0 && share < 1
                            ? sqrtf(under * under * (1 - share) + over * over * share)
                            : under + (over - under) * share;
    pixel[channel] = (uint8_t)(mixed + 0.5F);
  }
}

static void fill_run(const Fill *fill, LepidaCanvas *canvas, const float *distances,
                     const float *edge_noise, LepidaPixelRect run) {
  const LepidaPaint paint = fill->paint;
  const size_t first = lepida_pixel_index(canvas->grid, run.left, run.top);
  const float spacing = canvas->grid.spacing;
  const float left = canvas->grid.x + run.left * spacing - paint.x;
  const float dy = canvas->grid.y + run.top * spacing - paint.y;
  const float inverse_radius = paint.radius > 0 ? 1 / paint.radius : 0;
  const int count = run.right - run.left;
  float ts[RUN];
  float alphas[RUN];
  for (int i = 0; i < count; i++) {
    const float distance = distances[first + i];
    const float noise = edge_noise[first + i];
    const float depth = -(distance + noise * fill->raggedness + paint.inset) * fill->sharpness;
    const float coverage = glm_smooth(LEPIDA_CLAMP(0.5F + depth, 0, 1));
    const float dx = left + i * spacing;
    const float reach = sqrtf(dx * dx + dy * dy) * inverse_radius;
    ts[i] = glm_smooth(LEPIDA_MIN(reach, 1));
    const float alpha = (fill->inner[3] + fill->change[3] * ts[i]) / 255 * coverage *
                        (1 - paint.streaks * LEPIDA_CLAMP(0.5F + noise / 4, 0, 1));
    alphas[i] = lepida_select(distance < LEPIDA_SDF2D_RANGE, alpha, 0);
  }
  for (int i = 0; i < count; i++) {
    float alpha = alphas[i];
    if (alpha > 0.002F) {
      if (fill->grain > 0 && alpha < 1) {
        const bool is_hit = lepida_random_float(fill->key, first + i) < alpha;
        alpha += ((float)is_hit - alpha) * fill->grain;
      }
      blend(fill, ts[i], alpha, &canvas->half->pixels[4 * (first + i)]);
    }
  }
}

void lepida_mosaic_fill(LepidaMosaic *mosaic, LepidaCanvas *canvas, const LepidaSdf2d *shape,
                        LepidaPaint paint) {
  const float spacing = canvas->grid.spacing;
  Fill fill = {
      .paint = paint,
      .sharpness = 1 / fmaxf(paint.feather, 1.5F * spacing),
      .raggedness = 0.4F + paint.feather * paint.speckle / 12,
      .grain = paint.speckle * fminf(SCALE_WIDTH / spacing, 1),
      .key = lepida_key(0, mosaic->fills++),
  };
  for (int channel = 0; channel < 4; channel++) {
    const int shift = 24 - 8 * channel;
    fill.inner[channel] = (float)(paint.color >> shift & 255);
    fill.change[channel] = (float)(paint.outer_color >> shift & 255) - fill.inner[channel];
  }
  const LepidaPixelRect bounds = shape->bounds;
  for (int row = bounds.top; row < bounds.bottom; row++) {
    for (int left = bounds.left; left < bounds.right; left += RUN) {
      const LepidaPixelRect run = {left, row, LEPIDA_MIN(left + RUN, bounds.right), row + 1};
      fill_run(&fill, canvas, shape->distances, mosaic->edge_noise, run);
    }
  }
}
