// Draws the layers of plan/sprite_plan.h on the CPU, and calls no GL. See "Blended sprites" in
// docs/internals/rasterizer.md.
#pragma once

#include "render/raster/blend/sprite_kernels.h"

// In pixels. It is empty if `right` is not past `left`.
typedef struct LepidaRegion {
  int left, bottom, right, top;
} LepidaRegion;

// Starts zeroed. Its arrays are reused, so a steady scene allocates nothing.
typedef struct LepidaSprites {
  LepidaSpriteJob job;
  LepidaSpriteItem *items;
  size_t item_count;
  bool needs_shadows;
  float *shadow_depths[LEPIDA_MAX_SHADOW_MAPS];
  LepidaShadowPyramids pyramids;
  struct LepidaSpriteSlot *slots;
  LepidaRegion *regions; // of each chunk of one layer
  uint64_t *bits;        // for each chunk and bin, a bit for each sprite that touches it
} LepidaSprites;

// Allocates all that the frame's layers need. `tables` has an item for each draw item.
bool lepida_sprites_prepare(LepidaSprites *sprites, const LepidaFrame *frame,
                            const LepidaPoseTables *tables, LepidaError *error);

// Projects and lights the sprites of all layers. If it `needs_shadows`, `shadow_depths` must hold
// the frame's maps.
void lepida_sprites_set_up(LepidaSprites *sprites);

// Then sorts one layer into bins, and returns the pixels that it may touch.
LepidaRegion lepida_sprites_bin(LepidaSprites *sprites, const LepidaSpriteLayer *layer);

// Then writes the target's colours in that region, in which it must have its depths.
void lepida_sprites_fill(LepidaSprites *sprites, const LepidaSpriteLayer *layer,
                         LepidaRegion region, bool draws_distances);

void lepida_sprites_free(LepidaSprites *sprites);
