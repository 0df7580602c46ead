// A pose table holds a LOD's patches as an item's vertex effects deform them, for a grid of values
// of the effects' per-particle inputs. A particle is drawn with the entry nearest to its own values.
#pragma once

#include "render/plan/frame.h"

// In each of these, [0] is the value at the patch's centre, and [1] and [2] are its changes along
// the two sides: see `fit` in assets/mesh/patches.h.

// In the mesh's space. The fourth components are padding, so that each vector is one load.
typedef struct LepidaPatchShape {
  float position[3][4];
} LepidaPatchShape;

// The vertex colours, in the space that the scene is lit in.
typedef struct LepidaPatchColors {
  float color[3][4];
} LepidaPatchColors;

// What is the same in every entry.
typedef struct LepidaRestPatch {
  float uv[3][2];
  float position[3]; // of the centre
  float normal[3];   // the mean of the probes', not normalised
  bool is_triangle;
} LepidaRestPatch;

// Patch `p` of entry `e` is at index e * patch_count + p.
typedef struct LepidaPoseTable {
  uint32_t patch_count, entry_count;
  const LepidaRestPatch *rest; // one for each patch
  const LepidaPatchShape *shapes;
  const LepidaPatchColors *colors; // NULL if all are white
} LepidaPoseTable;

// The tables of one item in one frame. All have the same entries, as do the items of one group.
typedef struct LepidaPoseTables {
  LepidaPoseTable levels[LEPIDA_MAX_LODS]; // only those of the bands that the rasteriser draws
} LepidaPoseTables;

// Returns whether a table can hold the item's effects. It is asked while the item's paths are
// planned, so only its renderable and its instance layout are known.
bool lepida_pose_table_can_hold(const LepidaDrawItem *item);

// Writes the entry of each row of a block, which is always below `entry_count`. `poses` is complete.
// Any thread may call it.
void lepida_pose_entries(const LepidaPoseTables *tables, const LepidaDrawItem *item,
                         LepidaBlock block, const LepidaPoses *poses, LepidaSimd simd,
                         uint32_t entries[LEPIDA_BLOCK]);
