// A camera-facing ribbon. The mesh is a strip whose v picks one of the trail points at the end of
// the instance, and whose u spreads that point sideways.
#define VARYING out
#include "include/material"
#include "mesh/attributes"
#include "mesh/varyings"

const int CURVE_SAMPLES = LEPIDA_TRAIL_CURVE_SAMPLES;
const float MIN_PIXELS = 2.5;
const float NUDGE = 5e-4;

uniform float trail_widths[CURVE_SAMPLES];
uniform vec4 trail_colors[CURVE_SAMPLES];

// Returns a point in world space, with its distance along the trail, from 0 to 1, in w.
vec4 fetch_point(int index, int point) {
  point = clamp(point, 0, TRAIL_POINTS - 1);
  vec4 local = instance_texel(index + INSTANCE_TEXELS - TRAIL_POINTS + point);
  return vec4((node_transform * vec4(local.xyz, 1.0)).xyz, local.w);
}

// Returns the world-space width of a pixel at a point.
float pixel_width(vec3 position) {
  mat4 rows = transpose(view_projection);
  float w = abs(dot(rows[3], vec4(position, 1.0)));
  return 2.0 * w / (length(rows[1].xyz) * frame.target_height);
}

void sample_curves(float along, out float width, out vec4 color) {
  float at = clamp(along, 0.0, 1.0) * float(CURVE_SAMPLES - 1);
  int before = min(int(at), CURVE_SAMPLES - 2);
  width = mix(trail_widths[before], trail_widths[before + 1], at - float(before));
  color = mix(trail_colors[before], trail_colors[before + 1], at - float(before));
}

// Returns how much light the ribbon has at a fraction of its length.
float strength_at(float along) {
  float width;
  vec4 color;
  sample_curves(along, width, color);
  return width * color.a * (ADDITIVE ? color.r + color.g + color.b : 1.0);
}

// Returns a point as seen from the eye, relative to `center`. It is nudged to one side if it is
// older, and to the other if newer, so that a trail that retraces its path has an inside.
vec3 offset_on_screen(vec4 point, vec4 center, float nudge) {
  vec3 offset = point.xyz - center.xyz + vec3(0.62, 0.27, 0.74) * nudge * sign(point.w - center.w);
  return offset - world_normal * dot(offset, world_normal);
}

vec3 offset_of_neighbor(vec4 point, vec4 center) {
  return offset_on_screen(point, center, NUDGE * distance(point.xyz, center.xyz));
}

// Returns the radius of the largest circle that touches the origin from +X, and holds no part of a
// segment.
float largest_circle(vec2 start, vec2 end) {
  float radius = min(start.x > 0.0 ? dot(start, start) / (2.0 * start.x) : 1e30,
                     end.x > 0.0 ? dot(end, end) / (2.0 * end.x) : 1e30);
  float span = distance(start, end);
  vec2 along = (end - start) / max(span, 1e-20);
  vec2 away = vec2(-along.y, along.x);
  away *= dot(away, start) < 0.0 ? -1.0 : 1.0;
  float touching = dot(away, start) / max(1.0 + away.x, 1e-6);
  float foot = dot(vec2(touching, 0.0) - start, along);
  return foot > 0.0 && foot < span ? min(radius, touching) : radius;
}

// Where a blended ribbon overlapped itself, it would be twice as bright. So its edge stops where
// another part of the trail is nearer: at the medial axis. Returns the fraction that remains.
float fraction_before_overlap(int index, vec4 center, vec3 outward, float width, float stride) {
  mat2x3 axes = mat2x3(outward, cross(world_normal, outward));
  float reach = width / 2.0;
  float nearest = center.w;
  vec4 start = fetch_point(index, 0);
  vec2 a = offset_on_screen(start, center, NUDGE * width) * axes;
  for (int i = 1; i < TRAIL_POINTS; i++) {
    vec4 end = fetch_point(index, i);
    vec2 b = offset_on_screen(end, center, NUDGE * width) * axes;
    // An edge is straight between points, so it must give way a step before it meets either end.
    vec2 beyond = (b - a) * stride / max(distance(a, b), 1e-20);
    float radius = largest_circle(i == 1 ? a - beyond : a, end.w >= 1.0 ? b + beyond : b);
    if (radius < reach && start.xyz != end.xyz && (start.w > center.w || end.w < center.w)) {
      reach = radius;
      nearest = (start.w + end.w) / 2.0;
    }
    start = end;
    a = b;
  }
  // A faint tail does not cut into a bright head.
  float ratio = strength_at(nearest) / max(strength_at(center.w), 1e-20);
  return mix(1.0, reach / max(width / 2.0, 1e-20), smoothstep(0.05, 0.2, ratio));
}

void main() {
  int index = instance_index();
  int point = int(round((1.0 - mesh_uv.y) * float(TRAIL_POINTS - 1)));
  vec4 center = fetch_point(index, point);
  float width;
  vec4 color;
  sample_curves(center.w, width, color);
  width *= fetch_instance(index).size;
  // A thin ribbon would fall between pixels and break up. It is drawn wider, and that much fainter.
  float drawn = BLENDED ? max(width, MIN_PIXELS * pixel_width(center.xyz)) : width;

  // The ribbon's cross-section bisects the turn.
  world_normal = normalize_or_zero(towards_eye(center.xyz));
  vec3 newer = offset_of_neighbor(fetch_point(index, point - 1), center);
  vec3 older = offset_of_neighbor(fetch_point(index, point + 1), center);
  vec3 forward = normalize_or_zero(newer) - normalize_or_zero(older);
  vec3 right = normalize_or_zero(cross(forward, world_normal));

  float across = mesh_uv.x - 0.5;
  float shaded = across;
  bool has_corner = instance_texel(index + LEPIDA_INSTANCE_ROTATION).x > 0.0;
  if (BLENDED && has_corner) {
    vec3 outward = right * sign(across);
    float stride = max(length(newer), length(older));
    across *= fraction_before_overlap(index, center, outward, drawn, stride);
    // The inside of a corner is nearer to the trail than to the corner.
    float cosine = max(dot(outward, normalize_or_zero(newer)), 0.0);
    shaded = across * sqrt(max(1.0 - cosine * cosine, 0.0));
  }

  world_position = center.xyz + right * across * drawn;
  rest_position = world_position;
  surface_uv = vec2(0.5 + shaded, 1.0 - center.w);
  surface_tint = tint_of(color * fetch_color(index));
  surface_tint.a *= BLENDED ? width / max(drawn, 1e-20) : 1.0;
  surface_layer_and_frame = fetch_layer_and_frame(index);
  surface_instance = index;
  surface_part = PART_WHOLE;
  gl_Position = view_projection * vec4(world_position, 1.0);
}
