#include "mesh/surface"

void main() {
  evaluate_fragment(); // for its alpha test
}
