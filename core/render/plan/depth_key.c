// The keys by which blended particles, triangles and objects are sorted.
//
// Distance alone would put half of the smoke over a pond under its water. So the largest flat
// objects partition space, as in a BSP tree: a key's leading digits are the point's sides of them.
#include "render/plan/frame.h"

enum { DIGIT_BITS = 11, DIGITS = 1 << DIGIT_BITS, SIDE_BITS = 7 };

// Increases with the distance from the camera, or for an orthographic one, with the depth.
static float distance_of(const LepidaCameraState *camera, vec3s point) {
  const vec3s offset = glms_vec3_sub(lepida_camera_position(camera), point);
  const float depth = glms_vec3_dot(offset, lepida_camera_backward(camera));
  // Matrices may put an orthographic near plane behind the eye.
  return camera->ortho_height > 0 ? fmaxf(depth - fminf(camera->near, 0), 0)
                                  : glms_vec3_norm2(offset);
}

// Positive floats sort as their bits do.
uint32_t lepida_depth_key(const LepidaFrame *frame, vec3s point) {
  const LepidaSorter *sorter = &frame->sorter;
  uint32_t bits;
  memcpy(&bits, &(float){fabsf(distance_of(&frame->camera, point))}, sizeof bits);
  uint32_t sides = 0;
  for (int i = 0; i < sorter->plane_count; i++) {
    const LepidaSortPlane *plane = &sorter->planes[i];
    const float height = glms_vec3_dot(plane->normal, glms_vec3_sub(point, plane->center));
    const float rounding = 1e-6F * glms_vec3_max(glms_vec3_abs(point));
    sides = 3 * sides + (height <= rounding) + (height < -rounding);
  }
  return ~(sorter->plane_count > 0 ? sides << (32 - SIDE_BITS) | bits >> (SIDE_BITS - 1) : bits);
}

void lepida_sort_keys(const LepidaFrame *frame, const LepidaDrawItem *item, LepidaBlock block,
                      const LepidaPoses *poses) {
  uint32_t *keys = &frame->ranks[item->first_rank + block.first];
  for (size_t i = 0; i < block.count; i++) {
    const uint32_t row = (uint32_t)(block.first + i);
    if (item->sort == LEPIDA_SORT_DISTANCE) {
      const vec3s position = lepida_pose_vec3(poses->position, i);
      keys[i] =
          lepida_depth_key(frame, lepida_transform_point(item->renderable.transform, position));
    } else {
      keys[i] = item->sort == LEPIDA_SORT_YOUNGEST_IN_FRONT ? row : ~row;
    }
  }
}

// One pass of a stable radix sort.
static void sort_by_digit(const uint64_t *entries, size_t count, int shift, uint64_t *sorted) {
  uint32_t starts[DIGITS + 1] = {0};
  for (size_t i = 0; i < count; i++) {
    starts[1 + (entries[i] >> shift) % DIGITS]++;
  }
  for (int digit = 0; digit < DIGITS; digit++) {
    starts[digit + 1] += starts[digit];
  }
  for (size_t i = 0; i < count; i++) {
    sorted[starts[(entries[i] >> shift) % DIGITS]++] = entries[i];
  }
}

void lepida_sort_entries(uint64_t *scratch, size_t count, uint64_t *sorted) {
  sort_by_digit(scratch, count, 32, sorted);
  sort_by_digit(sorted, count, 32 + DIGIT_BITS, scratch);
  sort_by_digit(scratch, count, 32 + 2 * DIGIT_BITS, sorted);
}

// A plane that is seen edge on covers little, and would divide the rest of the picture in two.
static bool find_plane(const LepidaCameraState *camera, const LepidaRenderable *renderable,
                       LepidaSortPlane *plane) {
  const LepidaBox bounds = renderable->mesh->bounds;
  const vec3s size = glms_vec3_sub(bounds.max, bounds.min);
  const int axis = size.y == glms_vec3_min(size) ? 1 : size.x <= size.z ? 0 : 2;
  const vec3s normal = lepida_normal_matrix(renderable->transform).col[axis];
  plane->normal = lepida_normalize_or(normal, glms_vec3_zero());
  plane->center = lepida_transform_point(renderable->transform, lepida_box_center(bounds));
  plane->radius = lepida_box_radius(renderable->box);
  const bool is_orthographic = camera->ortho_height > 0;
  const vec3s to_eye = is_orthographic
                           ? lepida_camera_backward(camera)
                           : glms_vec3_sub(lepida_camera_position(camera), plane->center);
  const float height = glms_vec3_dot(plane->normal, to_eye);
  plane->normal = glms_vec3_scale(plane->normal, glm_signf(height));
  return fabsf(height) >
         0.1F * fmaxf(glms_vec3_norm(to_eye) - (is_orthographic ? 0 : plane->radius), 0);
}

static void add_plane(LepidaSorter *sorter, LepidaSortPlane plane) {
  for (int i = 0; i < sorter->plane_count; i++) {
    if (plane.radius > sorter->planes[i].radius) {
      const LepidaSortPlane smaller = sorter->planes[i];
      sorter->planes[i] = plane;
      plane = smaller;
    }
  }
  if (sorter->plane_count < LEPIDA_MAX_SORT_PLANES) {
    sorter->planes[sorter->plane_count++] = plane;
  }
}

void lepida_sort_begin(LepidaFrame *frame) {
  LepidaSorter *sorter = &frame->sorter;
  sorter->plane_count = 0;
  sorter->has_alpha = false;
  sorter->last_draw_order = INT32_MIN;
  LepidaDrawItem *end = frame->items + frame->item_count;
  for (const LepidaDrawItem *item = frame->items; item < end; item++) {
    const LepidaRenderable *renderable = &item->renderable;
    if (item->blend == LEPIDA_BLEND_NONE) {
      continue;
    }
    const int draw_order = lepida_record_integer(renderable->node, LEPIDA_OBJECT_DRAW_ORDER);
    sorter->last_draw_order = LEPIDA_MAX(sorter->last_draw_order, draw_order);
    sorter->has_alpha |= item->blend == LEPIDA_BLEND_ALPHA;
    LepidaSortPlane plane;
    if (!renderable->swarm && lepida_mesh_is_flat(renderable->mesh) &&
        lepida_view_intersects(&frame->views[0], renderable->box) &&
        find_plane(&frame->camera, renderable, &plane)) {
      add_plane(sorter, plane);
    }
  }
  // Additive particles need no order among themselves, only against what can hide them.
  for (LepidaDrawItem *item = frame->items; sorter->has_alpha && item < end; item++) {
    if (item->blend == LEPIDA_BLEND_ADDITIVE && item->renderable.swarm &&
        lepida_record_integer(item->renderable.node, LEPIDA_SWARM_SORT) == LEPIDA_SORT_DISTANCE) {
      item->sort = LEPIDA_SORT_DISTANCE;
    }
  }
}
