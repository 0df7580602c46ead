#include "assets/butterfly/surface.h"

#include "assets/butterfly/painter.h"
#include "assets/butterfly/relief.h"
#include "assets/butterfly/scales.h"
#include "base/geometry.h"

// A pixel of a pattern this large is smaller than a scale, so a larger one would add nothing.
enum { MAX_PATTERN_SIZE = 1024 };

// The veins of a forewing spread less than those of a hindwing.
static const LepidaGrain FOREWING_GRAIN = {-380, -10};
static const LepidaGrain HINDWING_GRAIN = {-50, -110};

// What each map holds where there is no butterfly.
static const uint8_t BACKGROUNDS[][4] = {
    [LEPIDA_BUTTERFLY_NORMAL] = {128, 128, 255, 255},
    [LEPIDA_BUTTERFLY_METALLIC_ROUGHNESS] = {255, 200, 0, 255},
    [LEPIDA_BUTTERFLY_IRIDESCENCE] = {0, 0, 0, 255},
};

typedef struct Surface {
  const LepidaSpecies *species;
  const LepidaSide *side;
  LepidaButterflyMap map;
  LepidaPainter painter; // of the pattern of one wing at a time
  LepidaCanvas canvas;
} Surface;

static bool is_color(LepidaButterflyMap map) {
  return map == LEPIDA_BUTTERFLY_COLOR || map == LEPIDA_BUTTERFLY_UNDERSIDE;
}

// Returns whether the pattern's pixels are small enough for its finest noise.
static bool is_fine(const LepidaCanvas *pattern) {
  return pattern->grid.spacing < 3;
}

typedef void PixelVisitor(Surface *surface, const LepidaScales *scales, size_t index, vec2s at);

static inline void for_each_pattern_pixel(Surface *surface, const LepidaScales *scales,
                                          PixelVisitor *visit) {
  const LepidaSdf2d *outline = scales->outline;
  const LepidaPixelGrid grid = outline->grid;
  for (int row = outline->bounds.top; row < outline->bounds.bottom; row++) {
    for (int column = outline->bounds.left; column < outline->bounds.right; column++) {
      const size_t i = lepida_pixel_index(grid, column, row);
      if (outline->distances[i] < 20) {
        visit(surface, scales, i,
              (vec2s){{grid.x + column * grid.spacing, grid.y + row * grid.spacing}});
      }
    }
  }
}

// Pigment spreads along the grain, so the edge of a marking is more ragged where it crosses it.
static void set_edge_noise(Surface *surface, const LepidaScales *scales, size_t i, vec2s at) {
  const LepidaGrainPoint point = lepida_grain_at(scales->grain, at.x, at.y);
  const uint32_t stream = (uint32_t)scales->key;
  surface->painter.mosaic.edge_noise[i] = 1.7F * lepida_grain_noise(point, 34, 21, stream) +
                                          1.1F * lepida_grain_noise(point, 30, 6, stream + 1);
}

// Adds uneven tone, patches where scales are rubbed off, and the tubes of the veins.
static void weather(Surface *surface, const LepidaScales *scales, size_t i, vec2s at) {
  static const float MEMBRANE[3] = {168, 140, 104};
  static const float VEIN[3] = {70, 52, 40};
  const LepidaGrainPoint point = lepida_grain_at(scales->grain, at.x, at.y);
  const uint32_t stream = (uint32_t)scales->key;
  const float cloud = lepida_grain_noise(point, 130, 50, stream + 2);
  const float streak = lepida_grain_noise(point, 110, 7, stream + 3);
  const float ripple = is_fine(scales->pattern) ? lepida_grain_noise(point, 9, 26, stream + 4) : 0;
  const float patch = lepida_grain_noise(point, 48, 27, stream + 6);
  const float tone = 0.055F * cloud + 0.036F * patch + 0.026F * streak + 0.024F * ripple;
  const float wear =
      0.3F * glm_clamp_zo((0.45F * cloud + 0.55F * streak + 0.2F * ripple - 0.66F) * 5);
  const float spacing = scales->veins->grid.spacing;
  const float tube = 0.6F * lepida_vein_radius(at.x, at.y) - scales->veins->distances[i];
  const float vein = 0.22F * glm_clamp_zo(0.5F + tube / spacing);
  uint8_t *pixel = &surface->painter.canvas.half->pixels[4 * i];
  const float peak = 1.0F + LEPIDA_MAX(pixel[0], pixel[2]);
  for (int c = 0; c < 3; c++) {
    // Where there is more pigment, the colour is not only darker but also more saturated.
    float value = pixel[c] * (1 + tone * (3.6F - 3 * pixel[c] / peak));
    value += (MEMBRANE[c] - value) * wear;
    value += (VEIN[c] - value) * vein;
    pixel[c] = (uint8_t)LEPIDA_MIN(value + 0.5F, 255);
  }
}

// Dark scales trap light and look like velvet. Pale ones have a sheen, and bare veins a gloss.
static void color_to_material(Surface *surface, const LepidaScales *scales, size_t i, vec2s at) {
  uint8_t *pixel = &surface->painter.canvas.half->pixels[4 * i];
  const float blue = glm_clamp_zo((float)(pixel[2] - pixel[0] - 20) / 90);
  const float structural = surface->species->is_iridescent ? blue : 0;
  if (surface->map == LEPIDA_BUTTERFLY_IRIDESCENCE) {
    memcpy(pixel, (uint8_t[]){(uint8_t)(255 * structural), 0, 0}, 3);
    return;
  }
  const float pale = glm_clamp_zo((float)LEPIDA_MAX(pixel[0], pixel[2]) / 160);
  const float tube = lepida_vein_radius(at.x, at.y) - scales->veins->distances[i];
  const float bare = glm_clamp_zo(0.5F + tube / scales->veins->grid.spacing);
  const float roughness = glm_lerp(glm_lerp(0.97F - 0.05F * pale, 0.49F, structural), 0.55F, bare);
  memcpy(pixel, (uint8_t[]){255, (uint8_t)(255 * roughness), (uint8_t)(255 * structural)}, 3);
}

// Lays a pixel of the pattern, interpolated with alpha as the weight, over a pixel of the canvas.
static void lay_over(const LepidaCanvas *pattern, LepidaPixelPoint point, float coverage,
                     uint8_t pixel[4]) {
  const uint8_t *top = &pattern->half->pixels[4 * point.index];
  const uint8_t *bottom = &top[4 * pattern->grid.width];
  if (coverage == 1 && (top[3] & top[7] & bottom[3] & bottom[7]) == 255) {
    const int right = (int)(point.right * 256 + 0.5F);
    const int down = (int)(point.down * 256 + 0.5F);
    for (int c = 0; c < 4; c++) {
      const int upper = top[c] * (256 - right) + top[c + 4] * right;
      const int lower = bottom[c] * (256 - right) + bottom[c + 4] * right;
      pixel[c] = (uint8_t)((upper * (256 - down) + lower * down + 0x8000) >> 16);
    }
    return;
  }
  float sum[4] = {0};
  for (int corner = 0; corner < 4; corner++) {
    const uint8_t *texel = &(corner & 2 ? bottom : top)[corner & 1 ? 4 : 0];
    const float weight = (corner & 1 ? point.right : 1 - point.right) *
                         (corner & 2 ? point.down : 1 - point.down) * texel[3];
    for (int c = 0; c < 3; c++) {
      sum[c] += weight * texel[c];
    }
    sum[3] += weight;
  }
  const float alpha = sum[3] * coverage;
  if (alpha >= 0.5F) {
    const float under = pixel[3] * (1 - alpha / 255);
    const float inverse = 1 / (alpha + under);
    for (int c = 0; c < 3; c++) {
      pixel[c] = (uint8_t)((sum[c] * coverage + pixel[c] * under) * inverse + 0.5F);
    }
    pixel[3] = (uint8_t)(alpha + under + 0.5F);
  }
}

// Returns how much of a pixel the wing covers. The outer margin ends in a fringe of long scales of
// uneven length, dips between the veins, and has a few nicks.
static float wing_coverage(const LepidaScales *scales, vec2s at, float distance, float spacing) {
  if (distance > -16) {
    const LepidaGrainPoint point = lepida_grain_at(scales->grain, at.x, at.y);
    const float ahead = lepida_sdf2d_at(scales->outline, at.x + 4 * point.dx, at.y + 4 * point.dy);
    const float facing = glm_clamp_zo((ahead - distance) / 2 - 0.6F);
    const float tufts = lepida_grain_noise(point, 40, 1.3F, 5) * glm_clamp_zo(2 - spacing);
    const float nick = lepida_grain_noise(point, 300, 13, (uint32_t)scales->key + 5);
    const float scallop =
        glm_smooth(lepida_sdf2d_at(scales->veins, at.x, at.y) / LEPIDA_SDF2D_RANGE);
    distance += facing * (0.5F + 2.4F * scallop + 1.8F * tufts + 0.7F * nick +
                          40 * LEPIDA_MAX(nick - 0.76F, 0));
  }
  return glm_clamp_zo(0.5F - distance / spacing);
}

// Copies the pattern to the canvas: inside the wing's outline, or with no wing, as far as `width`.
static void lay_pattern(Surface *surface, const LepidaScales *wing, float width) {
  const LepidaCanvas *pattern = &surface->painter.canvas;
  const LepidaPixelGrid grid = surface->canvas.grid;
  const LepidaPixelRect bounds = surface->painter.wing.bounds;
  const float top = wing ? pattern->grid.y + bounds.top * pattern->grid.spacing : -1000;
  const float bottom = wing ? pattern->grid.y + bounds.bottom * pattern->grid.spacing : 1000;
  const int columns = LEPIDA_MIN((int)(width / grid.spacing) + 1, grid.width);
  for (int row = 0; row < grid.height; row++) {
    const float y = grid.y + row * grid.spacing;
    for (int column = 0; y > top && y < bottom && column < columns; column++) {
      const vec2s at = {{grid.x + column * grid.spacing, y}};
      const LepidaPixelPoint point = lepida_pixel_point(pattern->grid, at.x, at.y);
      float coverage = 1;
      if (wing) {
        const float distance =
            lepida_pixel_sample(wing->outline->distances, pattern->grid.width, point);
        coverage =
            distance > grid.spacing + 2 ? 0 : wing_coverage(wing, at, distance, grid.spacing);
        // The distance to the wing says how many pixels cannot touch it.
        column += LEPIDA_MAX((int)((distance - 4) / grid.spacing) - 2, 0);
      }
      if (coverage > 0) {
        const size_t i = lepida_pixel_index(grid, column, row);
        lay_over(pattern, point, coverage, &surface->canvas.half->pixels[4 * i]);
      }
    }
  }
}

static bool paint_pattern(Surface *surface, const LepidaWing *wing, const LepidaScales *scales,
                          LepidaError *error) {
  LepidaPainter *painter = &surface->painter;
  memset(painter->canvas.half->pixels, 0, lepida_texture_size(painter->canvas.half));
  lepida_sdf2d_set_outline(&painter->wing, wing->outline);
  if (surface->map != LEPIDA_BUTTERFLY_NORMAL) {
    if (is_fine(scales->pattern)) {
      for_each_pattern_pixel(surface, scales, set_edge_noise);
    }
    lepida_paint_wing(painter, wing);
  }
  lepida_sdf2d_set_strokes(&painter->shape, wing->veins, 0, 0);
  if (surface->map == LEPIDA_BUTTERFLY_NORMAL) {
    const LepidaRelief relief = {scales->outline, scales->veins, wing->veins, scales->grain};
    return lepida_relief_paint(&relief, &painter->canvas, error);
  }
  if (is_color(surface->map)) {
    for_each_pattern_pixel(surface, scales, weather);
  } else {
    for_each_pattern_pixel(surface, scales, color_to_material);
  }
  return true;
}

static bool paint_wing(Surface *surface, const LepidaWing *wing, LepidaError *error) {
  const bool is_forewing = wing == surface->side->forewing;
  const LepidaScales scales = {
      .pattern = &surface->painter.canvas,
      .outline = &surface->painter.wing,
      .veins = &surface->painter.shape,
      .value = is_color(surface->map)                    ? LEPIDA_SCALE_COLOR
               : surface->map == LEPIDA_BUTTERFLY_NORMAL ? LEPIDA_SCALE_NORMAL
                                                         : LEPIDA_SCALE_MATERIAL,
      .grain = is_forewing ? FOREWING_GRAIN : HINDWING_GRAIN,
      .key = lepida_key_named(surface->painter.variant.key, is_forewing ? "fore" : "hind"),
  };
  if (!paint_pattern(surface, wing, &scales, error)) {
    return false;
  }
  lay_pattern(surface, &scales, 1100);
  lepida_scales_paint(&scales, &surface->canvas);
  if (is_color(surface->map)) {
    lepida_scratches_paint(&scales, &surface->canvas, surface->map == LEPIDA_BUTTERFLY_UNDERSIDE);
    lepida_hairs_paint(&scales, surface->side->hair, &surface->canvas);
  }
  return true;
}

static void paint_body(Surface *surface) {
  LepidaCanvas *pattern = &surface->painter.canvas;
  const size_t size = lepida_texture_size(pattern->half);
  memset(pattern->half->pixels, 0, size);
  memset(surface->painter.mosaic.edge_noise, 0, size / 4 * sizeof(float));
  lepida_paint_markings(&surface->painter, surface->side->body);
  for (size_t i = 0; !is_color(surface->map) && i < size; i += 4) {
    memcpy(&pattern->half->pixels[i], BACKGROUNDS[surface->map], 3);
  }
  lay_pattern(surface, NULL, 240);
}

// Makes each normal a unit vector again. On the mirrored left half, it leans the other way.
static void finish_normals(LepidaTexture *texture) {
  for (int y = 0; y < texture->height; y++) {
    for (int x = texture->width / 2; x < texture->width; x++) {
      uint8_t *right = &texture->pixels[lepida_texture_offset(texture, x, y)];
      uint8_t *left = &texture->pixels[lepida_texture_offset(texture, texture->width - 1 - x, y)];
      const vec2s lean = {{right[0] / 127.5F - 1, right[1] / 127.5F - 1}};
      right[2] = (uint8_t)(128 + 127.4F * sqrtf(LEPIDA_MAX(1 - glms_vec2_norm2(lean), 0)));
      left[2] = right[2];
      left[0] = 255 - right[0];
    }
  }
}

static LepidaTexture *paint_map(Surface *surface, LepidaError *error) {
  LepidaTexture *half = surface->canvas.half;
  for (size_t i = 0; !is_color(surface->map) && i < lepida_texture_size(half); i += 4) {
    memcpy(&half->pixels[i], BACKGROUNDS[surface->map], 4);
  }
  const LepidaSide *side = surface->side;
  const bool is_below = surface->map == LEPIDA_BUTTERFLY_UNDERSIDE;
  if (!paint_wing(surface, is_below ? side->forewing : side->hindwing, error) ||
      !paint_wing(surface, is_below ? side->hindwing : side->forewing, error)) {
    return NULL;
  }
  paint_body(surface);
  LepidaTexture *texture = lepida_canvas_resolve(&surface->canvas, error);
  if (texture && surface->map == LEPIDA_BUTTERFLY_NORMAL) {
    finish_normals(texture);
  }
  return texture;
}

LepidaTexture *lepida_wing_surface_paint(const LepidaSpecies *species, int64_t seed, int size,
                                         LepidaButterflyMap map, LepidaError *error) {
  Surface surface = {
      .species = species,
      .side = map == LEPIDA_BUTTERFLY_UNDERSIDE ? &species->underside : &species->upperside,
      .map = map,
  };
  LepidaCanvas *pattern = &surface.painter.canvas;
  LepidaTexture *texture = NULL;
  if (lepida_painter_init(&surface.painter, lepida_variant_from_seed(species, seed),
                          LEPIDA_MIN(size, MAX_PATTERN_SIZE), is_color(map), error) &&
      lepida_canvas_init(&surface.canvas, size, is_color(map), error)) {
    // The edges of a mosaic hide the corners of a coarse polyline.
    surface.painter.shape.segments_per_span = is_fine(pattern) ? 6 : 3;
    surface.painter.cells.segments_per_span = is_fine(pattern) ? 6 : 3;
    surface.painter.mosaic.edge_noise =
        lepida_allocate(lepida_texture_size(pattern->half) / 4, sizeof(float), error);
    texture = surface.painter.mosaic.edge_noise ? paint_map(&surface, error) : NULL;
  }
  lepida_release(surface.canvas.half);
  lepida_painter_free(&surface.painter);
  return texture;
}
