// Curls the axis into an arc of the same length. Each slice of the mesh stays square to it.

// sin(x) / x. A GPU's sine is too rough to divide by a small number, so there it is a series.
float sinc(float x) {
  return abs(x) < 0.25 ? 1.0 - x * x / 6.0 * (1.0 - x * x / 20.0) : sin(x) / x;
}

void deform(inout Vertex v) {
  vec3 hinge = spine_hinge(direction);
  float along = spine_along(v.position);
  float turn = spine_angle(along);
  vec3 straight = spine_axis() * along;
  vec3 chord = turned(straight, hinge, turn / 2.0) * sinc(turn / 2.0);
  turn_vertex(v, origin + straight, hinge, turn);
  v.position += chord - straight;
}
