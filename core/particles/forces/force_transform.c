#include "particles/forces/force_transform.h"

static vec3s turned(mat4s transform, vec3s vector) {
  const vec3s direction = lepida_normalize_or(lepida_transform_vector(transform, vector),
                                              lepida_normalize_or(vector, glms_vec3_zero()));
  return glms_vec3_scale(direction, glms_vec3_norm(vector));
}

// The pattern of noise moves and turns, but keeps its size, and so stays free of divergence.
static void transform_noise(LepidaForce *force, mat4s to_swarm) {
  mat4s shear;
  const LepidaTrs trs = lepida_transform_decompose(to_swarm, &shear);
  for (int i = 0; i < force->octave_count * LEPIDA_WAVES_PER_OCTAVE; i++) {
    LepidaWave *wave =
        &force->octaves[i / LEPIDA_WAVES_PER_OCTAVE].waves[i % LEPIDA_WAVES_PER_OCTAVE];
    const bool is_gust = force->drag > 0; // which points along the wind
    wave->wave = glms_quat_rotatev(trs.rotation, wave->wave);
    wave->amplitude = is_gust ? turned(to_swarm, wave->amplitude)
                              : glms_quat_rotatev(trs.rotation, wave->amplitude);
    wave->phase -= glms_vec3_dot(wave->wave, trs.translation);
  }
}

void lepida_force_transform(LepidaForce *force, mat4s to_swarm) {
  const float scale = fmaxf(lepida_transform_max_scale(to_swarm), 1e-9F);
  force->uniform = turned(to_swarm, force->uniform);
  force->falloff *= scale;
  transform_noise(force, to_swarm);

  LepidaVortex *vortex = &force->vortex;
  vortex->position = lepida_transform_point(to_swarm, vortex->position);
  vortex->axis = turned(to_swarm, vortex->axis);
  vortex->radius *= scale;

  LepidaSteering *steering = &force->steering;
  steering->position = lepida_transform_point(to_swarm, steering->position);
  steering->axis = turned(to_swarm, steering->axis);
  steering->to_swarm = to_swarm;
  steering->is_transformed = true;
}
