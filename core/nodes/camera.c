#include "nodes/camera.h"

#include <cglm/struct/cam.h>

static const char *const sensor_fits[] = {"auto", "horizontal", "vertical", NULL};

// clang-format off
static const LepidaProperty properties[] = {
  LEPIDA_NODE_PROPERTIES,
  [LEPIDA_CAMERA_TARGET] = {"target", LEPIDA_IS_OPTIONAL_VEC3, LEPIDA_ANIMATED,
    .help = "The world-space point to look at. Without it, the camera looks along its own -Z."},
  [LEPIDA_CAMERA_UP] = {"up", LEPIDA_IS_VEC3(0, 1, 0), LEPIDA_ANIMATED, .flags = LEPIDA_NOT_ZERO,
    .help = "The world-space up vector. It is used only with a `target`."},
  [LEPIDA_CAMERA_FOV] = {"fov", LEPIDA_IS_NUMBER_IN(60, 0.01, 179), LEPIDA_ANIMATED,
    .help = "Vertical field of view, in degrees. A `focal_length` overrides it."},
  [LEPIDA_CAMERA_NEAR] = {"near", LEPIDA_IS_NUMBER_IN(0.1, 1e-6, LEPIDA_HUGE), LEPIDA_ANIMATED,
    .help = "Distance to the near clipping plane."},
  [LEPIDA_CAMERA_FAR] = {"far", LEPIDA_IS_NUMBER_IN(1000, 1e-6, LEPIDA_HUGE), LEPIDA_ANIMATED,
    .help = "Distance to the far clipping plane."},
  [LEPIDA_CAMERA_ORTHO_HEIGHT] = {"ortho_height", LEPIDA_IS_OPTIONAL_NUMBER(1e-6, LEPIDA_HUGE),
    LEPIDA_ANIMATED, .help = "Makes the camera orthographic, with a view this many units high."},
  [LEPIDA_CAMERA_FOCAL_LENGTH] = {"focal_length", LEPIDA_IS_OPTIONAL_NUMBER(1, 1e5),
    LEPIDA_ANIMATED, .help = "In millimetres. With the sensor's size, it sets the field of view."},
  [LEPIDA_CAMERA_SENSOR_WIDTH] = {"sensor_width", LEPIDA_IS_NUMBER_IN(36, 1, 1e5),
    .help = "In millimetres."},
  [LEPIDA_CAMERA_SENSOR_HEIGHT] = {"sensor_height", LEPIDA_IS_NUMBER_IN(24, 1, 1e5),
    .help = "In millimetres. It is used only if `sensor_fit` is \"vertical\"."},
  [LEPIDA_CAMERA_SENSOR_FIT] = {"sensor_fit", LEPIDA_IS_ENUM(sensor_fits),
    .help = "The side of the image that the sensor spans. \"auto\" is the longer one."},
  [LEPIDA_CAMERA_SHIFT] = {"shift", LEPIDA_IS_VECTOR_IN(2, -10, 10), LEPIDA_ANIMATED,
    .initial = LEPIDA_VEC2(0, 0),
    .help = "Moves the view right and up without turning it, in lengths of the fitted side."},
  [LEPIDA_CAMERA_F_STOP] = {"f_stop", LEPIDA_IS_OPTIONAL_NUMBER(0.01, 1000), LEPIDA_ANIMATED,
    .help = "Turns on depth of field. A lower number blurs more. One scene unit is a metre."},
  [LEPIDA_CAMERA_FOCUS] = {"focus", LEPIDA_IS_OPTIONAL_NUMBER(1e-6, LEPIDA_HUGE), .family = "node",
    LEPIDA_ANIMATED, .flags = LEPIDA_OR_INFINITY | LEPIDA_RENDER_ONLY,
    .help = "The distance that is sharp, or an object or swarm to follow. Defaults to `target`."},
};
// clang-format on

static bool check(const LepidaRecord *camera, LepidaError *error) {
  const double near = lepida_record_number(camera, LEPIDA_CAMERA_NEAR, 0);
  const double far = lepida_record_number(camera, LEPIDA_CAMERA_FAR, 0);
  if (lepida_record_has(camera, LEPIDA_CAMERA_F_STOP) &&
      lepida_record_has(camera, LEPIDA_CAMERA_ORTHO_HEIGHT)) {
    return lepida_fail(error, "an orthographic camera has no depth of field; "
                              "set f_stop or ortho_height, not both");
  }
  return near < far || lepida_fail(error, "near (%g) must be less than far (%g)", near, far);
}

const LepidaSchema lepida_camera_schema = {
    LEPIDA_SCHEMA("camera", "node", properties),
    .help = "A perspective or orthographic camera. Assign it to `scene.camera`.",
    .check = check,
};

static LepidaLens lens_of(const LepidaRecord *camera, double time) {
  const LepidaResource *focus = lepida_record_resource(camera, LEPIDA_CAMERA_FOCUS);
  const bool follows_node = focus && focus->type->is_record;
  const vec3s shift = lepida_record_vec3(camera, LEPIDA_CAMERA_SHIFT, time);
  return (LepidaLens){
      .focal_length = (float)lepida_record_number(camera, LEPIDA_CAMERA_FOCAL_LENGTH, time),
      .sensor_width = (float)lepida_record_number(camera, LEPIDA_CAMERA_SENSOR_WIDTH, time),
      .sensor_height = (float)lepida_record_number(camera, LEPIDA_CAMERA_SENSOR_HEIGHT, time),
      .sensor_fit = lepida_record_integer(camera, LEPIDA_CAMERA_SENSOR_FIT),
      .shift = {{shift.x, shift.y}},
      .f_stop = (float)lepida_record_number(camera, LEPIDA_CAMERA_F_STOP, time),
      .focus = follows_node ? 0 : (float)lepida_record_number(camera, LEPIDA_CAMERA_FOCUS, time),
      .focus_node = follows_node ? (const LepidaRecord *)focus : NULL,
  };
}

LepidaCameraState lepida_camera_state(const LepidaRecord *camera, double time) {
  const mat4s transform = lepida_node_transform(camera, time);
  const vec3s position = glms_vec3(transform.col[3]);
  vec3s forward = glms_vec3_negate(glms_vec3(transform.col[2]));
  vec3s up = glms_vec3(transform.col[1]);
  LepidaCameraState state = {
      .fov = (float)lepida_record_number(camera, LEPIDA_CAMERA_FOV, time),
      .near = (float)lepida_record_number(camera, LEPIDA_CAMERA_NEAR, time),
      .far = (float)lepida_record_number(camera, LEPIDA_CAMERA_FAR, time),
      .ortho_height = (float)lepida_record_number(camera, LEPIDA_CAMERA_ORTHO_HEIGHT, time),
      .lens = lens_of(camera, time),
  };
  state.far = fmaxf(state.far, state.near * 1.001F); // animated planes may cross
  if (lepida_record_has(camera, LEPIDA_CAMERA_TARGET)) {
    const vec3s target = lepida_record_vec3(camera, LEPIDA_CAMERA_TARGET, time);
    state.target_distance = glms_vec3_distance(target, position);
    forward = lepida_normalize_or(glms_vec3_sub(target, position), forward);
    up = lepida_record_vec3(camera, LEPIDA_CAMERA_UP, time);
  }
  state.pose = lepida_transform_look_at(position, forward, up);
  return state;
}

// Returns the length of the side that the sensor spans, in image heights.
static float fitted_side(const LepidaLens *lens, float aspect) {
  return lens->sensor_fit == LEPIDA_FIT_AUTO         ? fmaxf(aspect, 1)
         : lens->sensor_fit == LEPIDA_FIT_HORIZONTAL ? aspect
                                                     : 1;
}

// In millimetres on the sensor.
static float image_height(const LepidaLens *lens, float aspect) {
  return lens->sensor_fit == LEPIDA_FIT_VERTICAL ? lens->sensor_height
                                                 : lens->sensor_width / fitted_side(lens, aspect);
}

LepidaCameraState lepida_camera_fit(LepidaCameraState state, float aspect) {
  const LepidaLens *lens = &state.lens;
  if (lens->focal_length > 0) {
    const float fov = glm_deg(2 * atanf(image_height(lens, aspect) / 2 / lens->focal_length));
    state.fov = glm_clamp(fov, (float)properties[LEPIDA_CAMERA_FOV].min,
                          (float)properties[LEPIDA_CAMERA_FOV].max);
  }
  if (lens->sensor_width > 0) {
    const float half_heights = 2 * fitted_side(lens, aspect);
    state.shift = (vec2s){{lens->shift.x * half_heights / aspect, lens->shift.y * half_heights}};
  }
  return state;
}

float lepida_camera_focal_length(const LepidaCameraState *state, float aspect) {
  return image_height(&state->lens, aspect) / 2000 / tanf(glm_rad(state->fov) / 2);
}

LepidaCameraState lepida_camera_framing(LepidaBox box, float aspect) {
  const bool is_empty = lepida_box_is_empty(box);
  const vec3s center = is_empty ? glms_vec3_zero() : lepida_box_center(box);
  const float radius = is_empty ? 1 : fmaxf(lepida_box_radius(box), 1e-4F);
  const vec3s forward = glms_vec3_normalize((vec3s){{-0.35F, -0.5F, -1}});
  LepidaCameraState state = {.fov = 40};
  state.target_distance = radius / sinf(atanf(tanf(glm_rad(state.fov) / 2) * fminf(aspect, 1)));
  state.near = state.target_distance / 100;
  state.far = state.target_distance * 100;
  const vec3s position = glms_vec3_muladds(forward, -state.target_distance, center);
  state.pose = lepida_transform_look_at(position, forward, GLMS_YUP);
  return state;
}

static LepidaValue value_of_vec3(vec3s vector) {
  return (LepidaValue)LEPIDA_VEC3(vector.x, vector.y, vector.z);
}

static LepidaValue number_or_nil(float number) {
  return number > 0 ? lepida_value_number(number) : (LepidaValue){0};
}

static void store_lens(LepidaValue *values, const LepidaLens *lens) {
  values[LEPIDA_CAMERA_FOCAL_LENGTH] = number_or_nil(lens->focal_length);
  values[LEPIDA_CAMERA_SENSOR_WIDTH] = lepida_value_number(lens->sensor_width);
  values[LEPIDA_CAMERA_SENSOR_HEIGHT] = lepida_value_number(lens->sensor_height);
  values[LEPIDA_CAMERA_SENSOR_FIT] = lepida_value_number(lens->sensor_fit);
  values[LEPIDA_CAMERA_SHIFT].components[0] = lens->shift.x;
  values[LEPIDA_CAMERA_SHIFT].components[1] = lens->shift.y;
  values[LEPIDA_CAMERA_F_STOP] = number_or_nil(lens->f_stop);
  lepida_value_assign(&values[LEPIDA_CAMERA_FOCUS], lens->focus_node
                                                        ? lepida_value_of(lens->focus_node)
                                                        : number_or_nil(lens->focus));
}

LepidaRecord *lepida_camera_from_state(const LepidaCameraState *state, LepidaBox contents,
                                       LepidaError *error) {
  LepidaRecord *camera = lepida_record_new(&lepida_camera_schema, error);
  if (!camera) {
    return NULL;
  }
  const vec3s position = lepida_camera_position(state);
  const vec3s backward = lepida_camera_backward(state);
  const float ahead = glms_vec3_dot(backward, glms_vec3_sub(position, lepida_box_center(contents)));
  const float distance =
      state->target_distance > 0 ? state->target_distance : fmaxf(ahead, 10 * state->near);
  LepidaValue *values = camera->values;
  values[LEPIDA_NODE_POSITION] = value_of_vec3(position);
  values[LEPIDA_CAMERA_TARGET] = value_of_vec3(glms_vec3_muladds(backward, -distance, position));
  values[LEPIDA_CAMERA_UP] = value_of_vec3(glms_vec3(state->pose.col[1]));
  values[LEPIDA_CAMERA_FOV] = lepida_value_number(state->fov);
  values[LEPIDA_CAMERA_NEAR] = lepida_value_number(state->near);
  values[LEPIDA_CAMERA_FAR] = lepida_value_number(state->far);
  values[LEPIDA_CAMERA_ORTHO_HEIGHT] = number_or_nil(state->ortho_height);
  if (state->lens.sensor_width > 0) {
    store_lens(values, &state->lens);
  }
  return camera;
}

mat4s lepida_camera_view_projection(const LepidaCameraState *state, float aspect) {
  const float top = state->ortho_height / 2;
  aspect = state->aspect > 0 ? state->aspect : aspect;
  mat4s projection =
      top > 0 ? glms_ortho(-top * aspect, top * aspect, -top, top, state->near, state->far)
              : glms_perspective(glm_rad(state->fov), aspect, state->near, state->far);
  projection.col[top > 0 ? 3 : 2].x = top > 0 ? -state->shift.x : state->shift.x;
  projection.col[top > 0 ? 3 : 2].y = top > 0 ? -state->shift.y : state->shift.y;
  projection.m10 = state->skew * projection.m11;
  projection.m20 += state->slant.x;
  projection.m21 += state->slant.y;
  return glms_mat4_mul(projection, glms_mat4_inv(state->pose));
}

// Converts an offset in the image, in half images, to one in the world, in half heights.
static vec3s image_to_world(const LepidaCameraState *state, float aspect, vec2s offset) {
  return lepida_transform_vector(
      state->pose, (vec3s){{(offset.x - state->skew * offset.y) * aspect, offset.y, 0}});
}

LepidaRay lepida_camera_ray(const LepidaCameraState *state, float aspect, float x, float y) {
  aspect = state->aspect > 0 ? state->aspect : aspect;
  const LepidaCameraState fitted = lepida_camera_fit(*state, aspect);
  state = &fitted;
  const vec2s point = {{state->mapping.flips_x ? -x : x, state->mapping.flips_y ? -y : y}};
  const vec3s offset = image_to_world(state, aspect, glms_vec2_add(point, state->shift));
  LepidaRay ray = {lepida_camera_position(state), glms_vec3_negate(lepida_camera_backward(state))};
  if (state->ortho_height > 0) {
    const float top = state->ortho_height / 2;
    ray.direction =
        glms_vec3_muladds(image_to_world(state, aspect, state->slant), top, ray.direction);
    ray.origin = glms_vec3_muladds(offset, top, ray.origin);
    ray.origin = glms_vec3_muladds(ray.direction, fminf(state->near, 0), ray.origin);
  } else {
    ray.direction = glms_vec3_muladds(offset, tanf(glm_rad(state->fov) / 2), ray.direction);
  }
  ray.direction = glms_vec3_normalize(ray.direction);
  return ray;
}
