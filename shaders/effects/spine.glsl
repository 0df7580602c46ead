// What twist, bend and sway begin with: each works along `axis`, from `origin` for `length`.

const vec3 RIGHT = vec3(1.0, 0.0, 0.0);
const vec3 UP = vec3(0.0, 1.0, 0.0);

// A curve may take a direction through zero.
vec3 unit_or(vec3 vector, vec3 fallback) {
  return dot(vector, vector) > 1e-10 ? normalize(vector) : fallback;
}

vec3 spine_axis() {
  return unit_or(axis, UP);
}

// How far along the spine a point is, from 0 to its length.
float spine_along(vec3 position) {
  return clamp(dot(position - origin, spine_axis()), 0.0, length);
}

// The angle grows evenly along the spine.
float spine_angle(float along) {
  return radians(angle * angle_scale) * along / length;
}

// The unit vector about which the axis turns towards a side.
vec3 spine_hinge(vec3 side) {
  vec3 spare = abs(spine_axis().y) < 0.9 ? UP : RIGHT;
  return unit_or(cross(spine_axis(), unit_or(side, RIGHT)), normalize(cross(spine_axis(), spare)));
}

// Rodrigues' formula.
vec3 turned(vec3 vector, vec3 hinge, float turn) {
  vec3 aside = cross(hinge, vector);
  return vector + aside * sin(turn) + cross(hinge, aside) * (1.0 - cos(turn));
}

void turn_vertex(inout Vertex v, vec3 pivot, vec3 hinge, float turn) {
  v.position = pivot + turned(v.position - pivot, hinge, turn);
  v.normal = turned(v.normal, hinge, turn);
}
