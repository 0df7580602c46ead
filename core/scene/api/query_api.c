#include "scene/api/query_api.h"

#include "properties/references.h"
#include "scene/query/pick.h"
#include "scene/renderable.h"

static bool check_point(vec3s point, const char *name, LepidaError *error) {
  return glms_vec3_isvalid(point) || lepida_fail(error, "the %s must be finite", name);
}

static LepidaQueryCache *search_around(LepidaSwarm *swarm, LepidaSearchKind kind, vec3s point,
                                       float radius, LepidaWorkers *workers, LepidaError *error) {
  mat4s frame = lepida_swarm_to_world(swarm, lepida_swarm_now(swarm));
  frame.col[3] = glms_vec4_sub(frame.col[3], glms_vec4(point, 0));
  return lepida_swarm_search(swarm, (LepidaSearch){kind, frame, radius}, workers, error);
}

bool lepida_swarm_within(LepidaSwarm *swarm, vec3s center, double radius, LepidaWorkers *workers,
                         const uint64_t **ids, size_t *count, LepidaError *error) {
  if (!(radius >= 0)) {
    return lepida_fail(error, "the radius must be 0 or more, not %g", radius);
  }
  if (!check_point(center, "centre", error)) {
    return false;
  }
  LepidaQueryCache *cache =
      search_around(swarm, LEPIDA_SEARCH_WITHIN, center, (float)fmin(radius, 1e30), workers, error);
  if (!cache || !LEPIDA_RESERVE(cache->ids, swarm->columns.rows, error)) {
    return false;
  }
  for (size_t i = 0; i < cache->count; i++) {
    cache->ids[i] = swarm->columns.id[cache->candidates[i].row];
  }
  *ids = cache->ids;
  *count = cache->count;
  return true;
}

bool lepida_swarm_nearest(LepidaSwarm *swarm, vec3s point, LepidaWorkers *workers,
                          LepidaMatch *match, LepidaError *error) {
  if (!check_point(point, "point", error)) {
    return false;
  }
  const LepidaQueryCache *cache =
      search_around(swarm, LEPIDA_SEARCH_NEAREST, point, INFINITY, workers, error);
  *match = (LepidaMatch){0, INFINITY};
  for (size_t i = 0; cache && i < cache->count; i++) {
    const double distance = sqrt((double)cache->candidates[i].distance);
    if (distance < match->distance) {
      *match = (LepidaMatch){swarm->columns.id[cache->candidates[i].row], distance};
    }
  }
  return cache != NULL;
}

static bool is_cast_from(const LepidaCameraState *camera, LepidaRay ray) {
  if (camera->ortho_height > 0) {
    return glms_vec3_dot(ray.direction, lepida_camera_backward(camera)) < -0.9999F;
  }
  const vec3s eye = lepida_camera_position(camera);
  const vec3s offset = glms_vec3_sub(ray.origin, eye); // a host may start it at its near plane
  return glms_vec3_norm(glms_vec3_cross(offset, ray.direction)) <=
         1e-3F * glms_vec3_norm(offset) + 1e-5F * glms_vec3_norm(eye);
}

// The last view counts unless the ray is more likely from the scene's camera. It does not count in
// a callback that may be replayed, whose result must not depend on what was drawn.
static bool find_last_view(const LepidaScene *scene, LepidaRay ray, LepidaCameraState *camera) {
  *camera = (LepidaCameraState){.pose = scene->last_view.pose,
                                .ortho_height = scene->last_view.ortho_height};
  return scene->last_view.is_set && (!scene->in_callback || lepida_scene_is_live(scene)) &&
         (!lepida_scene_find_camera(scene) || is_cast_from(camera, ray));
}

// Without a camera, a ray is from the default view or from one that is unknown. The default view
// moves along its axis with the shape of the image.
static bool find_camera(const LepidaScene *scene, LepidaRay ray, LepidaWorkers *workers,
                        LepidaCameraState *camera, LepidaError *error) {
  if (!lepida_scene_camera(scene, 1, workers, camera, error)) {
    return false;
  }
  if (!lepida_scene_find_camera(scene)) {
    const vec3s backward = lepida_camera_backward(camera);
    const vec3s offset = glms_vec3_sub(ray.origin, lepida_camera_position(camera));
    const float off_axis = glms_vec3_norm(glms_vec3_cross(offset, backward));
    const bool is_default = off_axis < 0.02F * camera->target_distance;
    camera->pose = lepida_transform_look_at(
        ray.origin, is_default ? glms_vec3_negate(backward) : ray.direction, (vec3s){{0, 1, 0}});
  }
  return true;
}

bool lepida_ray_check(LepidaRay ray, LepidaError *error) {
  return check_point(ray.origin, "origin", error) &&
         check_point(ray.direction, "direction", error) &&
         (!glms_vec3_eq(lepida_normalize_or(ray.direction, glms_vec3_zero()), 0) ||
          lepida_fail(error, "the direction must not be zero"));
}

bool lepida_swarm_pick_ray(LepidaSwarm *swarm, LepidaRay ray, const LepidaCameraState *camera,
                           LepidaDeformer *deformer, LepidaWorkers *workers, LepidaMatch *match,
                           LepidaError *error) {
  *match = (LepidaMatch){0, INFINITY};
  if (!lepida_ray_check(ray, error)) {
    return false;
  }
  ray.direction = lepida_normalize_or(ray.direction, glms_vec3_zero());
  if (lepida_swarm_count(swarm) == 0 || !lepida_record_has(&swarm->record, LEPIDA_OBJECT_MESH) ||
      !lepida_node_is_visible(&swarm->record)) {
    return true;
  }
  LepidaCameraState found = {0};
  return (camera || !lepida_swarm_needs_camera(swarm) ||
          find_last_view(swarm->scene, ray, &found) ||
          find_camera(swarm->scene, ray, workers, &found, error)) &&
         lepida_pick(swarm, ray, camera ? camera : &found, deformer, workers, match, error);
}

bool lepida_object_pick_ray(const LepidaScene *scene, const LepidaRecord *object, LepidaRay ray,
                            LepidaDeformer *deformer, LepidaMatch *match, LepidaError *error) {
  *match = (LepidaMatch){0, INFINITY};
  if (!lepida_ray_check(ray, error)) {
    return false;
  }
  ray.direction = lepida_normalize_or(ray.direction, glms_vec3_zero());
  return !lepida_record_has(object, LEPIDA_OBJECT_MESH) || !lepida_node_is_visible(object) ||
         lepida_pick_object(scene, object, ray, deformer, match, error);
}

// Of a node that the camera refers to, only the transform matters.
static bool is_still(void *context, const LepidaRecord *record) {
  const int count = record == context                               ? LEPIDA_CAMERA_F_STOP
                    : lepida_type_is(record->resource.type, "node") ? LEPIDA_NODE_END
                                                                    : 0;
  bool has_curve = false;
  for (int i = 0; i < count; i++) {
    has_curve |= lepida_value_has_curve(&record->values[i]);
  }
  return !has_curve;
}

bool lepida_camera_pixel_ray(const LepidaRecord *camera, const double *time, vec2s pixel,
                             vec2s image_size, LepidaRay *ray, LepidaError *error) {
  if (!(image_size.x > 0 && image_size.y > 0)) {
    return lepida_fail(error, "the width and the height must be above 0");
  }
  if (!time && !lepida_record_walk(camera, is_still, (void *)camera)) {
    return lepida_fail(error, "the camera follows a curve, so give the time, as in scene.time");
  }
  const LepidaCameraState state = lepida_camera_state(camera, time ? *time : 0);
  *ray = lepida_camera_ray(&state, image_size.x / image_size.y, 2 * pixel.x / image_size.x - 1,
                           1 - 2 * pixel.y / image_size.y);
  return true;
}
