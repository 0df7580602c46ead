// The vertex stage of a trail. Its mesh is a strip whose v picks one of the points at the end of
// the particle's record, and whose u spreads that point across the view.

uniform float trail_widths[TRAIL_SAMPLES];
uniform vec4 trail_colors[TRAIL_SAMPLES];

const float THINNEST = 2.5; // pixels

// In the world; w is how far along the trail it is.
vec4 fetch_point(int record, int point) {
  point = clamp(point, 0, TRAIL_POINTS - 1);
  vec4 own = texelFetch(instances, record + RECORD_TEXELS - TRAIL_POINTS + point);
  return vec4((node_transform * vec4(own.xyz, 1.0)).xyz, own.w);
}

vec3 unit_or_zero(vec3 v) {
  return v * inversesqrt(max(dot(v, v), 1e-30));
}

// The width that a pixel has at a point of the world.
float pixel_width(vec3 position) {
  mat4 rows = transpose(view_projection);
  return 2.0 * abs(dot(rows[3], vec4(position, 1.0))) / (length(rows[1].xyz) * frame.eye.w);
}

void main() {
  int record = read_record();
  int point = int(round((1.0 - mesh_uv.y) * float(TRAIL_POINTS - 1)));
  vec4 middle = fetch_point(record, point);
  // The second point may be hardly behind the head, so the head takes its way from the third.
  vec3 forward = fetch_point(record, point - 1).xyz - fetch_point(record, max(point + 1, 2)).xyz;
  world_normal = unit_or_zero(towards_eye(middle.xyz));
  vec3 right = unit_or_zero(cross(forward, world_normal));

  float at = clamp(middle.w, 0.0, 1.0) * float(TRAIL_SAMPLES - 1);
  int before = min(int(at), TRAIL_SAMPLES - 2);
  float width = mix(trail_widths[before], trail_widths[before + 1], at - float(before));
  vec4 color = mix(trail_colors[before], trail_colors[before + 1], at - float(before));
  width *= fetch_instance(record).size;
  // A thin ribbon would fall between pixels and break up. It is drawn wider, and that much fainter.
  float drawn = bool(BLENDED) ? max(width, THINNEST * pixel_width(middle.xyz)) : width;

  world_position = middle.xyz + right * (mesh_uv.x - 0.5) * drawn;
  rest_position = world_position;
  surface_uv = vec2(mesh_uv.x, 1.0 - middle.w);
  surface_tint = tint_of(color * fetch_color(record));
  surface_tint.a *= bool(BLENDED) ? width / max(drawn, 1e-20) : 1.0;
  surface_sheet = fetch_sheet(record);
  surface_record = record;
  gl_Position = view_projection * vec4(world_position, 1.0);
}
