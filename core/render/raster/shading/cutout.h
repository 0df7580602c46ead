// Makes the masks that stand for the alpha test in the native rasteriser.
#pragma once

#include "render/raster/shading.h"

// The grid of a flipbook's texture. Without a flipbook, it has one frame.
typedef struct LepidaSheet {
  int columns, rows, frames;
} LepidaSheet;

LepidaSheet lepida_item_sheet(const LepidaDrawItem *item);

// Brings the masks of one LOD up to date with the rest of `shading`. `table` may be empty.
bool lepida_cutout_masks_update(LepidaShading *shading, const LepidaFrame *frame,
                                const LepidaDrawItem *item, int level, const LepidaPoseTable *table,
                                LepidaError *error);

enum { LEPIDA_MASK_CELLS = LEPIDA_MASK_SIZE * LEPIDA_MASK_SIZE };

// An alpha for each cell of a patch. At any cutoff, as many of them pass the alpha test as the
// texture's own alpha would cover.
typedef struct LepidaCellAlphas {
  uint8_t of[LEPIDA_MASK_CELLS];
} LepidaCellAlphas;
