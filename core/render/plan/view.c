#include "render/plan/view.h"

static vec4s normalize_plane(vec4s plane) {
  const float length = glms_vec3_norm(glms_vec3(plane));
  return length > 0 ? glms_vec4_divs(plane, length) : plane;
}

LepidaView lepida_view_from_camera(const LepidaCameraState *camera, int width, int height) {
  LepidaView view = {
      .view_projection = lepida_camera_view_projection(camera, (float)width / (float)height),
      .plane_count = 6,
  };
  // Gribb and Hartmann: each side of the clip volume is the sum or difference of two rows.
  const mat4s rows = glms_mat4_transpose(view.view_projection);
  for (int i = 0; i < 4; i++) {
    view.planes[i] =
        normalize_plane(glms_vec4_muladds(rows.col[i / 2], i % 2 ? -1 : 1, rows.col[3]));
  }
  // The rows for the far plane nearly cancel, so it and the near plane come from the camera.
  const vec3s backward = lepida_camera_backward(camera);
  const float at_eye = glms_vec3_dot(backward, lepida_camera_position(camera));
  view.planes[4] = glms_vec4(glms_vec3_negate(backward), at_eye - camera->near);
  view.planes[LEPIDA_FAR_PLANE] = glms_vec4(backward, camera->far - at_eye);

  const bool is_orthographic = camera->ortho_height > 0;
  view.depth = rows.col[3];
  view.nearest = is_orthographic ? 1 : camera->near;
  view.pixels =
      (float)height / (is_orthographic ? camera->ortho_height : 2 * tanf(glm_rad(camera->fov) / 2));
  if (camera->aspect > 0) { // matrices may stretch the image, and LOD follows the finer axis
    view.pixels *= fmaxf((float)width / (float)height / camera->aspect, 1);
  }
  return view;
}

// Returns the minimum and maximum of a plane's equation over a box.
static vec2s plane_range(vec4s plane, LepidaBox box) {
  const vec3s normal = glms_vec3(plane);
  const float center = glms_vec3_dot(normal, lepida_box_center(box)) + plane.w;
  const vec3s magnitudes = {{fabsf(normal.x), fabsf(normal.y), fabsf(normal.z)}};
  const float extent = glms_vec3_dot(magnitudes, glms_vec3_sub(box.max, box.min)) / 2;
  return (vec2s){{center - extent, center + extent}};
}

bool lepida_view_intersects(const LepidaView *view, LepidaBox box) {
  bool intersects = !lepida_box_is_empty(box);
  for (int i = 0; intersects && i < view->plane_count; i++) {
    intersects = plane_range(view->planes[i], box).y >= 0;
  }
  return intersects;
}

float lepida_view_scale(const LepidaView *view, LepidaBox box) {
  return view->pixels / fmaxf(plane_range(view->depth, box).x, view->nearest);
}

LepidaView lepida_view_to_local(const LepidaView *view, mat4s to_world) {
  const mat4s transposed = glms_mat4_transpose(to_world);
  LepidaView local = *view;
  local.view_projection = glms_mat4_mul(view->view_projection, to_world);
  for (int i = 0; i < view->plane_count; i++) {
    local.planes[i] = normalize_plane(glms_mat4_mulv(transposed, view->planes[i]));
  }
  local.depth = glms_mat4_mulv(transposed, view->depth);
  local.pixels *= lepida_transform_max_scale(to_world);
  return local;
}
