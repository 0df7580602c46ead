// Finds the parts of the image in which GL may draw a surface, and how near that can be.
#pragma once

#include "render/plan/frame.h"

typedef enum LepidaTileContents {
  LEPIDA_TILE_BACKGROUND,
  LEPIDA_TILE_BEHIND_PLANE, // surfaces, all of which are
  LEPIDA_TILE_ANY_DEPTH,
  LEPIDA_TILE_CONTENTS_COUNT,
} LepidaTileContents;

// Depths as the native rasteriser has them, from the image's bottom left corner, per pixel.
typedef struct LepidaDepthPlane {
  float depth, per_x, per_y;
} LepidaDepthPlane;

// Square tiles that cover the image, with the bottom row first.
typedef struct LepidaScreenTiles {
  int size; // in pixels
  int columns, rows;
  uint32_t *contents; // LepidaTileContents
  LepidaDepthPlane *planes;
} LepidaScreenTiles;

// Finds the contents from the bounds of all that the native rasteriser does not draw. The frame
// must have been culled. `floor` is an object that the rasteriser draws, or NULL.
void lepida_screen_tiles_mark(const LepidaScreenTiles *tiles, const LepidaFrame *frame,
                              const LepidaDrawItem *floor);
