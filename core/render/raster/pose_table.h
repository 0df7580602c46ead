// A pose table holds a LOD's patches as an item's vertex effects deform them. Small particles whose
// inputs to the effects are nearly equal share an entry (see pose_grid.h), and any other particle
// has its own. render/pose_store.h fills the tables.
#pragma once

#include "assets/mesh/patches.h"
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

// Patch `p` of entry `e` is at index starts[e] + p. A table holds only the entries of the particles
// that are drawn with its LOD, in any view. Other entries start at 0.
typedef struct LepidaPoseTable {
  uint32_t patch_count;
  const LepidaRestPatch *rest; // one for each patch
  const uint32_t *starts;
  const LepidaPatchShape *shapes;
  const LepidaPatchColors *colors; // NULL if all are white
  size_t shape_count;
} LepidaPoseTable;

// The tables of one item in one frame.
typedef struct LepidaPoseTables {
  LepidaPoseTable levels[LEPIDA_MAX_LODS]; // only those that the rasteriser draws a particle with
  const uint32_t *entries;                 // of each row; NULL if all have entry 0
} LepidaPoseTables;

// Returns whether a table can hold the item's effects. It is asked while the item's paths are
// planned, so only its renderable and its instance layout are known.
bool lepida_pose_table_can_hold(const LepidaDrawItem *item);

// As LEPIDA_RESERVE, for the arrays whose lengths follow the camera and the particles. They start
// with room to spare, or each would grow in some frame that is otherwise steady.
#define LEPIDA_RESERVE_SPARE(array, count, error)                                                  \
  LEPIDA_RESERVE(array, (array) ? (count) : 2 * (size_t)(count), error)

// These fit a patch that no effect deforms. Colours are decoded from sRGB if `is_linear`.
LepidaRestPatch lepida_rest_patch(const LepidaPatch *patch);
LepidaPatchShape lepida_rest_shape(const LepidaPatch *patch);
LepidaPatchColors lepida_rest_colors(const LepidaPatch *patch, bool is_linear);
