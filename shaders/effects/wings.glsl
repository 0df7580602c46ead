// Each wing rotates about the body. Its tip lags behind its root, which curves the wing into a
// circular arc of its original length. core/effects/builtin/wings.c explains the numbers.

// Returns the stroke, from -1 to 1, `delay` wingbeats ago. It peaks at a phase of pi / 2.
float stroke_at(float delay) {
  float t = fract((beat + phase) / radians(360.0) - 0.25 - delay);
  float half_turns = t < downstroke ? t / downstroke : 1.0 + (t - downstroke) / (1.0 - downstroke);
  return cos(half_turns * radians(180.0));
}

// Returns radians above horizontal, with a flapping wing `drop` degrees lower than its stroke.
float wing_angle(float delay, float drop) {
  float flapping = dihedral + stroke / 2.0 * amplitude_scale * stroke_at(delay) - drop;
  return radians(clamp(mix(flapping, hold_angle, clamp(hold, 0.0, 1.0)), -89.0, 89.0));
}

vec2 direction_at(float angle) {
  return vec2(cos(angle), sin(angle));
}

void fold(inout Vertex v, float drop) {
  vec2 mirror = vec2(v.position.x < 0.0 ? -1.0 : 1.0, 1.0);
  float body_distance = abs(v.position.x);
  float curved = min(body_distance, span / 2.0);
  float delay = twist * (0.5 - wing_uv(v).y);
  float root = wing_angle(delay, drop);
  float bend = (wing_angle(delay + lag, drop) - root) * curved / (span / 2.0);
  float chord = curved * (1.0 - bend * bend / 24.0 * (1.0 - bend * bend / 80.0));
  vec2 tangent = direction_at(root + bend);
  mat2 rotation = mat2(tangent, -tangent.y, tangent.x);
  // The two sides turn opposite ways, so a thick body turns less towards its middle.
  float height = v.position.y;
  bool is_thick = !BUTTERFLY && is_by_position();
  float turned = is_thick ? clamp(height, -body_distance, body_distance) : height;
  vec2 beyond = rotation * vec2(body_distance - curved, turned) + vec2(0.0, height - turned);
  v.position.xy = mirror * (chord * direction_at(root + bend / 2.0) + beyond);
  v.normal.xy = mirror * (rotation * (mirror * v.normal.xy));
}

// Turns about the X axis, with the front going up.
vec2 pitched(vec2 yz, float sine) {
  return yz * sqrt(1.0 - sine * sine) + vec2(yz.y, -yz.x) * sine;
}

void move_wing(inout Vertex v, float standing, float closed) {
  vec3 p = v.position / span;
  float hind =
      mesh_part == PART_WHOLE ? clamp(0.5 - p.z / 0.5, 0.0, 1.0) : float(mesh_part == PART_HINDWING);
  float sweep = mix(0.36, 0.13, hind) * max(standing, 0.35 * clamp(hold, 0.0, 1.0));
  float shortening = sweep * sweep / 2.0;
  float ahead = p.z - 0.04;
  v.position.x += span * (sweep * ahead * clamp(p.x / 0.14, -1.0, 1.0) - shortening * p.x);
  v.position.z -= span * (sweep * abs(p.x) + shortening * ahead);
  float trailing = 0.5 + 0.5 * stroke_at(-0.12);
  float freedom = mesh_part == PART_FOREWING ? 0.0 : clamp(0.3 - p.z / 0.4, 0.0, 1.0);
  fold(v, freedom * 0.11 * stroke * abs(amplitude_scale) * trailing * trailing);
  vec2 root = vec2(0.0, 0.04 * span);
  v.position.yz = root + pitched(v.position.yz - root, 0.12 * closed);
}

vec3 uncoiled(Vertex v, float t) {
  vec4 weights = vec4(1.0 - t, 3.0 * t, 3.0 * t, t) * vec4(1.0 - t, 1.0 - t, t, t);
  weights *= vec4(1.0 - t, 1.0 - t, 1.0 - t, t);
  vec2 axis = weights * mat2x4(-0.014, 0.02, -0.02, -0.135, 0.13, 0.2, 0.185, 0.16);
  float radial = dot(v.normal.yz, direction_at(radians(360.0) * (3.5 * t - 0.1)));
  vec3 outwards = vec3(v.normal.x, radial * direction_at(2.2 * sqrt(t + 0.01) - 0.4));
  return vec3(0.0, axis) + (0.0012 - 0.0005 * t) * outwards;
}

void move_body(inout Vertex v, float standing, float closed) {
  vec3 p = v.position / span;
  if (mesh_part == PART_LEG) {
    float below = min(p.y + 0.04, 0.0);
    vec3 tucked = vec3(0.36 * p.x, p.y - 0.72 * below, 0.45 * p.z + 0.025 + 0.4 * below);
    p = mix(tucked, p, standing);
  } else if (mesh_part == PART_PROBOSCIS) {
    float t = clamp((v.uv.x - 0.5) * 100.0, 0.0, 1.0);
    float front = 1.125 * smoothstep(0.0, 1.0, proboscis_reach);
    vec3 roll = (uncoiled(v, min(front, 1.0)) - vec3(0.0, -0.0235, 0.1335)) * min(8.0 * front, 1.0);
    vec3 target = mix(p + roll, uncoiled(v, t), clamp(8.0 * (front - t), 0.0, 1.0));
    p = mix(p, target, min(20.0 * t, 1.0));
  } else {
    float behind = min(p.z, 0.0);
    float flapping = clamp(amplitude_scale, -1.0, 1.0) * (1.0 - clamp(hold, 0.0, 1.0));
    p.y += 0.6 * behind * behind * flapping * stroke_at(0.4) - 0.07 * behind * closed;
  }
  v.position = p * span;
}

void deform(inout Vertex v) {
  if (!BUTTERFLY) {
    fold(v, 0.0);
    return;
  }
  float standing = smoothstep(0.0, 1.0, leg_reach);
  float closed = standing * smoothstep(40.0, 85.0, hold_angle * clamp(hold, 0.0, 1.0));
  if (is_body()) {
    move_body(v, standing, closed);
  } else {
    move_wing(v, standing, closed);
  }
  v.position.yz = pitched(v.position.yz, 0.17 * standing) + vec2(0.062, -0.045) * span * standing;
  v.normal.yz = pitched(v.normal.yz, 0.17 * standing);
}
