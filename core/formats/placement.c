#include "formats/placement.h"

// A triangle is distorted if rounding moves a corner by this fraction of the triangle's width.
static const double MAX_DISTORTION = 0.05;

// A triangle is a sliver if its width is less than this fraction of its length.
static const double SLIVER_RATIO = 0.02;

// From here on, floats are 1/128 or more apart.
static const double FAR_COORDINATE = 65536;

LepidaRounded lepida_placement_round(const LepidaModelOrigin *placement, const double point[3]) {
  LepidaRounded rounded;
  for (int axis = 0; axis < 3; axis++) {
    const double exact = point[axis] - placement->origin[axis];
    // Without volatile, GCC 12's vectoriser drops the rounding, and so the residual.
    const volatile float single = (float)exact;
    rounded.position.raw[axis] = single;
    rounded.residual.raw[axis] = (float)(exact - single);
  }
  return rounded;
}

static double larger(double a, double b) {
  return a > b ? a : b;
}

static double norm2(const double vector[3]) {
  return vector[0] * vector[0] + vector[1] * vector[1] + vector[2] * vector[2];
}

static bool is_far_point(const LepidaModelOrigin *placement, vec3s point) {
  const double *origin = placement->origin;
  return norm2((double[]){point.x + origin[0], point.y + origin[1], point.z + origin[2]}) >
         FAR_COORDINATE * FAR_COORDINATE;
}

void lepida_placement_measure(LepidaModelOrigin *placement, const LepidaRounded corners[3]) {
  double edges[3][3];
  double length2 = 0; // of the longest edge
  double shift2 = 0;  // the most that rounding changes an edge
  for (int i = 0; i < 3; i++) {
    const LepidaRounded *from = &corners[i];
    const LepidaRounded *to = &corners[(i + 1) % 3];
    double shift[3];
    for (int axis = 0; axis < 3; axis++) {
      shift[axis] = (double)to->residual.raw[axis] - from->residual.raw[axis];
      edges[i][axis] = (double)to->position.raw[axis] - from->position.raw[axis] + shift[axis];
    }
    length2 = larger(length2, norm2(edges[i]));
    shift2 = larger(shift2, norm2(shift));
  }
  const double *a = edges[0];
  const double *b = edges[1];
  const double cross2 = norm2(
      (double[]){a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]});
  if (placement->triangle_count++ == 0) {
    placement->bounds = placement->distorted_bounds = LEPIDA_EMPTY_BOX;
  }
  const vec3s point = corners[0].position;
  placement->bounds = lepida_box_with_point(placement->bounds, point);
  // Three points in a line keep a tiny area, from the rounding of the doubles themselves.
  if (cross2 <= 1e-12 * length2 * length2) {
    placement->collapsed_count += is_far_point(placement, point);
    return;
  }
  const double area = sqrt(cross2) / 2;
  placement->area += area;
  // The width squared is cross2 / length2.
  if (shift2 * length2 > MAX_DISTORTION * MAX_DISTORTION * cross2) {
    placement->distorted_area += area;
    placement->distorted_count += 2 * area > SLIVER_RATIO * length2;
    placement->distorted_bounds = lepida_box_with_point(placement->distorted_bounds, point);
  }
}

mat4s lepida_placement_root(const LepidaModelOrigin *placement) {
  const double *origin = placement->origin;
  mat4s root = glms_mat4_identity();
  for (int axis = 0; axis < 3; axis++) {
    root.raw[3][axis] -= (float)origin[axis];
  }
  return root;
}

static LepidaRounded transform_exactly(const LepidaModelOrigin *placement, const mat4s *transform,
                                       vec3s point) {
  double exact[3];
  for (int axis = 0; axis < 3; axis++) {
    // This undoes the root transform, whose origin is only a float.
    exact[axis] = (double)transform->raw[3][axis] + (float)placement->origin[axis];
    for (int i = 0; i < 3; i++) {
      exact[axis] += (double)transform->raw[i][axis] * point.raw[i];
    }
  }
  return lepida_placement_round(placement, exact);
}

LepidaMesh *lepida_placement_transform(LepidaModelOrigin *placement, const LepidaMesh *mesh,
                                       mat4s transform, LepidaError *error) {
  LepidaMesh *copy = lepida_mesh_transformed(mesh, transform, error);
  LepidaRounded *points = copy ? lepida_allocate(mesh->vertex_count, sizeof *points, error) : NULL;
  if (!points) {
    lepida_release(copy);
    return NULL;
  }
  const bool has_origin = norm2(placement->origin) > 0;
  for (size_t i = 0; i < mesh->vertex_count; i++) {
    points[i] = transform_exactly(placement, &transform, mesh->vertices[i].position);
    if (has_origin) {
      copy->vertices[i].position = points[i].position;
    }
  }
  for (size_t i = 0; i < mesh->triangle_count; i++) {
    const uint32_t *at = &mesh->indices[3 * i];
    lepida_placement_measure(placement,
                             (LepidaRounded[]){points[at[0]], points[at[1]], points[at[2]]});
  }
  lepida_free(points);
  return has_origin ? lepida_mesh_finish_or_release(copy, true, error) : copy;
}

// Any large model has a few slivers and specks that rounding distorts, and no origin saves them
// all. So fewer are allowed where the whole model is off centre, and a better origin does save
// them.
static bool is_distorted(const LepidaModelOrigin *placement) {
  const size_t count = placement->distorted_count;
  const bool is_off_center = glms_vec3_norm(lepida_box_center(placement->bounds)) >
                             16 * lepida_box_radius(placement->bounds);
  return placement->distorted_area > 0.1 * placement->area ||
         (is_off_center ? count > placement->triangle_count / 20
                        : count > placement->triangle_count / 2 + 64);
}

bool lepida_placement_check(const LepidaModelOrigin *placement, LepidaError *error) {
  const bool is_collapsed = 2 * placement->collapsed_count > placement->triangle_count;
  if (placement->triangle_count == 0 || !(is_collapsed || is_distorted(placement))) {
    return true;
  }
  const vec3s center =
      lepida_box_center(is_collapsed ? placement->bounds : placement->distorted_bounds);
  double origin[3];
  for (int axis = 0; axis < 3; axis++) {
    origin[axis] = floor(center.raw[axis] + placement->origin[axis] + 0.5);
  }
  if (is_collapsed) {
    return lepida_fail(error,
                       "its triangles near (%.0f, %.0f, %.0f) are too far from the origin for "
                       "single precision, and are flat already as the format is read; recentre "
                       "the model in the program that wrote it",
                       origin[0], origin[1], origin[2]);
  }
  return lepida_fail(error,
                     "its triangles are too far from the origin to keep their shape in single "
                     "precision; recentre it on loading with the option "
                     "{ origin = { %.0f, %.0f, %.0f } }",
                     origin[0], origin[1], origin[2]);
}
