// Makes each new vertex of a tessellated triangle, and only then runs the effects on it.

layout(triangles, fractional_odd_spacing, ccw) in;

in Corner {
  RestVertex rest;
  int record;
} corners[];

#define PART(i, field) (gl_TessCoord[i] * corners[i].rest.field)
#define BLEND(field) (PART(0, field) + PART(1, field) + PART(2, field))

vec3 direction_or(vec3 v, vec3 fallback) {
  return dot(v, v) > 1e-12 ? normalize(v) : fallback;
}

void main() {
  vec3 normal = direction_or(BLEND(normal), corners[0].rest.normal);
  vec3 tangent = BLEND(tangent);
  tangent = direction_or(tangent - normal * dot(normal, tangent), corners[0].rest.tangent);
  RestVertex rest = RestVertex(BLEND(position), normal, BLEND(uv), BLEND(color), tangent,
                               BLEND(uv_slopes), BLEND(normal_slopes));
  place_vertex(rest, corners[0].record);
}
