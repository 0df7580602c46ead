// What tells one butterfly's model from another's: the extent of its wings, and its body's colours.
// Lengths are in wingspans. x runs out along a wing, y is up, and z points to the head.
#pragma once

#include "assets/image/texture.h"
#include "base/geometry.h"

enum { LEPIDA_WING_STRIPS = 128 };

// The strips divide the picture evenly from the body's axis to the tip, at x = 0.5.
typedef struct LepidaWingExtent {
  float front[LEPIDA_WING_STRIPS], rear[LEPIDA_WING_STRIPS]; // z in the picture
  int first, last;                                           // the strips that the wing has
} LepidaWingExtent;

// Colours are 0xRRGGBB, in sRGB.
typedef struct LepidaBodyStyle {
  uint32_t back, flank, belly; // of the head and thorax
  uint32_t abdomen_back, abdomen_flank, abdomen_belly;
  uint32_t fur, eye, palp, leg, antenna, antenna_tip;
  uint32_t dots;          // on the head and thorax; 0 for none
  uint32_t antenna_rings; // 0 for none
  float abdomen_length, fur_length, club_radius;
  vec2s antenna_end; // x and z
  int standing_legs; // pairs; brush-footed butterflies keep the first of their three folded
} LepidaBodyStyle;

typedef struct LepidaAnatomy {
  LepidaResource resource;
  int wing_count;            // on each side: a forewing and a hindwing, or one that is both
  LepidaWingExtent wings[2]; // front first
  float depth;               // the picture's length along z
  float center;              // the z in the model of the picture's centre
  float painted_body;        // the half width of the body in the picture
  float margin;              // round an outline, for the texture's filter
  float body_scale;
  LepidaBodyStyle style;
  uint64_t picture_serial; // of the texture that it was measured from, or 0
} LepidaAnatomy;

// Returns the anatomy that goes with `lepida_butterfly_paint` for the same species and seed.
LepidaAnatomy *lepida_anatomy_of_species(int species, int64_t seed, LepidaError *error);

// Measures a picture of a butterfly from above, with its head at the top and its body in the
// middle. Fails if the picture has no wings.
LepidaAnatomy *lepida_anatomy_of_picture(const LepidaTexture *picture, LepidaError *error);

// Returns whether the model's wings and body would show nearly all of a picture.
bool lepida_anatomy_fits(const LepidaAnatomy *anatomy, const LepidaTexture *picture);
