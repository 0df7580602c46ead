// A 2D canvas that fills SDF shapes on the right half of a square, then mirrors it to a texture.
// Canvas units run from x = 0 on the centre line to 1000, and from y = -1000 at the top to 1000.
#pragma once

#include "assets/butterfly/sdf2d.h"
#include "assets/image/texture.h"

// A fill style: a radial gradient between two colours, or solid `color` if `radius` is 0.
typedef struct LepidaPaint {
  uint32_t color, outer_color; // sRGB with straight alpha, as 0xRRGGBBAA
  float x, y, radius;          // `color` at the centre (x, y) fades to `outer_color` at the radius
  float inset;                 // moves the shape's edge inwards
  float feather;               // edge width; inset + feather / 2 must fit the SDF's range
  float speckle;               // 0 to 1: adds noise to translucent areas, like single wing scales
  float streaks;               // 0 to 1: lowers alpha along rays from the centre, like fur or silk
} LepidaPaint;

typedef struct LepidaCanvas {
  LepidaPixelGrid grid;
  int size;      // width and height of the final texture
  int samples;   // supersampling factor along each axis
  bool is_color; // false for a map of numbers, which are averaged without the sRGB curve
  LepidaTexture *half;
} LepidaCanvas;

// Makes a transparent canvas. The caller releases `half`, which is NULL after a failure.
// - `size` is at least 3, because a border of one texel lies outside the canvas coordinates.
bool lepida_canvas_init(LepidaCanvas *canvas, int size, bool is_color, LepidaError *error);

// Blends the paint onto the canvas, inside both `shape` and `clip`.
// - Both use the canvas's grid. `clip` may be NULL.
void lepida_canvas_fill(LepidaCanvas *canvas, const LepidaSdf2d *shape, const LepidaSdf2d *clip,
                        LepidaPaint paint);

// Returns the final texture: the canvas downsampled, and mirrored about the centre line.
LepidaTexture *lepida_canvas_resolve(const LepidaCanvas *canvas, LepidaError *error);
