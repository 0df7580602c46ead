// Reads and writes particles' attributes, and finds particles by position.
#include "c_api/convert.h"
#include "particles/behaviors/behavior_outputs.h"
#include "platform/picking.h"
#include "properties/value_api.h"
#include "scene/api/attribute_api.h"
#include "scene/api/query_api.h"
#include "scene/api/record_api.h"

static LepidaSwarm *begin_synced(LepidaCall *call, LepContext *context, const char *function,
                                 LepHandle handle) {
  lepida_call_begin(call, context, function);
  LepidaSwarm *swarm = lepida_call_resource(call, handle, "particles");
  call->ok = swarm && lepida_swarm_sync(swarm, context->engine.workers, &call->error);
  return swarm;
}

static void expect_count(LepidaCall *call, size_t *count) {
  if (count) {
    *count = 0;
  }
  lepida_call_require(call, count, "the address for the count");
}

static bool find_readable(LepidaCall *call, const LepidaSwarm *swarm, const char *name,
                          LepidaAttribute *attribute) {
  return lepida_call_require(call, name, "the attribute") &&
         lepida_call_check(call,
                           lepida_attribute_find_readable(swarm, name, attribute, &call->error),
                           LEP_ERROR_NAME);
}

static bool get(LepidaCall *call, const LepidaSwarm *swarm, uint64_t id, const char *name,
                LepValue *value) {
  LepidaAttribute attribute;
  size_t row;
  if (!find_readable(call, swarm, name, &attribute) ||
      !lepida_columns_find(&swarm->columns, id, &row)) {
    return call->ok;
  }
  if (attribute.output) {
    const double number =
        attribute.is_active ? lepida_output_value(attribute.output, swarm, row) : 0;
    const char *const *names = attribute.output->choices;
    *value = names ? lep_string(names[(int)number]) : lep_number(number);
    return true;
  }
  LepidaParticle particle;
  if (!lepida_swarm_get(swarm, row, call->context->engine.workers, &particle, &call->error)) {
    return false;
  }
  const LepidaValue *values = attribute.custom ? particle.custom : particle.attributes;
  return attribute.index < 0 || lepida_convert_back(call, values[attribute.index], NULL, value);
}

LepResult lep_swarm_get(LepContext *context, LepHandle swarm, uint64_t id, const char *attribute,
                        LepValue *value) {
  LepidaCall call;
  const LepidaSwarm *self = begin_synced(&call, context, __func__, swarm);
  LepValue result = lep_nil();
  const bool ok = lepida_call_require(&call, value, "the address for the value") &&
                  get(&call, self, id, attribute, &result);
  if (value) {
    *value = result;
  }
  return lepida_call_end(&call, ok);
}

LepResult lep_swarm_ids(LepContext *context, LepHandle swarm, uint64_t *ids, size_t capacity,
                        size_t *count) {
  LepidaCall call;
  const LepidaSwarm *self = begin_synced(&call, context, __func__, swarm);
  expect_count(&call, count);
  if (call.ok && lepida_call_array(&call, ids, capacity, lepida_swarm_count(self), count)) {
    for (size_t row = 0; row < self->columns.rows; row++) {
      if (lepida_columns_alive(&self->columns, row)) {
        *ids++ = self->columns.id[row];
      }
    }
  }
  return lepida_call_end(&call, true);
}

LepResult lep_swarm_read(LepContext *context, LepHandle swarm, const char *attribute,
                         double *numbers, size_t capacity, size_t *count) {
  LepidaCall call;
  const LepidaSwarm *self = begin_synced(&call, context, __func__, swarm);
  expect_count(&call, count);
  LepidaAttribute found;
  if (find_readable(&call, self, attribute, &found) &&
      lepida_call_array(&call, numbers, capacity, lepida_swarm_count(self) * (size_t)found.width,
                        count)) {
    call.ok = lepida_swarm_get_all(self, &found, context->engine.workers, numbers, &call.error);
  }
  return lepida_call_end(&call, true);
}

static bool find_writable(LepidaCall *call, const char *name, LepidaAttribute *attribute) {
  return lepida_call_require(call, name, "the attribute") &&
         lepida_call_check(call, lepida_attribute_find_writable(name, attribute, &call->error),
                           LEP_ERROR_NAME);
}

static void set_all(LepidaCall *call, LepidaSwarm *swarm, const LepidaAttribute *attribute,
                    const LepidaAttributeArray *array, LepidaValue value) {
  const bool ok = lepida_swarm_set_all(swarm, attribute, array, value,
                                       call->context->engine.workers, &call->error);
  LepidaError warning;
  if (lepida_call_check(call, ok, LEP_ERROR_VALUE) && attribute->custom &&
      !lepida_node_reads_custom(&swarm->record, attribute->custom, &warning)) {
    lepida_call_warn(call, warning.message);
  }
}

LepResult lep_swarm_write(LepContext *context, LepHandle swarm, const char *attribute,
                          const double *numbers, size_t count) {
  LepidaCall call;
  LepidaSwarm *self = begin_synced(&call, context, __func__, swarm);
  lepida_call_require(&call, numbers || count == 0, "the array");
  LepidaAttribute found;
  if (!find_writable(&call, attribute, &found)) {
    return lepida_call_end(&call, false);
  }
  LepidaAttributeArray *array =
      lepida_call_keep(&call, lepida_swarm_new_array(self, &found, count, &call.error));
  if (lepida_call_check(&call, array, LEP_ERROR_VALUE) && numbers) {
    memcpy(array->components, numbers, count * sizeof *numbers);
    set_all(&call, self, &found, array, (LepidaValue){0});
  }
  return lepida_call_end(&call, true);
}

LepResult lep_swarm_fill(LepContext *context, LepHandle swarm, const char *attribute,
                         LepValue value) {
  LepidaCall call;
  LepidaSwarm *self = begin_synced(&call, context, __func__, swarm);
  LepidaAttribute found;
  LepidaValue converted;
  if (find_writable(&call, attribute, &found) &&
      lepida_convert_checked(&call, &value, found.property, attribute, &converted)) {
    set_all(&call, self, &found, NULL, converted);
  }
  return lepida_call_end(&call, true);
}

LepResult lep_swarm_within(LepContext *context, LepHandle swarm, const float center[3],
                           double radius, uint64_t *ids, size_t capacity, size_t *count) {
  LepidaCall call;
  LepidaSwarm *self = begin_synced(&call, context, __func__, swarm);
  expect_count(&call, count);
  const vec3s point = lepida_call_vec3(&call, center, "the centre");
  lepida_call_constant(&call, lepida_value_number(radius), &lepida_radius_property, "the radius");
  const uint64_t *found;
  size_t total;
  const bool ok = call.ok && lepida_swarm_within(self, point, radius, context->engine.workers,
                                                 &found, &total, &call.error);
  if (ok && lepida_call_array(&call, ids, capacity, total, count) && total > 0) {
    memcpy(ids, found, total * sizeof *ids);
  }
  return lepida_call_end(&call, ok);
}

static LepResult end_with_match(LepidaCall *call, bool ok, const LepidaMatch *found,
                                LepMatch *match) {
  if (match) {
    *match = ok && found->id ? (LepMatch){found->id, found->distance} : (LepMatch){0, INFINITY};
  }
  return lepida_call_end(call, ok);
}

LepResult lep_swarm_nearest(LepContext *context, LepHandle swarm, const float point[3],
                            LepMatch *match) {
  LepidaCall call;
  LepidaSwarm *self = begin_synced(&call, context, __func__, swarm);
  lepida_call_require(&call, match, "the address for the match");
  const vec3s position = lepida_call_vec3(&call, point, "the point");
  LepidaMatch found;
  const bool ok =
      call.ok && lepida_swarm_nearest(self, position, context->engine.workers, &found, &call.error);
  return end_with_match(&call, ok, &found, match);
}

LepResult lep_swarm_pick(LepContext *context, LepHandle swarm, const LepRay *ray, LepMatch *match) {
  LepidaCall call;
  LepidaSwarm *self = begin_synced(&call, context, __func__, swarm);
  lepida_call_require(&call, match, "the address for the match");
  lepida_call_require(&call, ray, "the ray");
  LepidaRay converted;
  converted.origin = lepida_call_vec3(&call, ray ? ray->origin : NULL, "the origin");
  converted.direction = lepida_call_vec3(&call, ray ? ray->direction : NULL, "the direction");
  LepidaMatch found;
  const bool ok =
      call.ok &&
      lepida_call_check(&call, lepida_ray_check(converted, &call.error), LEP_ERROR_VALUE) &&
      lepida_engine_pick(&context->engine, self, converted, NULL, &found, &call.error);
  return end_with_match(&call, ok, &found, match);
}
