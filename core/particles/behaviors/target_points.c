#include "particles/behaviors/target_points.h"

#include "particles/state/row_sampling.h"

enum {
  LEAF_SIZE = 12,
  MAX_WITHOUT_TREE = 64, // points or searches; up to this many, testing every pair is faster
  SUBTREES = 8,          // that threads build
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
  size_t index, first, count;
} Node;

static Node child_of(Node node, size_t side) {
  const size_t half = node.count / 2;
  return (Node){2 * node.index + side, node.first + side * half, side ? node.count - half : half};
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
static void build(LepidaTargetPoints *target, Node node, size_t end) {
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
    for (size_t side = 0; side < 2 && 2 * node.index < end; side++) {
      build(target, child_of(node, side), end);
    }
  }
}

_Static_assert(2 * MAX_WITHOUT_TREE / SUBTREES > LEAF_SIZE, "no leaf may be above the subtrees");

static void build_subtree(void *context, size_t index) {
  LepidaTargetPoints *target = context;
  Node node = {1, 0, target->count};
  for (size_t bit = SUBTREES / 2; bit > 0; bit /= 2) {
    node = child_of(node, (index & bit) != 0);
  }
  build(target, node, SIZE_MAX);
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
  build(target, (Node){1, 0, target->count}, SUBTREES);
  lepida_workers_run_indexed(workers, SUBTREES, target->count, build_subtree, target);
  target->has_tree = true;
  return true;
}

typedef struct Search {
  const LepidaTargetPoints *target;
  vec3s from, offset;
  float squared;
} Search;

static float squared_distance_to(const Search *search, Node node) {
  const LepidaBox *box = &search->target->boxes[node.index];
  const vec3s inside = glms_vec3_minv(glms_vec3_maxv(search->from, box->min), box->max);
  return glms_vec3_norm2(glms_vec3_sub(inside, search->from));
}

static void visit(Search *search, Node node) {
  if (node.count <= LEAF_SIZE) {
    for (size_t i = node.first; i < node.first + node.count; i++) {
      const vec3s offset = glms_vec3_sub(search->target->points[i], search->from);
      if (glms_vec3_norm2(offset) < search->squared) {
        search->squared = glms_vec3_norm2(offset);
        search->offset = offset;
      }
    }
    return;
  }
  const float distances[] = {squared_distance_to(search, child_of(node, 0)),
                             squared_distance_to(search, child_of(node, 1))};
  const size_t nearer = distances[1] < distances[0];
  for (size_t i = 0; i < 2; i++) {
    if (distances[nearer ^ i] < search->squared) {
      visit(search, child_of(node, nearer ^ i));
    }
  }
}

void lepida_target_points_search(const LepidaTargetPoints *target, vec3s from, float *squared,
                                 vec3s *offset) {
  Search search = {target, from, *offset, *squared};
  visit(&search, (Node){1, 0, target->count});
  *squared = search.squared;
  *offset = search.offset;
}
