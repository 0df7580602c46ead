// Paints the vector drawing of a species onto a canvas, with the variation of one individual.
#pragma once

#include "assets/butterfly/mosaic.h"
#include "assets/butterfly/species.h"
#include "base/random.h"

// One butterfly's random variation from its species, in wing shape, colour and spot size.
typedef struct LepidaVariant {
  bool is_default; // no variation; every other field is 0
  LepidaKey key;
  LepidaWarp warp;
  float hue;        // hue rotation, where 1 is a full circle
  float saturation; // relative change
  float spot_bias;  // from -1 to 1: a size bias shared by all the spots
} LepidaVariant;

typedef struct LepidaPainter {
  LepidaVariant variant;
  LepidaCanvas canvas;
  LepidaMosaic mosaic; // is used if the caller gives it `edge_noise`, which the painter frees
  LepidaSdf2d wing;    // the outline of the wing to paint, which the caller sets
  LepidaSdf2d cells, shape;
  const LepidaSdf2d *clip; // of everything that is filled, or NULL
} LepidaPainter;

// Returns the change that a seed makes to the shape of the wings, which is none for 0.
LepidaWarp lepida_butterfly_warp(int64_t seed);
LepidaVariant lepida_variant_from_seed(const LepidaSpecies *species, int64_t seed);

// Makes a painter with an empty canvas. The caller frees it, also after a failure.
bool lepida_painter_init(LepidaPainter *painter, LepidaVariant variant, int size, bool is_color,
                         LepidaError *error);
void lepida_painter_free(LepidaPainter *painter);

// A mosaic is not clipped: it reaches past the outline, so that it can be sampled at its edge.
void lepida_paint_wing(LepidaPainter *painter, const LepidaWing *wing);
void lepida_paint_markings(LepidaPainter *painter, LepidaMarkings markings);
