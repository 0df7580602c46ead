#include "particles/behaviors/target_points.h"

#include "particles/state/row_sampling.h"

enum {
  LEAF_SIZE = 16,
  MAX_WITHOUT_TREE = 200, // points or searches; up to this many, testing every pair is faster
  SUBTREES = 8,           // that threads build
};

static void destroy(LepidaResource *resource) {
  lepida_free(((LepidaTargetPoints *)resource)->points);
  lepida_free(((LepidaTargetPoints *)resource)->boxes);
}

static const LepidaType type = {"target points", "target points", .destroy = destroy};

void lepida_target_points_clear(LepidaSwarm *swarm) {
  LepidaTargetPoints *target = swarm->scratch.as_target;
  if (target) {
    target->is_recorded = target->has_tree = false;
    target->count = 0;
  }
}

static void record_points(const LepidaSwarm *swarm, LepidaSimd simd, LepidaTargetPoints *target) {
  const LepidaColumns *columns = &swarm->columns;
  const double time = lepida_swarm_step_time(swarm);
  const float dt = (float)lepida_swarm_dt(swarm);
  const mat4s to_world = lepida_swarm_to_world(swarm, time + lepida_swarm_dt(swarm));
  for (size_t first = 0; first < columns->rows; first += LEPIDA_BLOCK) {
    const LepidaBlock block = {.first = first,
                               .count = LEPIDA_MIN(columns->rows - first, LEPIDA_BLOCK)};
    float speed_factor[LEPIDA_BLOCK];
    lepida_rows_over_life(&(LepidaRows){swarm, block, simd, time}, LEPIDA_OVER_LIFE_SPEED,
                          &speed_factor);
    for (size_t i = 0, row = first; i < block.count; i++, row++) {
      const vec3s point = lepida_transform_point(
          to_world, glms_vec3_muladds(lepida_columns_vec3(columns, LEPIDA_VELOCITY, row),
                                      speed_factor[i] * dt,
                                      lepida_columns_vec3(columns, LEPIDA_POSITION, row)));
      target->points[target->count] = point;
      target->count += lepida_columns_alive(columns, row) && glms_vec3_norm2(point) < INFINITY;
    }
  }
}

typedef struct Node {
  uint32_t index, first, count;
} Node;

static Node root_of(const LepidaTargetPoints *target) {
  return (Node){1, 0, (uint32_t)target->count};
}

static Node child_of(Node node, uint32_t side) {
  const uint32_t half = node.count / 2;
  return (Node){2 * node.index + side, node.first + side * half, half + (node.count & side)};
}

// Hoare's quickselect. No point before the middle is then greater than one after it.
static void split_at_median(vec3s *points, ptrdiff_t count, int axis) {
  const ptrdiff_t middle = count / 2;
  for (ptrdiff_t low = 0, high = count - 1; low < high;) {
    const float pivot = points[middle].raw[axis];
    ptrdiff_t i = low;
    ptrdiff_t j = high;
    while (i <= j) {
      while (points[i].raw[axis] < pivot) {
        i++;
      }
      while (points[j].raw[axis] > pivot) {
        j--;
      }
      if (i <= j) {
        const vec3s other = points[i];
        points[i++] = points[j];
        points[j--] = other;
      }
    }
    low = j < middle ? i : low;
    high = middle < i ? j : high;
  }
}

// Builds a node and those below it, but none whose index is from `end` on.
static void build(LepidaTargetPoints *target, Node node, uint32_t end) {
  vec3s *points = target->points + node.first;
  LepidaBox box = {points[0], points[0]};
  for (size_t i = 1; i < node.count; i++) {
    box = (LepidaBox){glms_vec3_minv(box.min, points[i]), glms_vec3_maxv(box.max, points[i])};
  }
  target->boxes[node.index] = box;
  if (node.count > LEAF_SIZE) {
    const vec3s sides = glms_vec3_sub(box.max, box.min);
    const int axis = sides.x == glms_vec3_max(sides) ? 0 : (sides.y >= sides.z ? 1 : 2);
    split_at_median(points, (ptrdiff_t)node.count, axis);
    for (uint32_t side = 0; side < 2 && 2 * node.index < end; side++) {
      build(target, child_of(node, side), end);
    }
  }
}

_Static_assert(2 * MAX_WITHOUT_TREE / SUBTREES > LEAF_SIZE, "no leaf may be above the subtrees");

static void build_subtree(void *context, size_t index) {
  LepidaTargetPoints *target = context;
  Node node = root_of(target);
  for (size_t bit = SUBTREES / 2; bit > 0; bit /= 2) {
    node = child_of(node, (index & bit) != 0);
  }
  build(target, node, UINT32_MAX);
}

bool lepida_target_points_record(LepidaSwarm *swarm, size_t searches, LepidaWorkers *workers,
                                 LepidaError *error) {
  if (!swarm->scratch.as_target) {
    swarm->scratch.as_target = lepida_resource_new(&type, sizeof(LepidaTargetPoints), error);
  }
  LepidaTargetPoints *target = swarm->scratch.as_target;
  if (!target || !LEPIDA_RESERVE(target->points, swarm->columns.rows, error)) {
    return false;
  }
  if (!target->is_recorded) {
    record_points(swarm, lepida_workers_simd(workers), target);
    target->is_recorded = true;
  }
  if (target->has_tree || LEPIDA_MIN(searches, target->count) <= MAX_WITHOUT_TREE) {
    return true;
  }
  if (!LEPIDA_RESERVE(target->boxes, 4 * (swarm->columns.rows / LEAF_SIZE + 1), error)) {
    return false;
  }
  build(target, root_of(target), SUBTREES);
  lepida_workers_run_indexed(workers, SUBTREES, target->count, build_subtree, target);
  target->has_tree = true;
  return true;
}

static inline float squared_distance_to(const LepidaBox *box, const float from[3]) {
  float sum = 0;
  for (int axis = 0; axis < 3; axis++) {
    // Adding the magnitude keeps twice what is positive, without a branch.
    const float below = box->min.raw[axis] - from[axis];
    const float above = from[axis] - box->max.raw[axis];
    const float gap = (below + fabsf(below)) + (above + fabsf(above));
    sum += gap * gap;
  }
  return sum / 4;
}

// A squared distance's bits above a point's index. Keys are in the order of their distances.
static inline uint64_t key_of(float squared, uint32_t index) {
  uint32_t bits;
  memcpy(&bits, &squared, sizeof bits);
  return (uint64_t)bits << 32 | index;
}

static inline uint64_t search_leaf(const vec3s *points, Node leaf, const float from[3],
                                   uint64_t least) {
  for (uint32_t i = leaf.first; i < leaf.first + leaf.count; i++) {
    const float x = points[i].x - from[0];
    const float y = points[i].y - from[1];
    const float z = points[i].z - from[2];
    const uint64_t key = key_of(x * x + y * y + z * z, i);
    least = LEPIDA_MIN(least, key);
  }
  return least;
}

const vec3s *lepida_target_points_search(const LepidaTargetPoints *target, const float from[3],
                                         float limit) {
  struct {
    Node node;
    uint64_t key;
  } pending[32];
  pending[0].node = root_of(target);
  pending[0].key = key_of(squared_distance_to(&target->boxes[1], from), UINT32_MAX);
  const uint64_t none = key_of(limit, 0);
  uint64_t least = none;
  for (size_t count = 1; count > 0;) {
    Node node = pending[--count].node;
    uint64_t key = pending[count].key;
    while (key < least && node.count > LEAF_SIZE) {
      const LepidaBox *boxes = &target->boxes[2 * (size_t)node.index];
      const uint64_t left = key_of(squared_distance_to(&boxes[0], from), UINT32_MAX);
      const uint64_t right = key_of(squared_distance_to(&boxes[1], from), UINT32_MAX);
      const uint32_t nearer = right < left;
      key = LEPIDA_MIN(left, right);
      pending[count].node = child_of(node, 1 - nearer);
      pending[count].key = left ^ right ^ key;
      count += pending[count].key < least;
      node = child_of(node, nearer);
    }
    least = key < least ? search_leaf(target->points, node, from, least) : least;
  }
  return least < none ? &target->points[(uint32_t)least] : NULL;
}
