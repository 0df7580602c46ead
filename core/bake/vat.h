// A vertex animation texture: a texel for each vertex in each frame, of all that moves in a bake.
// The vertices are in the order of the parts, and then of their tracks. A frame is `rows` rows.
#pragma once

#include "bake/bake.h"
#include "base/text.h"

enum { LEPIDA_MAX_VAT_WIDTH = 8192, LEPIDA_MAX_VAT_HEIGHT = 8192 };

typedef struct LepidaVat {
  size_t vertex_count;
  size_t width, rows, height;
  LepidaBox bounds; // of the positions, which run from 0 to 1 across it
} LepidaVat;

// Whether a part of a finished bake goes into the texture.
bool lepida_part_moves(const LepidaBake *bake, const LepidaPart *part);

bool lepida_vat_plan(const LepidaBake *bake, LepidaVat *vat, LepidaError *error);

// Appends a PNG of 16 bits a channel. Normals run from -1 to 1.
bool lepida_vat_encode(const LepidaBake *bake, const LepidaVat *vat, bool is_of_normals,
                       LepidaText *file, LepidaError *error);

// One mesh of all a part's tracks, each in the first frame that it is seen in and with its colour.
LepidaMesh *lepida_vat_mesh(const LepidaPart *part, LepidaError *error);

// The middle of a vertex's texel in frame 0, from the top left.
static inline vec2s lepida_vat_place(const LepidaVat *vat, size_t vertex) {
  const size_t row = vertex / vat->width;
  return (vec2s){{((float)(vertex % vat->width) + 0.5F) / (float)vat->width,
                  ((float)row + 0.5F) / (float)vat->height}};
}
