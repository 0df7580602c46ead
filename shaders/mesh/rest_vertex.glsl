// A vertex before the effects, with its derivatives: see core/assets/mesh/tangents.h.
struct RestVertex {
  vec3 position, normal;
  vec2 uv;
  vec4 color;
  vec3 tangent;
  vec4 uv_slopes, normal_slopes;
  float part;
};
