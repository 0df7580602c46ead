// Each row of projection * view is a function of a world position, and gives one of its clip
// coordinates. The camera's axes are the gradients of those. Everything is in doubles, because the
// far plane comes from a difference that nearly cancels.
#include "nodes/camera_matrices.h"

// These allow for the rounding of a host that multiplies and inverts matrices in floats.
static const double ROUNDING = 1e-5;
static const double LEAST_VOLUME = 1e-7; // that three unit vectors span, if they are independent

typedef struct Vector {
  double x, y, z;
} Vector;

typedef struct Row {
  Vector gradient;
  double constant;
} Row;

enum { X, Y, Z, W };

static double dot(Vector a, Vector b) {
  return a.x * b.x + a.y * b.y + a.z * b.z;
}

static Vector cross(Vector a, Vector b) {
  return (Vector){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static Vector add_scaled(Vector a, Vector b, double factor) {
  return (Vector){a.x + b.x * factor, a.y + b.y * factor, a.z + b.z * factor};
}

static Vector scaled(Vector v, double factor) {
  return add_scaled((Vector){0}, v, factor);
}

static double length(Vector v) {
  return sqrt(dot(v, v));
}

static vec4s column_of(Vector v, float w) {
  return (vec4s){{(float)v.x, (float)v.y, (float)v.z, w}};
}

static Row row_of(mat4s m, int i) {
  return (Row){{m.raw[0][i], m.raw[1][i], m.raw[2][i]}, m.raw[3][i]};
}

static Row scaled_row(Row row, double factor) {
  return (Row){scaled(row.gradient, factor), row.constant * factor};
}

static double value_at(Row row, Vector point) {
  return dot(row.gradient, point) + row.constant;
}

static Row product_row(mat4s projection, mat4s view, int i) {
  Row row = {.constant = projection.raw[3][i]};
  for (int k = X; k <= Z; k++) {
    const Row term = scaled_row(row_of(view, k), projection.raw[k][i]);
    row = (Row){add_scaled(row.gradient, term.gradient, 1), row.constant + term.constant};
  }
  return row;
}

// Finds the point where all three rows are 0. Returns false if there is not exactly one.
static bool intersect(Row a, Row b, Row c, Vector *point) {
  const Vector bc = cross(b.gradient, c.gradient);
  const double volume = dot(a.gradient, bc);
  if (fabs(volume) <= LEAST_VOLUME * length(a.gradient) * length(b.gradient) * length(c.gradient)) {
    return false;
  }
  Vector sum = scaled(bc, a.constant);
  sum = add_scaled(sum, cross(c.gradient, a.gradient), b.constant);
  sum = add_scaled(sum, cross(a.gradient, b.gradient), c.constant);
  *point = scaled(sum, -1 / volume);
  return true;
}

static bool is_finite(mat4s m) {
  bool all_are = true;
  for (int i = 0; i < 16; i++) {
    all_are &= isfinite(m.raw[i / 4][i % 4]) != 0;
  }
  return all_are;
}

// A transposed projection is often a valid one too, but not one that any library makes: it has the
// -1 or 1 of the perspective in the last column, or the translation in the last row.
static bool looks_transposed(mat4s projection, mat4s view) {
  const Row w = row_of(projection, W);
  bool includes_view = true;
  for (int i = 0; i < 16; i++) {
    includes_view &= view.raw[i / 4][i % 4] == (float)(i % 5 == 0);
  }
  if (w.constant == 0) {
    return fabsf(projection.m32) == 1 && fabs(length(w.gradient) - 1) > ROUNDING;
  }
  return length(w.gradient) > ROUNDING * fabs(w.constant) && !includes_view;
}

static bool check_form(mat4s view, mat4s projection, LepidaError *error) {
  if (!is_finite(view) || !is_finite(projection)) {
    return lepida_fail(error, "%s has a number that is infinite or NaN",
                       is_finite(view) ? "projection" : "view");
  }
  const Row last = row_of(view, W);
  if (length(last.gradient) > 2 * ROUNDING || fabs(last.constant - 1) > 100 * ROUNDING) {
    return lepida_fail(error, "view must have a last row of 0, 0, 0, 1, "
                              "and be listed column by column");
  }
  return !looks_transposed(projection, view) ||
         lepida_fail(error, "projection is transposed; it must be listed column by column");
}

typedef struct Frustum {
  Row clip[4]; // scaled so that W is the distance in front of the eye, or else 1
  Vector eye, forward;
  bool is_perspective;
  double nearest_z, farthest_z; // the depths that are clipped at, after division by W
} Frustum;

static bool fail_singular(LepidaError *error) {
  return lepida_fail(error, "projection is singular: it has no width, height or depth");
}

// Z / W is `limit + slope / distance`.
static bool find_perspective_planes(Frustum *frustum, LepidaCameraState *state,
                                    LepidaError *error) {
  const Row z = frustum->clip[Z];
  const double limit = dot(z.gradient, frustum->forward);
  const double slope = value_at(z, frustum->eye);
  if (length(cross(z.gradient, frustum->forward)) > ROUNDING * length(z.gradient)) {
    return lepida_fail(error, "projection has an oblique near plane, which is not supported; "
                              "give the projection as it was before that was applied");
  }
  const double least_z = frustum->nearest_z;
  if (slope > 0) {
    frustum->nearest_z = 1;
    frustum->farthest_z = least_z;
  }
  const double near = slope / (frustum->nearest_z - limit);
  double far = slope / (frustum->farthest_z - limit);
  if (!(near > 1e-12 && near < LEPIDA_HUGE)) {
    return lepida_fail(error, "projection must have its near plane in front of the eye");
  }
  if (!(far > near && far < LEPIDA_HUGE)) {
    far = LEPIDA_HUGE;
    frustum->farthest_z = limit + slope / far;
  }
  state->near = (float)near;
  state->far = (float)far;
  return true;
}

static bool find_perspective(Frustum *frustum, LepidaCameraState *state, LepidaError *error) {
  const Row *clip = frustum->clip;
  frustum->forward = clip[W].gradient;
  return intersect(clip[X], clip[Y], clip[W], &frustum->eye)
             ? find_perspective_planes(frustum, state, error)
             : fail_singular(error);
}

// The camera faces the planes of equal depth. The eye is the view's origin.
static bool find_orthographic(Frustum *frustum, bool is_reversed, LepidaCameraState *state,
                              LepidaError *error) {
  const Row *clip = frustum->clip;
  if (!intersect(clip[X], clip[Y], clip[Z], &(Vector){0})) {
    return fail_singular(error);
  }
  if (is_reversed) {
    frustum->farthest_z = frustum->nearest_z;
    frustum->nearest_z = 1;
  }
  const double slope = (is_reversed ? -1 : 1) * length(clip[Z].gradient);
  const double at_eye = value_at(clip[Z], frustum->eye);
  frustum->forward = scaled(clip[Z].gradient, 1 / slope);
  state->near = (float)((frustum->nearest_z - at_eye) / slope);
  state->far = (float)((frustum->farthest_z - at_eye) / slope);
  return true;
}

// A left-handed projection with reversed depth has this form too.
static bool is_gl_ortho(mat4s projection) {
  bool is_aligned = true;
  for (int i = 0; i < 9; i++) {
    const float entry = projection.raw[i / 3][i % 3];
    is_aligned &= i % 4 == 0 || fabsf(entry) <= ROUNDING * fabsf(projection.raw[i % 3][i % 3]);
  }
  return is_aligned && projection.m00 > 0 && projection.m11 > 0 && projection.m22 < 0;
}

// Sets all but the near and far planes. Whatever mirroring `flips_y` leaves is a flip of X.
static void set_image(const Frustum *frustum, bool flips_y, LepidaCameraState *state) {
  const Vector backward = scaled(frustum->forward, -1);
  const Row y = scaled_row(frustum->clip[Y], flips_y ? -1 : 1);
  const Vector upward = add_scaled(y.gradient, backward, -dot(y.gradient, backward));
  const double y_scale = length(upward);
  const Vector up = scaled(upward, 1 / y_scale);
  const Vector right = cross(up, backward);
  const bool flips_x = dot(frustum->clip[X].gradient, right) < 0;
  const Row x = scaled_row(frustum->clip[X], flips_x ? -1 : 1);
  const vec2s per_z = {{(float)dot(x.gradient, backward), (float)dot(y.gradient, backward)}};
  state->pose = (mat4s){.col = {column_of(right, 0), column_of(up, 0), column_of(backward, 0),
                                column_of(frustum->eye, 1)}};
  state->aspect = (float)(y_scale / dot(x.gradient, right));
  state->skew = (float)(dot(x.gradient, up) / y_scale);
  state->mapping.flips_x = flips_x;
  state->mapping.flips_y = flips_y;
  if (frustum->is_perspective) {
    state->fov = glm_deg((float)(2 * atan(1 / y_scale)));
    state->shift = per_z;
  } else {
    state->ortho_height = (float)(2 / y_scale);
    state->shift = (vec2s){{(float)-value_at(x, frustum->eye), (float)-value_at(y, frustum->eye)}};
    state->slant = per_z;
  }
}

static bool is_in_range(const LepidaCameraState *state) {
  const float height = state->ortho_height > 0 ? state->ortho_height : state->fov;
  return height > 1e-12F && state->fov < 179.999F && state->aspect > 1e-9F &&
         state->aspect < 1e9F && state->near < state->far &&
         is_finite(lepida_camera_view_projection(state, 1));
}

bool lepida_camera_from_matrices(mat4s view, mat4s projection, LepidaClipConventions conventions,
                                 LepidaCameraState *state, LepidaError *error) {
  const double least_z = conventions.is_zero_to_one ? 0 : -1;
  Frustum frustum = {.nearest_z = least_z, .farthest_z = 1};
  if (!check_form(view, projection, error)) {
    return false;
  }
  if (!intersect(row_of(view, X), row_of(view, Y), row_of(view, Z), &frustum.eye)) {
    return lepida_fail(error, "view is singular: it scales some direction to nothing");
  }
  const Row w = product_row(projection, view, W);
  frustum.is_perspective = length(row_of(projection, W).gradient) > 1e-9 * fabsf(projection.m33);
  const double unit = frustum.is_perspective ? length(w.gradient) : w.constant;
  if (unit <= 0) {
    return lepida_fail(error, "projection shows nothing: its last row never gives a w above 0");
  }
  for (int i = X; i <= W; i++) {
    frustum.clip[i] = scaled_row(product_row(projection, view, i), 1 / unit);
  }
  const bool is_reversed =
      conventions.is_reversed && !(conventions.is_guess && is_gl_ortho(projection));
  LepidaCameraState camera = {.fov = 60};
  if (!(frustum.is_perspective ? find_perspective(&frustum, &camera, error)
                               : find_orthographic(&frustum, is_reversed, &camera, error))) {
    return false;
  }
  // In a projection that includes the view, the sign of m11 only says where the camera looks.
  const bool is_axis_aligned = projection.m01 == 0 && projection.m03 == 0 && projection.m13 == 0;
  set_image(&frustum, is_axis_aligned && projection.m11 < 0, &camera);
  camera.mapping.near_depth = (float)((frustum.nearest_z - least_z) / (1 - least_z));
  camera.mapping.far_depth = (float)((frustum.farthest_z - least_z) / (1 - least_z));
  if (!is_in_range(&camera)) {
    return lepida_fail(error, "view and projection show a volume that is too thin or too large");
  }
  *state = camera;
  return true;
}
