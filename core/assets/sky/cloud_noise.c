// Follows Perlin, "Improving Noise".
#include "assets/sky/cloud_noise.h"

#include "base/kernel_math.h"
#include "base/random.h"

enum { COARSEST_CELLS = 5, OCTAVES = 6, GRADIENTS = 16 };

static float fade(float t) {
  return t * t * t * (t * (6 * t - 15) + 10);
}

// Returns the noise and its two slopes, at a point in units of cells.
static vec3s gradient_noise(const vec2s *gradients, int cells, float x, float y) {
  const vec2s t = {{x - floorf(x), y - floorf(y)}};
  vec3s sum = glms_vec3_zero();
  for (int corner = 0; corner < 4; corner++) {
    const int right = corner % 2;
    const int down = corner / 2;
    const int cell = ((int)y + down) % cells * cells + ((int)x + right) % cells;
    const vec2s gradient = gradients[lepida_key((LepidaKey)cells, (uint64_t)cell) % GRADIENTS];
    const vec2s offset = {{t.x - (float)right, t.y - (float)down}};
    const vec2s near = {{1 - fabsf(offset.x), 1 - fabsf(offset.y)}};
    const vec2s weight = {{fade(near.x), fade(near.y)}};
    const vec2s bump = glms_vec2_mul(near, offset);
    const float value = glms_vec2_dot(gradient, offset);
    sum.x += weight.x * weight.y * value;
    sum.y +=
        weight.y * (weight.x * gradient.x + (right ? 30.0F : -30.0F) * bump.x * bump.x * value);
    sum.z += weight.x * (weight.y * gradient.y + (down ? 30.0F : -30.0F) * bump.y * bump.y * value);
  }
  return sum;
}

void lepida_cloud_noise(int size, vec4s *texels) {
  vec2s gradients[GRADIENTS];
  for (int i = 0; i < GRADIENTS; i++) {
    const double turns = (i + 0.5) / GRADIENTS;
    gradients[i] = (vec2s){{(float)lepida_cosine(turns), (float)lepida_sine(turns)}};
  }
  memset(texels, 0, (size_t)size * (size_t)size * sizeof *texels);
  float amplitude = 3.3F;
  // The cells do not quite double, so that the octaves' grids do not line up.
  for (int octave = 0, cells = COARSEST_CELLS; octave < OCTAVES && 2 * cells < size;
       octave++, cells = 2 * cells + 1) {
    const float scale = (float)cells / (float)size;
    const float slope = octave < 4 ? amplitude * powf(1.5F, (float)octave) : 0;
    for (int i = 0; i < size * size; i++) {
      const int row = i / size;
      const vec3s noise = gradient_noise(gradients, cells, ((float)(i % size) + 0.5F) * scale,
                                         ((float)row + 0.5F) * scale);
      texels[i] =
          glms_vec4_add(texels[i], (vec4s){{amplitude * noise.x, slope * noise.y, slope * noise.z,
                                            octave > 1 ? amplitude * noise.x : 0}});
    }
    amplitude *= 0.53F;
  }
}
