// An indexed triangle mesh. It is immutable after `lepida_mesh_finish`.
#pragma once

#include "base/geometry.h"
#include "base/memory.h"
#include "base/resource.h"

enum { LEPIDA_MAX_TRIANGLES = 1 << 25, LEPIDA_MAX_VERTICES = 1 << 26 };

// The parts of a butterfly's model, which move and are shaded in their own ways. Any other mesh is
// one whole. shaders/include/parts.glsl has the same numbers.
typedef enum LepidaPart {
  LEPIDA_PART_WHOLE,
  LEPIDA_PART_FOREWING,
  LEPIDA_PART_HINDWING,
  LEPIDA_PART_SCALES, // this and the rest are the body
  LEPIDA_PART_FUR,
  LEPIDA_PART_EYE,
  LEPIDA_PART_CUTICLE,
  LEPIDA_PART_LEG,
  LEPIDA_PART_PROBOSCIS, // its u is 0.5 at the base and 0.51 at the tip
} LepidaPart;

// How a butterfly's model stands, in wingspans. The wings effect raises it, and pitches it by the
// angle with this sine. Its feet are then below its origin by a perch's default `height`.
#define LEPIDA_STANDING_LIFT 0.062F
#define LEPIDA_STANDING_PITCH 0.17F
#define LEPIDA_PERCH_CLEARANCE 0.04F

typedef struct LepidaVertex {
  vec3s position;
  vec3s normal;
  vec2s uv;       // v is 0 at the bottom of the image
  float color[4]; // sRGB
  float part;     // a LepidaPart
} LepidaVertex;

#define LEPIDA_DEFAULT_VERTEX ((LepidaVertex){.color = {1, 1, 1, 1}})

typedef enum LepidaPrimitiveKind {
  LEPIDA_PRIMITIVE_NONE,
  LEPIDA_PRIMITIVE_PLANE,
  LEPIDA_PRIMITIVE_BOX,
  LEPIDA_PRIMITIVE_SPHERE,
  LEPIDA_PRIMITIVE_TORUS,
  LEPIDA_PRIMITIVE_BUTTERFLY, // not a grid: see assets/butterfly/model.h
} LepidaPrimitiveKind;

// The parameters of a generated mesh, kept so that LOD can regenerate it at another resolution.
typedef struct LepidaPrimitive {
  LepidaPrimitiveKind kind;
  float size[3];   // plane: width, depth; box: x, y, z; sphere: radius; torus: radius, tube radius
  int segments[2]; // along u and v; per face for a box; a butterfly's level
  mat4s transform;
} LepidaPrimitive;

// The effects that fold a mesh into wings locate a vertex by its UV, and flap moves it along its
// normal. That would tear a mesh with seams, and says nothing about one without UVs. Such a mesh is
// measured by position, as if the UVs and the normal of a plane were stretched over its bounds.
// The uniform `wing_axes` has this layout. It is all zero for any other mesh.
typedef struct LepidaWingAxes {
  vec4s u, v; // each coordinate is a dot product with (position, 1)
  vec4s up;   // w is 1, or 2 for a butterfly's model
} LepidaWingAxes;

static inline float lepida_wing_coordinate(vec4s axis, vec3s position) {
  return glms_vec3_dot(glms_vec3(axis), position) + axis.w;
}

typedef struct LepidaMesh {
  LepidaResource resource;
  size_t vertex_count, triangle_count;
  LepidaVertex *vertices;
  uint32_t *indices; // three per triangle, counter-clockwise seen from the front
  LepidaPrimitive primitive;

  // Only a butterfly's model has these. Its card is the plane that stands in for it at a distance.
  const struct LepidaAnatomy *anatomy;
  const struct LepidaMesh *card;

  // Computed by `lepida_mesh_finish`.
  LepidaBox bounds;
  float radius; // of the bounding sphere centred on the origin
  vec2s uv_min, uv_max;
  bool has_colors; // some vertex is not white
  LepidaWingAxes wing_axes;

  vec4s crease_axis; // the source's `wing_axes.u`, if this copy was split along it; or else zero
  uint32_t checksum; // 0 until a save has needed it
} LepidaMesh;

// Returns a mesh of default vertices and zero indices, for the caller to fill in and finish.
// Before finishing, the caller may lower the counts, or raise them after `lepida_reserve`.
LepidaMesh *lepida_mesh_new(size_t vertex_count, size_t triangle_count, LepidaError *error);

// Fails if either count is above its limit.
bool lepida_mesh_check_size(size_t vertex_count, size_t triangle_count, LepidaError *error);

// Normalises the normals and computes the bounds.
// - A zero normal becomes the angle-weighted mean normal of the triangles that use the vertex.
// - Every number must be finite and every index in range.
bool lepida_mesh_finish(LepidaMesh *mesh, LepidaError *error);

// Gives each triangle of an unfinished mesh its own three vertices, for flat shading.
bool lepida_mesh_unweld(LepidaMesh *mesh, LepidaError *error);

// Finishes and returns the mesh, which may be NULL. Releases it if `ok` is false or that fails.
LepidaMesh *lepida_mesh_finish_or_release(LepidaMesh *mesh, bool ok, LepidaError *error);

// Returns a finished copy. A mirroring transform also reverses the winding order.
LepidaMesh *lepida_mesh_transformed(const LepidaMesh *mesh, mat4s transform, LepidaError *error);

// Returns whether any UV lies outside 0 to 1.
static inline bool lepida_mesh_has_tiled_uvs(const LepidaMesh *mesh) {
  return glms_vec2_min(mesh->uv_min) < -1e-4F || glms_vec2_max(mesh->uv_max) > 1.0001F;
}

// Returns whether the mesh lies in a plane that is perpendicular to an axis.
static inline bool lepida_mesh_is_flat(const LepidaMesh *mesh) {
  const vec3s sides = glms_vec3_sub(mesh->bounds.max, mesh->bounds.min);
  return glms_vec3_min(sides) <= 1e-6F * glms_vec3_max(sides);
}

// Returns the vertex at corner `i`, modulo 3, of a triangle.
static inline const LepidaVertex *lepida_mesh_corner(const LepidaMesh *mesh, size_t triangle,
                                                     int i) {
  return &mesh->vertices[mesh->indices[3 * triangle + i % 3]];
}

LepidaVertex lepida_vertex_lerp(const LepidaVertex *a, const LepidaVertex *b, float t);
