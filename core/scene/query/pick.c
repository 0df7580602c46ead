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
  const LepidaSwarm *swarm;
  LepidaRenderable renderable; // of the first mesh
  const LepidaMesh *meshes[LEPIDA_MAX_ASSET_CHOICES];
  float radius; // of the largest mesh, with its deformation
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

static bool describe(Picker *picker, LepidaError *error) {
  const LepidaSwarm *swarm = picker->swarm;
  const LepidaNodeEntry *entry =
      lepida_node_list_entry(&swarm->scene->nodes, &swarm->record, error);
  LepidaRenderable *renderable = &picker->renderable;
  const size_t mesh_count = lepida_value_asset_count(&swarm->record.values[LEPIDA_OBJECT_MESH]);
  size_t variant = mesh_count;
  picker->radius = 0;
  do {
    variant--;
    if (!entry || !lepida_renderable_of_variant(swarm->scene, entry, variant, renderable, error)) {
      return false;
    }
    picker->meshes[variant] = renderable->mesh;
    picker->radius = fmaxf(picker->radius, renderable->cpu_radius);
  } while (variant > 0);
  picker->deformer_count = 0;
  for (int slot = 0; slot < renderable->stack.count; slot++) {
    if (renderable->stack.definitions[slot]->cpu) {
      Deformer *deformer = &picker->deformers[picker->deformer_count++];
      deformer->cpu = renderable->stack.definitions[slot]->cpu;
      deformer->sources = lepida_effect_sources(swarm, renderable->stack.effects[slot]);
      lepida_renderable_inputs(renderable, slot, &deformer->defaults);
      deformer->inputs = deformer->defaults;
    }
  }
  for (size_t i = 0; has_own_growth(picker) && i < mesh_count; i++) {
    const LepidaMesh *mesh = picker->meshes[i];
    const float radius = mesh->radius + max_growth(picker->deformers, mesh);
    picker->radius = i == 0 ? radius : fmaxf(picker->radius, radius);
  }
  return true;
}

static LepidaMesh *refine(const LepidaMesh *mesh, const LepidaCreases *creases,
                          LepidaError *error) {
  if (mesh->primitive.kind == LEPIDA_PRIMITIVE_NONE) { // planning would simplify it in vain
    LepidaLod level = {.triangle_count = mesh->triangle_count};
    while ((level.triangle_count *= 4) <= MAX_REFINED_TRIANGLES) {
      level.subdivisions++;
    }
    return lepida_lod_build(mesh, &level, creases, error);
  }
  LepidaLodChain chain;
  if (!lepida_lod_chain_plan(mesh, creases, true, &chain, error)) {
    return NULL;
  }
  int level = mesh->card ? 0 : chain.base; // a butterfly's finer levels add little but fur
  while (level + 1 < chain.count &&
         chain.levels[level + 1].triangle_count <= MAX_REFINED_TRIANGLES) {
    level++;
  }
  return lepida_lod_build(mesh, &chain.levels[level], creases, error);
}

static const LepidaMesh *mesh_of_row(const Picker *picker, size_t row, LepidaError *error) {
  const LepidaSwarm *swarm = picker->swarm;
  const size_t variant =
      lepida_swarm_pick(swarm, row, &swarm->record.values[LEPIDA_OBJECT_MESH], LEPIDA_STREAM_MESH);
  const LepidaMesh *source = picker->meshes[variant];
  const LepidaCreases creases = lepida_stack_creases(&picker->renderable.stack);
  const bool is_refined =
      picker->deformer_count > 0 && picker->renderable.detail != LEPIDA_DETAIL_FULL;
  LepidaPickMesh *cached = &picker->cache->meshes[variant];
  if (!cached->mesh || cached->source_serial != source->resource.serial ||
      cached->is_refined != is_refined || !lepida_creases_equal(&cached->creases, &creases)) {
    lepida_release(cached->mesh);
    *cached =
        (LepidaPickMesh){source->resource.serial, creases, is_refined,
                         (is_refined ? refine : lepida_lod_base_mesh)(source, &creases, error)};
  }
  return cached->mesh;
}

// Returns the transform from a row's mesh to ray space, and gets the alpha of its colour.
static mat4s pose_row(const Picker *picker, size_t row, float *alpha) {
  const LepidaSwarm *swarm = picker->swarm;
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
    lepida_effect_read_row(&deformer->sources, &deformer->defaults, row, &deformer->inputs);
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

// Deforms a vertex when it is first needed. Until then its X is NaN.
static vec3s position_of(const Picker *picker, const Particle *particle, uint32_t index) {
  vec3s *position = &picker->cache->positions[index];
  if (isnan(position->x)) {
    LepidaVertex vertex = particle->mesh->vertices[index];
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
                        lepida_record_flag(picker->renderable.material, LEPIDA_MATERIAL_TWO_SIDED);
  const double total = areas[0] + areas[1] + areas[2];
  const double distance = (areas[0] * a.z + areas[1] * b.z + areas[2] * c.z) / total;
  LepidaVertex point = {.part = particle->mesh->vertices[indices[0]].part};
  for (int i = 0; i < 3; i++) {
    const LepidaVertex *corner = &particle->mesh->vertices[indices[i]];
    point.uv = glms_vec2_muladds(corner->uv, (float)(areas[i] / total), point.uv);
    point.color[3] += corner->color[3] * (float)(areas[i] / total);
  }
  if (is_drawn && distance >= 0 && distance < picker->match.distance &&
      lepida_pick_alpha_passes(&particle->alpha, &point)) {
    picker->match = (LepidaMatch){picker->swarm->columns.id[particle->row], distance};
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
  Particle particle = {row, mesh_of_row(picker, row, error)};
  const LepidaMesh *mesh = particle.mesh;
  if (!mesh || !LEPIDA_RESERVE(picker->cache->positions, mesh->vertex_count, error)) {
    return false;
  }
  float alpha;
  particle.transform = pose_row(picker, row, &alpha);
  const float growth = read_inputs(picker, mesh, row);
  const float scale = MARGIN * lepida_transform_max_scale(particle.transform);
  const vec3s origin = glms_vec3(particle.transform.col[3]);
  particle.inner_radius = sqrtf(origin.x * origin.x + origin.y * origin.y) / scale - growth;
  if (particle.inner_radius <= mesh->radius &&
      origin.z - scale * (mesh->radius + growth) < picker->match.distance) {
    particle.alpha = lepida_pick_alpha(&picker->renderable, row, alpha);
    test_triangles(picker, &particle);
  }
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
                 LepidaWorkers *workers, LepidaMatch *match, LepidaError *error) {
  Picker picker; // too large to clear
  picker.swarm = swarm;
  picker.match = (LepidaMatch){0, INFINITY};
  if (!describe(&picker, error)) {
    return false;
  }
  picker.viewer = lepida_swarm_viewer(swarm, camera);
  picker.to_ray = glms_mat4_mul(world_to_ray(ray), picker.renderable.transform);
  const float radius =
      MARGIN * picker.radius * lepida_transform_max_scale(picker.renderable.transform);
  LepidaQueryCache *cache = picker.cache = lepida_swarm_search(
      swarm, (LepidaSearch){LEPIDA_SEARCH_RAY, picker.to_ray, radius}, workers, error);
  if (!cache) {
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
