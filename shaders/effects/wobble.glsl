// A wave that runs along X and lifts the mesh along Y.
void deform(inout Vertex v) {
  v.position.y += amplitude * sin(frequency * v.position.x + wave + phase);
}
