#include "assets/mesh/mesh.h"

#include "base/arc_cosine.h"
#include "base/random.h"

static const vec3s UP = {{0, 1, 0}};
static const vec3s ZERO = {{0, 0, 0}};

static void destroy(LepidaResource *resource) {
  LepidaMesh *mesh = (LepidaMesh *)resource;
  lepida_free(mesh->vertices);
  lepida_free(mesh->indices);
  lepida_release(mesh->anatomy);
  lepida_release(mesh->card);
}

bool lepida_mesh_check_size(size_t vertex_count, size_t triangle_count, LepidaError *error) {
  if (vertex_count > LEPIDA_MAX_VERTICES || triangle_count > LEPIDA_MAX_TRIANGLES) {
    return lepida_fail(error, "%zu vertices and %zu triangles are over the limits of %d and %d",
                       vertex_count, triangle_count, LEPIDA_MAX_VERTICES, LEPIDA_MAX_TRIANGLES);
  }
  return true;
}

LepidaMesh *lepida_mesh_new(size_t vertex_count, size_t triangle_count, LepidaError *error) {
  static const LepidaType type = {.name = "mesh", .family = "mesh", .destroy = destroy};
  const bool fits = lepida_mesh_check_size(vertex_count, triangle_count, error);
  LepidaMesh *mesh = fits ? lepida_resource_new(&type, sizeof *mesh, error) : NULL;
  if (!mesh) {
    return NULL;
  }
  mesh->vertex_count = vertex_count;
  mesh->triangle_count = triangle_count;
  mesh->vertices = lepida_allocate(vertex_count, sizeof *mesh->vertices, error);
  mesh->indices = lepida_allocate(triangle_count * 3, sizeof *mesh->indices, error);
  if (!mesh->vertices || !mesh->indices) {
    lepida_release(mesh);
    return NULL;
  }
  for (size_t i = 0; i < vertex_count; i++) {
    mesh->vertices[i] = LEPIDA_DEFAULT_VERTEX;
  }
  return mesh;
}

// Weighting by angle makes a normal independent of how the faces around it were triangulated:
// Thürmer and Wüthrich, "Computing Vertex Normals from Polygonal Facets", 1998.
static bool fill_missing_normals(LepidaMesh *mesh, LepidaError *error) {
  vec3s *sums = lepida_allocate(mesh->vertex_count, sizeof *sums, error);
  if (!sums) {
    return false;
  }
  for (size_t t = 0; t < mesh->triangle_count; t++) {
    const uint32_t *corners = &mesh->indices[3 * t];
    vec3s edges[3];
    for (int i = 0; i < 3; i++) {
      const vec3s from = mesh->vertices[corners[i]].position;
      const vec3s to = mesh->vertices[corners[(i + 1) % 3]].position;
      edges[i] = lepida_normalize_or(glms_vec3_sub(to, from), ZERO);
    }
    const vec3s normal = lepida_normalize_or(glms_vec3_cross(edges[0], edges[1]), ZERO);
    for (int i = 0; i < 3; i++) {
      const float angle = (float)lepida_arc_cosine(-glms_vec3_dot(edges[i], edges[(i + 2) % 3]));
      sums[corners[i]] = glms_vec3_muladds(normal, angle, sums[corners[i]]);
    }
  }
  for (size_t i = 0; i < mesh->vertex_count; i++) {
    if (glms_vec3_eq(mesh->vertices[i].normal, 0)) {
      mesh->vertices[i].normal = lepida_normalize_or(sums[i], UP);
    }
  }
  lepida_free(sums);
  return true;
}

// Vertices in one cell of a fine grid count as being at one position.
static LepidaKey cell_of(const LepidaMesh *mesh, size_t vertex, double cells_per_unit) {
  LepidaKey key = 0;
  for (int axis = 0; axis < 3; axis++) {
    const double offset = mesh->vertices[vertex].position.raw[axis] - mesh->bounds.min.raw[axis];
    key = lepida_key(key, (uint64_t)(offset * cells_per_unit + 0.37));
  }
  return key;
}

// Returns whether wings would move two vertices at one position apart. The body stays still.
static bool would_part(const LepidaVertex *a, const LepidaVertex *b) {
  return glms_vec2_distance(a->uv, b->uv) > 1e-5F ||
         (fabsf(a->uv.x - 0.5F) > 1e-5F && glms_vec3_distance(a->normal, b->normal) > 1e-4F);
}

static bool find_seam(const LepidaMesh *mesh, bool *has_seam, LepidaError *error) {
  const size_t size = 2 * mesh->vertex_count;
  uint32_t *slots = lepida_allocate(size, sizeof *slots, error); // a vertex's index plus one
  const double cells_per_unit = 0x1p17 / fmax(lepida_box_radius(mesh->bounds), 1e-30);
  for (size_t i = 0; slots && !*has_seam && i < mesh->vertex_count; i++) {
    const LepidaKey cell = cell_of(mesh, i, cells_per_unit);
    size_t slot = cell % size;
    while (slots[slot] && cell_of(mesh, slots[slot] - 1, cells_per_unit) != cell) {
      slot = (slot + 1) % size;
    }
    *has_seam = slots[slot] && would_part(&mesh->vertices[slots[slot] - 1], &mesh->vertices[i]);
    slots[slot] = (uint32_t)i + 1;
  }
  lepida_free(slots);
  return slots != NULL;
}

// Returns the coordinate that is 0.5 in the middle of the bounds, and changes by `change` across.
static vec4s coordinate_along(LepidaBox bounds, int axis, float change) {
  vec4s result = {0};
  const float size = bounds.max.raw[axis] - bounds.min.raw[axis];
  result.raw[axis] = size > 1e-30F ? change / size : 0;
  result.w = 0.5F - result.raw[axis] * lepida_box_center(bounds).raw[axis];
  return result;
}

static bool find_wing_axes(LepidaMesh *mesh, LepidaError *error) {
  mesh->wing_axes = (LepidaWingAxes){0};
  if (mesh->primitive.kind == LEPIDA_PRIMITIVE_PLANE || mesh->vertex_count == 0) {
    return true;
  }
  bool by_position =
      mesh->primitive.kind != LEPIDA_PRIMITIVE_NONE || glms_vec2_eqv(mesh->uv_min, mesh->uv_max);
  if (!by_position && !find_seam(mesh, &by_position, error)) {
    return false;
  }
  // Wings lie in XZ, unless the mesh is much thinner along Z or X than it is high.
  const vec3s size = glms_vec3_sub(mesh->bounds.max, mesh->bounds.min);
  const int up = fminf(size.x, size.z) >= size.y / 4 ? 1 : size.z <= size.x ? 2 : 0;
  if (by_position) {
    mesh->wing_axes = (LepidaWingAxes){coordinate_along(mesh->bounds, up == 0 ? 2 : 0, -1),
                                       coordinate_along(mesh->bounds, up == 1 ? 2 : 1, 1),
                                       {{up == 0, up == 1, up == 2, mesh->card ? 2 : 1}}};
  }
  return true;
}

bool lepida_mesh_finish(LepidaMesh *mesh, LepidaError *error) {
  mesh->bounds = LEPIDA_EMPTY_BOX;
  mesh->uv_min = (vec2s){{INFINITY, INFINITY}};
  mesh->uv_max = (vec2s){{-INFINITY, -INFINITY}};
  bool lacks_normals = false;
  for (size_t i = 0; i < mesh->vertex_count; i++) {
    LepidaVertex *vertex = &mesh->vertices[i];
    vertex->normal = lepida_normalize_or(vertex->normal, ZERO);
    lacks_normals |= glms_vec3_eq(vertex->normal, 0);
    mesh->bounds = lepida_box_with_point(mesh->bounds, vertex->position);
    const float distance = glms_vec3_norm(vertex->position);
    mesh->radius = isnan(distance) ? INFINITY : glm_max(mesh->radius, distance);
    mesh->uv_min = glms_vec2_minv(mesh->uv_min, vertex->uv);
    mesh->uv_max = glms_vec2_maxv(mesh->uv_max, vertex->uv);
    for (int channel = 0; channel < 4; channel++) {
      mesh->has_colors |= vertex->color[channel] != 1;
    }
  }
  if (mesh->card) {
    mesh->bounds = lepida_box_union(mesh->bounds, mesh->card->bounds);
    mesh->radius = fmaxf(mesh->radius, mesh->card->radius);
  }
  if (!isfinite(mesh->radius)) {
    return lepida_fail(error, "a vertex lies too far from the origin for single precision");
  }
  return (!lacks_normals || fill_missing_normals(mesh, error)) && find_wing_axes(mesh, error);
}

bool lepida_mesh_unweld(LepidaMesh *mesh, LepidaError *error) {
  const size_t count = 3 * mesh->triangle_count;
  const bool fits = lepida_mesh_check_size(count, mesh->triangle_count, error);
  LepidaVertex *corners = fits ? lepida_allocate(count, sizeof *corners, error) : NULL;
  if (!corners) {
    return false;
  }
  for (size_t i = 0; i < count; i++) {
    corners[i] = mesh->vertices[mesh->indices[i]];
    mesh->indices[i] = (uint32_t)i;
  }
  lepida_free(mesh->vertices);
  mesh->vertices = corners;
  mesh->vertex_count = count;
  return true;
}

LepidaMesh *lepida_mesh_finish_or_release(LepidaMesh *mesh, bool ok, LepidaError *error) {
  if (mesh && ok && lepida_mesh_finish(mesh, error)) {
    return mesh;
  }
  lepida_release(mesh);
  return NULL;
}

LepidaMesh *lepida_mesh_transformed(const LepidaMesh *mesh, mat4s transform, LepidaError *error) {
  LepidaMesh *copy = lepida_mesh_new(mesh->vertex_count, mesh->triangle_count, error);
  if (!copy) {
    return NULL;
  }
  const mat3s normal_matrix = lepida_normal_matrix(transform);
  for (size_t i = 0; i < mesh->vertex_count; i++) {
    LepidaVertex vertex = mesh->vertices[i];
    vertex.position = lepida_transform_point(transform, vertex.position);
    vertex.normal = glms_mat3_mulv(normal_matrix, vertex.normal);
    copy->vertices[i] = vertex;
  }
  const size_t second = lepida_transform_mirrors(transform) ? 2 : 1;
  for (size_t i = 0; i < 3 * mesh->triangle_count; i += 3) {
    copy->indices[i] = mesh->indices[i];
    copy->indices[i + 1] = mesh->indices[i + second];
    copy->indices[i + 2] = mesh->indices[i + 3 - second];
  }
  copy->primitive = mesh->primitive;
  copy->primitive.transform = glms_mat4_mul(transform, mesh->primitive.transform);
  copy->anatomy = lepida_retain(mesh->anatomy);
  copy->card = mesh->card ? lepida_mesh_transformed(mesh->card, transform, error) : NULL;
  return lepida_mesh_finish_or_release(copy, !mesh->card || copy->card, error);
}

LepidaVertex lepida_vertex_lerp(const LepidaVertex *a, const LepidaVertex *b, float t) {
  LepidaVertex vertex = {
      .position = glms_vec3_lerp(a->position, b->position, t),
      .normal = lepida_normalize_or(glms_vec3_lerp(a->normal, b->normal, t), a->normal),
      .uv = glms_vec2_lerp(a->uv, b->uv, t),
      .part = a->part,
  };
  for (int channel = 0; channel < 4; channel++) {
    vertex.color[channel] = glm_lerp(a->color[channel], b->color[channel], t);
  }
  return vertex;
}
