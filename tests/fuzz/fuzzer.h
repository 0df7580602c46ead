// Helpers shared by the fuzzers of file readers.
#pragma once

#include "assets/model.h"
#include "base/memory.h"
#include "expect.h"
#include "formats/placement.h"
#include "os/file.h"

// Returns a copy followed by a zero byte, as `lepida_file_read` does.
static inline char *terminated_copy(const uint8_t *bytes, size_t size) {
  char *text = calloc(size + 1, 1);
  EXPECT(text);
  return memcpy(text, bytes, size);
}

static inline void expect_valid_mesh(const LepidaMesh *mesh) {
  EXPECT(mesh->triangle_count > 0);
  for (size_t i = 0; i < 3 * mesh->triangle_count; i++) {
    EXPECT(mesh->indices[i] < mesh->vertex_count);
  }
  for (size_t i = 0; i < mesh->vertex_count; i++) {
    const LepidaVertex *vertex = &mesh->vertices[i];
    EXPECT(glms_vec3_isvalid(vertex->position));
    EXPECT(isfinite(vertex->uv.x) && isfinite(vertex->uv.y));
    EXPECT(fabsf(glms_vec3_norm(vertex->normal) - 1) < 1e-3F);
    for (int channel = 0; channel < 4; channel++) {
      EXPECT(vertex->color[channel] >= 0 && vertex->color[channel] <= 1);
    }
  }
}

static inline void expect_valid_material(const LepidaMaterialParams *params) {
  EXPECT(glms_vec4_isvalid(params->color) && glms_vec3_isvalid(params->specular));
  EXPECT(glms_vec4_min(params->color) >= 0 && glms_vec4_max(params->color) <= 1);
  EXPECT(glms_vec3_min(params->specular) >= 0 && glms_vec3_max(params->specular) <= 1);
  EXPECT(params->shininess >= 0 && isfinite(params->shininess));
}

// Reads the bytes as a model. `path` must be in a missing folder, so that no other file is opened.
static inline int fuzz_model(bool (*read)(const LepidaFile *, LepidaModel *, LepidaError *),
                             const char *path, const uint8_t *bytes, size_t size) {
  char *text = terminated_copy(bytes, size);
  LepidaError error = {0};
  LepidaModel *model = lepida_model_new(false, &error);
  model->placement = &(LepidaModelOrigin){0};
  const bool ok = read(&(LepidaFile){path, text, size}, model, &error) &&
                  lepida_placement_check(model->placement, &error);
  EXPECT(ok || error.message[0]);
  for (size_t i = 0; ok && i < model->part_count; i++) {
    expect_valid_mesh(model->parts[i].mesh);
    expect_valid_material(&model->materials[model->parts[i].material].params);
  }
  lepida_release(model);
  free(text);
  return 0;
}
