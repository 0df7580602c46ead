// Meshes, textures and models from the host's memory and from files.
#include "assets/asset_api.h"
#include "c_api/convert.h"
#include "c_api/fields.h"
#include "effects/effect_api.h"
#include "formats/image/image_file.h"
#include "formats/model_file.h"
#include "properties/value_api.h"

#include <stdio.h>

static const LepidaModel *load_model(LepidaCall *call, const char *path, bool geometry_only,
                                     const LepOption *options) {
  const LepidaRecord *record = lepida_convert_record(call, &lepida_model_load_schema, options);
  const LepidaModel *model =
      record ? lepida_call_keep(call,
                                lepida_model_load(NULL, path, geometry_only, record, &call->error))
             : NULL;
  for (size_t i = 0; model && i < model->warnings.count; i++) {
    LepidaError warning;
    lepida_error_set(&warning, "%s: %s", path, lepida_string_table_at(&model->warnings, i));
    lepida_call_warn(call, warning.message);
  }
  return model;
}

// To the host, a model is a map that holds the list of its parts.
static const void *list_parts(LepidaCall *call, const LepidaModel *model) {
  static const char *const part_names[] = {"name", "mesh", "material"};
  static const char *const model_names[] = {"parts"};
  LepidaList *materials =
      (LepidaList *)lepida_field_list(call, NULL, NULL, model->material_count).resource;
  for (size_t i = 0; call->ok && i < model->material_count; i++) {
    LepidaRecord *material = lepida_material_from_model(&model->materials[i], &call->error);
    lepida_value_assign(&materials->items[i].value,
                        lepida_value_of(lepida_call_keep(call, material)));
  }
  const LepidaValue parts = lepida_field_list(call, NULL, NULL, model->part_count);
  for (size_t i = 0; call->ok && i < model->part_count; i++) {
    const LepidaModelPart *part = &model->parts[i];
    const LepidaValue values[] = {
        lepida_field_string(call, lepida_string_table_at(&model->names, part->name)),
        lepida_value_of(part->mesh), materials->items[part->material].value};
    lepida_value_assign(&((LepidaList *)parts.resource)->items[i].value,
                        lepida_field_list(call, part_names, values, LEPIDA_COUNT(values)));
  }
  return lepida_field_list(call, model_names, &parts, 1).resource;
}

static const void *load(LepidaCall *call, const char *type, const char *path,
                        const LepOption *options) {
  enum { TEXTURE, MESH, MODEL };
  static const char *const names[] = {"texture", "mesh", "model", NULL};
  static const LepidaProperty types = {LEPIDA_IS_ENUM(names)};
  const int kind = lepida_enum_find(&types, type, &call->error);
  if (!lepida_call_check(call, kind >= 0, LEP_ERROR_NAME)) {
    lepida_error_prefix(&call->error, "the type");
    return NULL;
  }
  if (kind == TEXTURE) {
    return lepida_convert_known_options(call, options, (const char *const[]){NULL})
               ? lepida_call_keep(call, lepida_texture_load(NULL, path, &call->error))
               : NULL;
  }
  const LepidaModel *model = load_model(call, path, kind == MESH, options);
  if (model && kind == MESH) {
    return lepida_call_keep(call, lepida_model_merge(model, &call->error));
  }
  return model ? list_parts(call, model) : NULL;
}

LepResult lep_load(LepContext *context, const char *type, const char *path,
                   const LepOption *options, LepHandle *result) {
  LepidaCall call;
  lepida_call_begin(&call, context, __func__);
  lepida_call_output(&call, result);
  lepida_call_require(&call, type, "the type");
  lepida_call_require(&call, path, "the path");
  const void *resource = call.ok ? load(&call, type, path, options) : NULL;
  return lepida_call_end(&call, lepida_call_give(&call, resource, result));
}

static bool read_attribute(LepidaMesh *mesh, const LepidaVertexAttribute *attribute,
                           const float *floats, LepidaError *error) {
  LepidaValue value = attribute->property.initial;
  for (size_t i = 0; floats && i < mesh->vertex_count; i++) {
    for (int component = 0; component < value.width; component++) {
      value.components[component] = *floats++;
    }
    if (!lepida_property_check(&attribute->property, &value, error)) {
      return lepida_fail_prefixed(error, "%s: vertex %zu", attribute->property.name, i);
    }
    lepida_mesh_store(mesh, attribute, i, &value);
  }
  return true;
}

static bool read_mesh(LepidaMesh *mesh, const LepMeshData *data, LepidaError *error) {
  const float *arrays[LEPIDA_VERTEX_ATTRIBUTE_COUNT] = {data->positions, data->normals, data->uvs,
                                                        data->colors};
  for (int i = 0; i < LEPIDA_VERTEX_ATTRIBUTE_COUNT; i++) {
    if (!read_attribute(mesh, &lepida_vertex_attributes[i], arrays[i], error)) {
      return false;
    }
  }
  const LepidaProperty row = lepida_mesh_index_property(mesh, 0, 1);
  for (size_t i = 0; data->indices && i < data->index_count; i++) {
    const LepidaValue index = lepida_value_number(data->indices[i]);
    if (!lepida_property_check(&row, &index, error)) {
      return lepida_fail_prefixed(error, "indices[%zu]", i);
    }
    mesh->indices[i] = data->indices[i];
  }
  return lepida_mesh_finish(mesh, error);
}

LepResult lep_mesh_new(LepContext *context, const LepMeshData *data, LepHandle *mesh) {
  LepidaCall call;
  lepida_call_begin(&call, context, __func__);
  lepida_call_output(&call, mesh);
  if (!lepida_call_require(&call, data, "the data") || !data ||
      !lepida_call_require(&call, data->positions, "positions") ||
      !lepida_call_require(&call, data->indices || data->index_count == 0, "indices")) {
    return lepida_call_end(&call, false);
  }
  LepidaMesh *made = lepida_call_keep(
      &call, lepida_mesh_begin(data->vertex_count, data->indices, data->index_count, &call.error));
  lepida_call_check(&call, made && read_mesh(made, data, &call.error), LEP_ERROR_VALUE);
  return lepida_call_end(&call, lepida_call_give(&call, made, mesh));
}

LepResult lep_mesh_transformed(LepContext *context, LepHandle mesh, const LepOption *options,
                               LepHandle *result) {
  LepidaCall call;
  lepida_call_begin(&call, context, __func__);
  lepida_call_output(&call, result);
  const LepidaMesh *source = lepida_call_resource(&call, mesh, "mesh");
  const LepidaRecord *record = lepida_convert_record(&call, &lepida_mesh_transform_schema, options);
  const LepidaMesh *copy =
      record ? lepida_call_keep(&call, lepida_mesh_transformed_by(source, record, &call.error))
             : NULL;
  return lepida_call_end(&call, lepida_call_give(&call, copy, result));
}

LepResult lep_texture_new(LepContext *context, int width, int height, const void *pixels,
                          size_t size, LepHandle *texture) {
  LepidaCall call;
  lepida_call_begin(&call, context, __func__);
  lepida_call_output(&call, texture);
  lepida_call_constant(&call, lepida_value_number(width), &lepida_texture_side_property, "width");
  lepida_call_constant(&call, lepida_value_number(height), &lepida_texture_side_property, "height");
  const LepidaTexture *made = NULL;
  if (lepida_call_require(&call, pixels, "pixels")) {
    made = lepida_call_keep(&call,
                            lepida_texture_from_bytes(width, height, pixels, size, &call.error));
    lepida_call_check(&call, made, LEP_ERROR_VALUE);
  }
  return lepida_call_end(&call, lepida_call_give(&call, made, texture));
}

LepResult lep_texture_decode(LepContext *context, const void *bytes, size_t size,
                             LepHandle *texture) {
  LepidaCall call;
  lepida_call_begin(&call, context, __func__);
  lepida_call_output(&call, texture);
  // The decoders may rely on a zero after the last byte, as a file that is read has.
  char *copy = lepida_call_require(&call, bytes, "bytes") && size < SIZE_MAX
                   ? lepida_allocate(size + 1, 1, &call.error)
                   : NULL;
  if (!copy || !bytes) {
    return lepida_call_end(&call, false);
  }
  memcpy(copy, bytes, size);
  const LepidaTexture *made = lepida_call_keep(&call, lepida_image_decode(copy, size, &call.error));
  lepida_free(copy);
  return lepida_call_end(&call, lepida_call_give(&call, made, texture));
}

LepResult lep_texture_pixels(LepContext *context, LepHandle texture, const uint8_t **pixels,
                             int *width, int *height) {
  LepidaCall call;
  lepida_call_begin(&call, context, __func__);
  lepida_call_require(&call, pixels, "the address for the pixels");
  const LepidaTexture *image = lepida_call_resource(&call, texture, "texture");
  if (pixels) {
    *pixels = image ? image->pixels : NULL;
  }
  if (width) {
    *width = image ? image->width : 0;
  }
  if (height) {
    *height = image ? image->height : 0;
  }
  return lepida_call_end(&call, true);
}

LepResult lep_texture_save(LepContext *context, LepHandle texture, const char *path) {
  LepidaCall call;
  lepida_call_begin(&call, context, __func__);
  lepida_call_require(&call, path, "the path");
  const LepidaTexture *image = lepida_call_resource(&call, texture, "texture");
  return lepida_call_end(&call, image && lepida_texture_save(image, path, &call.error));
}
