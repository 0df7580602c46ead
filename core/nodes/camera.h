#pragma once

#include "nodes/node.h"

enum {
  LEPIDA_CAMERA_TARGET = LEPIDA_NODE_END,
  LEPIDA_CAMERA_UP,
  LEPIDA_CAMERA_FOV,
  LEPIDA_CAMERA_NEAR,
  LEPIDA_CAMERA_FAR,
  LEPIDA_CAMERA_ORTHO_HEIGHT,
};

extern const LepidaSchema lepida_camera_schema;

// A camera at one moment.
typedef struct LepidaLens {
  mat4s pose;  // rigid, from the camera's space to the world's; it looks down -Z
  float focus; // the distance to its target, or 0 if it has none
  float fov, near, far;
  float ortho_height; // 0 for perspective
  // Only a lens that was given as matrices has these.
  float aspect; // which it keeps, whatever the picture's
  vec2s shift;  // of the picture's middle from its axis, in half pictures
} LepidaLens;

LepidaLens lepida_camera_lens(const LepidaRecord *camera, double time);

// Takes a rigid view, and a projection such as glFrustum or glOrtho makes.
bool lepida_lens_of_matrices(mat4s view, mat4s projection, LepidaLens *lens, LepidaError *error);

// A lens that shows all of a box, from in front and a little above.
LepidaLens lepida_lens_framing(LepidaBox box, float aspect);

// A camera without parent or curves that has this lens. If the lens has no focus, the camera's
// target is as far ahead as the middle of `contents`.
LepidaRecord *lepida_camera_of_lens(const LepidaLens *lens, LepidaBox contents, LepidaError *error);

mat4s lepida_lens_view_projection(const LepidaLens *lens, float aspect);

typedef struct LepidaRay {
  vec3s origin, direction; // the direction has length 1
} LepidaRay;

// The ray through a point of the picture, which runs from -1 to 1 rightwards and upwards.
// It starts at the camera, or for an orthographic one, in the camera's plane.
LepidaRay lepida_lens_ray(const LepidaLens *lens, float aspect, float x, float y);

static inline vec3s lepida_lens_position(const LepidaLens *lens) {
  return glms_vec3(lens->pose.col[3]);
}

static inline vec3s lepida_lens_backward(const LepidaLens *lens) {
  return glms_vec3(lens->pose.col[2]);
}
