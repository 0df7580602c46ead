// Runs a swarm's vertex effects on patches and reads the result back, by transform feedback. So the
// native rasteriser draws what the effects' own GLSL gives, and needs no compute shader.
#pragma once

#include "render/raster/pose_rows.h"
#include "render/resources/upload.h"

// The GPU objects and scratch memory of all captures. Starts zeroed.
typedef struct LepidaCaptureBuffers {
  LepidaGpuBuffer texels;
  LepidaGpuMesh mesh; // has no attributes
  float (*staged)[4];
} LepidaCaptureBuffers;

// What the captures of one item in one frame share.
typedef struct LepidaPatchCapturer {
  LepidaCaptureBuffers *buffers;
  const LepidaFrame *frame;
  const LepidaDrawItem *item;
  LepidaItemResources resources;
  const LepidaProgram *programs[2]; // for positions, and for colours if the effects change them
  LepidaPoseInputs inputs;
  LepidaKey key; // of all but the patches and points that a result depends on; 0 if unknown
} LepidaPatchCapturer;

// A result, which is kept so that an unchanged capture need not run again. Starts zeroed.
typedef struct LepidaCapturedPatches {
  LepidaKey key;
  LepidaPatchShape *shapes;
  LepidaPatchColors *colors;
} LepidaCapturedPatches;

// The capturer must have its first four fields, and the item a vertex hook.
bool lepida_patch_capturer_init(LepidaPatchCapturer *capturer, LepidaError *error);

// Deforms the patches for each point. It needs a bound framebuffer and the frame's uniforms, and
// replaces the bound instance buffer.
bool lepida_capture_patches(const LepidaPatchCapturer *capturer, const LepidaPatch *patches,
                            size_t patch_count, const float *points, size_t point_count,
                            LepidaCapturedPatches *result, LepidaError *error);

void lepida_capture_buffers_free(LepidaCaptureBuffers *buffers, bool delete_gpu_objects);
