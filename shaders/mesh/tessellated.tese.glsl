// Interpolates each new vertex of a tessellated triangle, and then runs the effects on it.
#include "mesh/transform"

layout(triangles, fractional_odd_spacing, ccw) in;

in Corner {
  RestVertex rest;
  int index;
} corners[];

#define WEIGHTED(i, field) (gl_TessCoord[i] * corners[i].rest.field)
#define LERP(field) (WEIGHTED(0, field) + WEIGHTED(1, field) + WEIGHTED(2, field))

vec3 normalize_or(vec3 v, vec3 fallback) {
  return dot(v, v) > 1e-12 ? normalize(v) : fallback;
}

// `precise` rules out fused or reordered sums, which would differ between an edge's two triangles.
void main() {
  precise vec3 position = LERP(position);
  precise vec2 uv = LERP(uv);
  precise vec3 normal = normalize_or(LERP(normal), corners[0].rest.normal);
  vec3 tangent = LERP(tangent);
  tangent = normalize_or(tangent - normal * dot(normal, tangent), corners[0].rest.tangent);
  RestVertex rest = RestVertex(position, normal, uv, LERP(color), tangent,
                               LERP(uv_slopes), LERP(normal_slopes), corners[0].rest.part);
  transform_vertex(rest, corners[0].index);
}
