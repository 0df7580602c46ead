// All tests are in ray space, in which the ray is the +Z axis. A triangle is hit if it covers the
// origin of XY, which leaves no cracks: Woop et al., "Watertight Ray/Triangle Intersection", 2013.
#include "scene/query/pick.h"

#include "particles/appearance/effect_sources.h"
#include "particles/state/row_sampling.h"
#include "scene/query/pick_alpha.h"

#include <stdlib.h>

// With LOD, a deformed mesh is drawn as finely as the view needs. Picking has no view, and refines
// it up to this many triangles.
enum { MAX_REFINED_TRIANGLES = 600 };

// Bounds are widened by this factor: for rounding, and as a refined primitive is a little rounder.
static const float MARGIN = 1.01F;

// An effect that has a CPU version.
typedef struct Deformer {
  const LepidaCpuEffect *cpu;
  LepidaEffectSources sources;
  LepidaEffectInputs defaults, inputs; // the latter are those of the particle being tested
} Deformer;

typedef struct Picker {
  const LepidaSwarm *swarm;                            // NULL for an object, which has one row
  LepidaDeformedMesh meshes[LEPIDA_MAX_ASSET_CHOICES]; // their levels are set only for the driver
  const LepidaRenderable *renderable;                  // of the first mesh
  float radius;                                        // of the largest mesh, with its deformation
  LepidaDeformer *driver; // NULL unless it runs the effects, instead of the next two
  int deformer_count;
  Deformer deformers[LEPIDA_MAX_EFFECTS];
  LepidaViewer viewer;
  mat4s to_ray; // from the swarm's space
  LepidaQueryCache *cache;
  LepidaMatch match;
} Picker;

// Returns the most that one effect adds to a vertex's distance from the origin, in any particle.
static float max_growth(const Deformer *deformer, const LepidaMesh *mesh) {
  LepidaEffectInputs inputs = deformer->defaults;
  for (int i = 0; i < LEPIDA_MAX_EFFECT_CUSTOM; i++) {
    inputs.custom[i][0] = INFINITY; // the growth rises with each
  }
  return (float)deformer->cpu->growth(&inputs, mesh);
}

static bool has_own_growth(const Picker *picker) {
  return picker->deformer_count == 1 && picker->deformers[0].cpu->growth;
}

static bool plan_level(const LepidaMesh *mesh, const LepidaCreases *creases, bool is_refined,
                       LepidaLod *result, LepidaError *error) {
  // Planning would simplify such a mesh in vain.
  if (is_refined && mesh->primitive.kind == LEPIDA_PRIMITIVE_NONE) {
    *result = (LepidaLod){.triangle_count = mesh->triangle_count};
    while (4 * result->triangle_count <= MAX_REFINED_TRIANGLES) {
      result->triangle_count *= 4;
      result->subdivisions++;
    }
    return true;
  }
  LepidaLodChain chain;
  if (!lepida_lod_chain_plan(mesh, creases, is_refined, &chain, error)) {
    return false;
  }
  int level = mesh->card ? 0 : chain.base; // a butterfly's finer levels add little but fur
  while (level + 1 < chain.count &&
         chain.levels[level + 1].triangle_count <= MAX_REFINED_TRIANGLES) {
    level++;
  }
  *result = chain.levels[level];
  return true;
}

static const LepidaPickMesh *find_mesh(const Picker *picker, size_t variant, LepidaError *error) {
  const LepidaMesh *source = picker->meshes[variant].renderable.mesh;
  const LepidaCreases creases = lepida_stack_creases(&picker->renderable->stack);
  const bool is_refined = (picker->driver || picker->deformer_count > 0) &&
                          picker->renderable->detail != LEPIDA_DETAIL_FULL;
  LepidaPickMesh *cached = &picker->cache->meshes[variant];
  if (!cached->mesh || cached->source_serial != source->resource.serial ||
      cached->is_refined != is_refined || !lepida_creases_equal(&cached->creases, &creases)) {
    lepida_release(cached->mesh);
    *cached = (LepidaPickMesh){source->resource.serial, creases, is_refined};
    if (plan_level(source, &creases, is_refined, &cached->level, error)) {
      cached->mesh = lepida_lod_build(source, &cached->level, &creases, error);
    }
  }
  return cached->mesh ? cached : NULL;
}

static bool needs_driver(const LepidaEffectStack *stack) {
  bool needs = false;
  for (int slot = 0; slot < stack->count; slot++) {
    const LepidaDefinition *definition = stack->definitions[slot];
    needs |= definition->hooks[LEPIDA_HOOK_VERTEX].glsl && !definition->cpu;
  }
  return needs;
}

static void find_deformers(Picker *picker) {
  const LepidaRenderable *renderable = picker->renderable;
  picker->deformer_count = 0;
  for (int slot = 0; !picker->driver && slot < renderable->stack.count; slot++) {
    if (renderable->stack.definitions[slot]->cpu) {
      Deformer *deformer = &picker->deformers[picker->deformer_count++];
      deformer->cpu = renderable->stack.definitions[slot]->cpu;
      deformer->sources = lepida_effect_sources(picker->swarm, renderable->stack.effects[slot]);
      lepida_renderable_inputs(renderable, slot, &deformer->defaults);
      deformer->inputs = deformer->defaults;
    }
  }
}

// Grows the picker's radius to hold one of the meshes.
static bool include_mesh(Picker *picker, size_t variant, LepidaError *error) {
  LepidaDeformedMesh *mesh = &picker->meshes[variant];
  const LepidaRenderable *renderable = &mesh->renderable;
  if (picker->driver) {
    const LepidaPickMesh *tested = find_mesh(picker, variant, error);
    if (!tested) {
      return false;
    }
    mesh->level = tested->level;
    if (!picker->driver->prepare(picker->driver, mesh, error)) {
      return false;
    }
  }
  float radius = picker->driver || renderable->is_bounded ? renderable->radius : (float)LEPIDA_HUGE;
  if (has_own_growth(picker)) {
    radius = renderable->mesh->radius + max_growth(picker->deformers, renderable->mesh);
  }
  picker->radius = fmaxf(picker->radius, radius);
  return true;
}

static bool describe(Picker *picker, const LepidaScene *scene, const LepidaRecord *node,
                     LepidaDeformer *driver, LepidaError *error) {
  const LepidaNodeEntry *entry = lepida_node_list_entry(&scene->nodes, node, error);
  const size_t mesh_count = lepida_value_asset_count(&node->values[LEPIDA_OBJECT_MESH]);
  size_t variant = mesh_count;
  do {
    variant--;
    picker->meshes[variant].scene = scene;
    if (!entry || !lepida_renderable_of_variant(scene, entry, variant,
                                                &picker->meshes[variant].renderable, error)) {
      return false;
    }
  } while (variant > 0);
  picker->renderable = &picker->meshes[0].renderable;
  picker->driver = needs_driver(&picker->renderable->stack) ? driver : NULL;
  find_deformers(picker);
  picker->radius = 0;
  bool ok = true;
  for (size_t i = 0; ok && i < mesh_count; i++) {
    ok = include_mesh(picker, i, error);
  }
  return ok;
}

// Returns the transform from a row's mesh to ray space, and gets the alpha of its colour.
static mat4s pose_row(const Picker *picker, size_t row, float *alpha) {
  const LepidaSwarm *swarm = picker->swarm;
  if (!swarm) {
    *alpha = 1;
    return picker->to_ray;
  }
  const LepidaBlock block = {.first = row, .count = 1};
  LepidaPoses poses;
  lepida_pose_positions(swarm, block, LEPIDA_SIMD_SCALAR, &poses);
  lepida_pose_appearance(swarm, block, &picker->viewer, LEPIDA_SIMD_SCALAR, &poses);
  lepida_pose_stretch_offset(swarm, block, LEPIDA_SIMD_SCALAR, &poses);
  const vec3s axis = lepida_pose_vec3(poses.rotation, 0);
  const vec3s scale =
      lepida_swarm_has_scales(swarm) ? lepida_pose_vec3(poses.scale, 0) : glms_vec3_one();
  const LepidaTrs trs = {lepida_pose_vec3(poses.position, 0),
                         {{axis.x, axis.y, axis.z, poses.rotation[3][0]}},
                         glms_vec3_scale(scale, poses.size[0])};
  *alpha = poses.color[3][0];
  return glms_mat4_mul(picker->to_ray, lepida_trs_matrix(trs));
}

// Reads a row's inputs, and returns the most that they add to a vertex's distance from the origin.
static float read_inputs(Picker *picker, const LepidaMesh *mesh, size_t row) {
  double growth = 0;
  for (int i = 0; i < picker->deformer_count; i++) {
    Deformer *deformer = &picker->deformers[i];
    if (picker->swarm) {
      lepida_effect_read_row(&deformer->sources, &deformer->defaults, row, &deformer->inputs);
    }
    const LepidaCpuEffect *cpu = deformer->cpu;
    growth += (has_own_growth(picker) ? cpu->growth : cpu->reach)(&deformer->inputs, mesh);
  }
  return (float)growth;
}

// The particle that is being tested.
typedef struct Particle {
  size_t row;
  const LepidaMesh *mesh;
  mat4s transform;    // to ray space
  float inner_radius; // the ray passes outside any triangle that is within this at rest
  LepidaPickAlpha alpha;
} Particle;

// Returns a vertex with what the driver has made of it, if that runs the effects.
static LepidaVertex vertex_of(const Picker *picker, const Particle *particle, uint32_t index) {
  LepidaVertex vertex = particle->mesh->vertices[index];
  if (picker->driver) {
    const LepidaDeformedVertex *deformed = &picker->cache->deformed[index];
    vertex.position = deformed->position;
    vertex.uv = deformed->uv;
    vertex.color[3] = deformed->alpha;
  }
  return vertex;
}

// Deforms a vertex when it is first needed. Until then its X is NaN.
static vec3s position_of(const Picker *picker, const Particle *particle, uint32_t index) {
  vec3s *position = &picker->cache->positions[index];
  if (isnan(position->x)) {
    LepidaVertex vertex = vertex_of(picker, particle, index);
    for (int i = 0; i < picker->deformer_count; i++) {
      picker->deformers[i].cpu->deform(&picker->deformers[i].inputs, &vertex);
    }
    *position = lepida_transform_point(particle->transform, vertex.position);
  }
  return *position;
}

// Returns twice the signed area of the triangle between the origin and an edge.
static double edge_area(vec3s from, vec3s to) {
  return (double)from.x * to.y - (double)from.y * to.x;
}

static void test_triangle(Picker *picker, const Particle *particle, const uint32_t indices[3]) {
  const vec3s a = position_of(picker, particle, indices[0]);
  const vec3s b = position_of(picker, particle, indices[1]);
  const vec3s c = position_of(picker, particle, indices[2]);
  const double areas[] = {edge_area(b, c), edge_area(c, a), edge_area(a, b)};
  const bool is_positive = (areas[0] > 0) | (areas[1] > 0) | (areas[2] > 0);
  const bool is_negative = (areas[0] < 0) | (areas[1] < 0) | (areas[2] < 0);
  if (is_positive == is_negative) {
    return;
  }
  // The ray looks along +Z, so a front face is clockwise.
  const bool is_drawn = is_positive == lepida_transform_mirrors(picker->to_ray) ||
                        lepida_record_flag(picker->renderable->material, LEPIDA_MATERIAL_TWO_SIDED);
  const double total = areas[0] + areas[1] + areas[2];
  const double distance = (areas[0] * a.z + areas[1] * b.z + areas[2] * c.z) / total;
  LepidaVertex point = {.part = particle->mesh->vertices[indices[0]].part};
  for (int i = 0; i < 3; i++) {
    const LepidaVertex corner = vertex_of(picker, particle, indices[i]);
    point.uv = glms_vec2_muladds(corner.uv, (float)(areas[i] / total), point.uv);
    point.color[3] += corner.color[3] * (float)(areas[i] / total);
  }
  if (is_drawn && distance >= 0 && distance < picker->match.distance &&
      lepida_pick_alpha_passes(&particle->alpha, &point)) {
    picker->match =
        (LepidaMatch){picker->swarm ? picker->swarm->columns.id[particle->row] : 1, distance};
  }
}

static void test_triangles(Picker *picker, const Particle *particle) {
  const LepidaMesh *mesh = particle->mesh;
  const float inner = particle->inner_radius * fabsf(particle->inner_radius);
  for (size_t i = 0; i < mesh->vertex_count; i++) {
    picker->cache->positions[i].x = NAN;
  }
  for (const uint32_t *at = mesh->indices; at < mesh->indices + 3 * mesh->triangle_count; at += 3) {
    if (glms_vec3_norm2(mesh->vertices[at[0]].position) >= inner ||
        glms_vec3_norm2(mesh->vertices[at[1]].position) >= inner ||
        glms_vec3_norm2(mesh->vertices[at[2]].position) >= inner) {
      test_triangle(picker, particle, at);
    }
  }
}

static bool test_row(Picker *picker, size_t row, LepidaError *error) {
  const LepidaValue *meshes = &picker->renderable->node->values[LEPIDA_OBJECT_MESH];
  const size_t variant = lepida_swarm_pick(picker->swarm, row, meshes, LEPIDA_STREAM_MESH);
  const LepidaPickMesh *tested = find_mesh(picker, variant, error);
  LepidaQueryCache *cache = picker->cache;
  if (!tested || !LEPIDA_RESERVE(cache->positions, tested->mesh->vertex_count, error)) {
    return false;
  }
  const LepidaMesh *mesh = tested->mesh;
  float alpha;
  Particle particle = {row, mesh, pose_row(picker, row, &alpha)};
  const float growth = picker->driver ? picker->meshes[variant].renderable.radius - mesh->radius
                                      : read_inputs(picker, mesh, row);
  const float scale = MARGIN * lepida_transform_max_scale(particle.transform);
  const vec3s origin = glms_vec3(particle.transform.col[3]);
  particle.inner_radius = sqrtf(origin.x * origin.x + origin.y * origin.y) / scale - growth;
  const bool may_hit = particle.inner_radius <= mesh->radius &&
                       origin.z - scale * (mesh->radius + growth) < picker->match.distance;
  if (!may_hit) {
    return true;
  }
  if (picker->driver) {
    particle.inner_radius = 0; // a measured radius does not say how far each vertex moves
    if (!LEPIDA_RESERVE(cache->deformed, mesh->vertex_count, error) ||
        !picker->driver->deform(picker->driver, &picker->meshes[variant], row, cache->deformed,
                                error)) {
      return false;
    }
  }
  particle.alpha = lepida_pick_alpha(picker->renderable, row, alpha);
  test_triangles(picker, &particle);
  return true;
}

static int compare_candidates(const void *a, const void *b) {
  const LepidaCandidate *first = a;
  const LepidaCandidate *second = b;
  if (first->distance != second->distance) {
    return first->distance < second->distance ? -1 : 1;
  }
  return first->row < second->row ? -1 : 1;
}

static mat4s world_to_ray(LepidaRay ray) {
  const vec3s x = lepida_perpendicular(ray.direction);
  const vec3s y = glms_vec3_cross(ray.direction, x);
  mat4s matrix = glms_mat4_transpose(
      (mat4s){.col = {glms_vec4(x, 0), glms_vec4(y, 0), glms_vec4(ray.direction, 0)}});
  matrix.col[3] = glms_vec4(lepida_transform_vector(matrix, glms_vec3_negate(ray.origin)), 1);
  return matrix;
}

bool lepida_pick(LepidaSwarm *swarm, LepidaRay ray, const LepidaCameraState *camera,
                 LepidaDeformer *deformer, LepidaWorkers *workers, LepidaMatch *match,
                 LepidaError *error) {
  Picker picker; // too large to clear
  picker.swarm = swarm;
  picker.match = (LepidaMatch){0, INFINITY};
  LepidaQueryCache *cache = picker.cache = lepida_swarm_query_cache(swarm, error);
  if (!cache || !describe(&picker, swarm->scene, &swarm->record, deformer, error)) {
    return false;
  }
  picker.viewer = lepida_swarm_viewer(swarm, camera);
  picker.to_ray = glms_mat4_mul(world_to_ray(ray), picker.renderable->transform);
  const float radius =
      MARGIN * picker.radius * lepida_transform_max_scale(picker.renderable->transform);
  if (!lepida_swarm_search(swarm, (LepidaSearch){LEPIDA_SEARCH_RAY, picker.to_ray, radius}, workers,
                           error)) {
    return false;
  }
  if (cache->count > 1) {
    qsort(cache->candidates, cache->count, sizeof *cache->candidates, compare_candidates);
  }
  for (size_t i = 0; i < cache->count && cache->candidates[i].distance < picker.match.distance;
       i++) {
    if (!test_row(&picker, cache->candidates[i].row, error)) {
      return false;
    }
  }
  *match = picker.match;
  return true;
}

bool lepida_pick_object(const LepidaScene *scene, const LepidaRecord *object, LepidaRay ray,
                        LepidaDeformer *deformer, LepidaMatch *match, LepidaError *error) {
  Picker picker; // too large to clear
  picker.swarm = NULL;
  picker.match = (LepidaMatch){0, INFINITY};
  picker.cache = lepida_query_cache_new(error);
  bool ok = picker.cache && describe(&picker, scene, object, deformer, error);
  if (ok) {
    picker.to_ray = glms_mat4_mul(world_to_ray(ray), picker.renderable->transform);
    ok = test_row(&picker, 0, error);
  }
  lepida_release(picker.cache);
  *match = picker.match;
  return ok;
}
