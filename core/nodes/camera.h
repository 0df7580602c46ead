// The camera node, and the view and projection that it has at one time.
#pragma once

#include "nodes/node.h"

enum {
  LEPIDA_CAMERA_TARGET = LEPIDA_NODE_END,
  LEPIDA_CAMERA_UP,
  LEPIDA_CAMERA_FOV,
  LEPIDA_CAMERA_NEAR,
  LEPIDA_CAMERA_FAR,
  LEPIDA_CAMERA_ORTHO_HEIGHT,
  LEPIDA_CAMERA_FOCAL_LENGTH,
  LEPIDA_CAMERA_SENSOR_WIDTH,
  LEPIDA_CAMERA_SENSOR_HEIGHT,
  LEPIDA_CAMERA_SENSOR_FIT,
  LEPIDA_CAMERA_SHIFT,
  LEPIDA_CAMERA_F_STOP,
  LEPIDA_CAMERA_FOCUS,
};

enum { LEPIDA_FIT_AUTO, LEPIDA_FIT_HORIZONTAL, LEPIDA_FIT_VERTICAL };

extern const LepidaSchema lepida_camera_schema;

// A camera's options of the same names, at one time. What is not set is 0.
typedef struct LepidaLens {
  float focal_length, sensor_width, sensor_height; // in millimetres
  int sensor_fit;
  vec2s shift;
  float f_stop;
  float focus; // a distance, which may be infinite
  const LepidaRecord *focus_node;
} LepidaLens;

// How the image and the depths that a host's matrices give differ from those of their camera.
typedef struct LepidaCameraMapping {
  bool flips_x, flips_y;
  float near_depth, far_depth; // as fractions of the range that depth is clipped to
} LepidaCameraMapping;

// `fov` and `shift` depend on the image's shape, and are final only after lepida_camera_fit.
typedef struct LepidaCameraState {
  mat4s pose;            // rigid camera-to-world matrix; the camera looks along -Z
  float target_distance; // 0 if it has no target
  float fov, near, far;  // `fov` is vertical, in degrees
  float ortho_height;    // 0 for perspective
  LepidaLens lens;       // all 0 unless the state is a camera node's
  vec2s shift;           // lens shift: the image centre's offset from the view axis, in half images

  // These are 0 unless the state was made from matrices: see camera_matrices.h.
  float aspect; // it overrides the framebuffer's
  float skew;   // how far right a point appears for each half image that it is up, in half images
  vec2s slant; // how far a point appears to move for each unit that it nears an orthographic camera
  LepidaCameraMapping mapping;
} LepidaCameraState;

LepidaCameraState lepida_camera_state(const LepidaRecord *camera, double time);

// Returns the state with the `fov` and `shift` that its lens gives an image of this aspect ratio.
LepidaCameraState lepida_camera_fit(LepidaCameraState state, float aspect);

// Returns the focal length of a fitted camera node, in scene units, even if it has only a `fov`.
float lepida_camera_focal_length(const LepidaCameraState *state, float aspect);

// Returns a view that shows the whole box, from the front and slightly above.
LepidaCameraState lepida_camera_framing(LepidaBox box, float aspect);

// Returns a new camera node with this state, and no parent or curves. If the state has no target,
// that is placed at the depth of the centre of `contents`.
LepidaRecord *lepida_camera_from_state(const LepidaCameraState *state, LepidaBox contents,
                                       LepidaError *error);

// The state must be fitted.
mat4s lepida_camera_view_projection(const LepidaCameraState *state, float aspect);

typedef struct LepidaRay {
  vec3s origin, direction; // the direction is a unit vector
} LepidaRay;

// Returns the ray through a point in normalised device coordinates (-1 to 1, with Y up). It starts
// at the camera or, for an orthographic one, in the camera's plane or a near plane behind that.
LepidaRay lepida_camera_ray(const LepidaCameraState *state, float aspect, float x, float y);

static inline vec3s lepida_camera_position(const LepidaCameraState *state) {
  return glms_vec3(state->pose.col[3]);
}

static inline vec3s lepida_camera_backward(const LepidaCameraState *state) {
  return glms_vec3(state->pose.col[2]);
}
