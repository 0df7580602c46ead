#include "assets/lod/lod_chain.h"

#include "assets/butterfly/model.h"
#include "assets/lod/lod_error.h"
#include "assets/mesh/primitives.h"
#include "assets/mesh/subdivide.h"
#include "base/kernel_math.h"

// Above MAX_TRIANGLES, triangles are smaller than the pixels of any screen.
enum { MAX_TRIANGLES = 1 << 18, MIN_TRIANGLES = 12 };

// The minimum geometric error of a level that drops seams, as a fraction of the mesh's diameter.
// With a tolerance of a quarter pixel, a level with smoothed hard edges is used up to 8 pixels
// across, and one with smeared UVs up to 4.
static const float MIN_RELATIVE_ERROR[LEPIDA_SIMPLIFY_MODE_COUNT] = {
    [LEPIDA_SIMPLIFY_KEEP_UV_SEAMS] = 1 / 32.0F,
    [LEPIDA_SIMPLIFY_KEEP_TOPOLOGY] = 1 / 16.0F,
    [LEPIDA_SIMPLIFY_SLOPPY] = 1 / 16.0F,
};
static const float AREA_NOISE = 0.01F; // sampling error of the silhouette area
static const float MAX_AREA_RATIO = 3; // a level whose silhouette area differs more is rejected

static LepidaPrimitive with_segments(const LepidaMesh *mesh, const int segments[2]) {
  LepidaPrimitive primitive = mesh->primitive;
  memcpy(primitive.segments, segments, sizeof primitive.segments);
  return primitive;
}

static LepidaLod grid_level(const LepidaMesh *mesh, const int segments[2]) {
  const LepidaPrimitive primitive = with_segments(mesh, segments);
  LepidaLod level = {.triangle_count = lepida_primitive_triangle_count(&primitive),
                     .segments = {segments[0], segments[1]}};
  lepida_primitive_measure(&primitive, &level.edge, &level.geometric_error);
  return level;
}

// Returns the next finer grid: 1.5 times the segments along each axis, except one along which the
// cells are already much shorter. That keeps cells nearly square, whatever the base grid.
static LepidaLod refine_grid(const LepidaMesh *mesh, const LepidaLod *level, int u_multiple) {
  float lengths[2];
  for (int axis = 0; axis < 2; axis++) {
    int thin[] = {1 << 12, 1 << 12};
    thin[axis] = level->segments[axis];
    lengths[axis] = grid_level(mesh, thin).edge;
  }
  int segments[2];
  for (int axis = 0; axis < 2; axis++) {
    const int count = level->segments[axis];
    segments[axis] = lengths[axis] > 0.6F * lengths[1 - axis] ? (3 * count + 1) / 2 : count;
  }
  segments[0] += segments[0] % u_multiple;
  // One face's rows meet another's columns, so a box with unequal counts would crack as it bends.
  if (mesh->primitive.kind == LEPIDA_PRIMITIVE_BOX) {
    segments[0] = segments[1] = LEPIDA_MAX(segments[0], segments[1] + segments[1] % u_multiple);
  }
  return grid_level(mesh, segments);
}

static void plan_grids(const LepidaMesh *mesh, const LepidaCreases *creases,
                       LepidaLodChain *chain) {
  // An even segment count puts vertices on the most common crease, at u = 0.5.
  const int u_multiple = creases->count > 0 ? 2 : 1;
  const LepidaLod base = grid_level(mesh, mesh->primitive.segments);
  // Begin with the coarsest grid at which the shape is still recognisable.
  const LepidaPrimitiveKind kind = mesh->primitive.kind;
  const bool is_round = kind == LEPIDA_PRIMITIVE_SPHERE || kind == LEPIDA_PRIMITIVE_TORUS;
  const int columns = kind == LEPIDA_PRIMITIVE_BOX ? 1 : u_multiple;
  LepidaLod level = grid_level(mesh, is_round ? (int[]){6, 3} : (int[]){columns, 1});
  chain->base = -1;
  for (int i = 1; i < LEPIDA_MAX_LODS && level.triangle_count <= MAX_TRIANGLES; i++) {
    if (chain->base < 0 && level.triangle_count >= base.triangle_count) {
      chain->base = chain->count;
      chain->levels[chain->count++] = base;
    }
    // Skip a level that has no shorter edges than the previous one.
    if (chain->count == 0 || level.edge < chain->levels[chain->count - 1].edge) {
      chain->levels[chain->count++] = level;
    }
    level = refine_grid(mesh, &level, u_multiple);
  }
  if (chain->base < 0) {
    chain->base = chain->count;
    chain->levels[chain->count++] = base;
  }
}

// A crease between grid lines splits each triangle that it crosses into three. It crosses two per
// row, and each earlier crease in the same column at most doubles that.
static size_t triangles_added_by_creases(const LepidaMesh *mesh, const int segments[2],
                                         const LepidaCreases *creases) {
  const size_t rows = (size_t)segments[1] * (mesh->primitive.kind == LEPIDA_PRIMITIVE_BOX ? 6 : 1);
  const float columns = (float)segments[0];
  size_t count = 0;
  for (int i = 0; i < creases->count; i++) {
    const float column = glm_clamp_zo(creases->u[i]) * columns;
    size_t crossed = fabsf(column - roundf(column)) > LEPIDA_CREASE_WIDTH / 2 * columns ? 2 : 0;
    for (int earlier = 0; earlier < i; earlier++) {
      crossed *= floorf(creases->u[earlier] * columns) == floorf(column) ? 2 : 1;
    }
    count += 2 * crossed * rows;
  }
  return count;
}

static LepidaMesh *replace(LepidaMesh *old, LepidaMesh *next) {
  lepida_release(old);
  return next;
}

// Returns the axis along which the creases between wings lie, or zero if they follow the UVs.
static vec4s wing_axis_of(const LepidaMesh *source, const LepidaCreases *creases) {
  return creases->between_wings ? source->wing_axes.u : glms_vec4_zero();
}

// This and the next two functions consume the reference to `mesh`, and return NULL if it is NULL.
static LepidaMesh *split_creases(LepidaMesh *mesh, const LepidaCreases *creases, vec4s wing_axis,
                                 LepidaError *error) {
  for (int i = 0; mesh && i < creases->count; i++) {
    const vec4s axis = creases->between_wings >> i & 1 ? wing_axis : glms_vec4_zero();
    mesh = replace(mesh, lepida_mesh_split_crease(mesh, axis, creases->u[i], error));
  }
  if (mesh && creases->count > 0) {
    mesh->crease_axis = wing_axis;
  }
  return mesh;
}

static LepidaMesh *simplify(LepidaMesh *mesh, const LepidaLod *level, const LepidaCreases *creases,
                            vec4s wing_axis, LepidaError *error) {
  const LepidaSimplifyMode mode = level->simplified.mode;
  const size_t target = level->simplified.target;
  mesh = mesh ? replace(mesh, lepida_mesh_simplify(mesh, creases, mode, target, error)) : NULL;
  const bool keeps_creases = mode != LEPIDA_SIMPLIFY_SLOPPY && glms_vec4_eq(wing_axis, 0);
  return keeps_creases ? mesh : split_creases(mesh, creases, wing_axis, error);
}

static LepidaMesh *rescale(LepidaMesh *mesh, LepidaBox bounds, float scale, LepidaError *error) {
  const mat4s transform = lepida_transform(glms_vec3_scale(lepida_box_center(bounds), 1 - scale),
                                           glms_vec3_zero(), glms_vec3_broadcast(scale));
  return mesh ? replace(mesh, lepida_mesh_transformed(mesh, transform, error)) : NULL;
}

static float longest_edge(const LepidaMesh *mesh) {
  float longest = 0;
  for (size_t t = 0; t < mesh->triangle_count; t++) {
    for (int i = 0; i < 3; i++) {
      longest = glm_max(longest, glms_vec3_distance2(lepida_mesh_corner(mesh, t, i)->position,
                                                     lepida_mesh_corner(mesh, t, i + 1)->position));
    }
  }
  return sqrtf(longest);
}

// The mesh that every simplified level is built from and measured against.
typedef struct Source {
  const LepidaMesh *mesh; // split at the creases
  const LepidaCreases *creases;
  vec4s wing_axis;
  LepidaBox bounds;
  float area;
} Source;

// Builds a level in order to measure it. A rejected level keeps its infinite geometric error.
static bool measure(const Source *source, size_t max_triangles, LepidaLod *level,
                    LepidaError *error) {
  LepidaMesh *mesh =
      simplify(lepida_retain(source->mesh), level, source->creases, source->wing_axis, error);
  if (!mesh) {
    return false;
  }
  // Simplification shrinks the silhouette, so a distant swarm would look thinner without rescaling.
  const float ratio = mesh->triangle_count <= max_triangles
                          ? source->area / lepida_mesh_silhouette_area(mesh, source->bounds)
                          : INFINITY;
  bool ok = true;
  if (ratio < MAX_AREA_RATIO && ratio > 1 / MAX_AREA_RATIO) {
    level->simplified.scale = fabsf(ratio - 1) > AREA_NOISE ? sqrtf(ratio) : 1;
    mesh = rescale(mesh, source->bounds, level->simplified.scale, error);
    const bool keeps_uv = level->simplified.mode <= LEPIDA_SIMPLIFY_KEEP_UV_SEAMS;
    ok = mesh && lepida_lod_error(source->mesh, mesh, keeps_uv, &level->geometric_error, error);
    level->triangle_count = ok ? mesh->triangle_count : 0;
    level->edge = ok ? longest_edge(mesh) : 0;
  }
  lepida_release(mesh);
  return ok;
}

// Tries each mode at half of `triangle_count`, and picks the level with the lowest geometric error.
// That error is infinite if every level was rejected.
static bool plan_half(const Source *source, size_t triangle_count, LepidaLod *best,
                      LepidaError *error) {
  *best = (LepidaLod){.geometric_error = INFINITY};
  for (LepidaSimplifyMode mode = 0; mode < LEPIDA_SIMPLIFY_MODE_COUNT; mode++) {
    const float min_error = MIN_RELATIVE_ERROR[mode] * 2 * lepida_box_radius(source->bounds);
    if (best->geometric_error <= min_error) {
      break;
    }
    LepidaLod level = {
        .geometric_error = INFINITY,
        .simplified = {.target = LEPIDA_MAX(triangle_count / 2, MIN_TRIANGLES), .mode = mode}};
    if (!measure(source, triangle_count * 3 / 4, &level, error)) {
      return false;
    }
    level.geometric_error = fmaxf(level.geometric_error, min_error);
    *best = level.geometric_error < best->geometric_error ? level : *best;
  }
  return true;
}

// Inserts coarser levels at the front of the chain.
static bool plan_simplifications(const Source *source, LepidaLodChain *chain, LepidaError *error) {
  while (chain->count < LEPIDA_MAX_LODS &&
         chain->levels[0].triangle_count * 3 / 4 >= MIN_TRIANGLES) {
    LepidaLod level;
    if (!plan_half(source, chain->levels[0].triangle_count, &level, error)) {
      return false;
    }
    if (isinf(level.geometric_error)) {
      break;
    }
    memmove(&chain->levels[1], chain->levels, (size_t)chain->count++ * sizeof level);
    chain->levels[0] = level;
    chain->base++;
  }
  return true;
}

static void plan_subdivisions(LepidaLodChain *chain) {
  LepidaLod level = chain->levels[0];
  while (chain->count < LEPIDA_MAX_LODS && 4 * level.triangle_count <= MAX_TRIANGLES) {
    level.triangle_count *= 4;
    level.edge /= 2;
    level.subdivisions++;
    chain->levels[chain->count++] = level;
  }
}

static bool plan_mesh(const LepidaMesh *mesh, const LepidaCreases *creases, bool with_lods,
                      LepidaLodChain *chain, LepidaError *error) {
  LepidaMesh *base =
      split_creases(lepida_retain(mesh), creases, wing_axis_of(mesh, creases), error);
  if (!base) {
    return false;
  }
  chain->levels[chain->count++] =
      (LepidaLod){.triangle_count = base->triangle_count, .edge = longest_edge(base)};
  base = with_lods ? replace(base, lepida_mesh_compact(base, error)) : base;
  bool ok = base;
  if (ok && with_lods) {
    const Source source = {base, creases, wing_axis_of(mesh, creases), mesh->bounds,
                           lepida_mesh_silhouette_area(base, mesh->bounds)};
    plan_subdivisions(chain);
    ok = plan_simplifications(&source, chain, error);
  }
  lepida_release(base);
  return ok;
}

// A butterfly's levels differ in which parts they have. Each is given the edge and the error that,
// by default, end its use at a certain wingspan on screen.
static bool plan_butterfly(const LepidaMesh *mesh, const LepidaCreases *creases, bool with_lods,
                           LepidaLodChain *chain, LepidaError *error) {
  static const float PIXELS[LEPIDA_BUTTERFLY_LEVELS + 1] = {40, 80, 170, 340, 680, 1360};
  const float span = lepida_transform_max_scale(mesh->primitive.transform);
  const int base = mesh->primitive.segments[0];
  if (with_lods && !lepida_lod_chain_plan(mesh->card, creases, true, chain, error)) {
    return false;
  }
  int cards = 0;
  for (bool is_enough = false; !is_enough && cards < LEPIDA_MIN(chain->count, 8); cards++) {
    LepidaLod *card = &chain->levels[cards];
    is_enough = card->edge <= 13 * span / PIXELS[0];
    card->edge = is_enough ? 10 * span / PIXELS[0] : card->edge;
    card->geometric_error = span / 4 / PIXELS[0];
  }
  chain->count = cards;
  for (int level = 1; level <= LEPIDA_BUTTERFLY_LEVELS; level++) {
    chain->base = level == base ? chain->count : chain->base;
    if (with_lods || level == base) {
      chain->levels[chain->count++] =
          (LepidaLod){lepida_butterfly_triangle_count(mesh, level), 10 * span / PIXELS[level],
                      span / 4 / PIXELS[level], .model_level = level};
    }
  }
  LepidaMesh *split = lepida_lod_base_mesh(mesh, creases, error);
  chain->levels[chain->base].triangle_count = split ? split->triangle_count : 0;
  lepida_release(split);
  return split != NULL;
}

bool lepida_lod_chain_plan(const LepidaMesh *mesh, const LepidaCreases *creases, bool with_lods,
                           LepidaLodChain *chain, LepidaError *error) {
  *chain = (LepidaLodChain){0};
  if (mesh->primitive.kind == LEPIDA_PRIMITIVE_NONE) {
    return plan_mesh(mesh, creases, with_lods, chain, error);
  }
  if (mesh->primitive.kind == LEPIDA_PRIMITIVE_BUTTERFLY) {
    return plan_butterfly(mesh, creases, with_lods, chain, error);
  }
  if (with_lods) {
    plan_grids(mesh, creases, chain);
  } else {
    chain->levels[chain->count++] = grid_level(mesh, mesh->primitive.segments);
  }
  for (int i = 0; i < chain->count; i++) {
    chain->levels[i].triangle_count +=
        triangles_added_by_creases(mesh, chain->levels[i].segments, creases);
  }
  return true;
}

LepidaMesh *lepida_lod_build(const LepidaMesh *mesh, const LepidaLod *level,
                             const LepidaCreases *creases, LepidaError *error) {
  if (level->model_level > 0) {
    // No wing of the model crosses the middle, so only the base mesh, which others read, is split.
    return level->model_level == mesh->primitive.segments[0]
               ? lepida_lod_base_mesh(mesh, creases, error)
               : lepida_butterfly_level(mesh, level->model_level, error);
  }
  mesh = mesh->card ? mesh->card : mesh;
  const LepidaPrimitive grid = with_segments(mesh, level->segments);
  const bool is_new_grid = memcmp(level->segments, mesh->primitive.segments, sizeof grid.segments);
  LepidaMesh *built = is_new_grid ? lepida_primitive_generate(&grid, error) : lepida_retain(mesh);
  const vec4s wing_axis = wing_axis_of(mesh, creases);
  built = split_creases(built, creases, wing_axis, error);
  if (level->simplified.target > 0) {
    built = simplify(built, level, creases, wing_axis, error);
    built = rescale(built, mesh->bounds, level->simplified.scale, error);
  }
  for (int i = 0; built && i < level->subdivisions; i++) {
    built = replace(built, lepida_mesh_subdivide(built, error));
  }
  if (built && creases->count > 0) {
    built->crease_axis = wing_axis;
  }
  return built;
}

LepidaMesh *lepida_lod_base_mesh(const LepidaMesh *mesh, const LepidaCreases *creases,
                                 LepidaError *error) {
  return split_creases(lepida_retain(mesh), creases, wing_axis_of(mesh, creases), error);
}
