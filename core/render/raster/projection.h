// Projects patches to the screen, with a lane for each particle. Only `*_kernels.c` files include
// this.
#pragma once

#include "render/raster/particles.h"
#include "render/raster/quads.h"
#include "render/raster/vectors.h"

// An affine transform for each lane.
typedef struct Transforms {
  Vectors columns[3], origin;
} Transforms;

// The quads of a LepidaRasterParticle.
typedef struct Particles {
  Quads position, rotation, scale, color;
} Particles;

// A patch's centre and sides.
typedef struct Shapes {
  Vectors center, a, b;
} Shapes;

LEPIDA_INLINE Vectors vectors_of(Quads quads) {
  return (Vectors){quads.x, quads.y, quads.z};
}

LEPIDA_INLINE Vectors apply_columns(const Vectors columns[3], Vectors v) {
  return add_vectors(add_vectors(scale_vectors(columns[0], v.x), scale_vectors(columns[1], v.y)),
                     scale_vectors(columns[2], v.z));
}

LEPIDA_INLINE Vectors apply_rows(const vec4s rows[3], Vectors v) {
  return (Vectors){rows[0].x * v.x + rows[0].y * v.y + rows[0].z * v.z,
                   rows[1].x * v.x + rows[1].y * v.y + rows[1].z * v.z,
                   rows[2].x * v.x + rows[2].y * v.y + rows[2].z * v.z};
}

LEPIDA_INLINE Vectors apply_to_points(const vec4s rows[3], Vectors points) {
  return add_vectors(apply_rows(rows, points),
                     (Vectors){floats_of(rows[0].w), floats_of(rows[1].w), floats_of(rows[2].w)});
}

LEPIDA_INLINE Particles gather_particles(const Addresses *from) {
  return (Particles){gather_quads(from, offsetof(LepidaRasterParticle, position)),
                     gather_quads(from, offsetof(LepidaRasterParticle, rotation)),
                     gather_quads(from, offsetof(LepidaRasterParticle, scale)),
                     gather_quads(from, offsetof(LepidaRasterParticle, color))};
}

// Reads the LepidaPatchShape at `offset` bytes from each address.
LEPIDA_INLINE Shapes gather_shapes(const Addresses *from, size_t offset) {
  return (Shapes){vectors_of(gather_quads(from, offset)),
                  vectors_of(gather_quads(from, offset + sizeof(Quad))),
                  vectors_of(gather_quads(from, offset + 2 * sizeof(Quad)))};
}

// Returns the transforms from the mesh's space to the swarm's.
LEPIDA_INLINE Transforms particle_transforms(const Particles *particles) {
  const Quads q = particles->rotation;
  const Vectors twice = {q.x + q.x, q.y + q.y, q.z + q.z};
  const Vectors squares = {q.x * twice.x, q.y * twice.y, q.z * twice.z};
  const Vectors others = {q.y * twice.z, q.z * twice.x, q.x * twice.y};
  const Vectors turns = scale_vectors(twice, q.w);
  const Vectors x = {1 - squares.y - squares.z, others.z + turns.z, others.y - turns.y};
  const Vectors y = {others.z - turns.z, 1 - squares.z - squares.x, others.x + turns.x};
  const Vectors z = {others.y + turns.y, others.x - turns.x, 1 - squares.x - squares.y};
  return (Transforms){{scale_vectors(x, particles->scale.x), scale_vectors(y, particles->scale.y),
                       scale_vectors(z, particles->scale.z)},
                      vectors_of(particles->position)};
}

// Follows each transform by the one that has these rows.
LEPIDA_INLINE Transforms compose(const vec4s rows[3], const Transforms *first) {
  return (Transforms){{apply_rows(rows, first->columns[0]), apply_rows(rows, first->columns[1]),
                       apply_rows(rows, first->columns[2])},
                      apply_to_points(rows, first->origin)};
}

LEPIDA_INLINE Shapes transform_shapes(const Transforms *transforms, Shapes shapes) {
  return (Shapes){
      add_vectors(apply_columns(transforms->columns, shapes.center), transforms->origin),
      apply_columns(transforms->columns, shapes.a), apply_columns(transforms->columns, shapes.b)};
}

// The depth becomes -1 / distance, which is linear on screen and rises with the distance.
LEPIDA_INLINE Vectors divide_point(Vectors point) {
  const Floats inverse = 1 / point.z;
  return (Vectors){point.x * inverse, point.y * inverse, -inverse};
}

// A parallelogram is so small that perspective does not bend it, so its sides follow the
// derivatives at its centre.
LEPIDA_INLINE Shapes divide_parallelograms(Shapes shapes) {
  const Vectors center = divide_point(shapes.center);
  const Floats inverse = -center.z;
  const Vectors a =
      subtract_vectors((Vectors){shapes.a.x, shapes.a.y}, scale_vectors(center, shapes.a.z));
  const Vectors b =
      subtract_vectors((Vectors){shapes.b.x, shapes.b.y}, scale_vectors(center, shapes.b.z));
  return (Shapes){center, scale_vectors(a, inverse), scale_vectors(b, inverse)};
}

// A triangle's corners are projected, so that no crack opens between it and its neighbours.
LEPIDA_INLINE Shapes divide_triangles(Shapes shapes) {
  const Floats half = floats_of(0.5F);
  const Vectors start =
      subtract_vectors(shapes.center, scale_vectors(add_vectors(shapes.a, shapes.b), half));
  const Vectors first = divide_point(start);
  const Vectors second = divide_point(add_vectors(start, shapes.a));
  const Vectors third = divide_point(add_vectors(start, shapes.b));
  return (Shapes){scale_vectors(add_vectors(second, third), half), subtract_vectors(second, first),
                  subtract_vectors(third, first)};
}

// Returns twice a triangle's area on screen, or a parallelogram's. It is positive if the sides are
// in counter-clockwise order.
LEPIDA_INLINE Floats screen_areas(const Shapes *shapes) {
  return shapes->a.x * shapes->b.y - shapes->a.y * shapes->b.x;
}

// Returns how a point's coordinates along the two sides change: both per x, and then both per y.
LEPIDA_INLINE Quads coordinate_slopes(const Shapes *shapes, Floats area) {
  const Floats inverse = 1 / area;
  return (Quads){shapes->b.y * inverse, -shapes->a.y * inverse, -shapes->b.x * inverse,
                 shapes->a.x * inverse};
}
