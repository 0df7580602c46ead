#define TWICE(x) \
  (2.0 * x)
struct Wave { float amount; } wave;
const highp float gain[2] = float[](1.0, 2.0), bias = 1e-3;
float unused(float x) { return x; } /* nothing calls it */
float swell(float x) { return TWICE(x) * wave.amount; }
void deform(inout Vertex v) { v.position.x += amount * swell(v.uv.x); } // the end
