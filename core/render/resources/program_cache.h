// Compiles a program for each combination of entry files, features and effects in use.
#pragma once

#include "gpu/gpu.h"
#include "render/cache.h"
#include "render/shading/layouts.h"
#include "render/shading/shader_source.h"

// Texture units. GL guarantees that a stage can use sixteen at once.
enum {
  LEPIDA_UNIT_INSTANCES,
  LEPIDA_UNIT_MATERIAL,
  LEPIDA_UNIT_EMISSIVE,
  LEPIDA_UNIT_SHADOWS,
  LEPIDA_UNIT_EFFECTS,                           // the first of ten
  LEPIDA_UNIT_SCREEN = LEPIDA_UNIT_EFFECTS + 10, // for what an earlier pass has drawn
  // A host's bindings of the units from here on are saved only in frames that use them.
  LEPIDA_UNIT_NORMAL_MAP,
  LEPIDA_UNIT_SURFACE_MAP,
  LEPIDA_UNIT_PATCH_MAPS,
  LEPIDA_UNIT_ENVIRONMENT,
  LEPIDA_UNIT_SHADOW_DEPTHS,
  LEPIDA_UNIT_OCCLUSION,
  LEPIDA_UNIT_COUNT,
};
_Static_assert((int)LEPIDA_UNIT_COUNT <= LEPIDA_GPU_EDITING_UNIT, "units");

// The entry file of each stage that the program has.
typedef struct LepidaShaders {
  const char *entries[LEPIDA_GPU_STAGE_COUNT];
  const char *captured[2]; // the vertex stage's outputs that are read back, if any
} LepidaShaders;

// The uniforms outside the frame's block, by their names in the GLSL.
// clang-format off
#define LEPIDA_UNIFORMS(X)                                                                         \
  X(view_projection) X(node_transform) X(node_normal_transform) X(normal_epsilon) X(mesh_radius)   \
  X(first_instance) X(instance_count) X(copies) X(edge_length) X(lod_color)                        \
  X(material_color) X(material_ambient) X(material_specular) X(shininess) X(translucency)          \
  X(material_factors) X(normal_scale) X(film_ior_and_thickness) X(patch_overlap)                   \
  X(material_emissive) X(wing_axes)                                                                \
  X(cutoff) X(soft_edge) X(flipbook) X(trail_widths) X(trail_colors)                               \
  X(probe_positions) X(probe_normals) X(probe_uvs) X(probe_colors)                                 \
  X(patch_fits) X(patch_diagonals) X(front_sign) X(splat_size) X(layer_offset)                    \
  X(patch_count)
// clang-format on

// A program, and the locations of its uniforms.
typedef struct LepidaProgram {
  LepidaCacheEntry entry;
  LepidaGpuProgram gpu;
#define LEPIDA_LOCATION(name) int name;
  LEPIDA_UNIFORMS(LEPIDA_LOCATION)
#undef LEPIDA_LOCATION
  struct {
    int uniforms[LEPIDA_MAX_UNIFORMS], clocks[LEPIDA_MAX_CLOCKS];
  } effects[LEPIDA_MAX_EFFECTS];
} LepidaProgram;

const LepidaProgram *lepida_cached_program(LepidaCache *cache, const LepidaShaders *shaders,
                                           const LepidaFeatures *features,
                                           const LepidaEffectStack *stack, LepidaError *error);
