// The vertex stage, when there is no tessellation.
void main() {
  place_vertex(read_vertex(), read_record());
}
