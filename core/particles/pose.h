// Particles as they are drawn: carried on from the last step to the scene's time, with their
// factors over life, and turned. The renderer and `get` both read them here, a block at a time.
#pragma once

#include "nodes/camera.h"
#include "particles/pose_kernels.h"
#include "particles/swarm.h"

// How far through its life a particle is at a time, from 0 to 1.
double lepida_swarm_life(const LepidaSwarm *swarm, size_t row, double time);

// One of the factors over life, at a time. A colour fills four arrays, and the others one.
void lepida_swarm_over_life(const LepidaSwarm *swarm, int factor, double time, LepidaBlock block,
                            LepidaSimd simd, float (*values)[LEPIDA_BLOCK]);

// Whether some particle may be larger along one axis than along another.
bool lepida_swarm_has_proportions(const LepidaSwarm *swarm);

// Fills in the positions, velocities, sizes and proportions, in the swarm's space.
void lepida_swarm_locate(const LepidaSwarm *swarm, LepidaBlock block, LepidaSimd simd,
                         LepidaPoses *poses);

// The camera, in the swarm's space, for `dress`.
LepidaViewer lepida_swarm_viewer(const LepidaSwarm *swarm, const LepidaLens *lens);

// After `locate`, fills in the rotations and colours.
void lepida_swarm_dress(const LepidaSwarm *swarm, LepidaBlock block, const LepidaViewer *viewer,
                        LepidaSimd simd, LepidaPoses *poses);

// Measures all the living.
bool lepida_swarm_measure(LepidaSwarm *swarm, LepidaWorkers *workers, LepidaExtent *extent,
                          LepidaError *error);

// One particle, in the world.
typedef struct LepidaParticle {
  vec3s position, velocity, forward, up;
  vec4s color;
  double age;
  float lifetime, size;
} LepidaParticle;

// `lens` matters only to a swarm that faces the camera.
LepidaParticle lepida_swarm_particle(const LepidaSwarm *swarm, size_t row, const LepidaLens *lens);
