#include "render/plan/material_values.h"

static float number(const LepidaRenderable *renderable, int index) {
  return (float)lepida_record_number(renderable->material, index, renderable->time);
}

LepidaMaterialUniforms lepida_material_uniforms(const LepidaRenderable *renderable,
                                                const LepidaLighting *lighting) {
  const LepidaRecord *material = renderable->material;
  const double time = renderable->time;
  const vec4s color = lepida_lighting_color(lighting, material, LEPIDA_MATERIAL_COLOR, time);
  const float brightness = number(renderable, LEPIDA_MATERIAL_BRIGHTNESS);
  const vec4s emissive =
      lepida_record_has(material, LEPIDA_MATERIAL_EMISSIVE)
          ? lepida_lighting_color(lighting, material, LEPIDA_MATERIAL_EMISSIVE, time)
          : glms_vec4_one();
  return (LepidaMaterialUniforms){
      .color = glms_vec4(glms_vec3_scale(glms_vec3(color), brightness), color.w),
      .ambient = lepida_lighting_color(lighting, material, LEPIDA_MATERIAL_AMBIENT_COLOR, time),
      .specular = lepida_lighting_color(lighting, material, LEPIDA_MATERIAL_SPECULAR_COLOR, time),
      .emissive = glms_vec4_scale(emissive, number(renderable, LEPIDA_MATERIAL_EMISSIVE_STRENGTH)),
      .factors = {lepida_material_factors(material, false, time),
                  lepida_material_factors(material, true, time)},
      .film_ior_and_thickness = {number(renderable, LEPIDA_MATERIAL_IRIDESCENCE_IOR),
                                 number(renderable, LEPIDA_MATERIAL_IRIDESCENCE_THICKNESS)},
      .soft_edge = number(renderable, LEPIDA_MATERIAL_SOFT_EDGE),
      .shininess = number(renderable, LEPIDA_MATERIAL_SHININESS),
      .translucency = number(renderable, LEPIDA_MATERIAL_TRANSLUCENCY),
      .cutoff = number(renderable, LEPIDA_MATERIAL_CUTOFF),
      .normal_scale = number(renderable, LEPIDA_MATERIAL_NORMAL_SCALE),
      .mesh_radius = lepida_box_radius(renderable->mesh->bounds) *
                     lepida_transform_max_scale(renderable->transform),
  };
}
