#include "scene/api/attribute_api.h"

#include "base/kernel_math.h"
#include "particles/collision/colliders.h"
#include "particles/collision/contact.h"
#include "particles/state/custom_data.h"
#include "particles/state/row_sampling.h"
#include "properties/value_api.h"
#include "scene/renderable.h"

#include <string.h>

// The orientation of a billboard depends on the camera.
static bool find_camera(const LepidaSwarm *swarm, LepidaWorkers *workers, LepidaCameraState *camera,
                        LepidaError *error) {
  *camera = (LepidaCameraState){0};
  return !swarm->start.is_done || !lepida_swarm_needs_camera(swarm) ||
         lepida_scene_camera(swarm->scene, 1, workers, camera, error);
}

static LepidaValue read_custom(const LepidaSwarm *swarm, int slot, size_t row) {
  LepidaValue value = swarm->custom[slot].prototype;
  for (int component = 0; component < value.width; component++) {
    float number;
    lepida_custom_read_component(swarm, slot, component, (LepidaBlock){.first = row, .count = 1},
                                 NAN, &number, 1);
    value.components[component] = number;
  }
  return isnan(value.components[0]) ? (LepidaValue){0} : value;
}

static const void *pick_asset(const LepidaSwarm *swarm, size_t row, const LepidaValue *assets,
                              int stream) {
  return lepida_value_asset(assets, lepida_swarm_pick(swarm, row, assets, stream));
}

bool lepida_swarm_get(const LepidaSwarm *swarm, size_t row, LepidaWorkers *workers,
                      LepidaParticle *particle, LepidaError *error) {
  LepidaCameraState camera;
  if (!find_camera(swarm, workers, &camera, error)) {
    return false;
  }
  LepidaAttributeReader reader;
  lepida_attribute_reader_init(&reader, swarm, (LepidaBlock){.first = row, .count = 1}, &camera,
                               LEPIDA_SIMD_SCALAR);
  for (int i = 0; i < LEPIDA_ATTRIBUTE_COUNT; i++) {
    particle->attributes[i] = lepida_attribute_read(&reader, 0, i);
  }
  for (int slot = 0; slot < LEPIDA_MAX_CUSTOM; slot++) {
    particle->custom[slot] = read_custom(swarm, slot, row);
  }
  const LepidaRecord *material = lepida_record_resource(&swarm->record, LEPIDA_OBJECT_MATERIAL);
  particle->mesh =
      pick_asset(swarm, row, &swarm->record.values[LEPIDA_OBJECT_MESH], LEPIDA_STREAM_MESH);
  particle->texture =
      pick_asset(swarm, row, &material->values[LEPIDA_MATERIAL_TEXTURE], LEPIDA_STREAM_TEXTURE);
  particle->collider = lepida_swarm_collider(
      swarm, lepida_contact_read(&swarm->columns, LEPIDA_CONTACT_SUPPORT, row));
  return true;
}

static LepidaAttribute parse_name(const char *name) {
  const size_t length = strlen("custom.");
  return (LepidaAttribute){name, strncmp(name, "custom.", length) == 0 ? name + length : NULL};
}

bool lepida_attribute_find_readable(const LepidaSwarm *swarm, const char *name,
                                    LepidaAttribute *attribute, LepidaError *error) {
  static const LepidaProperty names = {LEPIDA_IS_ENUM(lepida_attribute_names)};
  *attribute = parse_name(name);
  if (attribute->custom) {
    const int slot = attribute->index = lepida_custom_find(swarm, attribute->custom);
    attribute->width = slot < 0 ? 0 : swarm->custom[slot].prototype.width;
    return slot >= 0 || lepida_object_custom(&swarm->record, attribute->custom) ||
           lepida_fail(error, "the swarm has no custom data called '%s'", attribute->custom);
  }
  attribute->output = lepida_swarm_declared_output(swarm, name, &attribute->is_active);
  if (attribute->output) {
    attribute->width = 1;
    return true;
  }
  if (strcmp(name, "state") == 0) {
    return lepida_fail(error, "the swarm has no behavior.flight, and so no state");
  }
  const int index = attribute->index = lepida_enum_find(&names, name, error);
  attribute->width = index < LEPIDA_ATTRIBUTE_COLOR ? 3 : index == LEPIDA_ATTRIBUTE_COLOR ? 4 : 1;
  return index >= 0 || lepida_fail_prefixed(error, "the attribute");
}

bool lepida_attribute_find_writable(const char *name, LepidaAttribute *attribute,
                                    LepidaError *error) {
  *attribute = parse_name(name);
  attribute->index =
      lepida_schema_find(&lepida_set_schema, attribute->custom ? "custom" : name, error);
  if (attribute->index < 0) {
    for (const char *const *readable = lepida_attribute_names; *readable; readable++) {
      if (strcmp(*readable, name) == 0) {
        return lepida_fail(error, "%s can only be read", name);
      }
    }
    return strcmp(name, "state") == 0 && lepida_fail(error, "state can only be read");
  }
  const LepidaProperty *row = &lepida_set_schema.properties[attribute->index];
  attribute->property = row->item ? row->item : row;
  return attribute->index != LEPIDA_START_CUSTOM || (attribute->custom && *attribute->custom) ||
         lepida_fail(error, "name the custom data, as in \"custom.phase\"");
}

static void read_outputs(const LepidaSwarm *swarm, const LepidaAttribute *attribute,
                         double *numbers) {
  for (size_t row = 0; row < swarm->columns.rows; row++) {
    if (lepida_columns_alive(&swarm->columns, row)) {
      *numbers++ = attribute->is_active ? lepida_output_value(attribute->output, swarm, row) : 0;
    }
  }
}

bool lepida_swarm_get_all(const LepidaSwarm *swarm, const LepidaAttribute *attribute,
                          LepidaWorkers *workers, double *numbers, LepidaError *error) {
  if (attribute->output) {
    read_outputs(swarm, attribute, numbers);
    return true;
  }
  LepidaCameraState camera;
  if (!attribute->custom && !find_camera(swarm, workers, &camera, error)) {
    return false;
  }
  const size_t rows = attribute->width > 0 ? swarm->columns.rows : 0;
  LepidaAttributeReader reader;
  for (size_t row = 0; row < rows; row++) {
    if (!attribute->custom && row % LEPIDA_BLOCK == 0) {
      const LepidaBlock block = {.first = row, .count = LEPIDA_MIN(rows - row, LEPIDA_BLOCK)};
      lepida_attribute_reader_init(&reader, swarm, block, &camera, lepida_workers_simd(workers));
    }
    if (lepida_columns_alive(&swarm->columns, row)) {
      const LepidaValue value =
          attribute->custom ? read_custom(swarm, attribute->index, row)
                            : lepida_attribute_read(&reader, row % LEPIDA_BLOCK, attribute->index);
      for (int component = 0; component < attribute->width; component++) {
        *numbers++ = value.kind == LEPIDA_VALUE_NONE ? NAN : value.components[component];
      }
    }
  }
  return true;
}

LepidaAttributeArray *lepida_swarm_new_array(const LepidaSwarm *swarm,
                                             const LepidaAttribute *attribute, size_t length,
                                             LepidaError *error) {
  const LepidaProperty *row = attribute->property;
  const size_t count = lepida_swarm_count(swarm);
  // The width of custom data is inferred from the length.
  const size_t inferred = LEPIDA_CLAMP(length / LEPIDA_MAX(count, 1), 1, 4);
  const int width = attribute->custom                ? (int)inferred
                    : row->kind == LEPIDA_KIND_COLOR ? 4
                                                     : LEPIDA_MAX(row->width, 1);
  if (length != count * (size_t)width) {
    lepida_error_set(error, "%s takes %d number%s for each of %zu particles, but the list has %zu",
                     attribute->name, width, width > 1 ? "s" : "", count, length);
    return NULL;
  }
  return lepida_attribute_array_new(attribute->index, width, count, error);
}

// Checks every value against the attribute's limits, and leaves the first in `value`.
static bool check_array(const LepidaAttribute *attribute, const LepidaAttributeArray *array,
                        LepidaValue *value, LepidaError *error) {
  const size_t width = (size_t)array->width;
  for (size_t i = array->count; i-- > 0;) {
    *value = width > 1 ? (LepidaValue){LEPIDA_VALUE_VECTOR, array->width, {1, 1, 1, 1}}
                       : lepida_value_number(array->components[i]);
    memcpy(value->components, &array->components[i * width], width * sizeof(double));
    if (!lepida_property_check(attribute->property, value, error)) {
      return lepida_fail_prefixed(error, "the %s at item %zu of the list", attribute->name,
                                  i * width + 1);
    }
  }
  lepida_property_coerce(attribute->property, value);
  return true;
}

// Stores the value in the options of a `set`, where custom data is a map by name.
static bool init_option(LepidaRecord *options, const LepidaAttribute *attribute, LepidaValue value,
                        LepidaError *error) {
  if (!attribute->custom) {
    return lepida_record_init_value(options, attribute->index, value, error);
  }
  LepidaString *name = lepida_string_new(attribute->custom, error);
  LepidaList *map = name ? lepida_list_copy_with(NULL, 0, (LepidaItem){name, value}, error) : NULL;
  const bool ok =
      map && lepida_record_init_value(options, attribute->index, lepida_value_of(map), error);
  lepida_release(name);
  lepida_release(map);
  return ok;
}

bool lepida_swarm_set_all(LepidaSwarm *swarm, const LepidaAttribute *attribute,
                          const LepidaAttributeArray *array, LepidaValue value,
                          LepidaWorkers *workers, LepidaError *error) {
  if (array && array->count == 0) {
    return true;
  }
  LepidaRecord *options = lepida_record_new(&lepida_set_schema, error);
  const LepidaCommand command = {LEPIDA_COMMAND_SET_ALL, .options = options, .values = array};
  const bool ok = options && (!array || check_array(attribute, array, &value, error)) &&
                  init_option(options, attribute, value, error) &&
                  lepida_swarm_command(swarm, command, workers, error);
  lepida_release(options);
  return ok;
}
