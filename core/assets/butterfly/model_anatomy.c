#include "assets/butterfly/model_anatomy.h"

#include "assets/butterfly/butterfly.h"

#include <stdlib.h>

enum { STRIPS = LEPIDA_WING_STRIPS, OUTLINE_POINTS = 2048, CANVAS_SPAN = 2000 };

// In the order of the species' names.
static const LepidaBodyStyle STYLES[] = {
    {0x171311, 0x131010, 0x131010, 0x1d1613, 0x191413, 0x171313, .fur = 0x5a4030, .eye = 0x17100c,
     .palp = 0x151212, .leg = 0x17161c, .antenna = 0x131112, .antenna_tip = 0x2c1c14,
     .dots = 0xf6f2e8, .abdomen_length = 0.18F, .fur_length = 1, .club_radius = 0.0042F,
     .antenna_end = {{0.095F, 0.277F}}, .standing_legs = 2},
    {0x1c2030, 0x40302a, 0x4c382c, 0x1c2238, 0x3c2e28, 0x6c5844, .fur = 0x5c5468, .eye = 0x3c1c12,
     .palp = 0x9c4428, .leg = 0x48362a, .antenna = 0x1c1614, .antenna_tip = 0x3a2418,
     .abdomen_length = 0.152F, .fur_length = 1, .club_radius = 0.0026F,
     .antenna_end = {{0.086F, 0.299F}}, .standing_legs = 2},
    {0x181512, 0xe2c868, 0xd2bc70, 0x161412, 0xe8d070, 0x2a2418, .fur = 0xb09c58, .eye = 0x14100c,
     .palp = 0xe0c868, .leg = 0x1c1a16, .antenna = 0x151312, .antenna_tip = 0x241a14,
     .abdomen_length = 0.172F, .fur_length = 1, .club_radius = 0.004F,
     .antenna_end = {{0.086F, 0.269F}}, .standing_legs = 3},
    {0x34363a, 0xc4c6b8, 0xe0e0cc, 0x3c3e42, 0xd0d2c8, 0xe6e6d6, .fur = 0xd4dadc, .eye = 0x9cb088,
     .palp = 0xdcdcc8, .leg = 0xc0bea8, .antenna = 0x2a2a2c, .antenna_tip = 0xe8e4c4,
     .antenna_rings = 0xdcdcd0, .abdomen_length = 0.18F, .fur_length = 1.35F,
     .club_radius = 0.0052F, .antenna_end = {{0.077F, 0.285F}}, .standing_legs = 3},
};

static LepidaAnatomy *new_anatomy(int wing_count, LepidaError *error) {
  static const LepidaType type = {.name = "anatomy", .family = "anatomy"};
  LepidaAnatomy *anatomy = lepida_resource_new(&type, sizeof *anatomy, error);
  for (int i = 0; anatomy && i < wing_count; i++) {
    anatomy->wing_count = wing_count;
    anatomy->wings[i].first = STRIPS;
    anatomy->wings[i].last = -1;
    for (int strip = 0; strip < STRIPS; strip++) {
      anatomy->wings[i].front[strip] = -INFINITY;
      anatomy->wings[i].rear[strip] = INFINITY;
    }
  }
  return anatomy;
}

static int strip_at(float x) {
  return LEPIDA_MIN((int)(fabsf(x) * 2 * STRIPS), STRIPS - 1);
}

static void include(LepidaWingExtent *wing, int strip, float z) {
  wing->front[strip] = fmaxf(wing->front[strip], z);
  wing->rear[strip] = fminf(wing->rear[strip], z);
  wing->first = LEPIDA_MIN(wing->first, strip);
  wing->last = LEPIDA_MAX(wing->last, strip);
}

// Begins the wing beside the painted body, and gives an empty strip the extent of the one before.
static void close_gaps(LepidaWingExtent *wing, float painted_body) {
  for (int strip = wing->first + 1; strip <= wing->last; strip++) {
    if (wing->front[strip] < wing->rear[strip]) {
      wing->front[strip] = wing->front[strip - 1];
      wing->rear[strip] = wing->rear[strip - 1];
    }
  }
  wing->first = LEPIDA_MAX(wing->first, strip_at(painted_body));
}

LepidaAnatomy *lepida_anatomy_of_species(int species, int64_t seed, LepidaError *error) {
  LepidaAnatomy *anatomy = new_anatomy(2, error);
  if (!anatomy) {
    return NULL;
  }
  anatomy->depth = anatomy->body_scale = 1;
  anatomy->painted_body = 0.02F;
  anatomy->margin = 0.002F;
  anatomy->style = STYLES[species];
  for (int i = 0; i < 2; i++) {
    for (int point = 0; point < OUTLINE_POINTS; point++) {
      const float t = (float)point / OUTLINE_POINTS;
      const LepidaKnot knot = lepida_butterfly_outline_at(species, seed, i == 0, t);
      include(&anatomy->wings[i], strip_at(knot.x / CANVAS_SPAN), -knot.y / CANVAS_SPAN);
    }
    close_gaps(&anatomy->wings[i], anatomy->painted_body);
  }
  return anatomy;
}

static bool is_opaque(const LepidaTexture *picture, int column, int row) {
  return lepida_texture_texel(picture, column, row)[3] >= 128;
}

static float z_of_row(const LepidaTexture *picture, int row) {
  return ((float)picture->height / 2 - (float)row) / (float)picture->width;
}

// Adds a column of pixels to a strip. Near the body, short runs ahead of the wing are antennae.
static void include_column(LepidaWingExtent *wing, int strip, const LepidaTexture *picture,
                           int column) {
  int top = -1;
  int bottom = -1;
  int top_length = 0;
  for (int row = 0, length = 0; row <= picture->height; row++) {
    if (row < picture->height && is_opaque(picture, column, row)) {
      length++;
    } else if (length > 0) {
      if (top < 0 || (strip < STRIPS * 2 / 3 && length > 3 * top_length)) {
        top = row - length;
        top_length = length;
      }
      bottom = row;
      length = 0;
    }
  }
  if (top >= 0) {
    include(wing, strip, z_of_row(picture, top));
    include(wing, strip, z_of_row(picture, bottom));
  }
}

// Returns the half width of the band of one colour about the middle of a row.
static float body_half_width(const LepidaTexture *picture, int row) {
  const int middle = picture->width / 2;
  const uint8_t *body = lepida_texture_texel(picture, middle, row);
  int column = middle;
  for (; column < picture->width; column++) {
    const uint8_t *texel = lepida_texture_texel(picture, column, row);
    int difference = 0;
    for (int channel = 0; channel < 4; channel++) {
      difference += abs(texel[channel] - body[channel]);
    }
    if (difference > 60) {
      break;
    }
  }
  return (float)(column - middle + 1) / (float)picture->width;
}

static uint32_t color_of(const uint8_t *texel, int lighter) {
  uint32_t color = 0;
  for (int channel = 0; channel < 3; channel++) {
    color = color << 8 | (uint32_t)LEPIDA_MIN(texel[channel] + lighter, 255);
  }
  return color;
}

// Puts the model's body where the picture has its own, in the same colour.
static void match_body(LepidaAnatomy *anatomy, const LepidaTexture *picture) {
  const LepidaWingExtent *wing = &anatomy->wings[0];
  const int root = LEPIDA_CLAMP(strip_at(0.04F), wing->first, wing->last);
  const float length = wing->front[root] - wing->rear[root];
  const float middle = wing->rear[root] + length / 2;
  const int row = picture->height / 2 - (int)(middle * (float)picture->width);
  const float half_width = body_half_width(picture, row);
  anatomy->painted_body = half_width < 0.1F ? half_width : 0; // or else it has none
  anatomy->body_scale = glm_clamp(length / 0.3F, 0.8F, 1.25F);
  anatomy->center = -0.035F * anatomy->body_scale - middle;

  const uint8_t *texel = lepida_texture_texel(picture, picture->width / 2, row);
  texel = texel[3] >= 128 ? texel : (const uint8_t[]){32, 28, 24};
  LepidaBodyStyle *style = &anatomy->style;
  *style = STYLES[0];
  style->back = style->abdomen_back = style->leg = style->antenna = color_of(texel, 0);
  style->flank = style->abdomen_flank = style->palp = style->antenna_tip = color_of(texel, 8);
  style->belly = style->abdomen_belly = color_of(texel, 16);
  style->fur = color_of(texel, 40);
  style->dots = 0;
  style->standing_legs = 3;
}

LepidaAnatomy *lepida_anatomy_of_picture(const LepidaTexture *picture, LepidaError *error) {
  LepidaAnatomy *anatomy = new_anatomy(1, error);
  if (!anatomy) {
    return NULL;
  }
  LepidaWingExtent *wing = &anatomy->wings[0];
  for (int strip = 0; strip < STRIPS; strip++) {
    const int from = (STRIPS + strip) * picture->width / (2 * STRIPS);
    const int to = ((STRIPS + strip + 1) * picture->width - 1) / (2 * STRIPS);
    for (int column = from; column <= to; column++) {
      include_column(wing, strip, picture, column);
      include_column(wing, strip, picture, picture->width - 1 - column);
    }
  }
  if (wing->last < STRIPS / 4) {
    lepida_release(anatomy);
    lepida_error_set(error, "the texture shows no wings: its left and right are transparent");
    return NULL;
  }
  anatomy->depth = (float)picture->height / (float)picture->width;
  anatomy->picture_serial = picture->resource.serial;
  anatomy->margin = fmaxf(0.002F, 1 / (float)picture->width);
  close_gaps(wing, 0);
  // What juts out in front, next to the body, is the head or an antenna that touches the wing.
  for (int strip = STRIPS / 5; strip >= wing->first; strip--) {
    const int farther = LEPIDA_MIN(strip + strip_at(0.04F), wing->last);
    const bool juts = wing->front[strip] > wing->front[farther] + 0.05F;
    wing->front[strip] = fmaxf(wing->front[juts ? farther : strip], wing->rear[strip]);
  }
  match_body(anatomy, picture);
  close_gaps(wing, anatomy->painted_body);
  return anatomy;
}

static bool covers(const LepidaAnatomy *anatomy, float x, float z) {
  const float margin = 0.015F;
  const int strip = strip_at(x);
  bool is_covered = fabsf(x) < anatomy->painted_body + margin;
  for (const LepidaWingExtent *wing = anatomy->wings; wing < anatomy->wings + anatomy->wing_count;
       wing++) {
    is_covered |=
        strip <= wing->last && z <= wing->front[strip] + margin && z >= wing->rear[strip] - margin;
  }
  return is_covered;
}

bool lepida_anatomy_fits(const LepidaAnatomy *anatomy, const LepidaTexture *picture) {
  enum { GRID = 32 };
  if (picture->resource.serial == anatomy->picture_serial) {
    return true;
  }
  int opaque = 0;
  int lost = 0;
  for (int row = 0; row < GRID; row++) {
    for (int column = 0; column < GRID; column++) {
      const float u = ((float)column + 0.5F) / GRID;
      const float v = ((float)row + 0.5F) / GRID;
      if (is_opaque(picture, (int)(u * (float)picture->width), (int)(v * (float)picture->height))) {
        opaque++;
        lost += !covers(anatomy, u - 0.5F, (0.5F - v) * anatomy->depth);
      }
    }
  }
  return lost <= opaque / 50; // which allows for antennae
}
