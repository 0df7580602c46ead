// Finds the blended particles that the CPU draws. A sprite is a small particle whose mesh is one
// flat quad. A layer is a set of sprites that are consecutive in the back-to-front order, so they
// can be blended with each other first, and then with the target as one image.
#pragma once

#include "render/plan/sorter.h"

// The longest side of a sprite, in pixels. A lit one is lit only at its centre.
enum { LEPIDA_MAX_SPRITE_PIXELS = 40, LEPIDA_MAX_LIT_SPRITE_PIXELS = 20 };

// An item with sprites has two bands, of the same LOD: first its triangles, and then this one.
enum { LEPIDA_SPRITE_BAND = 1 };

// A sprite's slot is its place in the order of all the layers' sprites.
typedef struct LepidaSpriteLayer {
  size_t first_slot, count;
  // Positions among the particles of the sorted runs. It is drawn just before the one at `place`.
  size_t begin, end, place;
} LepidaSpriteLayer;

// Starts zeroed.
typedef struct LepidaSpritePlan {
  LepidaSpriteLayer *layers; // back to front
  size_t layer_count, slot_count;
  struct LepidaSpriteRows {
    bool may_be_sprites;
    size_t first;  // in `slots`
    size_t placed; // how many of its triangles have their place in the runs
    float area;    // that its bounds cover on screen, in pixels
  } * items;       // one for each draw item
  uint32_t *slots; // for each row in LEPIDA_SPRITE_BAND
  LepidaBlendedRun *spare_runs;
} LepidaSpritePlan;

// After sorting, moves the sprites of each layer that is worth its cost to LEPIDA_SPRITE_BAND, and
// replaces them in the frame's runs by one run for the layer.
bool lepida_sprite_layers_plan(LepidaFrame *frame, LepidaError *error);

bool lepida_item_has_sprites(const LepidaDrawItem *item);

void lepida_sprite_layers_free(LepidaSpritePlan *plan);
