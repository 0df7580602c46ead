// The particles of one block as the rasteriser reads them, and their transforms to each view.
#pragma once

#include "render/raster/pose_table.h"

// One cache line. It is in the swarm's space.
typedef struct LepidaRasterParticle {
  float position[3];
  uint32_t first_shape; // in the pose table; 0 until a particle is kept for the camera
  float rotation[4];
  float scale[3];        // times the size
  float layer_and_frame; // layer * LEPIDA_LAYER_STRIDE + the flipbook's frame
  float color[4];        // in sRGB
} LepidaRasterParticle;

// Computes every row of a block of the item's swarm. They serve all the items of its group.
void lepida_raster_particles(const LepidaFrame *frame, const LepidaDrawItem *item,
                             LepidaBlock block, LepidaRasterParticle particles[LEPIDA_BLOCK]);

// From a swarm's space to one view. The rows give x and y in pixels, and the depth. In perspective,
// x and y are still to be divided by the third row, which is the distance in front of the camera.
typedef struct LepidaProjection {
  vec4s rows[3];
  bool is_perspective;
  float near, far;  // limits of the third row
  float front_sign; // of the area on screen of a patch that faces the viewer
  int width, height;
} LepidaProjection;

// For the camera, the third row is the distance. For a shadow map, it is window-space depth.
LepidaProjection lepida_raster_projection(const LepidaFrame *frame, const LepidaDrawItem *item,
                                          int view);

typedef struct LepidaParticleKernels {
  void (*pack)(const LepidaPoses *poses, const float *layers_and_frames, bool is_scaled,
               size_t count, LepidaRasterParticle *particles);
} LepidaParticleKernels;

LEPIDA_DECLARE_KERNELS(LepidaParticleKernels, lepida_particle_kernels)

// Returns the factor by which the sides of a LOD's patches are lengthened. A butterfly's wing
// twists, which would open cracks between its flat patches.
static inline float lepida_patch_enlargement(const LepidaDrawItem *item,
                                             const LepidaPoseTable *table) {
  return item->renderable.mesh->card && table->patch_count > 2 ? 1.12F : 1;
}
