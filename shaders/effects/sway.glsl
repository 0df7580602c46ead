// Swings the mesh to and fro about its root, the tip farthest and last.
void deform(inout Vertex v) {
  float along = spine_along(v.position);
  float swing = sin(wave + phase - frequency * along);
  turn_vertex(v, origin, spine_hinge(direction), spine_angle(along) * swing);
}
