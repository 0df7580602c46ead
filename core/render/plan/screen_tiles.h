// Finds the parts of the image in which GL may draw a surface.
#pragma once

#include "render/plan/frame.h"

// Square tiles that cover the image, with the bottom row first.
typedef struct LepidaScreenTiles {
  int size; // in pixels
  int columns, rows;
  uint32_t *marks; // all ones, or 0
} LepidaScreenTiles;

// Marks each tile that the bounds of an instance touch, unless the native rasteriser draws that
// instance. The frame must have been culled.
void lepida_screen_tiles_mark(const LepidaScreenTiles *tiles, const LepidaFrame *frame);
