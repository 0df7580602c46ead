// A shape kept as the signed distance from each pixel to its edge, negative inside. That one number
// gives anti-aliasing, soft shading, clipping and rounded corners.
#pragma once

#include "assets/butterfly/warp.h"

// Distances are true up to this many units from an edge and clamped beyond, which bounds the work.
#define LEPIDA_STENCIL_REACH 40.0F

// Pixels from `left` and `top`, up to but not including `right` and `bottom`.
typedef struct LepidaRegion {
  int left, top, right, bottom;
} LepidaRegion;

// Lays pixels over a drawing, whose y runs down.
typedef struct LepidaGrid {
  int width, height;
  float x, y;  // the centre of the top left pixel
  float pitch; // units from one pixel to the next
} LepidaGrid;

typedef struct LepidaStencil {
  LepidaGrid grid;
  LepidaWarp warp;     // moves every shape that it is given
  LepidaRegion region; // every pixel outside it is out of reach of the shape
  float *distances;
} LepidaStencil;

typedef struct LepidaEllipse {
  float x, y;
  float along, across; // the two radii
  float degrees;       // clockwise from +X to the radius `along`
} LepidaEllipse;

static inline size_t lepida_grid_index(LepidaGrid grid, int column, int row) {
  return (size_t)row * (size_t)grid.width + (size_t)column;
}

// Makes an empty stencil. It can be freed even if this fails.
bool lepida_stencil_init(LepidaStencil *stencil, LepidaGrid grid, LepidaWarp warp,
                         LepidaError *error);
void lepida_stencil_free(LepidaStencil *stencil);

// Each of these replaces the shape. A stroke is as wide as its knots say, with round ends.
void lepida_stencil_outline(LepidaStencil *stencil, LepidaSpline spline);
void lepida_stencil_strokes(LepidaStencil *stencil, LepidaSplines splines);
void lepida_stencil_ellipse(LepidaStencil *stencil, LepidaEllipse ellipse);

// Takes `cutter` out of the shape, and rounds the corners that this leaves.
// - Both have the same grid.
// - `rounding` is above 0 and at most the reach.
void lepida_stencil_cut(LepidaStencil *stencil, const LepidaStencil *cutter, float rounding);
