// Sweeps a particle against one triangle of a mesh, which may move and deform during the step.
#pragma once

#include "nodes/surface.h"
#include "particles/collision/sweep.h"

// How far a moving triangle may have left behind a particle spawned on it, in steps of its motion.
#define LEPIDA_SPAWN_MARGIN 1.25F

// The test uses doubles, because a float cannot resolve a skin width on a very wide floor.
typedef struct LepidaDoubleVector {
  double x, y, z;
} LepidaDoubleVector;

typedef struct LepidaTriangleNormal {
  LepidaDoubleVector vector; // its length is twice the area
  double inv_square, inv_length;
} LepidaTriangleNormal;

typedef struct LepidaMovingMesh {
  const LepidaSurface *surface;  // borrowed; it decides where the holes of a cutout are
  const uint32_t *indices;       // borrowed
  vec3s *vertices[2];            // at the start and the end of the step
  float max_motion;              // the farthest that any vertex moves
  LepidaTriangleNormal *normals; // of each triangle; valid only if `max_motion` is 0
} LepidaMovingMesh;

// Computes `max_motion` and `normals` from the vertices.
void lepida_moving_mesh_update(LepidaMovingMesh *mesh, size_t vertex_count, size_t triangle_count);

// Replaces `first` if the sweep hits the triangle sooner.
void lepida_sweep_triangle(const LepidaMovingMesh *mesh, uint32_t triangle,
                           const LepidaSweep *sweep, LepidaHit *first);
