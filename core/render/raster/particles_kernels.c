#include "render/raster/particles.h"
#include "render/raster/quads.h"

LEPIDA_INLINE Quads load_columns(const float (*columns)[LEPIDA_BLOCK], size_t row) {
  return (Quads){load_floats(&columns[0][row]), load_floats(&columns[1][row]),
                 load_floats(&columns[2][row]), load_floats(&columns[3][row])};
}

// The last vector may take rows past `count`, which are in the arrays but are never used.
static void pack(const LepidaPoses *poses, const float *layers_and_frames, bool is_scaled,
                 size_t count, LepidaRasterParticle *particles) {
  for (size_t i = 0; i < count; i += LEPIDA_LANES) {
    const Addresses to = consecutive_addresses(particles + i, sizeof *particles);
    const Floats size = load_floats(&poses->size[i]);
    Quads scale = {size, size, size, load_floats(&layers_and_frames[i])};
    if (is_scaled) {
      scale.x *= load_floats(&poses->scale[0][i]);
      scale.y *= load_floats(&poses->scale[1][i]);
      scale.z *= load_floats(&poses->scale[2][i]);
    }
    scatter_quads(&to, offsetof(LepidaRasterParticle, position),
                  (Quads){load_floats(&poses->position[0][i]), load_floats(&poses->position[1][i]),
                          load_floats(&poses->position[2][i])});
    scatter_quads(&to, offsetof(LepidaRasterParticle, rotation), load_columns(poses->rotation, i));
    scatter_quads(&to, offsetof(LepidaRasterParticle, scale), scale);
    scatter_quads(&to, offsetof(LepidaRasterParticle, color), load_columns(poses->color, i));
  }
}

const LepidaParticleKernels LEPIDA_KERNELS(lepida_particle_kernels) = {pack};
