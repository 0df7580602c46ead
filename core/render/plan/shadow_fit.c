#include "render/plan/shadow_fit.h"

#include <cglm/struct/cam.h>
#include <string.h>

enum {
  FILTER_TEXELS = 4, // the reach of the bias and PCF in shaders/include/shadow_filter.glsl
  SIZES_PER_OCTAVE = 8,
};

static bool intersect_planes(vec4s a, vec4s b, vec4s c, vec3s *point) {
  const vec3s bc = glms_vec3_cross(glms_vec3(b), glms_vec3(c));
  const vec3s ca = glms_vec3_cross(glms_vec3(c), glms_vec3(a));
  const vec3s ab = glms_vec3_cross(glms_vec3(a), glms_vec3(b));
  const float determinant = glms_vec3_dot(glms_vec3(a), bc);
  if (fabsf(determinant) < 1e-6F) {
    return false;
  }
  const vec3s sum =
      glms_vec3_muladds(ab, c.w, glms_vec3_muladds(ca, b.w, glms_vec3_scale(bc, a.w)));
  *point = glms_vec3_divs(sum, -determinant);
  return true;
}

// Bounds, in the light's space, the part of a box that the camera sees. That part is convex, and
// its corners are the points where three of the twelve planes meet that lie within the other nine.
static LepidaBox bound_visible_part(LepidaBox box, const LepidaView *camera, mat4s to_light) {
  LepidaBox part = LEPIDA_EMPTY_BOX;
  if (lepida_box_is_empty(box)) {
    return part;
  }
  vec4s planes[12] = {0};
  for (int axis = 0; axis < 3; axis++) {
    planes[axis].raw[axis] = 1;
    planes[axis].w = -box.min.raw[axis];
    planes[3 + axis].raw[axis] = -1;
    planes[3 + axis].w = box.max.raw[axis];
  }
  memcpy(&planes[6], camera->planes, 6 * sizeof *planes);
  const float tolerance = 1e-4F * (lepida_box_radius(box) + glms_vec3_norm(lepida_box_center(box)));
  for (int a = 0; a < 12; a++) {
    for (int b = 0; b < a; b++) {
      for (int c = 0; c < b; c++) {
        vec3s point;
        bool is_corner = intersect_planes(planes[a], planes[b], planes[c], &point);
        for (int i = 0; is_corner && i < 12; i++) {
          is_corner = glms_vec4_dot(planes[i], glms_vec4(point, 1)) >= -tolerance;
        }
        part =
            is_corner ? lepida_box_with_point(part, lepida_transform_point(to_light, point)) : part;
      }
    }
  }
  return part;
}

// Returns the region where casters are above receivers. The light shines along -Z.
static LepidaBox overlap(LepidaBox casters, LepidaBox receivers) {
  LepidaBox both = {glms_vec3_maxv(casters.min, receivers.min),
                    glms_vec3_minv(casters.max, receivers.max)};
  both.max.z = casters.max.z;
  return lepida_box_is_empty(both) ? LEPIDA_EMPTY_BOX : both;
}

// A map that changes size in steps and moves by whole texels does not shimmer.
static void snap_range(float *low, float *high, float min_length, int size) {
  const float needed =
      fmaxf(*high - *low, min_length) * (float)size / (float)(size - 2 * FILTER_TEXELS - 2);
  const float length = exp2f(ceilf(log2f(needed) * SIZES_PER_OCTAVE) / SIZES_PER_OCTAVE);
  const float texel = length / (float)size;
  *low = roundf((*low + *high - length) / 2 / texel) * texel;
  *high = *low + length;
}

// A caster matters only if its shadow enters the camera's frustum. Fourier-Motzkin elimination of
// the distance along the light gives the planes that bound those casters.
static void add_swept_planes(LepidaView *view, const LepidaView *camera, vec3s direction,
                             float margin) {
  for (int i = 0; i < camera->plane_count; i++) {
    const float leaving = -glms_vec3_dot(glms_vec3(camera->planes[i]), direction);
    for (int j = 0; leaving >= 0 && j < camera->plane_count; j++) {
      const float entering = glms_vec3_dot(glms_vec3(camera->planes[j]), direction);
      const vec4s plane = i == j ? camera->planes[i]
                                 : glms_vec4_muladds(camera->planes[j], leaving,
                                                     glms_vec4_scale(camera->planes[i], entering));
      const float length = glms_vec3_norm(glms_vec3(plane));
      if ((i == j || entering > 0) && length > 1e-3F) {
        view->planes[view->plane_count] = glms_vec4_divs(plane, length);
        view->planes[view->plane_count++].w += margin;
      }
    }
  }
}

// A caster beside the visible receivers still covers some of the sun's disc. To keep the map's
// resolution, it takes in those within half the receivers' width at most.
static float penumbra_margin(LepidaBox casters, LepidaBox receivers, float tangent) {
  if (lepida_box_is_empty(casters) || lepida_box_is_empty(receivers)) {
    return 0;
  }
  const vec3s sides = glms_vec3_sub(receivers.max, receivers.min);
  return fminf(fmaxf(casters.max.z - receivers.min.z, 0) * tangent, fmaxf(sides.x, sides.y) / 2);
}

static LepidaBox widen(LepidaBox box, float margin) {
  const vec3s sideways = {{margin, margin, 0}};
  return (LepidaBox){glms_vec3_sub(box.min, sideways), glms_vec3_add(box.max, sideways)};
}

LepidaView lepida_shadow_fit(const LepidaShadowBounds *bounds, const LepidaView *camera,
                             vec4s to_sun, int size, float *max_penumbra) {
  const vec3s direction = glms_vec3_negate(glms_vec3(to_sun));
  // Scenes tend to be aligned with the world's axes, so an aligned map wastes the least area.
  const vec3s up = fabsf(direction.y) > 0.7F ? (vec3s){{0, 0, -1}} : (vec3s){{0, 1, 0}};
  const mat4s to_light =
      glms_mat4_transpose(lepida_transform_look_at(glms_vec3_zero(), direction, up));
  const LepidaBox receivers = bound_visible_part(bounds->receivers, camera, to_light);
  const LepidaBox floor = bound_visible_part(bounds->floor, camera, to_light);
  const LepidaBox casters = lepida_box_transformed(bounds->casters, to_light);
  const LepidaBox whole_floor = lepida_box_transformed(bounds->floor, to_light);
  const LepidaBox all = bounds->floor_receives ? lepida_box_union(receivers, floor) : receivers;
  const float under_casters = penumbra_margin(casters, all, to_sun.w);
  const float under_floor = penumbra_margin(whole_floor, receivers, to_sun.w);
  *max_penumbra = fmaxf(under_casters, under_floor);
  LepidaBox region = lepida_box_union(overlap(casters, widen(all, *max_penumbra)),
                                      overlap(whole_floor, widen(receivers, under_floor)));
  if (lepida_box_is_empty(region)) {
    return (LepidaView){.view_projection = glms_mat4_identity(),
                        .plane_count = 1,
                        .planes = {{{0, 0, 0, -INFINITY}}},
                        .pixels = 1,
                        .nearest = 1};
  }

  const float min_length = fmaxf(lepida_box_radius(region) * 1e-3F, 1e-9F);
  snap_range(&region.min.x, &region.max.x, min_length, size);
  snap_range(&region.min.y, &region.max.y, min_length, size);
  const float texel = fmaxf(region.max.x - region.min.x, region.max.y - region.min.y) / (float)size;
  const float margin = FILTER_TEXELS * texel;
  const mat4s projection = glms_ortho(region.min.x, region.max.x, region.min.y, region.max.y,
                                      -region.max.z - margin, -region.min.z + margin);
  LepidaView view = {
      .view_projection = glms_mat4_mul(projection, to_light),
      .plane_count = 4,
      .planes = {{{1, 0, 0, -region.min.x}},
                 {{-1, 0, 0, region.max.x}},
                 {{0, 1, 0, -region.min.y}},
                 {{0, -1, 0, region.max.y}}},
      .pixels = 1 / texel,
      .nearest = 1,
  };
  for (int i = 0; i < view.plane_count; i++) {
    view.planes[i] = glms_mat4_mulv(glms_mat4_transpose(to_light), view.planes[i]);
  }
  add_swept_planes(&view, camera, direction, margin + *max_penumbra);
  return view;
}

LepidaShadowSoftness lepida_shadow_softness(const LepidaLighting *lighting) {
  const float narrow = 0.045F; // just over 5 degrees across
  float tangent = 0;
  for (int map = 0; map < lighting->shadow_count; map++) {
    // A low sun counts as wider, as the shadow pyramid measures depths from the ground.
    const vec4s to_light = lighting->uniforms.shadows[map].to_light;
    tangent = fmaxf(tangent, to_light.w / glm_clamp(2 * fabsf(to_light.y), 0.16F, 1));
  }
  if (tangent == 0) {
    return LEPIDA_SHADOWS_HARD;
  }
  return tangent > narrow ? LEPIDA_SHADOWS_WIDE_SUN : LEPIDA_SHADOWS_NARROW_SUN;
}
