#include "particles/readout.h"

#include "base/kernel_math.h"
#include "particles/flipbook.h"
#include "particles/spin.h"

const char *const lepida_attribute_names[] = {"position", "velocity", "forward", "up",
                                              "scale",    "spin",     "color",   "age",
                                              "lifetime", "size",     "frame",   NULL};

void lepida_readout_prepare(LepidaReadout *readout, const LepidaSwarm *swarm, LepidaBlock block,
                            const LepidaLens *lens, LepidaSimd simd) {
  const LepidaViewer viewer = lepida_swarm_viewer(swarm, lens);
  const double now = lepida_seconds(swarm->now);
  readout->swarm = swarm;
  readout->block = block;
  readout->to_world = lepida_swarm_to_world(swarm, now);
  lepida_swarm_locate(swarm, block, simd, &readout->poses);
  lepida_swarm_dress(swarm, block, &viewer, simd, &readout->poses);
  if (lepida_swarm_flipbook(swarm)) {
    lepida_flipbook_frames(&(LepidaRows){swarm, block, simd, now}, &readout->frames);
  }
}

static mat4s frame_of(const LepidaReadout *readout, size_t i) {
  const vec3s axis = lepida_pose_vec3(readout->poses.rotation, i);
  const versors rotation = {{axis.x, axis.y, axis.z, readout->poses.rotation[3][i]}};
  const mat4s frame = glms_mat4_mul(readout->to_world, glms_quat_mat4(rotation));
  return lepida_transform_looking(glms_vec3_zero(), glms_vec3_negate(glms_vec3(frame.col[2])),
                                  glms_vec3(frame.col[1]));
}

static vec3s read_vector(const LepidaReadout *readout, size_t i, int attribute) {
  const LepidaPoses *poses = &readout->poses;
  switch (attribute) {
  case LEPIDA_ATTRIBUTE_POSITION:
    return lepida_transform_point(readout->to_world, lepida_pose_vec3(poses->position, i));
  case LEPIDA_ATTRIBUTE_VELOCITY:
    return lepida_transform_vector(readout->to_world, lepida_pose_vec3(poses->velocity, i));
  case LEPIDA_ATTRIBUTE_FORWARD:
    return glms_vec3(frame_of(readout, i).col[2]);
  case LEPIDA_ATTRIBUTE_UP:
    return glms_vec3(frame_of(readout, i).col[1]);
  case LEPIDA_ATTRIBUTE_SCALE:
    return lepida_swarm_has_scales(readout->swarm) ? lepida_pose_vec3(poses->scale, i)
                                                   : glms_vec3_one();
  default:
    return glms_vec3_scale(lepida_spin_of(&readout->swarm->columns, readout->block.first + i),
                           (float)(180 / LEPIDA_PI));
  }
}

static double read_number(const LepidaReadout *readout, size_t i, int attribute) {
  const LepidaSwarm *swarm = readout->swarm;
  switch (attribute) {
  case LEPIDA_ATTRIBUTE_AGE:
    return lepida_seconds(swarm->now) - swarm->columns.birth[readout->block.first + i];
  case LEPIDA_ATTRIBUTE_LIFETIME:
    return swarm->columns.floats[LEPIDA_LIFETIME][readout->block.first + i];
  case LEPIDA_ATTRIBUTE_SIZE:
    return readout->poses.size[i];
  default:
    return lepida_swarm_flipbook(swarm) ? floorf(readout->frames[i]) : 0;
  }
}

LepidaValue lepida_readout_attribute(const LepidaReadout *readout, size_t i, int attribute) {
  if (attribute > LEPIDA_ATTRIBUTE_COLOR) {
    return lepida_value_number(read_number(readout, i, attribute));
  }
  if (attribute == LEPIDA_ATTRIBUTE_COLOR) {
    const vec3s color = lepida_pose_vec3(readout->poses.color, i);
    return (LepidaValue)LEPIDA_COLOR(color.x, color.y, color.z, readout->poses.color[3][i]);
  }
  const vec3s vector = read_vector(readout, i, attribute);
  return (LepidaValue)LEPIDA_VEC3(vector.x, vector.y, vector.z);
}
