// A pose is a particle as it is drawn: extrapolated from the last step to the scene time, with its
// factors and rotations applied. The renderer and `get` both read poses, a block at a time.
#pragma once

#include "nodes/camera.h"
#include "particles/appearance/pose_kernels.h"
#include "particles/state/swarm.h"

// True if some particle may have a non-uniform scale.
bool lepida_swarm_has_scales(const LepidaSwarm *swarm);

// True if the particles are billboards, which face the camera.
bool lepida_swarm_needs_camera(const LepidaSwarm *swarm);

// Fills in the positions, velocities, sizes and bounds, in simulation space.
// scene/query/search.c estimates these for simple swarms, and must know of whatever moves them.
void lepida_pose_positions(const LepidaSwarm *swarm, LepidaBlock block, LepidaSimd simd,
                           LepidaPoses *poses);

// Returns the camera in simulation space, for lepida_pose_appearance.
LepidaViewer lepida_swarm_viewer(const LepidaSwarm *swarm, const LepidaCameraState *camera);

// After lepida_pose_positions, fills in the rotations and colours, and completes the scales.
void lepida_pose_appearance(const LepidaSwarm *swarm, LepidaBlock block, const LepidaViewer *viewer,
                            LepidaSimd simd, LepidaPoses *poses);

// After lepida_pose_appearance, moves stretched meshes back so that their extra length trails.
void lepida_pose_stretch_offset(const LepidaSwarm *swarm, LepidaBlock block, LepidaSimd simd,
                                LepidaPoses *poses);

// Runs lepida_pose_positions on the whole swarm, caches the result, and computes its extent.
bool lepida_swarm_extent(LepidaSwarm *swarm, LepidaWorkers *workers, LepidaExtent *extent,
                         LepidaError *error);

// Gives a whole block the positions that lepida_swarm_extent cached, so that a frame computes them
// only once. The swarm must not have changed since. Velocities are cached only if they are drawn.
void lepida_pose_cached_positions(const LepidaSwarm *swarm, LepidaBlock block, LepidaPoses *poses);

// Gets the mean of the live particles' cached positions. Returns false if there are none.
bool lepida_pose_cached_center(const LepidaSwarm *swarm, vec3s *center);

static inline vec3s lepida_pose_vec3(const float (*components)[LEPIDA_BLOCK], size_t i) {
  return (vec3s){{components[0][i], components[1][i], components[2][i]}};
}
