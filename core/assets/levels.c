#include "assets/levels.h"

#include "assets/crease.h"
#include "assets/primitives.h"
#include "assets/subdivide.h"
#include "base/kernel_math.h"

// Refinement stops here. Finer than this, triangles are smaller than the pixels of any screen.
enum { MOST_TRIANGLES = 1 << 18 };

static LepidaPrimitive with_segments(const LepidaMesh *mesh, const int segments[2]) {
  LepidaPrimitive primitive = mesh->primitive;
  memcpy(primitive.segments, segments, sizeof primitive.segments);
  return primitive;
}

static LepidaLevel describe_grid(const LepidaMesh *mesh, const int segments[2]) {
  const LepidaPrimitive primitive = with_segments(mesh, segments);
  LepidaLevel level = {.triangle_count = lepida_primitive_triangle_count(&primitive),
                       .segments = {segments[0], segments[1]}};
  lepida_primitive_measure(&primitive, &level.edge, &level.deviation);
  return level;
}

// The next grid has half as many cells again along each axis whose cells are the longer, which
// keeps cells near square whatever grid the mesh was given with.
static LepidaLevel refine_grid(const LepidaMesh *mesh, const LepidaLevel *level, int u_multiple) {
  float lengths[2];
  for (int axis = 0; axis < 2; axis++) {
    int thin[] = {1 << 12, 1 << 12};
    thin[axis] = level->segments[axis];
    lengths[axis] = describe_grid(mesh, thin).edge;
  }
  int segments[2];
  for (int axis = 0; axis < 2; axis++) {
    const int count = level->segments[axis];
    segments[axis] = lengths[axis] > 0.6F * lengths[1 - axis] ? (3 * count + 1) / 2 : count;
  }
  segments[0] += segments[0] % u_multiple;
  return describe_grid(mesh, segments);
}

static void plan_grids(const LepidaMesh *mesh, const LepidaCreases *creases, LepidaLevels *plan) {
  // An even grid already has vertices along the usual crease, down the middle.
  const int u_multiple = creases->count > 0 ? 2 : 1;
  const LepidaLevel given = describe_grid(mesh, mesh->primitive.segments);
  int fewest[2];
  lepida_primitive_fewest_segments(mesh->primitive.kind, fewest);
  fewest[0] += fewest[0] % u_multiple;
  plan->given = -1;
  LepidaLevel level = describe_grid(mesh, fewest);
  for (int i = 1; i < LEPIDA_MAX_LEVELS && level.triangle_count <= MOST_TRIANGLES; i++) {
    if (plan->given < 0 && level.triangle_count >= given.triangle_count) {
      plan->given = plan->count;
      plan->levels[plan->count++] = given;
    }
    // A rung must be finer than the one below it to be of any use.
    if (plan->count == 0 || level.edge < plan->levels[plan->count - 1].edge) {
      plan->levels[plan->count++] = level;
    }
    level = refine_grid(mesh, &level, u_multiple);
  }
  if (plan->given < 0) {
    plan->given = plan->count;
    plan->levels[plan->count++] = given;
  }
}

static void plan_subdivisions(const LepidaMesh *mesh, LepidaLevels *plan) {
  LepidaLevel level = {.triangle_count = mesh->triangle_count,
                       .edge = lepida_mesh_longest_edge(mesh)};
  do {
    plan->levels[plan->count++] = level;
    level.triangle_count *= 4;
    level.edge /= 2;
    level.subdivisions++;
  } while (level.triangle_count <= MOST_TRIANGLES);
}

LepidaLevels lepida_levels_plan(const LepidaMesh *mesh, const LepidaCreases *creases) {
  LepidaLevels plan = {0};
  if (mesh->primitive.kind == LEPIDA_PRIMITIVE_NONE) {
    plan_subdivisions(mesh, &plan);
  } else {
    plan_grids(mesh, creases, &plan);
  }
  return plan;
}

static LepidaMesh *replace(LepidaMesh *old, LepidaMesh *next) {
  lepida_release(old);
  return next;
}

LepidaMesh *lepida_level_build(const LepidaMesh *mesh, const LepidaLevel *level,
                               const LepidaCreases *creases, LepidaError *error) {
  const LepidaPrimitive grid = with_segments(mesh, level->segments);
  const bool is_new_grid = memcmp(level->segments, mesh->primitive.segments, sizeof grid.segments);
  LepidaMesh *built = is_new_grid ? lepida_primitive_generate(&grid, error) : lepida_retain(mesh);
  for (int i = 0; built && i < creases->count; i++) {
    built = replace(built, lepida_mesh_cut(built, creases->u[i], error));
  }
  for (int i = 0; built && i < level->subdivisions; i++) {
    built = replace(built, lepida_mesh_subdivide(built, error));
  }
  return built;
}
