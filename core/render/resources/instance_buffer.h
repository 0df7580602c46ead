// Writes the instances that shading/instance_layout.h describes into a buffer on the GPU. It
// holds the shadow maps' lists, the camera's batches, and then the instances that only cast
// shadows.
#pragma once

#include "gpu/gpu.h"
#include "render/plan/frame.h"

// Starts zeroed.
typedef struct LepidaInstanceBuffer {
  LepidaGpuBuffer gpu;
  LepidaGpuBuffer sorted_indices;        // the triangles of one blended run
  float *staged;                         // the texels, if the buffer cannot be mapped
  struct LepidaInstanceScratch *scratch; // one for each worker
  struct LepidaInstanceBlock *blocks;    // one for each block of each swarm
} LepidaInstanceBuffer;

// Writes each object and particle that GL draws in the frame, once for all views.
bool lepida_instances_upload(LepidaInstanceBuffer *buffer, const LepidaFrame *frame,
                             LepidaError *error);

// Writes only some rows of one item, at the start of the buffer. An object has one row. With
// `untransformed`, each is at the origin, with no rotation, scale or colour.
bool lepida_instances_upload_rows(LepidaInstanceBuffer *buffer, const LepidaFrame *frame,
                                  const LepidaDrawItem *item, LepidaBlock rows, bool untransformed,
                                  LepidaError *error);

void lepida_instances_free(LepidaInstanceBuffer *buffer, bool delete_gpu_objects);
