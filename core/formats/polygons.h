// The polygon mesh of OBJ and PLY, in which each corner indexes positions, UVs and normals
// separately.
#pragma once

#include "formats/placement.h"

#define LEPIDA_NO_INDEX UINT32_MAX

typedef struct LepidaCorner {
  uint32_t position;
  uint32_t uv, normal; // or LEPIDA_NO_INDEX
} LepidaCorner;

typedef struct LepidaFace {
  uint32_t end;   // one past its last corner, which is where the next face begins
  uint32_t group; // smoothing group; 0 is flat
} LepidaFace;

// Starts zeroed, except for `placement`.
typedef struct LepidaPolygons {
  LepidaModelOrigin *placement;
  vec3s *positions, *residuals;
  float (*colors)[4]; // of the first `color_count` positions; the rest are white
  bool has_bytes[2];  // whether colour channels, and alphas, run to 255 rather than to 1
  vec2s *uvs;
  vec3s *normals;
  LepidaCorner *corners;
  size_t position_count, color_count, uv_count, normal_count, corner_count;
  bool has_groups; // without smoothing groups, the angle at an edge decides if it is smooth

  LepidaFace *faces;
  uint32_t *triangles; // three indices into `corners` each
  size_t face_count, triangle_count;
  vec3s *outline; // scratch space for the points of the largest face
} LepidaPolygons;

static inline uint32_t lepida_polygons_face_start(const LepidaPolygons *polygons, size_t face) {
  return face ? polygons->faces[face - 1].end : 0;
}

// Each of these appends one item. A position is given as it is in the file.
bool lepida_polygons_add_position(LepidaPolygons *polygons, const double point[3],
                                  LepidaError *error);
bool lepida_polygons_add_uv(LepidaPolygons *polygons, vec2s uv, LepidaError *error);
bool lepida_polygons_add_normal(LepidaPolygons *polygons, vec3s normal, LepidaError *error);
bool lepida_polygons_add_corner(LepidaPolygons *polygons, LepidaCorner corner, LepidaError *error);

// Sets the colour of a position from 3 or 4 channels. A value of 2 or more sets `has_bytes`.
bool lepida_polygons_set_color(LepidaPolygons *polygons, size_t position, const double *channels,
                               size_t count, LepidaError *error);

// Makes a face from the corners added since the last face, or drops them if they are fewer than 3.
bool lepida_polygons_close_face(LepidaPolygons *polygons, uint32_t group, LepidaError *error);

// Returns the unit normal of a face, or zero if it has no area.
vec3s lepida_polygons_face_normal(LepidaPolygons *polygons, size_t face);

// Returns a finished mesh with one vertex per distinct corner, in order of first use.
// It destroys the polygons to save memory: afterwards they can only be freed.
LepidaMesh *lepida_polygons_weld(LepidaPolygons *polygons, LepidaError *error);

void lepida_polygons_free(LepidaPolygons *polygons);
