// The floor of a frame is its largest rectangle of one colour, whichever way that faces. A software
// driver takes four times as long over its pixels as the native shading does, so the native
// rasteriser draws it along with the splats.
#pragma once

#include "render/raster/shading.h"

// A function of a pixel's column and row.
typedef struct LepidaRamp {
  float first, per_x, per_y;
} LepidaRamp;

// Starts zeroed.
typedef struct LepidaFloor {
  const LepidaDrawItem *item; // NULL if the frame has none
  LepidaShading shading;
  vec3s normal; // of the front, in world space
  bool is_back;
  LepidaRamp depth;       // in window space
  LepidaRamp limits[6];   // a pixel shows it if none is negative: its sides, near and far
  LepidaRamp inverse_w;   // of the clip position
  LepidaRamp position[3]; // divided by w
} LepidaFloor;

// Finds the floor, if the frame has one that the native shading can draw as GL would.
bool lepida_floor_plan(LepidaFloor *floor, const LepidaFrame *frame, LepidaError *error);

// Returns true only if no sample in a rectangle of pixels can show the floor.
bool lepida_floor_misses(const LepidaFloor *floor, int x, int y, int columns, int rows);
