// Particles as they are drawn: carried on from the last step to the scene's time, with all their
// factors, and turned. The renderer and `get` both read them here, a block at a time.
#pragma once

#include "nodes/camera.h"
#include "particles/pose_kernels.h"
#include "particles/swarm.h"

// Whether some particle may be larger along one axis than along another.
bool lepida_swarm_has_scales(const LepidaSwarm *swarm);

// Whether it turns its particles to the camera.
bool lepida_swarm_needs_lens(const LepidaSwarm *swarm);

// Fills in the positions, velocities, sizes and bounds, in the swarm's space.
void lepida_swarm_locate(const LepidaSwarm *swarm, LepidaBlock block, LepidaSimd simd,
                         LepidaPoses *poses);

// The camera, in the swarm's space, for `dress`.
LepidaViewer lepida_swarm_viewer(const LepidaSwarm *swarm, const LepidaLens *lens);

// After `locate`, fills in the rotations and colours, and completes the scales.
void lepida_swarm_dress(const LepidaSwarm *swarm, LepidaBlock block, const LepidaViewer *viewer,
                        LepidaSimd simd, LepidaPoses *poses);

// After `dress`, moves stretched meshes so that what they have gained in length is behind them.
void lepida_swarm_draw_back(const LepidaSwarm *swarm, LepidaBlock block, LepidaSimd simd,
                            LepidaPoses *poses);

// Measures all the living.
bool lepida_swarm_measure(LepidaSwarm *swarm, LepidaWorkers *workers, LepidaExtent *extent,
                          LepidaError *error);

static inline vec3s lepida_pose_vec3(const float (*lanes)[LEPIDA_BLOCK], size_t i) {
  return (vec3s){{lanes[0][i], lanes[1][i], lanes[2][i]}};
}
