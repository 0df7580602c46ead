// Turns each slice of the mesh about the axis, the farther along the more.
void deform(inout Vertex v) {
  turn_vertex(v, origin, spine_axis(), spine_angle(spine_along(v.position)));
}
