#include "particles/traits.h"

#include "base/kernel_math.h"

static bool is_other_than(const LepidaValue *value, float usual) {
  return value->kind != LEPIDA_VALUE_NOTHING &&
         (value->resource || !glms_vec3_eq(lepida_vec3(value->lanes), usual));
}

bool lepida_traits_prepare(LepidaSwarm *swarm, const LepidaRecord *traits, int varied,
                           LepidaError *error) {
  const bool scales =
      varied == LEPIDA_TRAIT_SCALE || is_other_than(&traits->values[LEPIDA_TRAIT_SCALE], 1);
  const bool spins =
      varied == LEPIDA_TRAIT_SPIN || is_other_than(&traits->values[LEPIDA_TRAIT_SPIN], 0);
  return (!scales || lepida_columns_need(&swarm->columns, LEPIDA_SCALE, 3, 1, error)) &&
         (!spins || lepida_columns_need(&swarm->columns, LEPIDA_SPIN, 3, 0, error));
}

bool lepida_trait_sample(const LepidaSwarm *swarm, const LepidaRecord *traits, int trait,
                         double cycle, uint64_t id, vec4s *value) {
  const LepidaSchema *schema = lepida_record_schema(traits);
  if (trait >= schema->count || !lepida_record_has(traits, trait)) {
    return false;
  }
  const LepidaValue *given = &traits->values[trait];
  double lanes[4];
  memcpy(lanes, given->lanes, sizeof lanes);
  if (given->resource) {
    lepida_property_sample(&schema->properties[trait], given, cycle,
                           lepida_swarm_lot(swarm, id, LEPIDA_PURPOSE_TRAITS + trait), lanes);
  }
  *value = glms_vec4(lepida_vec3(lanes), (float)lanes[3]);
  return true;
}

void lepida_trait_store(LepidaColumns *columns, int trait, size_t row, vec4s value) {
  static const struct {
    int column, width;
  } places[] = {
      [LEPIDA_TRAIT_LIFETIME] = {LEPIDA_LIFETIME, 1},
      [LEPIDA_TRAIT_SIZE] = {LEPIDA_SIZE, 1},
      [LEPIDA_TRAIT_COLOR] = {LEPIDA_COLOR, 4},
      [LEPIDA_TRAIT_ROTATION] = {LEPIDA_ROTATION, 4},
      [LEPIDA_TRAIT_SCALE] = {LEPIDA_SCALE, 3},
      [LEPIDA_TRAIT_SPIN] = {LEPIDA_SPIN, 3},
  };
  if (trait == LEPIDA_TRAIT_ROTATION) {
    memcpy(value.raw, lepida_rotation(glms_vec3(value)).raw, sizeof value.raw);
  } else if (trait == LEPIDA_TRAIT_SPIN) {
    value = glms_vec4_scale(value, (float)(LEPIDA_PI / 180));
  }
  if (columns->floats[places[trait].column]) {
    lepida_columns_store(columns, places[trait].column, row, value.raw, places[trait].width);
  }
}
