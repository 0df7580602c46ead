#include "particles/shapes/region.h"

#include "particles/shapes/shape.h"

bool lepida_region_check(const LepidaRecord *shape, LepidaError *error) {
  const LepidaShapeKind kind = shape ? lepida_shape_kind(shape) : LEPIDA_SHAPE_BOX;
  if (kind != LEPIDA_SHAPE_SPHERE && kind != LEPIDA_SHAPE_BOX) {
    return lepida_fail(error, "region must be a shape.sphere or a shape.box, not a %s",
                       shape->resource.type->name);
  }
  const int last = kind == LEPIDA_SHAPE_BOX ? LEPIDA_SHAPE_THICKNESS : LEPIDA_SHAPE_ARC;
  for (int index = LEPIDA_SHAPE_EMIT_FROM; shape && index <= last; index++) {
    if (!lepida_record_is_initial(shape, index)) {
      return lepida_fail(error, "a region uses the whole of its shape, so the shape cannot set %s",
                         lepida_record_schema(shape)->properties[index].name);
    }
  }
  return true;
}

LepidaSdf lepida_region_sdf(const LepidaRecord *shape, const LepidaRecord *default_parent,
                            const LepidaSwarm *swarm, double time) {
  LepidaShape now = lepida_shape_describe(shape, time);
  const bool is_box = now.kind == LEPIDA_SHAPE_BOX;
  if (!now.is_in_world && default_parent) {
    now.frame = glms_mat4_mul(lepida_node_transform(default_parent, time), now.frame);
  }
  if (now.is_in_world || default_parent) {
    mat4s shear;
    LepidaTrs trs = lepida_transform_decompose(
        glms_mat4_mul(lepida_swarm_from_world(swarm, time), now.frame), &shear);
    const vec3s scale = glms_vec3_abs(trs.scale);
    now.size = glms_vec3_mul(now.size, is_box ? scale : glms_vec3_broadcast(glms_vec3_max(scale)));
    trs.scale = glms_vec3_one();
    now.frame = lepida_trs_matrix(trs);
  }
  return (LepidaSdf){.kind = is_box ? LEPIDA_SDF_BOX : LEPIDA_SDF_SPHERE,
                     .to_local = glms_mat4_inv(now.frame),
                     .half = glms_vec3_scale(now.size, is_box ? 0.5F : 1)};
}
