// Fills the pose tables of a planned frame, and keeps their memory from frame to frame.
#pragma once

#include "render/patch_capture.h"

// Starts zeroed.
typedef struct LepidaPoseStore {
  LepidaPoseTables *tables; // one for each draw item
  struct LepidaItemPoses *items;
  size_t item_count; // the most that a frame has had
  // Scratch:
  LepidaCaptureBuffers buffers;
  LepidaPoseRows rows;
  LepidaPatch *probed_patches;
  float *samples, *points;
  size_t point_capacity; // in floats
} LepidaPoseStore;

// Fills the tables of each item that has particles on the native path, and gives them to
// `resources`. If an item's tables would be too large, it marks the item `is_too_varied` and clears
// `fits`: the frame must then be planned and filled again.
bool lepida_pose_store_fill(LepidaPoseStore *store, LepidaResources *resources, LepidaFrame *frame,
                            bool *fits, LepidaError *error);

void lepida_pose_store_free(LepidaPoseStore *store, bool delete_gpu_objects);
