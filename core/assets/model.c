#include "assets/model.h"

#include "base/memory.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static void destroy(LepidaResource *resource) {
  LepidaModel *model = (LepidaModel *)resource;
  for (size_t i = 0; i < model->part_count; i++) {
    lepida_release(model->parts[i].mesh);
  }
  for (size_t i = 0; i < model->texture_keys.count; i++) {
    lepida_release(model->textures[i]);
  }
  lepida_free(model->parts);
  lepida_free(model->materials);
  lepida_free(model->textures);
  lepida_names_free(&model->names);
  lepida_names_free(&model->texture_keys);
  lepida_names_free(&model->warnings);
  lepida_names_free(&model->files);
}

LepidaModel *lepida_model_new(bool is_bare, LepidaError *error) {
  static const LepidaType type = {.name = "model", .family = "model", .destroy = destroy};
  LepidaModel *model = lepida_resource_new(&type, sizeof *model, error);
  if (model) {
    model->is_bare = is_bare;
  }
  return model;
}

bool lepida_model_add_part(LepidaModel *model, const char *name, size_t material, LepidaMesh *mesh,
                           LepidaError *error) {
  const size_t number =
      mesh ? lepida_names_add(&model->names, *name ? name : "default", error) : LEPIDA_NO_NAME;
  const bool ok = number != LEPIDA_NO_NAME &&
                  (model->part_count < LEPIDA_MAX_PARTS ||
                   lepida_fail(error, "a model has at most %d parts", LEPIDA_MAX_PARTS)) &&
                  lepida_mesh_check_size(model->vertex_count += mesh->vertex_count,
                                         model->triangle_count += mesh->triangle_count, error) &&
                  LEPIDA_RESERVE(model->parts, model->part_count + 1, error);
  if (ok) {
    model->parts[model->part_count++] = (LepidaModelPart){number, material, mesh};
  } else {
    lepida_release(mesh);
  }
  return ok;
}

bool lepida_model_add_material(LepidaModel *model, LepidaLook look, const LepidaTexture *texture,
                               LepidaError *error) {
  if (!LEPIDA_RESERVE(model->materials, model->material_count + 1, error)) {
    return false;
  }
  model->materials[model->material_count++] = (LepidaModelMaterial){look, texture};
  return true;
}

bool lepida_model_warn(LepidaModel *model, LepidaError *error, const char *format, ...) {
  LepidaError warning;
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(warning.message, sizeof warning.message, format, arguments);
  va_end(arguments);
  if (lepida_error_is_out_of_memory(&warning)) {
    return lepida_fail(error, "%s", warning.message);
  }
  return lepida_names_add(&model->warnings, warning.message, error) != LEPIDA_NO_NAME;
}

LepidaMesh *lepida_model_merge(const LepidaModel *model, LepidaError *error) {
  if (model->part_count == 1) {
    return lepida_retain(model->parts->mesh);
  }
  LepidaMesh *whole = lepida_mesh_new(model->vertex_count, model->triangle_count, error);
  for (size_t i = 0, vertex = 0, index = 0; whole && i < model->part_count; i++) {
    const LepidaMesh *part = model->parts[i].mesh;
    memcpy(&whole->vertices[vertex], part->vertices, part->vertex_count * sizeof *part->vertices);
    for (size_t corner = 0; corner < 3 * part->triangle_count; corner++) {
      whole->indices[index++] = (uint32_t)vertex + part->indices[corner];
    }
    vertex += part->vertex_count;
  }
  return lepida_mesh_finished(whole, true, error);
}
