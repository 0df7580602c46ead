// This is the linear BVH of Lauterbach et al., "Fast BVH Construction on GPUs", 2009: triangles are
// sorted by Morton code, and each node is split at the highest bit in which their codes differ.
// Nodes have four children, as in Dammertz et al., "Shallow Bounding Volume Hierarchies for Fast
// SIMD Ray Tracing of Incoherent Rays", 2008.
#include "particles/collision/mesh_bvh.h"

#include <stdlib.h>

// Each level of the tree uses up at least one of a sort key's 64 bits.
enum { BITS_PER_AXIS = 10, WIDTH = LEPIDA_BVH_WIDTH, MAX_DEPTH = 64 };

static uint64_t morton_code(const LepidaMesh *mesh, size_t triangle) {
  const float extent =
      fmaxf(glms_vec3_max(glms_vec3_sub(mesh->bounds.max, mesh->bounds.min)), 1e-18F);
  vec3s sum = glms_vec3_scale(mesh->bounds.min, -3);
  for (int i = 0; i < 3; i++) {
    sum = glms_vec3_add(sum, mesh->vertices[mesh->indices[3 * triangle + i]].position);
  }
  uint64_t code = 0;
  for (int axis = 0; axis < 3; axis++) {
    const int cell = (int)(glm_clamp_zo(sum.raw[axis] / (3 * extent)) * ((1 << BITS_PER_AXIS) - 1));
    for (int bit = 0; bit < BITS_PER_AXIS; bit++) {
      code |= (uint64_t)(cell >> bit & 1) << (3 * bit + axis);
    }
  }
  return code;
}

static int compare_codes(const void *a, const void *b) {
  const uint64_t first = *(const uint64_t *)a;
  const uint64_t second = *(const uint64_t *)b;
  return (first > second) - (first < second);
}

// Returns the index of the first key that has the highest bit in which the keys differ.
static uint32_t find_split(const uint64_t *keys, uint32_t count) {
  const int bit = 63 - __builtin_clzll(keys[0] ^ keys[count - 1]);
  uint32_t split = 1;
  while (!(keys[split] >> bit & 1)) {
    split++;
  }
  return split;
}

// The keys are sorted, and each is a Morton code << 32 | a triangle's index. Returns the node.
static int32_t build_node(LepidaMeshBvh *bvh, const uint64_t *keys, uint32_t count) {
  const int32_t index = (int32_t)bvh->node_count++;
  LepidaBvhNode *node = &bvh->nodes[index];
  *node = (LepidaBvhNode){.count = 1};
  uint32_t starts[WIDTH + 1] = {0, count};
  for (; (uint32_t)node->count < LEPIDA_MIN(count, WIDTH); node->count++) {
    uint32_t *largest = starts;
    for (int i = 1; i < node->count; i++) {
      largest = starts[i + 1] - starts[i] > largest[1] - largest[0] ? &starts[i] : largest;
    }
    memmove(largest + 2, largest + 1, (size_t)(&starts[node->count] - largest) * sizeof *starts);
    largest[1] = largest[0] + find_split(&keys[largest[0]], largest[2] - largest[0]);
  }
  for (int i = 0; i < node->count; i++) {
    const uint32_t size = starts[i + 1] - starts[i];
    node->children[i] =
        size > 1 ? build_node(bvh, &keys[starts[i]], size) : ~(int32_t)(uint32_t)keys[starts[i]];
  }
  return index;
}

bool lepida_mesh_bvh_build(LepidaMeshBvh *bvh, LepidaMesh *mesh, LepidaError *error) {
  if (bvh->mesh == mesh) {
    return true;
  }
  lepida_mesh_bvh_free(bvh);
  // There are most nodes if all the triangles are in pairs, under nodes that are full.
  const size_t max_nodes = 2 * mesh->triangle_count / 3 + 1;
  uint64_t *keys = NULL;
  if (!LEPIDA_RESERVE(bvh->nodes, max_nodes, error) ||
      !LEPIDA_RESERVE(bvh->moving.vertices[0], mesh->vertex_count, error) ||
      !LEPIDA_RESERVE(bvh->moving.vertices[1], mesh->vertex_count, error) ||
      !LEPIDA_RESERVE(bvh->moving.normals, mesh->triangle_count, error) ||
      !LEPIDA_RESERVE(keys, mesh->triangle_count, error)) {
    return false;
  }
  bvh->mesh = lepida_retain(mesh);
  bvh->moving.indices = mesh->indices;
  for (size_t i = 0; i < mesh->triangle_count; i++) {
    keys[i] = morton_code(mesh, i) << 32 | i;
  }
  qsort(keys, mesh->triangle_count, sizeof *keys, compare_codes);
  build_node(bvh, keys, (uint32_t)mesh->triangle_count);
  lepida_free(keys);
  return true;
}

void lepida_mesh_bvh_set_vertices(LepidaMeshBvh *bvh, int end, const LepidaSurface *surface,
                                  mat4s transform) {
  for (size_t i = 0; i < bvh->mesh->vertex_count; i++) {
    bvh->moving.vertices[end][i] =
        lepida_transform_point(transform, lepida_surface_vertex(surface, i));
  }
  bvh->moving.surface = surface;
  bvh->is_rigid[end] = surface->effect_count == 0;
  bvh->transforms[end] = transform;
}

static inline void enclose(LepidaBox *box, int axis, float min, float max) {
  box->min.raw[axis] = LEPIDA_MIN(min, box->min.raw[axis]);
  box->max.raw[axis] = LEPIDA_MAX(max, box->max.raw[axis]);
}

static LepidaBox triangle_box(const LepidaMeshBvh *bvh, size_t triangle) {
  LepidaBox box = LEPIDA_EMPTY_BOX;
  for (int i = 0; i < 6; i++) {
    const vec3s *vertex = &bvh->moving.vertices[i % 2][bvh->mesh->indices[3 * triangle + i / 2]];
    for (int axis = 0; axis < 3; axis++) {
      enclose(&box, axis, vertex->raw[axis], vertex->raw[axis]);
    }
  }
  return box;
}

static LepidaBox node_box(const LepidaBvhNode *node) {
  LepidaBox box = LEPIDA_EMPTY_BOX;
  for (int i = 0; i < node->count; i++) {
    for (int axis = 0; axis < 3; axis++) {
      enclose(&box, axis, node->bounds[0][axis][i], node->bounds[1][axis][i]);
    }
  }
  return box;
}

void lepida_mesh_bvh_refit(LepidaMeshBvh *bvh) {
  lepida_moving_mesh_update(&bvh->moving, bvh->mesh->vertex_count, bvh->mesh->triangle_count);
  for (uint32_t index = bvh->node_count; index-- > 0;) {
    LepidaBvhNode *node = &bvh->nodes[index];
    for (int i = 0; i < node->count; i++) {
      const int32_t child = node->children[i];
      const LepidaBox box =
          child < 0 ? triangle_box(bvh, (uint32_t)~child) : node_box(&bvh->nodes[child]);
      for (int axis = 0; axis < 3; axis++) {
        node->bounds[0][axis][i] = box.min.raw[axis];
        node->bounds[1][axis][i] = box.max.raw[axis];
      }
    }
  }
  bvh->bounds = node_box(bvh->nodes);
  bvh->max_slack = lepida_box_radius(bvh->bounds) / (4 * sqrtf((float)bvh->mesh->triangle_count));
}

// A sweep, prepared for the slab test.
typedef struct Ray {
  int near_sides[3];   // 0 if it enters a box at the minimum, or 1
  float origins[2][3]; // for entering and leaving; moving them is the same as enlarging the box
  float inv_deltas[3];
} Ray;

static Ray ray_of(const LepidaSweep *sweep, float margin) {
  Ray ray;
  for (int axis = 0; axis < 3; axis++) {
    const float from = sweep->ends[0].raw[axis];
    const float delta = sweep->ends[1].raw[axis] - from;
    const float nonzero = copysignf(fabsf(delta) + 1e-18F, delta);
    ray.near_sides[axis] = nonzero < 0;
    ray.origins[0][axis] = from + copysignf(margin, delta);
    ray.origins[1][axis] = from - copysignf(margin, delta);
    ray.inv_deltas[axis] = 1 / nonzero;
  }
  return ray;
}

// Returns a bit for each child whose box the ray passes through.
static unsigned children_hit(const LepidaBvhNode *node, const Ray *ray) {
  static const unsigned bits[WIDTH] = {1, 2, 4, 8};
  unsigned hits = 0;
#pragma GCC unroll 1 // so that it is vectorised
  for (int i = 0; i < WIDTH; i++) {
    float enters = 0;
    float leaves = 1;
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++) {
      const int side = ray->near_sides[axis];
      const float near = node->bounds[side][axis][i] - ray->origins[0][axis];
      const float far = node->bounds[1 - side][axis][i] - ray->origins[1][axis];
      enters = LEPIDA_MAX(enters, near * ray->inv_deltas[axis]);
      leaves = LEPIDA_MIN(leaves, far * ray->inv_deltas[axis]);
    }
    hits |= bits[i] & -(unsigned)(enters <= leaves);
  }
  return hits & ((1U << node->count) - 1);
}

// Sweeps against each triangle whose box is within `margin`, and lists them in `nearby` if any.
static LepidaHit traverse(const LepidaMeshBvh *bvh, const LepidaSweep *sweep, float margin,
                          LepidaNearbyTriangles *nearby) {
  const Ray ray = ray_of(sweep, margin);
  LepidaHit first = LEPIDA_NO_HIT;
  int32_t stack[WIDTH * MAX_DEPTH];
  size_t size = 0;
  for (int32_t index = 0;;) {
    const LepidaBvhNode *node = &bvh->nodes[LEPIDA_MAX(index, 0)];
    unsigned hits = 0;
    if (index < 0) {
      lepida_sweep_triangle(&bvh->moving, (uint32_t)~index, sweep, &first);
      if (nearby && nearby->count++ < LEPIDA_COUNT(nearby->triangles)) {
        nearby->triangles[nearby->count - 1] = (uint32_t)~index;
      }
    } else {
      hits = children_hit(node, &ray);
    }
    // Children are visited in order, which decides between triangles that are hit at one time.
    for (int last; hits & (hits - 1); hits ^= 1U << last) {
      last = 31 - __builtin_clz(hits);
      stack[size++] = node->children[last];
    }
    if (hits == 0 && size == 0) {
      return first;
    }
    index = hits ? node->children[__builtin_ctz(hits)] : stack[--size];
  }
}

static bool covers(const LepidaNearbyTriangles *nearby, const LepidaSweep *sweep, float margin) {
  bool is_within = nearby->count <= LEPIDA_COUNT(nearby->triangles);
  for (int end = 0; end < 2; end++) {
    for (int axis = 0; axis < 3; axis++) {
      const float shift = fabsf(sweep->ends[end].raw[axis] - nearby->ends[end].raw[axis]);
      is_within &= margin + shift <= nearby->margin;
    }
  }
  return is_within;
}

LepidaHit lepida_mesh_bvh_sweep(const LepidaMeshBvh *bvh, const LepidaSweep *sweep) {
  const float spawn_margin = sweep->is_newborn ? LEPIDA_SPAWN_MARGIN * bvh->moving.max_motion : 0;
  const float margin = sweep->radius + 4 * sweep->skin + spawn_margin;
  LepidaNearbyTriangles *nearby = sweep->nearby;
  if (!nearby) {
    return traverse(bvh, sweep, margin, NULL);
  }
  if (nearby->bvh == bvh && covers(nearby, sweep, margin)) {
    LepidaHit first = LEPIDA_NO_HIT;
    for (size_t i = 0; i < nearby->count; i++) {
      lepida_sweep_triangle(&bvh->moving, nearby->triangles[i], sweep, &first);
    }
    return first;
  }
  nearby->bvh = bvh;
  nearby->ends[0] = sweep->ends[0];
  nearby->ends[1] = sweep->ends[1];
  nearby->margin = margin + LEPIDA_MIN(nearby->slack, bvh->max_slack);
  nearby->count = 0;
  return traverse(bvh, sweep, nearby->margin, nearby);
}

void lepida_mesh_bvh_free(LepidaMeshBvh *bvh) {
  lepida_release(bvh->mesh);
  lepida_free(bvh->nodes);
  lepida_free(bvh->moving.normals);
  lepida_free(bvh->moving.vertices[0]);
  lepida_free(bvh->moving.vertices[1]);
  *bvh = (LepidaMeshBvh){0};
}
