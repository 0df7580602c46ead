#include "render/raster/floor.h"

#include "render/plan/item_features.h"

// A few steps of a float, so that what lies on the floor shows however its depth was rounded.
static const double DEPTH_BIAS = 0x1p-22;

// As a share of the floor's size: how far rounding may move an object that lies in its plane.
static const float FLUSH_TOLERANCE = 1e-6F;

static bool is_in_view(const LepidaDrawItem *item) {
  bool is_drawn = false;
  for (int band = 0; band < item->lod_table.count; band++) {
    is_drawn |= item->batches[0][band].count > 0;
  }
  return is_drawn;
}

static bool can_be_floor(const LepidaFrame *frame, const LepidaDrawItem *item) {
  const LepidaRenderable *renderable = &item->renderable;
  if (renderable->swarm || renderable->mesh->primitive.kind != LEPIDA_PRIMITIVE_PLANE ||
      renderable->stack.count > 0 || !is_in_view(item)) {
    return false;
  }
  const LepidaFeatures has = lepida_item_features(frame, item);
  return !(has.BLENDED || has.CUTOUT || has.TEXTURED || has.NORMAL_MAP || has.SURFACE_MAP ||
           has.EMISSIVE_TEXTURE || has.VERTEX_COLORS || has.ADD_TINT || has.OCCLUSION ||
           has.SOFT_SHADOWS || (has.PBR && has.TRANSLUCENT));
}

static vec3s normal_of(const LepidaRenderable *plane) {
  const mat3s to_world = glms_mat4_pick3(plane->transform);
  return glms_vec3_normalize(
      glms_mat3_mulv(glms_mat3_transpose(glms_mat3_inv(to_world)), plane->mesh->vertices->normal));
}

// Returns whether an object's bounds end in the plane, on the side that faces the eye.
static bool is_flush(const LepidaRenderable *object, const LepidaRenderable *plane, vec3s eye) {
  const vec3s origin = glms_mat4_mulv3(plane->transform, plane->mesh->vertices->position, 1);
  const vec3s front = normal_of(plane);
  const vec3s normal =
      glms_vec3_dot(front, glms_vec3_sub(eye, origin)) < 0 ? glms_vec3_negate(front) : front;
  const LepidaBox bounds = object->mesh->bounds;
  float height = -INFINITY;
  for (int i = 0; i < 8; i++) {
    const vec3s corner = {{i & 1 ? bounds.max.x : bounds.min.x, i & 2 ? bounds.max.y : bounds.min.y,
                           i & 4 ? bounds.max.z : bounds.min.z}};
    const vec3s in_world = glms_mat4_mulv3(object->transform, corner, 1);
    height = fmaxf(height, glms_vec3_dot(normal, glms_vec3_sub(in_world, origin)));
  }
  const float size =
      glms_vec3_dot(glms_vec3_abs(normal), glms_vec3_abs(origin)) + lepida_box_radius(plane->box);
  return fabsf(height) <= FLUSH_TOLERANCE * size;
}

// Which of two coplanar surfaces shows depends on how GL rounds their depths, so it must draw both.
static bool shares_its_plane(const LepidaFrame *frame, const LepidaDrawItem *item) {
  const vec3s eye = lepida_camera_position(&frame->camera);
  for (const LepidaDrawItem *other = frame->items; other < frame->items + frame->item_count;
       other++) {
    if (other != item && !other->renderable.swarm && is_in_view(other) &&
        is_flush(&other->renderable, &item->renderable, eye)) {
      return true;
    }
  }
  return false;
}

static const LepidaDrawItem *find_item(const LepidaFrame *frame) {
  const LepidaDrawItem *largest = NULL;
  for (const LepidaDrawItem *item = frame->items; item < frame->items + frame->item_count; item++) {
    if ((!largest ||
         lepida_box_radius(item->renderable.box) > lepida_box_radius(largest->renderable.box)) &&
        can_be_floor(frame, item)) {
      largest = item;
    }
  }
  return largest && !shares_its_plane(frame, largest) ? largest : NULL;
}

// Writes the sides along u and v, and then the corner, in world space.
static void find_frame(const LepidaRenderable *renderable, vec4s columns[3]) {
  const LepidaMesh *mesh = renderable->mesh;
  const vec2s uvs[] = {
      {{mesh->uv_max.x, mesh->uv_min.y}}, {{mesh->uv_min.x, mesh->uv_max.y}}, mesh->uv_min};
  for (int i = 0; i < 3; i++) {
    const LepidaVertex *vertex = mesh->vertices;
    while (vertex + 1 < mesh->vertices + mesh->vertex_count && !glms_vec2_eqv(vertex->uv, uvs[i])) {
      vertex++;
    }
    columns[i] = glms_mat4_mulv(renderable->transform, glms_vec4(vertex->position, 1));
  }
  columns[0] = glms_vec4_sub(columns[0], columns[2]);
  columns[1] = glms_vec4_sub(columns[1], columns[2]);
}

// Returns 1 if the front's corners go counter-clockwise in UV, and otherwise -1.
static double winding(const LepidaRenderable *renderable) {
  const vec2s first = lepida_mesh_corner(renderable->mesh, 0, 0)->uv;
  const float area =
      glms_vec2_cross(glms_vec2_sub(lepida_mesh_corner(renderable->mesh, 0, 1)->uv, first),
                      glms_vec2_sub(lepida_mesh_corner(renderable->mesh, 0, 2)->uv, first));
  return (area > 0) != lepida_transform_mirrors(renderable->transform) ? 1 : -1;
}

// The floor's coordinates (s, t, 1) over w, from a pixel's column, its row and 1: Olano and Greer,
// "Triangle Scan Conversion using 2D Homogeneous Coordinates", 1997.
typedef struct Homography {
  double of[3][3];
  double determinant; // of the inverse
} Homography;

// `clip` has each component of the clip position, as factors of s, t and 1.
static Homography invert(double clip[4][3], const LepidaFrameSetup *setup) {
  double rows[3][3];
  for (int i = 0; i < 3; i++) {
    rows[0][i] = (clip[0][i] * setup->width + clip[3][i] * (setup->width - 1)) / 2;
    rows[1][i] = (clip[1][i] * setup->height + clip[3][i] * (setup->height - 1)) / 2;
    rows[2][i] = clip[3][i];
  }
  Homography inverse = {0};
  for (int i = 0; i < 3; i++) {
    for (int j = 0; j < 3; j++) {
      const double *next = rows[(j + 1) % 3];
      const double *last = rows[(j + 2) % 3];
      inverse.of[i][j] =
          next[(i + 1) % 3] * last[(i + 2) % 3] - next[(i + 2) % 3] * last[(i + 1) % 3];
    }
    inverse.determinant += rows[0][i] * inverse.of[i][0];
  }
  return inverse;
}

// Returns the ramp of (a s + b t + c) / w + offset.
static LepidaRamp ramp_of(const Homography *map, double a, double b, double c, double offset) {
  double sums[3];
  for (int j = 0; j < 3; j++) {
    sums[j] = (a * map->of[0][j] + b * map->of[1][j] + c * map->of[2][j]) / map->determinant;
  }
  return (LepidaRamp){(float)(sums[2] + offset), (float)sums[0], (float)sums[1]};
}

// Returns false if it is seen edge on.
static bool project(LepidaFloor *floor, const LepidaFrame *frame) {
  const LepidaRenderable *renderable = &floor->item->renderable;
  vec4s columns[3];
  find_frame(renderable, columns);
  double clip[4][3] = {0};
  for (int i = 0; i < 4 * 3 * 4; i++) {
    const int row = i / 12;
    const int column = i / 4 % 3;
    clip[row][column] +=
        (double)frame->views[0].view_projection.raw[i % 4][row] * columns[column].raw[i % 4];
  }
  const Homography map = invert(clip, &frame->setup);
  if (!(fabs(map.determinant) > 1e-6)) {
    return false;
  }
  const double *z = clip[2];
  floor->depth = ramp_of(&map, z[0] / 2, z[1] / 2, z[2] / 2, 0.5 + DEPTH_BIAS);
  floor->limits[0] = ramp_of(&map, 1, 0, 0, 0);
  floor->limits[1] = ramp_of(&map, 0, 1, 0, 0);
  floor->limits[2] = ramp_of(&map, -1, 0, 1, 0);
  floor->limits[3] = ramp_of(&map, 0, -1, 1, 0);
  floor->limits[4] = ramp_of(&map, z[0], z[1], z[2], 1);
  floor->limits[5] = ramp_of(&map, -z[0], -z[1], -z[2], 1);
  floor->inverse_w = ramp_of(&map, 0, 0, 1, 0);
  for (int i = 0; i < 3; i++) {
    floor->position[i] = ramp_of(&map, columns[0].raw[i], columns[1].raw[i], columns[2].raw[i], 0);
  }
  floor->normal = normal_of(renderable);
  floor->is_back = map.determinant * winding(renderable) < 0;
  return isfinite(glms_vec3_norm(floor->normal));
}

bool lepida_floor_plan(LepidaFloor *floor, const LepidaFrame *frame, LepidaError *error) {
  const LepidaFrameSetup *setup = &frame->setup;
  const bool is_debug_view = setup->options.wireframe || setup->options.lod_colors;
  floor->item = setup->is_software && !is_debug_view ? find_item(frame) : NULL;
  if (!floor->item) {
    return true;
  }
  floor->shading.is_per_pixel = true;
  if (!lepida_shading_prepare(&floor->shading, frame, floor->item, &(LepidaPoseTables){0}, error)) {
    return false;
  }
  if (!project(floor, frame) || (floor->is_back && !floor->shading.is_two_sided)) {
    floor->item = NULL;
  }
  return true;
}

bool lepida_floor_misses(const LepidaFloor *floor, int x, int y, int columns, int rows) {
  bool misses = false;
  for (size_t i = 0; i < LEPIDA_COUNT(floor->limits); i++) {
    const LepidaRamp limit = floor->limits[i];
    const float column = (float)(limit.per_x > 0 ? x + columns : x - 1);
    const float row = (float)(limit.per_y > 0 ? y + rows : y - 1);
    misses |= (limit.first + limit.per_y * row) + limit.per_x * column < 0;
  }
  return misses;
}
