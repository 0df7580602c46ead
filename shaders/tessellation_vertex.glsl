// Under tessellation the effects run later, so this stage only passes the mesh on.

out Corner {
  RestVertex rest;
  int record;
} corner;

void main() {
  corner.rest = read_vertex();
  corner.record = read_record();
}
