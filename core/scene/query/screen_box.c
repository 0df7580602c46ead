#include "scene/query/screen_box.h"

enum { CORNERS = 8 };

static bool find_world_box(const LepidaScene *scene, const LepidaRecord *node,
                           LepidaWorkers *workers, LepidaBox *box, LepidaError *error) {
  const LepidaSwarm *swarm = lepida_as_swarm(node);
  if (!lepida_node_is_drawn(node) || !lepida_record_has(node, LEPIDA_OBJECT_MESH) ||
      (swarm && lepida_swarm_count(swarm) == 0)) {
    const vec3s origin = glms_vec3(lepida_node_transform(node, lepida_scene_time(scene)).col[3]);
    *box = (LepidaBox){origin, origin};
    return true;
  }
  const LepidaNodeEntry *entry = lepida_node_list_entry(&scene->nodes, node, error);
  LepidaRenderable renderable;
  if (!entry || !lepida_renderable_of_row(scene, entry, 0, workers, &renderable, error)) {
    return false;
  }
  *box = renderable.box;
  return true;
}

static LepidaBox with_clip_point(LepidaBox rectangle, vec4s point) {
  return lepida_box_with_point(
      rectangle, (vec3s){{(1 + point.x / point.w) / 2, (1 - point.y / point.w) / 2, 0}});
}

// Projects the part of the box that is beyond the near plane, where z + w is 0.
static LepidaBox project(LepidaBox box, mat4s view_projection) {
  vec4s corners[CORNERS];
  for (int i = 0; i < CORNERS; i++) {
    const vec4s corner = {{i & 1 ? box.max.x : box.min.x, i & 2 ? box.max.y : box.min.y,
                           i & 4 ? box.max.z : box.min.z, 1}};
    corners[i] = glms_mat4_mulv(view_projection, corner);
  }
  LepidaBox rectangle = LEPIDA_EMPTY_BOX;
  for (int i = 0; i < CORNERS; i++) {
    const float depth = corners[i].z + corners[i].w;
    if (depth < 0) {
      continue;
    }
    rectangle = with_clip_point(rectangle, corners[i]);
    for (int axis = 1; axis < CORNERS; axis *= 2) {
      const vec4s other = corners[i ^ axis];
      const float other_depth = other.z + other.w;
      if (other_depth < 0) {
        rectangle = with_clip_point(
            rectangle, glms_vec4_lerp(corners[i], other, depth / (depth - other_depth)));
      }
    }
  }
  return rectangle;
}

bool lepida_node_screen_box(const LepidaScene *scene, const LepidaRecord *node,
                            const LepidaCameraState *camera, float aspect, LepidaWorkers *workers,
                            LepidaBox *rectangle, LepidaError *error) {
  LepidaCameraState own;
  LepidaBox box;
  if ((!camera && !lepida_scene_camera(scene, aspect, workers, &own, error)) ||
      !find_world_box(scene, node, workers, &box, error)) {
    return false;
  }
  const LepidaCameraState fitted = lepida_camera_fit(camera ? *camera : own, aspect);
  const LepidaBox whole = project(box, lepida_camera_view_projection(&fitted, aspect));
  *rectangle = (LepidaBox){glms_vec3_maxv(whole.min, glms_vec3_zero()),
                           glms_vec3_minv(whole.max, (vec3s){{1, 1, 0}})};
  return true;
}
