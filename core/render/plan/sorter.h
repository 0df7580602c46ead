// The order of what is blended. Each batch, or each object's triangles, is sorted into a sequence
// (depth_sort.c, triangle_sort.c), and the sequences are merged into runs (interleave.c).
#pragma once

#include "base/error.h"
#include "base/geometry.h"

#include <stdint.h>

typedef struct LepidaFrame LepidaFrame;
typedef struct LepidaDrawItem LepidaDrawItem;

enum { LEPIDA_MAX_SORT_PLANES = 4 };

// The plane of a flat blended object.
typedef struct LepidaSortPlane {
  vec3s center, normal; // the normal is on the camera's side
  float radius;
} LepidaSortPlane;

// The instances of one batch, or the triangles of one object, back to front. An entry of a sorted
// array has a key in its high half, and a row or a triangle in its low half.
typedef struct LepidaSequence {
  size_t item;
  int band, draw_order;
  bool is_additive, is_of_triangles, writes_depth;
  bool has_entries, is_by_distance; // if not by distance, it is all at `center_key`
  uint32_t center_key;
  size_t first_entry, count; // in the sorter's `entries`
  size_t first_index;        // of triangles, in the sorter's `indices`
  size_t next, min_run;      // during the merge
} LepidaSequence;

// Consecutive instances of a batch, which are drawn together.
typedef struct LepidaBlendedRun {
  size_t sequence;
  size_t first, count;
  size_t first_index, index_count;       // one instance's sorted triangles, unless the count is 0
  const struct LepidaSpriteLayer *layer; // if not NULL, the run is this and nothing else
} LepidaBlendedRun;

typedef struct LepidaSorter {
  int plane_count;
  LepidaSortPlane planes[LEPIDA_MAX_SORT_PLANES]; // largest first
  bool has_alpha;
  int last_draw_order;

  LepidaSequence *sequences;
  uint64_t *entries;
  uint32_t *indices;
  size_t sequence_count, entry_count, index_count;

  uint64_t *scratch;
  vec3s *points;
  size_t *heaps;
} LepidaSorter;

// Returns a point's sort key. Of two points on one view ray, the farther has the lower key.
uint32_t lepida_depth_key(const LepidaFrame *frame, vec3s point);

// Sorts entries by their keys, stably. `scratch` holds them, and `sorted` gets the result.
void lepida_sort_entries(uint64_t *scratch, size_t count, uint64_t *sorted);

// Finds whether an alpha-blended item is certain to have an alpha of 1 throughout.
bool lepida_item_is_solid(const LepidaFrame *frame, const LepidaDrawItem *item, bool *is_solid,
                          LepidaError *error);

// Appends the triangles of one instance to the sorter's entries and indices, back to front.
// `row` is ignored for an object.
bool lepida_sort_triangles(LepidaFrame *frame, const LepidaDrawItem *item, int band, size_t row,
                           LepidaError *error);

// Merges the sequences, which must be in `draw_order`, into the frame's runs.
bool lepida_interleave(LepidaFrame *frame, LepidaError *error);
