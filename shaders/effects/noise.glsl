// A sum of plane waves, each shorter and weaker than the last and running another way. It depends
// on the position alone, so a mesh does not tear at its seams. The only hashing is of integers,
// which every GPU and the twin in C do alike.

const int WAVES_PER_OCTAVE = 4;
const float SHRINK = 1.18920712; // the fourth root of 2

// A turn about (1, 1, 1) by nearly the golden angle, so no two waves line up.
vec3 turned(vec3 point) {
  return (30.0 * point.zxy + 6.0 * point.yzx - 5.0 * point) / 31.0;
}

vec3 random_phases(inout uint state) {
  vec3 phases;
  for (int lane = 0; lane < 3; lane++) {
    state = state * 1664525u + 1013904223u;
    phases[lane] = float(state >> 8) * (6.28318531 / 16777216.0);
  }
  return phases;
}

void deform(inout Vertex v) {
  uint state = uint(seed) * 2654435769u;
  vec3 point = frequency * v.position;
  vec3 sum = vec3(0.0);
  float weight = 1.0;
  float weights = 0.0;
  for (int i = 0; i < WAVES_PER_OCTAVE * int(octaves); i++) {
    point = turned(point);
    // Only whole multiples of a clock are continuous. Opposed waves make it churn, and not drift.
    int pace = (1 + i / WAVES_PER_OCTAVE) * (i % 2 == 0 ? 1 : -1);
    sum += weight * sin(point / weight + random_phases(state) + float(pace) * (churn + phase));
    weights += weight;
    weight /= SHRINK;
  }
  v.position += amplitude * sum / weights;
}
