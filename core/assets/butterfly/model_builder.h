// Adds grids, tubes and hairs to a butterfly's mesh. A first pass without a mesh only counts them.
#pragma once

#include "assets/butterfly/model_anatomy.h"
#include "assets/mesh/mesh.h"

typedef struct LepidaModelBuilder {
  const LepidaAnatomy *anatomy;
  int level;        // of detail, from 1
  LepidaMesh *mesh; // NULL while counting
  size_t vertex_count, triangle_count;
  // These apply to what is added next.
  LepidaPart part;
  vec3s scale; // a negative x mirrors it
} LepidaModelBuilder;

// A point on a surface, with its colour in sRGB.
typedef struct LepidaSkin {
  vec3s position, normal, color;
} LepidaSkin;

// The axis of a tube is a Catmull-Rom spline through joints, whose w is the radius.
typedef struct LepidaTube {
  const vec4s *joints;
  int joint_count;
  bool is_straight; // between the joints
  vec3s side;       // the direction of a quarter turn; never along the axis
  float height;     // of the cross-section, relative to its width; 0 means 1
  float segments;   // the number of overlapping rings that it is made of; 0 for a smooth tube
  // Returns the colour. `along` is from 0 to 1, and `up` from -1 on the belly to 1 on the back.
  vec3s (*paint)(const struct LepidaTube *tube, float along, float up, vec3s position);
  const LepidaBodyStyle *style;
  uint32_t color; // without `paint`
} LepidaTube;

static inline vec3s lepida_rgb(uint32_t color) {
  return glms_vec3_divs((vec3s){{color >> 16 & 255, color >> 8 & 255, color & 255}}, 255);
}

// Adds a vertex. A zero normal is computed from the triangles.
void lepida_builder_vertex(LepidaModelBuilder *builder, LepidaSkin skin, vec2s uv);

// Joins the last `rows` times `columns` vertices. The front is towards row step x column step.
void lepida_builder_grid(LepidaModelBuilder *builder, int rows, int columns, bool is_closed);

// Returns a point of the tube. `around` is in turns from its back.
LepidaSkin lepida_tube_skin(const LepidaTube *tube, float along, float around);

// Adds a tube. Its ends are open, unless their radius is 0.
void lepida_builder_tube(LepidaModelBuilder *builder, const LepidaTube *tube, int spans, int sides);

// A strand that tapers to a point along a parabola: root + t direction + t^2 bend.
typedef struct LepidaHair {
  LepidaSkin root;
  vec3s direction, bend, tip_color;
  float radius;
  int spans;
} LepidaHair;

void lepida_builder_hair(LepidaModelBuilder *builder, const LepidaHair *hair);
