// Each wing turns about the body. Its tip is a little behind its root in the beat, so it is an arc
// of a circle, which is as long as the flat wing was.

// In radians above level, so many turns of the beat ago. The top of the stroke is at pi / 2.
float wing_angle(float ago) {
  float t = fract((beat + phase) / radians(360.0) - 0.25 - ago);
  float even = t < downstroke ? t / downstroke : 1.0 + (t - downstroke) / (1.0 - downstroke);
  float flapping = dihedral + stroke / 2.0 * amplitude_scale * cos(even * radians(180.0));
  return radians(clamp(mix(flapping, hold_angle, clamp(hold, 0.0, 1.0)), -89.0, 89.0));
}

vec2 direction_at(float angle) {
  return vec2(cos(angle), sin(angle));
}

void deform(inout Vertex v) {
  vec2 mirror = vec2(v.position.x < 0.0 ? -1.0 : 1.0, 1.0);
  float from_body = abs(v.position.x);
  float curved = min(from_body, span / 2.0);
  float ago = twist * (0.5 - v.uv.y);
  float root = wing_angle(ago);
  float bend = (wing_angle(ago + lag) - root) * curved / (span / 2.0);
  float chord = curved * (1.0 - bend * bend / 24.0 * (1.0 - bend * bend / 80.0));
  vec2 along = direction_at(root + bend);
  mat2 turn = mat2(along, -along.y, along.x);
  vec2 beyond = turn * vec2(from_body - curved, v.position.y);
  v.position.xy = mirror * (chord * direction_at(root + bend / 2.0) + beyond);
  v.normal.xy = mirror * (turn * (mirror * v.normal.xy));
}
